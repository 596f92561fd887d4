"""What other listeners have played: each artist's reach and, if asked, who plays them together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from .catalogue import Catalogue
from .ragged import Ragged, Rows, Values, largest

KINDRED_LISTENERS = 200
LISTENERS_PER_ARTIST = 5_000


@dataclass(frozen=True, eq=False)
class Audience:
    """Kept by artist id, so that it outlives a rebuilt catalogue."""

    catalogue: Catalogue
    artists: list[str]
    shares: Values
    """The share of the listeners who played each of `artists`."""
    pairs: Rows
    """Listener numbers above places in `artists`. Empty unless co-listening was asked for."""

    @classmethod
    def from_plays(
        cls, catalogue: Catalogue, plays: pd.DataFrame, co_listening: bool
    ) -> "Audience":
        listeners, everyone = pd.factorize(plays["listener"])
        places, artists = pd.factorize(plays["artist"])
        pairs = np.array([listeners, places]) if co_listening else np.empty((2, 0), np.intp)
        return cls(catalogue, artists.tolist(), np.bincount(places) / len(everyone), pairs)

    @cached_property
    def reach(self) -> Values:
        """The share of listeners for each row of the catalogue."""
        reach = np.zeros(len(self.catalogue), np.float32)
        known = self._rows >= 0
        reach[self._rows[known]] = self.shares[known]
        return reach

    @cached_property
    def ranking(self) -> Rows:
        return largest(self.reach, np.count_nonzero(self.reach))

    def kindred(self, liked: Rows, weights: Values) -> tuple[Rows, Values]:
        """What the most similar listeners play: rows, with votes that add up to shares."""
        if not self.pairs.size:
            return np.empty(0, np.intp), np.empty(0)
        listeners_of, artists_of = self._both_ways
        sizes = np.maximum(np.diff(artists_of.starts), 1)
        shared = listeners_of.spread(liked, weights, LISTENERS_PER_ARTIST)
        likeness = np.bincount(*shared, minlength=len(sizes)) / np.sqrt(sizes)
        nearest = largest(likeness, KINDRED_LISTENERS)
        votes = likeness[nearest] ** 3
        return artists_of.spread(nearest, votes / (votes.sum() or 1))

    @cached_property
    def _rows(self) -> Rows:
        return self.catalogue.rows(self.artists)

    @cached_property
    def _both_ways(self) -> tuple[Ragged, Ragged]:
        listeners, rows = self.pairs[0], self._rows[self.pairs[1]]
        known = rows >= 0
        played = sparse.csr_array(
            (np.ones(known.sum(), np.float32), (listeners[known], rows[known])),
            shape=(listeners.max() + 1, len(self.catalogue)),
        )
        return Ragged.from_matrix(played.T.tocsr()), Ragged.from_matrix(played)
