"""Checking and aligning the arguments that the analyses share."""

from collections.abc import Hashable
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from .adjacency import Floats
from .errors import InputError
from .graph import CreditGraph
from .groups import members

Members = dict[Hashable, NDArray[np.integer]]


def column(graph: CreditGraph, name: str) -> pd.Series:
    if name not in graph.artists:
        known = ", ".join(map(str, graph.artists.columns))
        raise InputError(f"The artists have no column {name!r}. They have: {known}.")
    return graph.artists[name]


def numbers(values: pd.Series, name: str) -> Floats:
    """The values as floats, NaN where missing."""
    if values.dtype.kind in "mM":
        raise InputError(f"{name} must hold numbers, not times. Try its `.dt.year`.")
    try:
        return pd.to_numeric(values).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers. {error}.") from error


def score_table(graph: CreditGraph, scores: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """Columns by artist id, in the graph's row order. They may be those of a larger graph."""
    table, ids = pd.DataFrame(scores), graph.artists.index
    if table.index.equals(ids):
        return table
    if not table.index.is_unique or (table.index.get_indexer(ids) < 0).any():
        raise InputError("`scores` must have one row for each of this graph's artists, by id.")
    return table.reindex(ids)


def graph_members(graph: CreditGraph, groups: str | pd.Series) -> Members:
    """Each group's rows of the graph. `groups` is a column's name, or a Series by artist id."""
    if not isinstance(groups, str | pd.Series):
        raise InputError("`groups` must name a column of the artists, or be a Series by artist id.")
    labels = column(graph, groups) if isinstance(groups, str) else groups
    return aligned_members(labels, graph.artists.index)


def aligned_members(groups: pd.Series, ids: pd.Index) -> Members:
    """Each group's ascending positions in `ids`. Entries for other ids are ignored."""
    if groups.index.equals(ids):
        return members(groups)
    if not ids.is_unique:
        raise InputError("The values and groups cannot be matched: the values' index has repeats.")
    positions = ids.get_indexer(groups.index)
    known = positions >= 0
    if len(ids) and len(groups) and not known.any():
        raise InputError(
            f"The groups are indexed by ids such as {groups.index[0]!r}, but none of them is"
            f" among the ids to be grouped, such as {ids[0]!r}."
        )
    positions = positions[known]
    return {label: np.unique(positions[rows]) for label, rows in members(groups[known]).items()}


def indicator(groups: Members, n_nodes: int) -> sparse.csr_array:
    """A 0/1 matrix with a row per group and a column per node."""
    starts = np.cumsum([0, *map(len, groups.values())])
    nodes = np.concatenate([np.empty(0, np.int32), *groups.values()])
    return sparse.csr_array((np.ones(len(nodes), np.int32), nodes, starts), (len(groups), n_nodes))


def require_count(least: int, **options: int) -> None:
    for name, value in options.items():
        if not isinstance(value, Integral) or value < least:
            raise InputError(f"`{name}` must be a whole number from {least} up, not {value!r}.")
