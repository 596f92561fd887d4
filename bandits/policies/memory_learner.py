"""The learner behind OM, O3M, OM-Block and the Bandit Combiner.

It holds some candidate pairs (m, gamma), each with its own ridge model. Only the combiner has
more than one.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Floats, Ints
from ..compiled import state
from ..planning.block_beam import Beam
from ..planning.block_bound import BlockBound
from ..planning.memory_matrix import MemoryMatrix
from .combiner import BLOCKS, Referee
from .parts import assign
from .ridge import Ridge


@state()
class Effort(NamedTuple):
    restarts: int
    steps: int
    width: int


@state()
class MemoryLearner(NamedTuple):
    ridge: Ridge
    referee: Referee
    memories: Ints
    gammas: Floats
    plans: Floats  # By candidate: its latest block, from which its next search starts.
    matrix: MemoryMatrix
    # The block under way.
    candidate: Ints
    position: Ints
    planned: Ints  # The position up to which `planned_arms` is filled.
    planned_arms: Ints
    played: Floats
    pool: Floats
    gained: Floats
    # Settings.
    counted: int
    stride: int
    noise: float
    confidence: float
    effort: Effort

    def block_bound(self) -> BlockBound:
        model, ridge = self.candidate[0], self.ridge
        memory, gamma, dim = self.memories[model], self.gammas[model], self.played.shape[1]
        joined = ridge.theta.shape[1] // dim  # Actions to a sample: L for OM-Block, else 1.
        samples = self.referee.records[model, BLOCKS] * self.counted / joined
        growth = 1 + samples * (memory + 1.0) ** (2 * max(gamma, 0.0)) / (dim * ridge.penalty)
        spread = self.noise * math.sqrt(self.confidence + dim * joined * math.log(growth))
        radius = math.sqrt(joined) * (spread + math.sqrt(ridge.penalty))
        return BlockBound(ridge, model, radius, self.matrix.base, memory, gamma, self.stride)

    def aim(self, rng: Generator) -> Floats:
        model = self.candidate[0]
        plan = self.plans[model, : self.memories[model] + self.counted]
        if self.position[0] == 0:
            self.block_bound().improve(plan, self.effort.restarts, self.effort.steps, rng)
        return plan[self.position[0]]

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        model, position = self.candidate[0], self.position[0]
        if position == 0 or not self.can_follow_plan(arms, vectors):
            # The arms on offer stand in for later ones. If they keep changing, look less far.
            memory = self.memories[model]
            stop = memory + self.counted
            stop = min(stop, position + 2 * memory + 2) if position else stop
            additive = self.stride == len(self.pool)
            beam = Beam(
                self.block_bound(), arms, vectors, self.played[:position], additive, self.matrix
            )
            beam.search(self.pool, self.planned_arms[position:stop], self.effort.width, rng)
            for later in range(position, stop):
                assign(self.plans[model, later], vectors[self.planned_arms[later]])
            self.planned[0] = stop
        return self.planned_arms[position]

    def can_follow_plan(self, arms: Ints, vectors: Floats) -> bool:
        position = self.position[0]
        arm, expected = self.planned_arms[position], self.plans[self.candidate[0], position]
        on_offer = False
        for offered in arms:
            on_offer = on_offer or offered == arm
        for i in range(len(expected)):
            on_offer = on_offer and vectors[arm, i] == expected[i]
        return on_offer and position < self.planned[0]

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        model, position, dim = self.candidate[0], self.position[0], len(vector)
        memory, whole_blocks = self.memories[model], len(self.pool) > dim
        assign(self.played[position], vector)
        self.position[0] += 1
        if position < memory:
            return
        felt, at = np.zeros(dim), (position - memory) * dim * whole_blocks
        self.matrix.recall(self.played[position - memory : position], self.gammas[model])
        self.matrix.apply(vector, felt)
        for i in range(dim):
            self.pool[at + i] += felt[i]
        self.gained[0] += reward
        if not whole_blocks:
            self.ridge.learn(model, felt, reward, 1.0)
        if position + 1 == memory + self.counted:
            if whole_blocks:
                self.ridge.learn(model, self.pool, self.gained[0], 1.0)
            self.referee.judge(model, self.gained[0] / self.counted)
            self.candidate[0], self.position[0], self.gained[0] = self.referee.choose(), 0, 0.0
            assign(self.pool, np.zeros(len(self.pool)))

    def index_limits(self) -> dict[str, int]:
        memory = self.memories[self.candidate[0] % len(self.memories)]
        return {
            "candidate": len(self.memories),
            "memories": len(self.played) - self.counted + 1,
            "position": memory + self.counted,
        }
