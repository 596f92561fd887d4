"""The rounds of ball growing, compiled once for each kind of counter.

After round d, a node's counter holds the sources at most d arcs away. `counters[d % 2]` is that
generation, and the other one differs from it only on the frontier: the nodes that round d changed.
A wide frontier is pulled, in chunks that threads can share; a narrow one is pushed.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..adjacency import Flags, Floats, Ints, Unsigned
from ..compiled import inlined, kernel
from .counters import MAX_RANK, Counters
from .vectors import differ, differing_bits, load, prefetch, store, union

# The columns of `sums`, over the sources two or more arcs away. Those one arc away are the
# in-degree, which callers add exactly.
N_SUMS = 4
COUNT, DISTANCE, INVERSE, INVERSE_SQUARE = range(N_SUMS)

PREFETCH_ARCS: Any = np.uint32(32)


@kernel
def pull(
    indptr: Unsigned,
    predecessors: Unsigned,
    first: int,
    last: int,
    distance: int,
    counters: Counters,
    sums: Floats,
    in_degree: Ints,
    empty_terms: Floats | None,
) -> tuple[Ints, float]:
    """One round for nodes first..last - 1. Returns those that changed, and the sources gained."""
    old, new = counters[1 - distance % 2], counters[distance % 2]
    changed = np.empty(last - first, np.int32)
    n_changed, gained = 0, 0.0
    last_arc = np.uint64(len(predecessors) - 1)
    for node in range(first, last):
        before = after = load(old, node)
        # Skipping the unchanged predecessors would cost more in branches than it saves.
        for arc in range(indptr[node], indptr[node + 1]):
            prefetch(old, predecessors[min(arc + PREFETCH_ARCS, last_arc)])
            after = union(after, load(old, predecessors[arc]))
        store(new, node, after)
        if differ(before, after):
            gained += _record(old, new, node, distance, sums, in_degree, empty_terms)
            changed[n_changed] = node
            n_changed += 1
    return changed[:n_changed], gained


@kernel
def push(
    indptr: Ints,
    successors: Ints,
    frontier: Ints,
    distance: int,
    widest: int,
    counters: Counters,
    sums: Floats,
    in_degree: Ints,
    empty_terms: Floats | None,
    queued: Flags,
    touched: Flags,
    gains: Floats,
) -> tuple[Ints, int, int]:
    """Rounds from `distance` on, while the frontier has at most `widest` arcs and `gains` room.

    Returns the frontier, the number of rounds and the arcs followed. `gains` gets the sources
    gained in each round. `queued` is scratch space, all False between rounds.
    """
    rounds, work = 0, 0
    while len(frontier) and rounds < len(gains):
        n_arcs = 0
        for node in frontier:
            n_arcs += indptr[node + 1] - indptr[node]
        if n_arcs > widest:
            break
        old, new = counters[1 - distance % 2], counters[distance % 2]
        queue = np.empty(n_arcs + 1, np.int32)
        n_queued = 0
        for node in frontier:
            counter = load(old, node)
            store(new, node, union(load(new, node), counter))
            for arc in range(indptr[node], indptr[node + 1]):
                successor = successors[arc]
                store(new, successor, union(load(new, successor), counter))
                queue[n_queued] = successor
                n_queued += not queued[successor]
                queued[successor] = True

        n_changed, gained = 0, 0.0
        for node in queue[:n_queued]:
            queued[node] = False
            if differ(load(old, node), load(new, node)):
                gained += _record(old, new, node, distance, sums, in_degree, empty_terms)
                touched[node] = True
                queue[n_changed] = node
                n_changed += 1
        frontier = queue[:n_changed]
        gains[rounds] = gained
        rounds, distance, work = rounds + 1, distance + 1, work + n_arcs
    return frontier, rounds, work


@inlined
def _record(
    old: Counters,
    new: Counters,
    node: int,
    distance: int,
    sums: Floats,
    in_degree: Ints,
    empty_terms: Floats | None,
) -> float:
    """Add the sources that have just reached `node` to its sums, and return their number."""
    if distance == 1:
        return 0.0
    if empty_terms is None:
        gain = float(differing_bits(load(old, node), load(new, node)))
    else:
        ball = min(estimate_size(new, node, empty_terms), len(sums))
        gain = max(ball - 1 - in_degree[node] - sums[node, COUNT], 0.0)
    inverse = 1.0 / distance
    sums[node, COUNT] += gain
    sums[node, DISTANCE] += gain * distance
    sums[node, INVERSE] += gain * inverse
    sums[node, INVERSE_SQUARE] += gain * inverse * inverse
    return gain


@inlined
def estimate_size(counters: Counters, node: int, empty_terms: Floats) -> float:
    """Ertl's improved estimator. No rank saturates, so its term for those is left out."""
    ranks = counters[node].cells
    registers = len(ranks)
    powers, empty = 0, 0
    for register in range(registers):
        rank = ranks[register]
        powers += (1 << MAX_RANK) >> rank
        empty += rank == 0
    total = powers / (1 << MAX_RANK) - empty + empty_terms[empty]
    return registers * registers / (2 * math.log(2) * total)


@kernel
def clear(nodes: NDArray[np.intp], counters: Counters) -> None:
    for node in nodes:
        counters[0, node].cells[:] = 0
        counters[1, node].cells[:] = 0


@kernel
def take_rows(sums: Floats, nodes: NDArray[np.intp]) -> Floats:
    taken = np.empty((len(nodes), N_SUMS))
    for row, node in enumerate(nodes):
        for column in range(N_SUMS):
            taken[row, column] = sums[node, column]
            sums[node, column] = 0
    return taken


@kernel
def add_rows(totals: Floats, nodes: NDArray[np.intp], sums: Floats) -> None:
    for row, node in enumerate(nodes):
        for column in range(N_SUMS):
            totals[node, column] += sums[row, column]
