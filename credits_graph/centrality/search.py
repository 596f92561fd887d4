"""Breadth-first search from 512 sources at a time, one bit each (Then et al. 2014)."""

import math
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..adjacency import Adjacency, Floats, Ints
from ..workers import map_tasks
from .balls import Balls, sets_that_fit
from .counters import BITS, SOURCES_PER_BATCH
from .reach import Reach, added
from .rounds import N_SUMS, add_rows

# A task returns a row per node, so on a large graph it takes several batches to be worth sending.
MAX_BATCHES_PER_TASK = 8
TASKS_WANTED = 128
BATCHES_WORTH_GROUPING = 16
# A run may get this far ahead of its budget before it is judged too slow.
BUDGET_SLACK = 0.1


class TooSlow(Exception):
    """The work would exceed the budget."""


@dataclass
class Search:
    """Searches on one graph. Counters pass from task to task, as clearing beats allocating."""

    adjacency: Adjacency
    executor: Executor | None = None
    _spare: list[Balls] = field(default_factory=list)

    def from_all(self, *, budget: float = math.inf) -> Reach:
        """Exact sums. Raises TooSlow early if they would take more than `budget` arc steps."""
        sources = np.flatnonzero(self.adjacency.out_degree).astype(np.int32)
        if len(sources) > BATCHES_WORTH_GROUPING * SOURCES_PER_BATCH:
            # A batch costs what its sources reach between them, so they should share a component.
            sources = sources[np.argsort(self.adjacency.components[sources], kind="stable")]
        cuts = range(SOURCES_PER_BATCH, len(sources), SOURCES_PER_BATCH)
        batches = np.split(sources, cuts)
        # In a fixed random order, the first batches foretell the cost of the rest.
        order = np.random.default_rng(0).permutation(len(batches))
        return self.from_batches([batches[index] for index in order], budget=budget)

    def from_batches(
        self, batches: list[Ints], *, budget: float = math.inf, onto: Reach | None = None
    ) -> Reach:
        """Sums over the sources in these batches. They are added to `onto`, which they use up."""
        per_task = int(np.clip(len(batches) // TASKS_WANTED, 1, MAX_BATCHES_PER_TASK))
        starts = range(0, len(batches), per_task)
        task_budget = budget * (BUDGET_SLACK + 1 / max(len(starts), 1))
        results = map_tasks(
            Search._run_task,
            self,
            [(batches[start : start + per_task], task_budget) for start in starts],
            executor=self.executor,
            label="Distances",
            max_threads=sets_that_fit(self.adjacency.n_nodes, BITS.itemsize) // 2 or 1,
        )
        onto = onto or Reach(np.zeros((self.adjacency.n_nodes, N_SUMS)), np.zeros(0))
        sums, pairs, work = onto.sums, onto.pairs, 0
        with closing(results):
            for done, (nodes, task_sums, task_pairs, task_work) in enumerate(results, 1):
                work += task_work
                if work > budget * (BUDGET_SLACK + done / len(starts)):
                    raise TooSlow
                add_rows(sums, nodes, task_sums)
                pairs = added(pairs, task_pairs)
        return Reach(sums, pairs)

    def _run_task(
        self, task: tuple[list[Ints], float]
    ) -> tuple[NDArray[np.intp], Floats, Floats, int]:
        batches, budget = task
        try:
            balls = self._spare.pop()
        except IndexError:
            balls = Balls(self.adjacency, BITS)
        pairs, work = np.zeros(0), 0
        for sources in batches:
            words, bits = np.divmod(np.arange(len(sources), dtype=np.uint64), np.uint64(64))
            for _ in balls.grow(sources, words, np.uint64(1) << bits):
                if work + balls.work > budget:
                    raise TooSlow
            pairs, work = added(pairs, np.array(balls.gains)), work + balls.work
            balls.empty_counters()
        nodes, sums = balls.take_sums()
        self._spare.append(balls)
        return nodes, sums, pairs, work

    def __reduce__(self) -> tuple[Any, ...]:
        return Search, (self.adjacency,)
