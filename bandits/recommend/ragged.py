"""Sparse rows kept best first, so that reading a hub costs no more than reading anyone else."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Rows = NDArray[np.integer]
Values = NDArray[np.floating]


@dataclass(frozen=True, eq=False)
class Ragged:
    """Row i holds `columns[starts[i]:starts[i + 1]]`, each with its entry of `values`."""

    starts: Rows
    columns: Rows
    values: Values

    @classmethod
    def from_matrix(cls, matrix: sparse.csr_array) -> Ragged:
        return cls(matrix.indptr, matrix.indices, matrix.data)

    def of(self, row: int) -> Rows:
        return self.columns[self.starts[row] : self.starts[row + 1]]

    def entries(self, rows: Rows, limit: int | None = None) -> tuple[Rows, Rows]:
        """The places of these rows' first entries, and for each, its row's position in `rows`."""
        first = self.starts[rows]
        counts = self.starts[rows + 1] - first
        if limit is not None:
            counts = np.minimum(counts, limit)
        owners = np.repeat(np.arange(len(rows)), counts)
        return np.arange(len(owners)) + (first + counts - counts.cumsum())[owners], owners

    def spread(self, rows: Rows, weights: Values, limit: int | None = None) -> tuple[Rows, Values]:
        """Pass each row's weight on to its columns. A column may come up more than once."""
        places, owners = self.entries(rows, limit)
        return self.columns[places], self.values[places] * weights[owners]

    def matrix(self, rows: Rows, width: int) -> sparse.csr_array:
        places, owners = self.entries(rows)
        starts = np.searchsorted(owners, np.arange(len(rows) + 1))
        arrays = self.values[places], self.columns[places], starts
        return sparse.csr_array(arrays, shape=(len(rows), width))


def best_first(matrix: sparse.csr_array, merit: Values) -> Rows:
    """The order that sorts each row's entries by falling merit, which is from 0 to 1."""
    return np.argsort(owners_of(matrix) - 0.5 * merit.astype(float), kind="stable")


def owners_of(matrix: sparse.csr_array) -> Rows:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def largest(values: NDArray[Any], count: int) -> Rows:
    """The positions of the largest values, in falling order. Ties go to the earlier position."""
    if len(values) <= count:
        return np.argsort(-values, kind="stable")
    contenders = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return contenders[np.argsort(-values[contenders], kind="stable")[:count]]


def among(rows: Rows, others: Rows) -> NDArray[np.bool_]:
    """`np.isin`, which is several times slower on a few thousand widely spread numbers."""
    ordered = np.append(np.sort(others), -1)
    return ordered[np.searchsorted(ordered[:-1], rows)] == rows


def unit_rows(vectors: Values) -> Values:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    return vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-12)
