"""The one engine behind the exact, sampled and HyperBall methods (Boldi and Vigna 2013).

Each round, a node's counter absorbs those of its predecessors that changed in the round before.
What the counter gains in round d is the number of sources at distance d. Growing stops when no
counter changes. Memory is two counters and 40 bytes for each node.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from ..adjacency import Adjacency, Floats, Ints
from ..errors import InputError
from ..workers import map_tasks
from . import rounds
from .counters import BITS, allocate, empty_register_terms

# Pulling scans every arc, but in order and on all threads; pushing jumps about on one.
WIDEST_PUSH = 1 / 8
STEPS_PER_CHUNK = 250_000
ROUNDS_PER_PUSH = 256
BOOKKEEPING_BYTES = 40
# Asking the system for its free memory would slow the many small graphs of a sweep.
SURELY_FREE_BYTES = 2**28


def sets_that_fit(n_nodes: int, counter_bytes: int) -> int:
    """How many `Balls` the free memory can hold. Raises if not even one."""
    needed = max(n_nodes, 1) * (2 * counter_bytes + BOOKKEEPING_BYTES)
    small = 16 * needed <= SURELY_FREE_BYTES
    free = SURELY_FREE_BYTES if small else psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            f"Counters of {counter_bytes:,} bytes for {n_nodes:,} artists need "
            f"{needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. "
            "Use fewer registers, or a smaller graph."
        )
    return free // needed


class Balls:
    """A counter for every node of a graph, and the sums that their growth has yielded."""

    def __init__(self, adjacency: Adjacency, counter: np.dtype[np.void]) -> None:
        n_nodes = adjacency.n_nodes
        sets_that_fit(n_nodes, counter.itemsize)
        self.adjacency = adjacency
        self.counters = allocate(n_nodes, counter)
        self.sums = np.zeros((n_nodes, rounds.N_SUMS))
        self.gains: list[float] = []
        """The sources gained in each round, over all nodes."""
        self.work = 0
        """The arcs followed, in units of a pulled arc: a clock that every machine agrees on."""
        self._touched = np.zeros(n_nodes, bool)
        self._summed = np.zeros(n_nodes, bool)
        self._queued = np.zeros(n_nodes, bool)
        empty_terms = None if counter == BITS else empty_register_terms(counter.itemsize)
        self._state: tuple[Any, Any, Any, Any] = (
            self.counters,
            self.sums,
            adjacency.in_degree,
            empty_terms,
        )
        self._chunks = _balanced_chunks(adjacency.transposed)

    @property
    def current(self) -> NDArray[np.integer]:
        return self.counters["cells"][len(self.gains) % 2]

    def grow(self, sources: Ints, cells: NDArray[np.integer], values: NDArray) -> Iterator[int]:
        """Set one cell of each source's counter, and run the rounds, yielding their number."""
        self.counters["cells"][0, sources, cells] = values
        self._touched[sources] = True
        frontier = sources
        while len(frontier):
            before = len(self.gains)
            frontier = self._push(frontier)
            if len(self.gains) == before:
                frontier = self._pull()
            yield len(self.gains) - before

    def empty_counters(self) -> None:
        """Make ready for other sources, at a cost in step with what the last ones reached."""
        rounds.clear(np.flatnonzero(self._touched), self.counters)
        self._summed |= self._touched
        self._touched[:] = False
        self.gains, self.work = [], 0

    def take_sums(self) -> tuple[NDArray[np.intp], Floats]:
        """Remove and return the sums gathered up to `empty_counters`, with their nodes."""
        nodes = np.flatnonzero(self._summed)
        self._summed[:] = False
        return nodes, rounds.take_rows(self.sums, nodes)

    def _push(self, frontier: Ints) -> Ints:
        graph = self.adjacency
        gains = np.empty(ROUNDS_PER_PUSH)
        frontier, n_rounds, n_arcs = rounds.push(
            graph.indptr,
            graph.indices,
            frontier,
            len(self.gains) + 1,
            int(WIDEST_PUSH * (graph.n_arcs + graph.n_nodes)),
            *self._state,
            self._queued,
            self._touched,
            gains,
        )
        self.gains.extend(gains[:n_rounds])
        self.work += 4 * n_arcs
        return frontier

    def _pull(self) -> Ints:
        changed, gains = zip(*map_tasks(Balls._pull_chunk, self, self._chunks), strict=True)
        frontier = np.concatenate(changed)
        self._touched[frontier] = True
        self.gains.append(sum(gains))
        self.work += self.adjacency.n_arcs + self.adjacency.n_nodes
        return frontier

    def _pull_chunk(self, chunk: tuple[int, int]) -> tuple[Ints, float]:
        back = self.adjacency.transposed
        distance = len(self.gains) + 1
        return rounds.pull(*back.unsigned, *chunk, distance, *self._state)


def _balanced_chunks(back: Adjacency) -> list[tuple[int, int]]:
    """Ranges of nodes with about equal work. The graph alone fixes them, not the thread count."""
    steps = back.indptr + np.arange(back.n_nodes + 1)
    starts = np.searchsorted(steps, np.arange(0, steps[-1], STEPS_PER_CHUNK))
    return list(pairwise(np.unique([*starts, back.n_nodes]).tolist()))
