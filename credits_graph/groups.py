"""Groupings of artists, in which an artist may belong to no group, to one or to several."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse


def membership(groups: pd.Series) -> tuple[list[Hashable], sparse.csc_array]:
    """The sorted group labels, and a 0/1 matrix with a row per entry and a column per label.

    An entry is a label, a collection of labels, or missing.
    """
    codes, entries = distinct_entries(groups)

    entries_of: dict[Hashable, list[int]] = defaultdict(list)
    for code, entry in enumerate(entries):
        for label in entry:
            entries_of[label].append(code)
    labels = sorted(entries_of, key=lambda label: (isinstance(label, str), label))

    by_entry = sparse.lil_array((len(labels), len(entries)), dtype=np.int32)
    for row, label in enumerate(labels):
        by_entry[row, entries_of[label]] = 1
    return labels, by_entry.T.tocsr()[codes].tocsc()


def members(groups: pd.Series) -> dict[Hashable, NDArray[np.integer]]:
    """Each group's ascending positions in `groups`, by sorted label."""
    labels, matrix = membership(groups)
    return dict(zip(labels, np.split(matrix.indices, matrix.indptr[1:-1]), strict=False))


def label_tuples(groups: pd.Series) -> pd.Series:
    """Every entry as a tuple of labels. Equal entries share one tuple, which saves memory."""
    codes, entries = distinct_entries(groups)
    return pd.Series(entries[codes], index=groups.index, name=groups.name, dtype=object)


def distinct_entries(groups: pd.Series) -> tuple[NDArray[np.intp], NDArray[np.object_]]:
    """Codes into the distinct entries, each as a tuple of labels."""
    try:
        codes, entries = pd.factorize(groups)
    except TypeError:  # Lists, sets and arrays cannot be hashed.
        codes, entries = pd.factorize(groups.map(_labels_of))
    # The empty last entry is the one that the code for missing, -1, selects.
    tuples = np.fromiter([*map(_labels_of, entries), ()], object)
    return codes % len(tuples), tuples


def _labels_of(entry: Any) -> tuple[Any, ...]:
    if isinstance(entry, set | frozenset):
        entry = sorted(entry)
    elif not isinstance(entry, list | tuple | np.ndarray):
        entry = [entry]
    return tuple(dict.fromkeys(label for label in entry if not pd.isna(label)))
