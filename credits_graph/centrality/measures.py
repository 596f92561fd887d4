"""The centralities of a CreditGraph, labelled by artist id.

Every result's `attrs` says how it was found: `exact`, `method`, and `error`, the expected median
relative error of harmonic centrality.
"""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from ..adjacency import Floats
from ..errors import InputError
from ..graph import CreditGraph
from .eigenvector import eigenvector_scores
from .methods import DEFAULT_ERROR, DEFAULT_REGISTERS, Method
from .pagerank import DEFAULT_DAMPING, pagerank_scores
from .scores import CENTRALITIES, GEOMETRIC, score

MAX_DAMPING = 0.9999


def centralities(
    graph: CreditGraph,
    *,
    measures: Iterable[str] = CENTRALITIES,
    method: Method = "auto",
    error: float = DEFAULT_ERROR,
    registers: int = DEFAULT_REGISTERS,
    seed: int = 0,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """In-degree, closeness, Lin, harmonic and PageRank, as columns by artist id.

    `measures` picks other columns, among them "coreachable" and "eigenvector". The remaining
    options are those of `geometric`.

    >>> from credits_graph import from_arcs
    >>> centralities(from_arcs(["a", "b"], ["b", "c"])).round(4).loc["c"].tolist()
    [1.0, 0.3333, 1.3333, 1.5, 0.4744]
    """
    scores = score(
        graph.adjacency,
        [measures] if isinstance(measures, str) else measures,
        method=method,
        error=error,
        registers=registers,
        seed=seed,
        executor=executor,
    )
    table = pd.DataFrame(scores.values, index=graph.artists.index, copy=False)
    table.attrs = {"exact": scores.exact, "method": scores.method, "error": scores.error}
    if set(table.columns) & set(GEOMETRIC):
        table.attrs["pairs_by_distance"] = scores.pairs_by_distance
    return table


def geometric(
    graph: CreditGraph,
    *,
    method: Method = "auto",
    error: float = DEFAULT_ERROR,
    registers: int = DEFAULT_REGISTERS,
    seed: int = 0,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Closeness, Lin and harmonic centrality (Boldi and Vigna 2014), and the co-reachable count.

    With K the other artists that can reach an artist, and d the distance *from* each of them:
    closeness is 1 / sum(d), Lin is |K|^2 / sum(d), and harmonic is sum(1 / d). All are 0 where K
    is empty. Closeness favours artists that almost nobody reaches, so read it beside `coreachable`.

    Args:
        method: "exact", "sampled" or "hyperball". "auto" is exact where that is quick, and
            otherwise the estimator that is the more accurate on this graph.
        error: The median relative error in harmonic centrality that sampling aims at.
        registers: HyperBall's bytes per counter. Four times as many halve its error.
        executor: Workers for the batches of sources, in place of this machine's threads.
    """
    return centralities(
        graph,
        measures=GEOMETRIC,
        method=method,
        error=error,
        registers=registers,
        seed=seed,
        executor=executor,
    )


def distance_distribution(graph: CreditGraph | pd.DataFrame, **options: Any) -> pd.Series:
    """The number of ordered pairs of artists at each finite distance.

    Give a graph, with the options of `geometric`, or a table that `geometric` or `centralities`
    has returned, which already holds the answer.
    """
    table = geometric(graph, **options) if isinstance(graph, CreditGraph) else graph
    about = dict(table.attrs)
    if "pairs_by_distance" not in about:
        raise InputError("This table does not come from `geometric` or `centralities`.")
    pairs = pd.Series(about.pop("pairs_by_distance"), name="pairs", dtype=float)
    pairs.index = pd.RangeIndex(1, len(pairs) + 1, name="distance")
    pairs.attrs = about
    return pairs


def pagerank(
    graph: CreditGraph,
    *,
    damping: float = DEFAULT_DAMPING,
    weighted: bool = False,
    personalise: Mapping[Any, float] | pd.Series | Iterable[Any] | None = None,
) -> pd.Series:
    """The share of its time that a random walk along credits spends at each artist.

    The walk follows a credit with probability `damping`. Otherwise, and from an artist who
    credits nobody, it restarts. The scores sum to 1, with an L1 error of at most 1e-8.

    Args:
        weighted: Follow credits in proportion to their number of tracks.
        personalise: Restart only at these artist ids, or by these weights of ids.
    """
    if not 0 <= damping <= MAX_DAMPING:
        raise InputError(f"`damping` must be from 0 to {MAX_DAMPING}, not {damping!r}.")
    scores = pagerank_scores(
        graph.adjacency,
        damping=float(damping),
        weights=graph.tracks.astype(float) if weighted else None,
        teleport=None if personalise is None else _restart_weights(graph, personalise),
    )
    return graph.by_artist(scores, "pagerank")


def eigenvector(graph: CreditGraph) -> pd.Series:
    """Eigenvector centrality with directions ignored (South, Roughan and Mitchell 2020).

    The scores are non-negative, have unit length, and are 0 outside the leading component.
    """
    return graph.by_artist(eigenvector_scores(graph.adjacency), "eigenvector")


def _restart_weights(graph: CreditGraph, chosen: Any) -> Floats:
    if not isinstance(chosen, Mapping | pd.Series):
        chosen = dict.fromkeys(chosen if pd.api.types.is_list_like(chosen) else [chosen], 1.0)
    weights = pd.Series(chosen, dtype=float)
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise InputError("`personalise` needs an artist, and weights that are 0 or more.")
    restarts = np.zeros(graph.n_artists)
    np.add.at(restarts, graph.positions(weights.index), (weights / weights.max()).to_numpy())
    return restarts
