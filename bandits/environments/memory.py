"""Linear bandits with memory (thesis, chapter 5)."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from ..checks import Finite, Floats, Matrix, NonNegative, Vector, Whole
from ..compiled import state
from ..planning.memory_matrix import MemoryMatrix, checked_base, memory_matrix
from ..policies.parts import assign, dot
from .linear import ActionSet, WithVectors, offer_vectors
from .parts import draw_reward


@state(offer=offer_vectors, draw=draw_reward)
class MemoryWorld(NamedTuple):
    theta: Floats
    felt: Floats  # A theta, under the present memory.
    recent: Floats
    matrix: MemoryMatrix
    gamma: float
    greedy_is_best: bool
    vectors: Floats
    redrawn: bool
    deviation: float

    def mean(self, arm: int, vector: Floats, t: int) -> float:
        return dot(vector, self.felt)

    def optimum(self, t: int) -> float:
        if not self.greedy_is_best:
            return math.nan
        return (1.0 + min(t, len(self.recent))) ** self.gamma * math.sqrt(
            dot(self.theta, self.theta)
        )

    def advance(self, arm: int, vector: Floats, t: int) -> None:
        if len(self.recent):
            assign(self.recent[t % len(self.recent)], vector)
            self.matrix.recall(self.recent, self.gamma)
            felt = np.zeros(len(vector))
            self.matrix.apply(self.theta, felt)
            assign(self.felt, felt)


@dataclass(frozen=True)
class LinearMemory(WithVectors):
    """An action x pays x'A theta, with A = (base + the sum of a a' over recent actions)^gamma.

    `memory` actions count as recent. They rot their directions if gamma < 0, and raise them if
    gamma > 0. `base` is the identity by default, and `arms` is as in `Linear`. The optimum is
    known only on the unit ball with that base, when nothing rots.
    """

    theta: Vector
    _: KW_ONLY
    memory: Whole
    gamma: Finite
    base: Matrix | None = None
    arms: ActionSet | None = None
    noise: NonNegative = 0.1

    def start(self, rounds: int) -> MemoryWorld:
        theta, recent = np.array(self.theta), np.zeros((self.memory, self.dim))
        base = checked_base(self.base, self.dim, self.gamma)
        isotropic = self.ball and np.array_equal(base, np.eye(self.dim))
        return MemoryWorld(
            theta=theta,
            felt=memory_matrix(recent, self.gamma, base=base) @ theta,
            recent=recent,
            matrix=MemoryMatrix.over(base),
            gamma=self.gamma,
            greedy_is_best=isotropic and (self.gamma >= 0 or self.memory == 0),
            vectors=self.vectors(),
            redrawn=self.redrawn,
            deviation=self.noise,
        )
