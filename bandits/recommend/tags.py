"""Things that artists can have in common: genre labels, or super-genres."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .ragged import Ragged, Rows, Values, best_first, owners_of


@dataclass(frozen=True, eq=False)
class Tags:
    """Each artist's tags as a unit vector in which rare tags weigh more, and each tag's artists."""

    names: list[str]
    by_artist: Ragged
    members: Ragged
    """The most prominent first."""

    @classmethod
    def from_pairs(cls, rows: Rows, tags: Any, prominence: Values) -> Tags:
        codes, names = pd.factorize(pd.Series(tags), sort=True)
        shape = len(prominence), len(names)
        matrix = sparse.csr_array((np.ones(len(rows), np.float32), (rows, codes)), shape=shape)
        sizes = np.bincount(matrix.indices, minlength=len(names))
        rarity = np.log1p(np.count_nonzero(np.diff(matrix.indptr)) / sizes)[matrix.indices]
        owners = owners_of(matrix)
        matrix.data[:] = rarity / np.sqrt(np.bincount(owners, rarity**2))[owners]

        by_tag = matrix.T.tocsr()
        order = best_first(by_tag, prominence[by_tag.indices])
        members = Ragged(by_tag.indptr, by_tag.indices[order], by_tag.data[order])
        return cls(names.astype("str").tolist(), Ragged.from_matrix(matrix), members)

    def of(self, row: int) -> list[str]:
        return [self.names[tag] for tag in self.by_artist.of(row)]

    def vectors(self, rows: Rows) -> sparse.csr_array:
        return self.by_artist.matrix(rows, len(self.names))

    def profile(self, rows: Rows, weights: Values) -> Values:
        """The weighted sum of these artists' vectors."""
        sums = np.bincount(*self.by_artist.spread(rows, weights), minlength=len(self.names))
        return sums.astype(np.float32)
