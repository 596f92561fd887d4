"""The nodes that reach a graph's main strong component, and the nodes that it reaches."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ..adjacency import Adjacency, Flags, Ints, Unsigned
from ..compiled import kernel
from ..workers import map_tasks


@dataclass(frozen=True)
class Core:
    """Every node in `upstream` reaches every node in `downstream`, through one hub.

    Attributes:
        sources: The upstream nodes, nearest to the hub first.
        distances: Their distances to the hub.
    """

    sources: Ints
    distances: Ints
    upstream: Flags
    downstream: Flags


_core_of: WeakKeyDictionary[Adjacency, Core] = WeakKeyDictionary()


def find_core(adjacency: Adjacency) -> Core:
    """The core around the node that most two-arc paths pass through.

    That node all but always lies in the largest strong component, and two searches from it cost
    far less than finding every component. Any other hub would be as correct, only slower.
    """
    if adjacency in _core_of:
        return _core_of[adjacency]
    hub = int(np.argmax((adjacency.in_degree + 1.0) * adjacency.out_degree))
    (sources, distances, upstream), (_, _, downstream) = map_tasks(
        lambda start, rows: _breadth_first(*rows.unsigned, start),
        hub,
        [adjacency.transposed, adjacency],
    )
    return _core_of.setdefault(adjacency, Core(sources, distances, upstream, downstream))


@kernel
def _breadth_first(indptr: Unsigned, indices: Unsigned, start: int) -> tuple[Ints, Ints, Flags]:
    # scipy's search would hold the GIL, and first make a float64 weight for every arc.
    seen = np.zeros(len(indptr) - 1, np.bool_)
    queue = np.empty(len(indptr), np.int32)
    distances = np.zeros(len(indptr), np.int32)
    queue[0], seen[start] = start, True
    head, tail = 0, 1
    while head < tail:
        node, further = queue[head], distances[head] + 1
        head += 1
        for arc in range(indptr[node], indptr[node + 1]):
            queue[tail], distances[tail] = indices[arc], further
            tail += not seen[indices[arc]]
            seen[indices[arc]] = True
    return queue[:tail], distances[:tail], seen
