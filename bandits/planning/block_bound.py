"""The upper bound on a block's reward in a linear bandit with memory, and its ascent on the ball.

A block is m + L actions, of which the last L count. Action j is felt as b = A x, with A the memory
matrix of the m before it. The three bounds differ in how they pool the b before a ridge model
bounds them: one by one (O3M), as their sum (OM), or end to end in one long vector (OM-Block).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Floats
from ..compiled import jitable, state
from ..policies.parts import assign, below, dot, randomise
from ..policies.ridge import Ridge
from .memory_matrix import MemoryMatrix


@state()
class BlockBound(NamedTuple):
    ridge: Ridge
    model: int
    radius: float
    base: Floats
    memory: int
    gamma: float
    stride: int  # How far apart the b lie in the pool: the dimension, or 0 to sum them.

    def with_gradient(self, block: Floats, gradient: Floats) -> float:
        """The bound of `block`. Its gradient is added to `gradient`."""
        m, dim, size = self.memory, len(self.base), self.ridge.theta.shape[1]
        counted = len(block) - m
        pool = np.zeros(self.stride * (counted - 1) + dim)
        values, axes = np.zeros((counted, dim, dim)), np.zeros((counted, dim, dim))
        powers = np.zeros((counted, dim))
        for j in range(counted):
            matrix, at = MemoryMatrix(self.base, values[j], axes[j], powers[j]), j * self.stride
            matrix.recall(block[j : j + m], self.gamma)
            matrix.apply(block[j + m], pool[at : at + dim])
        bound = 0.0
        for at in range(0, len(pool), size):  # Replace each vector by the bound's gradient at it.
            pooled = pool[at : at + size]
            theta = self.ridge.optimist(self.model, pooled, self.radius)
            bound += dot(theta, pooled)
            assign(pooled, theta)
        for j in range(counted):
            matrix, at = MemoryMatrix(self.base, values[j], axes[j], powers[j]), j * self.stride
            theta = pool[at : at + dim]
            matrix.apply(theta, gradient[j + m])
            matrix.pull_back(theta, block[j + m], block[j : j + m], self.gamma, gradient[j : j + m])
        return bound

    def climb(self, block: Floats, steps: int) -> float:
        """Raise `block` in place by projected gradient ascent, and return its bound."""
        gradient, trial = np.zeros(block.shape), np.zeros(block.shape)
        bound, pace = -math.inf, 0.3
        for _ in range(steps + 1):  # With no gradient yet, the first trial is the block itself.
            _step_within_ball(block, gradient, pace, trial)
            ahead = np.zeros(block.shape)
            reached = self.with_gradient(trial, ahead)
            if not reached >= bound:
                pace /= 3
                continue
            gain, bound, gradient, pace = reached - bound, reached, ahead, pace * 1.3
            _copy_rows(block, trial)
            if gain <= 1e-7 * abs(bound):
                break
        return bound

    def improve(self, block: Floats, restarts: int, steps: int, rng: Generator) -> None:
        """Make `block` the best of the climbs from itself and from some random cycles.

        The bound is not concave. Good blocks tend to repeat within m + 1 actions, and a start that
        does so avoids the faults that a wholly random one leaves between its repeats.
        """
        best, start = -math.inf, np.zeros(block.shape)
        for attempt in range(restarts + 1):
            period = 1 + below(self.memory + 1, rng)
            for j in range(len(start)):
                if attempt and j < period:
                    randomise(start[j], rng)
                else:
                    assign(start[j], start[j - period] if attempt else block[j])
            reached = self.climb(start, steps)
            if reached > best:
                best = reached
                _copy_rows(block, start)


@jitable
def _step_within_ball(block: Floats, gradient: Floats, pace: float, out: Floats) -> None:
    for j in range(len(block)):
        squares = 0.0
        for i in range(block.shape[1]):
            out[j, i] = block[j, i] + pace * gradient[j, i]
            squares += out[j, i] * out[j, i]
        excess = math.sqrt(max(squares, 1.0))
        for i in range(block.shape[1]):
            out[j, i] /= excess


@jitable
def _copy_rows(target: Floats, source: Floats) -> None:
    for j in range(len(target)):
        assign(target[j], source[j])
