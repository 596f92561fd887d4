"""From a taste to picks: gather candidates, score them, then take a genre and an artist in turn."""

from dataclasses import dataclass

import numpy as np

from .context import Pool
from .model import SharedModel
from .ragged import Rows, Values, largest
from .satiation import Satiation
from .taste import Taste

FINALISTS = 150
"""Satiation is worked out for this many of the best, and for the best few of each genre."""
CLEARLY = 0.01
GENRE_DEPTH = 2
"""A genre is as promising as the mean of this many of its best artists."""


@dataclass(frozen=True)
class Pick:
    row: int
    context: Values
    expected: float
    bonus: float
    tired_of: int | None
    """The genre that would have been picked but for satiation."""
    exploring: bool
    """Whether the bonus put this artist ahead of another in the genre."""


def choose(
    model: SharedModel,
    taste: Taste,
    candidates: Rows,
    heard: Rows,
    count: int,
    *,
    tiring: bool,
    in_turn: bool,
) -> list[Pick]:
    """Up to `count` picks. `heard` is the recent past, which matters only if `tiring`.

    Picks made `in_turn` will be played one after another, so each tires the listener before
    the next. Otherwise they are alternatives for one moment, and are simply the best.
    """
    if not len(candidates):
        return []
    catalogue = taste.catalogue
    contexts = Pool(catalogue, taste.audience, candidates).contexts(taste)
    rested = model.index(contexts)
    of_genres = _best_of_each(catalogue.main_genre[candidates], rested, count + GENRE_DEPTH)
    finalists = np.union1d(of_genres, largest(rested, FINALISTS))
    rows, contexts, rested = candidates[finalists], contexts[finalists], rested[finalists]
    genres, appeal = catalogue.main_genre[rows], model.mean(contexts).clip(0, 1)
    satiation = Satiation(catalogue, rows, heard if tiring else heard[:0])

    picks = []
    free = np.arange(len(rows))
    for _ in range(min(count, len(rows))):
        # Satiation takes away a share of an artist's appeal, not a fixed amount.
        complete = np.hstack([contexts, satiation.features() * appeal[:, None]])[free]
        mean, bonus = model.mean(complete), model.bonus(complete)
        index = mean + bonus
        at = _genre_then_artist(genres[free], index) if in_turn else index.argmax()
        place = free[at]
        genre = genres[place]
        if_rested = genres[free[_genre_then_artist(genres[free], rested[free])]]
        picks.append(
            Pick(
                row=rows[place],
                context=complete[at],
                expected=float(mean[at].clip(0, 1)),
                bonus=float(bonus[at]),
                tired_of=if_rested
                if if_rested != genre and satiation.is_tired_of(if_rested)
                else None,
                exploring=bool(mean[at] + CLEARLY < mean[genres[free] == genre].max()),
            )
        )
        free = np.delete(free, at)
        if in_turn and tiring:
            satiation.play(place)
    return picks


def _genre_then_artist(genres: Rows, index: Values) -> int:
    best = _best_of_each(genres, index, GENRE_DEPTH)
    _, leaders, places = np.unique(genres[best], return_index=True, return_inverse=True)
    promise = np.bincount(places, index[best]) / np.bincount(places)
    return best[leaders[promise.argmax()]]


def _best_of_each(groups: Rows, values: Values, count: int) -> Rows:
    """The positions of each group's largest values, by group and then by falling value."""
    order = np.lexsort((-values, groups))
    rank = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return order[rank < count]
