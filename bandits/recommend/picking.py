"""From a taste to picks: score the candidates, then take a genre and an artist in turn."""

from dataclasses import dataclass

import numpy as np

from .context import Pool
from .model import SharedModel
from .ragged import Rows, Values, largest
from .satiation import Satiation
from .taste import Taste

FINALISTS = 120
"""Satiation is worked out for this many of the best, and for the best few of each genre."""
CLEARLY = 0.01
"""A pick counts as exploring if it is expected to earn this much less than another."""


@dataclass(frozen=True)
class Pick:
    row: int
    context: Values
    expected: float
    bonus: float
    tired_of: int | None
    """The genre that would have been picked but for satiation."""
    exploring: bool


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
    finalists = _finalists(catalogue.main_genre[candidates], rested, count)
    rows, contexts, rested = candidates[finalists], contexts[finalists], rested[finalists]
    genres, appeal = catalogue.main_genre[rows], model.mean(contexts).clip(0, 1)[:, None]
    satiation = Satiation(catalogue, rows, heard if tiring else heard[:0])
    # A row for each genre: 0 for its artists who are still free, and minus infinity for the rest.
    free = np.where(genres == np.unique(genres)[:, None], 0, -np.inf)

    picks = []
    for _ in range(min(count, len(rows))):
        # Satiation takes away a share of an artist's appeal, not a fixed amount.
        complete = np.hstack([contexts, satiation.features() * appeal])
        mean, bonus = model.mean(complete), model.bonus(complete)
        genre, place = _genre_then_artist(free + (mean + bonus), in_turn)
        if_rested = genres[_genre_then_artist(free + rested, in_turn)[1]]
        is_change = if_rested != genres[place] and satiation.is_tired_of(if_rested)
        picks.append(
            Pick(
                row=rows[place],
                context=complete[place],
                expected=min(max(float(mean[place]), 0), 1),
                bonus=float(bonus[place]),
                tired_of=if_rested if is_change else None,
                exploring=mean[place] + CLEARLY < (free[genre] + mean).max(),
            )
        )
        free[genre, place] = -np.inf
        if in_turn and tiring:
            satiation.play(place)
    return picks


def _genre_then_artist(scores: Values, in_turn: bool) -> tuple[int, int]:
    """The best genre's row, and its best artist's column.

    Among picks made in turn, a genre is as promising as the mean of its two best artists.
    """
    leaders = np.sort(scores)[:, -2 if in_turn else -1 :]
    best, second = leaders[:, -1], leaders[:, 0]
    genre = int((best + np.where(second > -np.inf, second, best)).argmax())
    return genre, int(scores[genre].argmax())


def _finalists(genres: Rows, scores: Values, count: int) -> Rows:
    """The positions of the best scores, over all and within each genre."""
    ranking = largest(scores, len(scores))
    by_genre = ranking[np.argsort(genres[ranking], kind="stable")]
    rank = np.arange(len(scores)) - np.searchsorted(genres[by_genre], genres[by_genre])
    return np.union1d(by_genre[rank <= count // 2 + 1], ranking[: max(FINALISTS, count)])
