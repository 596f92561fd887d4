"""Handing a structure to igraph, and seeding igraph."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from operator import index

import igraph

from ..adjacency import Ints
from ..graph import CreditGraph

_generator_in_use = threading.Lock()


def edges(graph: CreditGraph) -> tuple[Ints, Ints, Ints]:
    """Sources, targets and songs as other libraries expect them: an undirected link only once."""
    if graph.directed:
        return graph.adjacency.sources, graph.adjacency.indices, graph.tracks
    return links(graph)


def links(graph: CreditGraph) -> tuple[Ints, Ints, Ints]:
    """Each linked pair once, lower node first, with the songs in its busier direction."""
    one_way = graph.adjacency.to_scipy(graph.tracks)
    both_ways = one_way.maximum(one_way.T.tocsr()).tocoo()
    upper = both_ways.row < both_ways.col
    return both_ways.row[upper], both_ways.col[upper], both_ways.data[upper]


def as_igraph(n_nodes: int, sources: Ints, targets: Ints, *, directed: bool) -> igraph.Graph:
    # igraph takes a stream of pairs three times as fast as it takes an array.
    return igraph.Graph(n_nodes, zip(sources.data, targets.data, strict=True), directed=directed)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Within the block, igraph draws from `seed`. It has one generator, so threads take turns."""
    with _generator_in_use:
        igraph.set_random_number_generator(random.Random(index(seed)))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)
