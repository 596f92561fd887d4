"""Whether linked artists share a genre, and whether measures share a ranking."""

from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from ..adjacency import Floats
from ..errors import InputError, NotAvailable
from ..graph import CreditGraph
from ..inputs import graph_members, indicator, require_count
from ..workers import map_tasks


def genre_assortativity(graph: CreditGraph, *, groups: str | pd.Series = "super_genres") -> float:
    """1 if credits stay within genres, 0 if they ignore genre, below 0 if they avoid their own.

    Over the arcs between two labelled artists, it is 1 - observed / expected, where both are mean
    squared distances between the ends' genre shares, and the expected one pairs ends at random.
    With one genre for each artist that is Newman's (2003) coefficient.

    Args:
        groups: A column of `graph.artists`, or a Series by id, of labels or collections of them.
    """
    member = indicator(graph_members(graph, groups), graph.n_artists).T.tocsr()
    n_genres = member.sum(axis=1)
    labelled = np.flatnonzero(n_genres)
    shares = member[labelled].multiply(1 / n_genres[labelled, None]).tocsr()
    arcs = graph.adjacency.to_scipy()[labelled][:, labelled]
    if not arcs.nnz:
        raise NotAvailable("No arc joins two artists who both have a genre.")

    leaving, entering = arcs.sum(axis=1) / arcs.nnz, arcs.sum(axis=0) / arcs.nnz
    observed = (arcs @ shares).multiply(shares).sum() / arcs.nnz
    by_chance = (leaving @ shares) @ (entering @ shares)
    at_most = (leaving + entering) @ (1 / n_genres[labelled]) / 2
    if np.isclose(at_most, by_chance, rtol=1e-10, atol=0):
        raise NotAvailable("The linked artists all have the same genres, so none can mix.")
    return float((observed - by_chance) / (at_most - by_chance))


def rank_agreement(scores: pd.DataFrame, *, top: int = 100) -> pd.DataFrame:
    """Compare each pair of numeric columns, `a` and `b`, over the artists who have both values.

    `kendall_tau` is tau-b, which allows for ties; it is NaN where a column is constant.
    `top_overlap` is the share of the `top` highest that the two have in common. Artists tied at
    the cut share the places that are left, so the order of the rows does not matter.

    >>> rank_agreement(pd.DataFrame({"x": [1, 2, 3], "y": [1, 3, 2]}), top=2).round(2)
       a  b  kendall_tau  top_overlap
    0  x  y         0.33          1.0
    """
    require_count(1, top=top)
    if not isinstance(scores, pd.DataFrame) or scores.select_dtypes("number").shape[1] < 2:
        raise InputError("`scores` must be a table with two numeric columns or more.")
    numbers = scores.select_dtypes("number")
    columns = [column.to_numpy(float, na_value=np.nan) for _, column in numbers.items()]
    results = map_tasks(_agreement, top, combinations(columns, 2))
    rows = [
        (*names, *result)
        for names, result in zip(combinations(numbers.columns, 2), results, strict=True)
    ]
    return pd.DataFrame(rows, columns=["a", "b", "kendall_tau", "top_overlap"])


def _agreement(top: int, pair: tuple[Floats, Floats]) -> tuple[float, float]:
    known = ~(np.isnan(pair[0]) | np.isnan(pair[1]))
    a, b = pair[0][known], pair[1][known]
    if len(a) < 2:
        return np.nan, np.nan
    top = min(top, len(a))
    overlap = np.minimum(_places(a, top), _places(b, top)).sum() / top
    return scipy.stats.kendalltau(a, b).statistic, overlap


def _places(values: Floats, top: int) -> Floats:
    """How much of a place among the `top` highest each value has."""
    cut = np.partition(values, -top)[-top]
    above, tied = values > cut, values == cut
    return above + tied * ((top - above.sum()) / tied.sum())
