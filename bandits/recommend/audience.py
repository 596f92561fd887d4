"""What other listeners have played, summed up by artist. No listener's own list is kept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import svds

from .catalogue import Catalogue
from .ragged import Rows, Values, largest, unit_rows

FACTORS = 32
FEWEST_LISTENERS = 3
"""The factors of an artist with fewer would describe a person rather than an audience."""
SEARCHED = 20_000
"""How many of the most played artists are searched for candidates."""


@dataclass(frozen=True, eq=False)
class Audience:
    """Kept by artist id, the most played first, so that it outlives a rebuilt catalogue."""

    catalogue: Catalogue
    artists: list[str]
    shares: Values
    """The share of the listeners who played each of `artists`."""
    factors: Values
    """A vector for each of `artists`. Those of artists who share listeners point the same way."""

    @classmethod
    def from_plays(
        cls, catalogue: Catalogue, plays: pd.DataFrame, *, factors: int = FACTORS
    ) -> Audience:
        listeners, everyone = pd.factorize(plays["listener"], sort=True)
        places, artists = pd.factorize(plays["artist"], sort=True)
        played = sparse.csr_array((np.ones(len(places), np.float32), (places, listeners)))
        counts = played.sum(axis=1)
        order = largest(counts, len(counts))
        vectors = _factors(played[order], factors)
        return cls(catalogue, artists[order].tolist(), counts[order] / len(everyone), vectors)

    @cached_property
    def ranking(self) -> Rows:
        """The catalogue's rows of the artists played, the most played first."""
        return self._rows[self._rows >= 0]

    def reach(self, rows: Rows) -> Values:
        """The share of listeners for these rows of the catalogue."""
        places = self._places[rows]
        return self.shares[places] * (places >= 0)

    def vectors(self, rows: Rows) -> Values:
        places = self._places[rows]
        return self.factors[places] * (places >= 0)[:, None]

    def kindred(self, liked: Rows, weights: Values, count: int) -> Rows:
        """The artists most played by those who play the liked ones."""
        likeness = self.factors[:SEARCHED] @ (weights @ self.vectors(liked))
        rows = self._rows[largest(likeness * np.sqrt(self.shares[:SEARCHED]), count)]
        return rows[rows >= 0]

    @cached_property
    def _rows(self) -> Rows:
        return self.catalogue.rows(self.artists)

    @cached_property
    def _places(self) -> Rows:
        places = np.full(len(self.catalogue), -1)
        places[self.ranking] = np.flatnonzero(self._rows >= 0)
        return places


def _factors(played: sparse.csr_array, dimensions: int) -> Values:
    """A truncated SVD of artists by listeners, in which the busiest of both count for less."""
    counts = played.sum(axis=1)
    dimensions = min(dimensions, min(played.shape) // 4)
    if not dimensions:
        return np.zeros((len(counts), 0), np.float32)
    damped = played * (counts[:, None] + 1) ** -0.25 * played.sum(axis=0) ** -0.5
    vectors, sizes, _ = svds(damped.tocsr().astype(float), dimensions, rng=0)
    trust = (counts >= FEWEST_LISTENERS) * counts / (counts + 2)
    return (unit_rows(vectors * sizes) * trust[:, None]).astype(np.float32)
