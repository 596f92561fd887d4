"""Betweenness: how many shortest chains of credits pass through an artist."""

from concurrent.futures import Executor

import igraph
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..adjacency import Floats
from ..graph import CreditGraph
from ..inputs import require_count
from ..workers import map_tasks
from .igraphs import as_igraph, edges

EXACT_STEPS = 5e8
"""Sources times arcs, up to which every source is searched by default."""
DEFAULT_SAMPLES = 256
BATCHES = 8
TOP = 100


def betweenness(
    graph: CreditGraph,
    *,
    samples: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> pd.Series:
    """The sum, over pairs of other artists, of the share of their shortest paths through each.

    Paths follow the arcs, and values are not normalised (Freeman 1977). With fewer `samples` than
    there are artists who credit someone, it is estimated without bias from that many sources
    (Brandes and Pich 2007). By default small graphs are exact and large ones use at least 256
    sources. `.attrs` has `exact`, `method` and `error`, the median relative standard error of the
    100 highest values. igraph uses one core: pass a process pool as `executor` for more.

    >>> from credits_graph import from_arcs
    >>> betweenness(from_arcs(["a", "b"], ["b", "c"])).tolist()
    [0.0, 1.0, 0.0]
    """
    if samples is None:
        samples = max(DEFAULT_SAMPLES, int(EXACT_STEPS / max(graph.n_arcs, 1)))
    require_count(1, samples=samples)
    # No path starts at an artist who credits nobody, and in a real dump most credit nobody.
    candidates = np.flatnonzero(graph.adjacency.out_degree)
    sources = np.random.default_rng(seed).permutation(candidates)[:samples]

    batches = [batch for batch in np.array_split(sources, BATCHES) if len(batch)]
    network = as_igraph(graph.n_artists, *edges(graph)[:2], directed=graph.directed)
    sums = map_tasks(
        _from_sources, network, batches, executor=executor, label="Betweenness", max_threads=1
    )
    total, squares = np.zeros((2, graph.n_artists))
    for batch, part in zip(batches, sums, strict=True):
        total += part
        squares += part**2 / len(batch)
    if len(sources) == len(candidates):
        return graph.by_artist(total, "betweenness")

    share = len(sources) / len(candidates)
    values = graph.by_artist(total / share, "betweenness")
    error = _relative_error(total, squares, len(sources), len(batches)) * np.sqrt(1 - share)
    values.attrs = {"exact": False, "method": "sampled", "error": float(error)}
    return values


def _relative_error(total: Floats, squares: Floats, n_sources: int, n_batches: int) -> float:
    """From the spread between the batches, at the highest totals."""
    top = np.argsort(-total)[: min(TOP, np.count_nonzero(total))]
    if n_batches < 2 or not len(top):
        return np.nan
    variance = (squares[top] - total[top] ** 2 / n_sources).clip(0) / (n_batches - 1)
    return float(np.median(np.sqrt(n_sources * variance) / total[top]))


def _from_sources(network: igraph.Graph, sources: NDArray[np.intp]) -> Floats:
    return np.array(network.betweenness(sources=sources.tolist()))
