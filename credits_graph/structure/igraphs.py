"""Handing a structure to igraph, and seeding igraph."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from operator import index
from typing import SupportsIndex

import igraph

from ..adjacency import Ints
from ..graph import CreditGraph

_generator_in_use = threading.Lock()


def edges(graph: CreditGraph) -> tuple[Ints, Ints, Ints]:
    """Sources, targets and songs as other libraries expect them: an undirected link only once."""
    sources, targets, songs = graph.adjacency.sources, graph.adjacency.indices, graph.tracks
    kept = slice(None) if graph.directed else sources < targets
    return sources[kept], targets[kept], songs[kept]


def as_igraph(n_nodes: int, sources: Ints, targets: Ints, *, directed: bool) -> igraph.Graph:
    # igraph takes a stream of pairs three times as fast as it takes an array.
    return igraph.Graph(n_nodes, zip(sources.data, targets.data, strict=True), directed=directed)


def undirected(graph: CreditGraph) -> igraph.Graph:
    """One edge for each linked pair."""
    sources, targets = graph.adjacency.sources, graph.adjacency.indices
    once = (sources < targets) | ~graph.adjacency.mutual
    return as_igraph(graph.n_artists, sources[once], targets[once], directed=False)


@contextmanager
def seeded(seed: SupportsIndex) -> Iterator[None]:
    """Within the block, igraph draws from `seed`. It has one generator, so threads take turns."""
    with _generator_in_use:
        igraph.set_random_number_generator(random.Random(index(seed)))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)
