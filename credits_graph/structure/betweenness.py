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
    sources; `.attrs["exact"]` says which. igraph uses one core: pass a process pool for more.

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
    total = np.zeros(graph.n_artists)
    for part in map_tasks(
        _from_sources,
        as_igraph(graph.n_artists, *edges(graph)[:2], directed=graph.directed),
        batches,
        executor=executor,
        label="Betweenness",
        max_threads=1,
    ):
        total += part * (len(candidates) / len(sources))

    values = pd.Series(total, index=graph.artists.index, name="betweenness")
    exact = len(sources) == len(candidates)
    values.attrs = {"exact": exact, "method": "exact" if exact else "sampled"}
    return values


def _from_sources(network: igraph.Graph, sources: NDArray[np.intp]) -> Floats:
    return np.array(network.betweenness(sources=sources.tolist()))
