"""The demo's artists: their scenes, how busy and renowned they are, and what is known of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..adjacency import Floats, Ints
from .names import invent_ids, invent_names
from .traditions import TRADITIONS

THESIS_ARTISTS = 1_250_000
SCENE_SIZE = 250
ACTIVITY_SPREAD = 1.15
"""The standard deviation of log activity, which gives degrees their heavy tail."""
PEAK_ACTIVITY = 3.6
"""In standard deviations. A career has room for hundreds of partners, but not for thousands."""


@dataclass(frozen=True)
class Population:
    """Artists in order of tradition and, within it, of scene."""

    tradition: NDArray[np.int8]
    scene: Ints
    activity: Floats
    """How much each artist records."""
    renown: Floats
    """A standard normal score. Within a tradition, the most renowned are the most covered."""
    prominence: Floats
    """A standard normal score that sets popularity: the greater of activity and renown."""

    def habit(self, name: str) -> Floats:
        """For each artist, that field of their tradition."""
        return np.array([getattr(each, name) for each in TRADITIONS], float)[self.tradition]


def draw_population(size: int, rng: np.random.Generator) -> Population:
    shares = np.array([tradition.share for tradition in TRADITIONS])
    sizes = rng.multinomial(size, shares / shares.sum())
    tradition = np.repeat(np.arange(len(TRADITIONS), dtype=np.int8), sizes)
    opens_scene = (rng.random(size) < 1 / SCENE_SIZE) | (np.diff(tradition, prepend=-1) > 0)
    scene = np.cumsum(opens_scene, dtype=np.int32) - 1

    # Some scenes are busier than others, so the busy and the famous tend to know each other.
    busy = 0.28 * rng.standard_normal(size)[scene] + 0.96 * rng.standard_normal(size)
    renown = 0.6 * busy + 0.8 * rng.standard_normal(size)
    activity = np.exp(ACTIVITY_SPREAD * np.minimum(busy, PEAK_ACTIVITY))
    return Population(tradition, scene, activity, renown, np.maximum(busy, renown))


def artist_table(people: Population, row_of: Ints, rng: np.random.Generator) -> pd.DataFrame:
    """The metadata, with artist k in row `row_of[k]`. The obscure are likelier to have none."""
    size = len(row_of)
    visibility = people.prominence + 0.6 * rng.standard_normal(size)
    # Small catalogues are labelled more fully than the thesis's 5%, or no genre could be compared.
    labelled_share = np.clip(0.05 * np.sqrt(THESIS_ARTISTS / max(size, 1)), 0.05, 0.45)
    known, labelled = (_highest(visibility, share) for share in (0.5, labelled_share))

    popularity = 12 + 15 * people.prominence + people.habit("audience") + rng.normal(0, 8, size)
    popularity = np.where(known, np.clip(popularity, 0, 100).round(), np.nan)
    # Bands and stage names go to some performers; the much covered are authors, under their own.
    titled = (rng.random(size) < 0.25) & (people.renown < 1.5)

    in_row = np.empty_like(row_of)
    in_row[row_of] = np.arange(size)
    titles = [tradition.title for tradition in TRADITIONS]
    columns = {
        "name": invent_names(titles, np.where(titled, people.tradition, -1)[in_row], rng),
        "popularity": popularity[in_row],
        "followers": np.exp(2 + 0.15 * popularity + rng.normal(0, 0.7, size)).round()[in_row],
        "genres": _genre_labels(people, np.flatnonzero(labelled), rng)[in_row],
    }
    return pd.DataFrame(columns, index=invent_ids(size, rng), copy=False)


def _highest(scores: Floats, share: float) -> NDArray[np.bool_]:
    return scores >= (np.quantile(scores, 1 - share) if len(scores) else 0)


def _genre_labels(
    people: Population, labelled: NDArray[np.intp], rng: np.random.Generator
) -> NDArray[np.object_]:
    """Their scene's label, often their tradition's, and now and then another tradition's."""
    vocabulary = [tradition.labels.split(", ") for tradition in TRADITIONS]
    home = people.tradition[labelled]
    sizes = np.array([len(labels) for labels in vocabulary])
    local = (people.scene[labelled] + 1) % sizes[home]
    broad = np.where(rng.random(len(labelled)) < 0.6, 0, local)
    # Crossing over is drawn from the traditions after the first: nobody dabbles in classical.
    away = rng.integers(1, len(TRADITIONS), len(labelled))
    away = np.where(rng.random(len(labelled)) < 0.08, away, -1)

    codes, kinds = pd.MultiIndex.from_arrays([home, local, broad, away]).factorize()
    entries = (
        (vocabulary[h][one], vocabulary[h][two], *([vocabulary[a][0]] if a >= 0 else []))
        for h, one, two, a in kinds
    )
    genres = np.full(len(people.scene), None)
    genres[labelled] = np.fromiter(entries, object)[codes]
    return genres
