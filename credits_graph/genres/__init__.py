"""Genre labels, such as "deep southern trap", sorted into 16 super-genres."""

from typing import Any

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


def super_genres(label: Any, *, rules: RulesFile | None = None) -> set[str]:
    """The super-genres of a label, or of several: none for what is unknown, or is not music.

    `rules` names a file to use in place of the built-in, model-labelled one.

    >>> sorted(super_genres("k-pop"))
    ['asian', 'pop']
    """
    match = load_rules(rules).match
    labels = label if pd.api.types.is_list_like(label) else [label]
    return set().union(*(match(each) for each in labels if isinstance(each, str)))


def classify(genres: pd.Series, rules: RulesFile | None = None) -> pd.Series:
    """For each entry, a label or a collection of labels, the tuple of all their super-genres."""
    codes, entries = distinct_entries(genres)
    match = load_rules(rules).match
    of_label = {label: match(str(label)) for label in set().union(*entries)}
    unions = (set().union(*map(of_label.__getitem__, entry)) for entry in entries)
    tuples = np.fromiter((tuple(sorted(union)) for union in unions), object)
    return pd.Series(tuples[codes], index=genres.index, name="super_genres", dtype=object)
