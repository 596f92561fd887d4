"""The best block among finitely many arms in a linear bandit with memory, by beam search.

Up to `width` partial blocks are kept. When there are more, only the best of those that end in the
same m arms goes on. So the search is exact while K^(m + L) <= width, and for O3M, whose bound is
a sum over actions, it is exact dynamic programming while K^m <= width.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Floats, Ints
from ..compiled import jitable, state
from ..policies.parts import assign
from .block_bound import BlockBound
from .memory_matrix import MemoryMatrix


@state()
class Beam(NamedTuple):
    bound: BlockBound
    arms: Ints
    vectors: Floats
    played: Floats  # The actions that the block has had already.
    additive: bool  # Whether each action is bounded on its own.
    matrix: MemoryMatrix

    def remember(self, path: Ints, step: int) -> None:
        """Set the matrix to the one that the action after `step` arms of `path` would meet."""
        m = self.bound.memory
        recent = np.zeros((m, self.vectors.shape[1]))
        for back in range(min(m, len(self.played) + step)):
            at = step - 1 - back
            assign(recent[back], self.vectors[path[at]] if at >= 0 else self.played[at])
        self.matrix.recall(recent, self.bound.gamma)

    def extend(self, pool: Floats, arm: int, step: int, out: Floats) -> float:
        """Pool the arm's action into `out`, and return the bound of `out`."""
        bound, counted = self.bound, len(self.played) + step - self.bound.memory
        for i in range(len(out)):
            out[i] = 0.0 if self.additive else pool[i]
        if counted >= 0:
            at = 0 if self.additive else counted * bound.stride
            self.matrix.apply(self.vectors[arm], out[at : at + self.vectors.shape[1]])
        return bound.ridge.bound(bound.model, out, bound.radius)

    def search(self, pool: Floats, plan: Ints, width: int, rng: Generator) -> None:
        """Fill `plan` with the best arms to follow those played, whose pool so far is `pool`."""
        n_arms, size = len(self.arms), len(pool)
        paths, pools = np.zeros((1, len(plan)), dtype=np.int64), np.zeros((1, size))
        totals, scratch = np.zeros(1), np.zeros(size)
        assign(pools[0], pool)
        for step in range(len(plan)):
            scores = np.zeros(len(paths) * n_arms)
            for parent in range(len(paths)):
                self.remember(paths[parent], step)
                for choice in range(n_arms):
                    score = self.extend(pools[parent], self.arms[choice], step, scratch)
                    score += 1e-10 * rng.random()  # Breaks ties.
                    scores[parent * n_arms + choice] = score + self.additive * totals[parent]
            if len(scores) > width:
                _drop_dominated(scores, paths, step, self.bound.memory)
            kept = _highest_finite(scores, width)
            parents, parent_pools = paths, pools
            paths, pools = np.zeros((len(kept), len(plan)), np.int64), np.zeros((len(kept), size))
            totals = np.zeros(len(kept))
            for child in range(len(kept)):
                parent, arm = kept[child] // n_arms, self.arms[kept[child] % n_arms]
                assign(paths[child], parents[parent])
                paths[child, step], totals[child] = arm, scores[kept[child]]
                if not self.additive:
                    self.remember(parents[parent], step)
                    self.extend(parent_pools[parent], arm, step, pools[child])
        assign(plan, paths[0])


@jitable
def _drop_dominated(scores: Floats, paths: Ints, step: int, memory: int) -> None:
    """Of the extensions that end in the same `memory` arms, leave only the best a score."""
    n_arms = len(scores) // len(paths)
    leaders = np.zeros(len(scores), dtype=np.int64)
    for parent in range(len(paths)):
        twin = 0
        while _differ(paths, twin, parent, max(step - memory + 1, 0), step):
            twin += 1
        for choice in range(n_arms):
            own, group = parent * n_arms + choice, twin * n_arms + choice
            if twin == parent:
                leaders[group] = own
            elif scores[own] > scores[leaders[group]]:
                scores[leaders[group]], leaders[group] = -math.inf, own
            else:
                scores[own] = -math.inf


@jitable
def _differ(paths: Ints, one: int, other: int, start: int, stop: int) -> bool:
    while start < stop and paths[one, start] == paths[other, start]:
        start += 1
    return start < stop


@jitable
def _highest_finite(scores: Floats, limit: int) -> Ints:
    """The positions of the `limit` highest scores above -inf, best first, and at least one."""
    kept, size = np.zeros(limit + 1, dtype=np.int64), 0
    for position in range(len(scores)):
        if scores[position] > -math.inf:
            place = size
            while place and scores[kept[place - 1]] < scores[position]:
                kept[place] = kept[place - 1]
                place -= 1
            kept[place], size = position, min(size + 1, limit)
    return kept[: max(size, 1)]
