"""Policies for linear bandits with memory (thesis, chapter 5, Algorithms 3 and 4)."""

import math
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

import numpy as np

from ..checks import (
    Count,
    Finite,
    Fraction,
    Matrix,
    NonNegative,
    Positive,
    Vector,
    Whole,
    whole_numbers,
)
from ..errors import Unsupported
from ..planning.memory_matrix import MemoryMatrix, checked_base
from ..protocol import Policy, Problem
from .combiner import Referee
from .memory_learner import Effort, MemoryLearner
from .parts import counters
from .ridge import Ridge

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class MemoryPolicy(Policy):
    """Plays blocks of m + `length` actions with the highest bound on the last `length` rewards.

    `length` is ceil(sqrt(m / d) T^(1/4)) - m by default, and at least 1. `base` is the
    environment's A0. On the unit ball a block is the best of `restarts` + 1 ascents of up to
    `steps` steps; among arms, of a beam search of `width`.
    """

    length: Count | None = None
    base: Matrix | None = None
    noise: NonNegative | None = None
    penalty: Positive = 1.0
    delta: Fraction = 0.01
    restarts: Count = 2
    steps: Count = 40
    width: Count = 128

    pooling: ClassVar[Literal["each", "sum", "joined"]] = "each"
    takes_contexts = takes_late_rewards = False

    def learner(
        self, problem: Problem, candidates: list[tuple[int, float]], referee: Referee
    ) -> MemoryLearner:
        if not problem.has_features:
            raise Unsupported(f"{self.name} needs arms with features, or the unit ball")
        memories, gammas = map(np.array, zip(*candidates, strict=True))
        dim, longest = problem.dim, int(memories.max())
        counted = self.length
        if counted is None:
            block = math.sqrt(longest / dim) * problem.require_horizon("length") ** 0.25
            counted = max(math.ceil(block) - longest, 1)
        size, block = dim * counted if self.pooling == "joined" else dim, longest + counted
        return MemoryLearner(
            ridge=Ridge.empty(size, models=len(candidates), penalty=self.penalty),
            referee=referee,
            memories=memories,
            gammas=gammas,
            plans=np.zeros((len(candidates), block, dim)),
            matrix=MemoryMatrix.over(checked_base(self.base, dim, gammas.min())),
            candidate=counters(),
            position=counters(),
            planned=counters(),
            planned_arms=counters(block),
            played=np.zeros((block, dim)),
            pool=np.zeros(size),
            gained=np.zeros(1),
            counted=counted,
            stride=0 if self.pooling == "sum" else dim,
            noise=problem.noise if self.noise is None else self.noise,
            confidence=-2 * math.log(self.delta),
            effort=Effort(self.restarts, self.steps, self.width),
        )


@dataclass(frozen=True, kw_only=True)
class O3M(MemoryPolicy):
    """Over-optimistic OFUL-Memory: each action of a block is bounded under its own θ."""

    memory: Whole
    gamma: Finite

    def start(self, problem: Problem) -> MemoryLearner:
        return self.learner(problem, [(self.memory, self.gamma)], Referee.over(1, 0.0, 0.0))


class OM(O3M):
    """OFUL-Memory: one θ bounds the whole block."""

    pooling = "sum"


class OMBlock(O3M):
    """OFUL on whole blocks: a θ for each position, learnt from the block's total reward alone."""

    pooling = "joined"


@dataclass(frozen=True, kw_only=True)
class BanditCombiner(MemoryPolicy):
    """O3M for unknown m and gamma: one instance for each pair, and a bandit to choose among them.

    After n of N blocks, an instance is allowed a regret of slack n^(2/3) + margin sqrt(n ln N)
    in rewards a round. The defaults suit rewards of about 1; scale both with yours. With
    less slack, one unlucky first block can shut the right instance out for good.
    """

    memories: Annotated[Any, whole_numbers]
    gammas: Vector
    slack: NonNegative = 1.5
    margin: NonNegative = 0.1

    def start(self, problem: Problem) -> MemoryLearner:
        candidates = list(product(self.memories, self.gammas))
        referee = Referee.over(len(candidates), self.slack, self.margin)
        return self.learner(problem, candidates, referee)

    @staticmethod
    def standings(learner: MemoryLearner) -> "pd.DataFrame":
        """How each pair has fared: its blocks, its mean reward, and whether it was dropped."""
        import pandas as pd

        blocks, gained, _, dropped = learner.referee.records.T
        table = pd.DataFrame({"memory": learner.memories, "gamma": learner.gammas})
        mean = gained / np.where(blocks, blocks, np.nan)
        return table.assign(blocks=blocks.astype(int), mean_reward=mean, dropped=dropped > 0)
