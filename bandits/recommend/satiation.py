"""Tiring of what was just played, as features whose weights the shared model learns.

Two models of the thesis each supply some. In a Last Switch Dependent bandit (section 4.2) the
arms are genres, and each state of the artist's genre has its own weight. In a linear bandit with
memory (section 5.2) recent artists wear out their own direction in a space of styles.
"""

import numpy as np

from ..planning.memory_matrix import memory_matrix
from ..planning.switch_states import advance_states, column
from .catalogue import Catalogue
from .ragged import Rows, Values, unit_rows

STREAK, REST = 3, 3
"""How many plays in a row, and rounds of rest, are told apart. More rest makes a genre fresh."""
MEMORY, GAMMA = 8, -1.0
REMEMBERED = max(STREAK, REST + 1, MEMORY)

FIRST_WEIGHTS = {
    "genre_played_3": -0.15,
    "genre_played_2": -0.1,
    "genre_played_1": -0.05,
    "genre_rested_1": 0.0,
    "genre_rested_2": 0.0,
    "genre_rested_3": 0.0,
    "style_worn": -0.7,
}


class Satiation:
    """How tired a listener is of each of some artists, given the rows that they last heard."""

    def __init__(self, catalogue: Catalogue, rows: Rows, heard: Rows) -> None:
        self._genres = catalogue.main_genre[rows]
        styles = _styles(catalogue, np.concatenate([rows, heard[-MEMORY:]]))
        self._styles, self._window = styles[: len(rows)], styles[len(rows) :]
        self._states = np.full(len(catalogue.genres.names), REST + 1)
        for genre in catalogue.main_genre[heard]:
            advance_states(self._states, genre)

    def play(self, place: int) -> None:
        """Move on by a round in which the artist at this place of `rows` is played."""
        advance_states(self._states, self._genres[place])
        self._window = np.vstack([self._window, self._styles[place]])[-MEMORY:]

    def is_tired_of(self, genre: int) -> bool:
        return genre >= 0 and self._states[genre] < 0

    def features(self) -> Values:
        """A row for each artist, with the columns of `FIRST_WEIGHTS`."""
        fresh = STREAK + REST
        # The last entry is for the genre -1: an unknown genre is always fresh.
        columns = np.array([*(column(state, STREAK, fresh + 1) for state in self._states), fresh])
        features = np.eye(fresh + 1, dtype=np.float32)[columns[self._genres]]
        # Fresh is the baseline and needs no column, so the memory feature takes its place.
        features[:, fresh] = self._worn()
        return features

    def _worn(self) -> Values | float:
        """1 - a'Aa for each unit style a, where A is the memory matrix."""
        if not self._window.size:
            return 0.0
        # A is the identity outside the span of the window, so it is taken within that span.
        axes, coordinates = np.linalg.qr(self._window.T)
        loss = np.eye(axes.shape[1]) - memory_matrix(coordinates.T, GAMMA)
        along = self._styles @ axes
        return np.einsum("ij,ij->i", along @ loss.astype(np.float32), along)


def _styles(catalogue: Catalogue, rows: Rows) -> Values:
    """Unit vectors of fine genres, super-genres and the embedding; 0 if none is known."""
    genres = catalogue.genres.vectors(rows).toarray()
    return unit_rows(np.hstack([2 * catalogue.styles(rows), genres, catalogue.embedding[rows]]))
