"""Invented listeners: ones who tire of a genre, and a listening table for trying things out."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from .. import checks
from ..errors import InputError
from ..planning.memory_matrix import memory_matrix
from ..planning.switch_states import next_state
from .catalogue import Catalogue
from .intervals import gain_table, rate_table
from .ragged import Rows, Values, unit_rows
from .recommender import Recommender

Tiring = Literal["last-switch", "memory", "never"]

FAVOURITE_GENRES = 3
FAVOURITES_FROM_TOP = 50
PLAYLISTS, LENGTH = 6, 5
# None of these is what the recommender assumes, so it has to learn them from feedback.
SHARE_LEFT = {-3: 0.1, -2: 0.2, -1: 0.4, 1: 0.6, 2: 0.8}
"""The share of a genre's appeal that is left in each Last Switch Dependent state."""
MEMORY, GAMMA = 3, -2.0
RESTED = 3


@dataclass(frozen=True)
class InventedListener:
    """Likes three super-genres, and within them, the partners of one favourite artist in each."""

    catalogue: Catalogue
    genres: Rows
    favourites: Rows

    @classmethod
    def draw(cls, catalogue: Catalogue, rng: np.random.Generator) -> InventedListener:
        ranked = catalogue.main_genre[catalogue.ranking]
        sizes = np.bincount(ranked[ranked >= 0])
        if np.count_nonzero(sizes) < FAVOURITE_GENRES:
            raise InputError(f"Invented listeners need {FAVOURITE_GENRES} super-genres to like.")
        genres = rng.choice(len(sizes), FAVOURITE_GENRES, replace=False, p=sizes / sizes.sum())
        tops = [catalogue.ranking[ranked == genre][:FAVOURITES_FROM_TOP] for genre in genres]
        return cls(catalogue, genres, np.array([rng.choice(top) for top in tops]))

    def appeal(self, rows: Rows) -> Values:
        """The chance of liking each artist when rested."""
        partners = np.concatenate([self.catalogue.links.of(row) for row in self.favourites])
        in_genre = np.isin(self.catalogue.main_genre[rows], self.genres)
        return 0.1 + 0.6 * in_genre + 0.2 * np.isin(rows, partners)

    def share_left(self, tiring: Tiring, past: list[int], row: int) -> float:
        """The share of an artist's appeal that is left after the `past` rows."""
        if tiring == "last-switch":
            genres, state = self.catalogue.main_genre, RESTED
            for earlier in past:
                state = next_state(state, genres[earlier] == genres[row])
            return SHARE_LEFT.get(max(state, min(SHARE_LEFT)), 1.0)
        if tiring == "memory":
            styles = self._styles(np.array([*past[-MEMORY:], row]))
            return styles[-1] @ memory_matrix(styles[:-1], GAMMA) @ styles[-1]
        return 1.0

    def _styles(self, rows: Rows) -> Values:
        """Unit vectors of super-genres, leaning to the main one. No genre is a genre of its own."""
        genres = self.catalogue.genres.vectors(rows).toarray()
        main = np.eye(genres.shape[1] + 1)[self.catalogue.main_genre[rows]]
        return unit_rows(main + np.pad(genres, [(0, 0), (0, 1)]))


def simulate_satiation(
    catalogue: Catalogue, *, listeners: int = 100, seed: int = 0
) -> pd.DataFrame:
    """Compare the recommender with itself as a stationary LinUCB, on invented listeners.

    There is a pair of rows for each way of `tiring`, with the columns of `Evaluation.table`
    and the paired `gain` over the stationary policy, from `gain_low` to `gain_high`.
    The shared model first learns from half as many other listeners, and each listener who is
    counted starts from that model. Both policies meet the same listeners and the same luck.
    """
    listeners = checks.count("listeners", listeners)
    rng = np.random.default_rng(seed)
    people = [InventedListener.draw(catalogue, rng) for _ in range(listeners + listeners // 2)]
    luck = rng.random((len(people), PLAYLISTS, LENGTH))
    tables = {}
    for tiring in get_args(Tiring):
        rates = pd.DataFrame()
        for policy, aware in {"stationary-linucb": False, "satiation-aware": True}.items():
            recommender = Recommender(catalogue, satiation=aware)
            for person, draws in zip(people[listeners:], luck[listeners:], strict=True):
                _listen(recommender, person, tiring, draws)
            trained = recommender.model
            shares = []
            for person, draws in zip(people[:listeners], luck[:listeners], strict=True):
                recommender.model = trained.copy()
                shares.append(_listen(recommender, person, tiring, draws))
            rates[policy] = shares
        gains = gain_table(rates, [(policy, "stationary-linucb") for policy in rates])
        tables[tiring] = rate_table(rates).assign(
            gain=gains["gain"], gain_low=gains["low"], gain_high=gains["high"]
        )
    return pd.concat(tables, names=["tiring"]).reset_index("tiring").reset_index(drop=True)


def invented_listening(
    catalogue: Catalogue, *, listeners: int = 300, seed: int = 0
) -> pd.DataFrame:
    """A `listener, artist, plays` table of invented listeners with up to 40 artists each.

    They follow credits by construction, so it shows how evaluation works but proves nothing.
    """
    rng = np.random.default_rng(seed)
    tables = []
    for number in range(checks.count("listeners", listeners)):
        person = InventedListener.draw(catalogue, rng)
        odds = person.appeal(np.arange(len(catalogue))) ** 10 * catalogue.prominence**4 + 1e-12
        drawn = rng.choice(len(catalogue), 37, p=odds / odds.sum())
        rows = pd.unique(np.concatenate([person.favourites, drawn]))
        plays = 1000 // np.arange(1, len(rows) + 1)
        columns = {"listener": f"invented-{number}", "artist": catalogue.ids[rows], "plays": plays}
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def _listen(
    recommender: Recommender, person: InventedListener, tiring: Tiring, luck: Values
) -> float:
    """The share of the picks that the person likes."""
    catalogue = recommender.catalogue
    recommender.listeners.clear()
    recommender.like(*catalogue.ids[person.favourites])
    past: list[int] = []
    likes = 0
    for draws in luck:
        artists = recommender.playlist(LENGTH).index.tolist()
        rows, rewards = catalogue.rows(artists), {}
        for artist, row, appeal, draw in zip(
            artists, rows, person.appeal(rows), draws, strict=False
        ):
            rewards[artist] = int(draw < appeal * person.share_left(tiring, past, row))
            past.append(row)
        recommender.feedback(rewards)
        likes += sum(rewards.values())
    return likes / luck.size
