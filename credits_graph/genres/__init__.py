"""Genre labels, such as "deep southern trap", sorted into 16 super-genres."""

import numpy as np
import pandas as pd

from ..groups import distinct_entries
from .rules import DEFAULT_RULES, RulesFile, load_rules

__all__ = ["DEFAULT_RULES", "SUPER_GENRES", "RulesFile", "classify", "super_genres"]

SUPER_GENRES = (
    "classical",
    "pop",
    "hip-hop",
    "rock",
    "jazz",
    "blues",
    "soul-rnb",
    "country",
    "folk",
    "easy-listening",
    "avant-garde",
    "electronic",
    "latin",
    "african",
    "asian",
    "caribbean",
)


def super_genres(label: str, *, rules: RulesFile | None = None) -> set[str]:
    """The super-genres of one label: none if it is unknown, or is not music.

    `rules` names a file to use in place of the built-in, model-labelled one.

    >>> sorted(super_genres("k-pop"))
    ['asian', 'pop']
    """
    return load_rules(rules).match([label])[0]


def classify(genres: pd.Series, rules: RulesFile | None = None) -> pd.Series:
    """For each entry, a label or a collection of labels, the tuple of all their super-genres."""
    codes, entries = distinct_entries(genres)
    labels = list(set().union(*entries))
    of_label = dict(zip(labels, load_rules(rules).match(map(str, labels)), strict=True))
    unions = (set().union(*map(of_label.__getitem__, entry)) for entry in entries)
    tuples = np.fromiter((tuple(sorted(union)) for union in unions), object)
    return pd.Series(tuples[codes], index=genres.index, name="super_genres", dtype=object)
