"""Choosing and combining the methods that find distances."""

import math
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, get_args

from ..adjacency import Adjacency
from ..errors import InputError
from .core import Core, find_core
from .counters import SOURCES_PER_BATCH
from .hyperball import hyperball_error, hyperball_reach
from .reach import Reach, added
from .sampled import sampled_reach
from .search import Search, TooSlow

Method = Literal["auto", "exact", "sampled", "hyperball"]

DEFAULT_ERROR = 0.005
DEFAULT_REGISTERS = 256
# In arcs followed. That is a second or two, but unlike a clock it is the same on every machine.
EXACT_BUDGET = 1e9
REGISTER_CHOICES = [2**power for power in range(4, 13)]
# Exact search always gets as many passes over the graph as a sample would take.
PASSES_IN_A_SAMPLE = 20
FEWEST_PASSES_IN_A_BATCH = 5
MAX_SPLITS = 3


@dataclass(frozen=True, kw_only=True)
class Distances:
    """The options of `geometric`, and the work that they ask for."""

    method: Method = "auto"
    error: float = DEFAULT_ERROR
    registers: int = DEFAULT_REGISTERS
    seed: int = 0
    exact_budget: float = EXACT_BUDGET
    executor: Executor | None = None

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise InputError(f"`method` must be one of {get_args(Method)}, not {self.method!r}.")
        if not 0 < self.error < 1:
            raise InputError(f"`error` is a share, such as 0.01 for 1%, not {self.error!r}.")
        if self.registers not in REGISTER_CHOICES:
            raise InputError(
                f"`registers` must be a power of two from {REGISTER_CHOICES[0]} to "
                f"{REGISTER_CHOICES[-1]}, not {self.registers!r}."
            )

    def reach(self, adjacency: Adjacency) -> Reach:
        if self.method == "exact" or adjacency.n_arcs == 0:
            return Search(adjacency, self.executor).from_all()
        budget = max(self.exact_budget, PASSES_IN_A_SAMPLE * (adjacency.n_arcs + adjacency.n_nodes))
        if self.method == "sampled":
            return self._split(adjacency, find_core(adjacency), budget, MAX_SPLITS)
        if self.method == "auto":
            with suppress(TooSlow):
                return self._exact_or_split(adjacency, budget, MAX_SPLITS)
        return hyperball_reach(adjacency, registers=int(self.registers), seed=self.seed)

    def _exact_or_split(self, adjacency: Adjacency, budget: float, splits_left: int) -> Reach:
        search = Search(adjacency, self.executor)
        if adjacency.n_arcs == 0:
            return search.from_all()
        if splits_left == 0:
            return search.from_all(budget=budget if self.method == "auto" else math.inf)
        core = find_core(adjacency)
        downstream_arcs = adjacency.out_degree.sum(where=core.downstream)
        n_batches = len(core.sources) / SOURCES_PER_BATCH
        if n_batches * FEWEST_PASSES_IN_A_BATCH * downstream_arcs <= budget:
            with suppress(TooSlow):
                return search.from_all(budget=budget)
        return self._split(adjacency, core, budget, splits_left)

    def _split(self, adjacency: Adjacency, core: Core, budget: float, splits_left: int) -> Reach:
        """Sample from upstream to downstream, and solve two smaller graphs for the other pairs.

        A node that is not downstream is reached only through others like it, and a source that
        is not upstream reaches only others like it. So each kind makes a graph of its own.
        """
        unreached, stranded = (
            self._exact_or_split(adjacency.subgraph(~side), budget, splits_left - 1)
            for side in (core.downstream, core.upstream)
        )
        sample = sampled_reach(
            Search(adjacency, self.executor),
            core,
            error=self.error,
            seed=self.seed,
            rival_error=hyperball_error(self.registers) if self.method == "auto" else None,
        )
        sums = sample.sums
        sums[~core.upstream] += stranded.sums
        sums[~core.downstream] = unreached.sums
        roughest = max(sample, unreached, stranded, key=lambda part: (not part.exact, part.error))
        # The sample has counted its own sources' pairs on both sides, so `unreached` adds none.
        return replace(roughest, sums=sums, pairs=added(sample.pairs, stranded.pairs))
