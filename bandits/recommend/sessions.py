"""Replaying a listener: they name their favourites, then say which picks they have played."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .catalogue import Catalogue
from .ragged import Rows, Values, largest

FAVOURITES, ROUNDS, PICKS_PER_ROUND = 3, 4, 5


@dataclass(frozen=True)
class Session:
    """All that a policy is told about a listener."""

    rows: Rows
    """The catalogue rows of the artists named or offered so far, in that order."""
    opinions: Values
    """1 for each that the listener likes, and -1 for the others."""

    def after(self, rows: Rows, liked: np.ndarray) -> Session:
        return Session(np.append(self.rows, rows), np.append(self.opinions, np.where(liked, 1, -1)))

    def best(self, pool: Rows, scores: Values, count: int) -> Rows:
        """The places in `pool` of the best scores, among artists who have not come up yet."""
        unseen = np.flatnonzero(np.isin(pool, self.rows, invert=True))
        return unseen[largest(scores[unseen], count)]


def openings(catalogue: Catalogue, plays: pd.DataFrame) -> Iterator[tuple[str, Session, Rows]]:
    """Each listener who has played more than their favourites: id, opening, and the hidden rest."""
    ordered = plays.sort_values(["listener", "plays", "artist"], ascending=[True, False, True])
    rows = catalogue.rows(ordered["artist"].tolist())
    for listener, places in ordered.groupby("listener").indices.items():
        if len(places) > FAVOURITES:
            named, hidden = np.split(rows[places], [FAVOURITES])
            yield listener, Session(named, np.ones(FAVOURITES)), hidden
