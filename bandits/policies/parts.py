"""What policies share: choosing the highest score, reward tallies, and confidence bounds."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Floats, Ints, NonNegative
from ..compiled import jitable, state
from ..protocol import ANY_RANGE, UNIT_RANGE, Policy, Problem


class ArmPolicy(Policy):
    """A policy that knows arms by number alone, and whose rewards lie in [0, 1]."""

    takes_contexts = False

    @property
    def reward_range(self) -> tuple[float, float]:
        return UNIT_RANGE


@dataclass(frozen=True, kw_only=True)
class ScaledPolicy(ArmPolicy):
    """An arm policy for rewards on any scale, once it has `noise`, their sub-Gaussian scale.

    Left out, that is the environment's in a simulation, and an agent takes rewards in [0, 1].
    """

    noise: NonNegative | None = None

    @property
    def reward_range(self) -> tuple[float, float]:
        return UNIT_RANGE if self.noise is None else ANY_RANGE

    def noise_in(self, problem: Problem) -> float:
        return problem.noise if self.noise is None else self.noise


def counters(*shape: int) -> Ints:
    """Zeros to count with. A state is immutable, so even one counter is an array."""
    return np.zeros(shape or 1, dtype=np.int64)


@jitable
def below(limit: int, rng: Generator) -> int:
    """A uniform draw from range(limit). `rng.integers` would take a second to compile."""
    return int(rng.random() * limit)


@jitable
def shuffled(arms: Ints, rng: Generator) -> Ints:
    order = np.zeros(len(arms), dtype=np.int64)
    for filled in range(len(arms)):
        place = below(filled + 1, rng)
        order[filled] = order[place]
        order[place] = arms[filled]
    return order


@jitable
def highest(scores: Floats, rng: Generator) -> int:
    """The position of the highest score, with ties broken at random."""
    best, top, ties = 0, scores[0], 1
    for position in range(1, len(scores)):
        if scores[position] > top:
            best, top, ties = position, scores[position], 1
        elif scores[position] == top:
            ties += 1
    if ties > 1:
        for _ in range(below(ties, rng)):
            best += 1
            while scores[best] != top:
                best += 1
    return best


def select_by_scores(self: Any, arms: Ints, vectors: Floats, rng: Generator) -> int:
    """The `select` method of every learner that has `scores`."""
    return arms[highest(self.scores(arms, vectors, rng), rng)]


@state()
class Tally(NamedTuple):
    """The weight and the sum of each arm's rewards, and the weight of all."""

    pulls: Floats
    sums: Floats
    total: Floats

    @classmethod
    def empty(cls, n_arms: int) -> Tally:
        return cls(np.zeros(n_arms), np.zeros(n_arms), np.zeros(1))

    def add(self, arm: int, reward: float, weight: float) -> None:
        self.pulls[arm] += weight
        self.sums[arm] += weight * reward
        self.total[0] += weight

    def forget(self, arm: int) -> None:
        self.total[0] -= self.pulls[arm]
        self.pulls[arm] = self.sums[arm] = 0.0

    def upper_bounds(self, arms: Ints, scale: float) -> Floats:
        """mean + sqrt(scale ln(total) / pulls), or infinity for an arm never pulled."""
        level = scale * math.log(max(self.total[0], 1.0))
        bounds = np.empty(len(arms))
        for position in range(len(arms)):
            pulls, gained = self.pulls[arms[position]], self.sums[arms[position]]
            bounds[position] = (gained + math.sqrt(level * pulls)) / pulls if pulls else math.inf
        return bounds

    def kl_bounds(self, arms: Ints, level: float) -> Floats:
        """The highest means within `level` / pulls of the observed ones, in KL divergence."""
        bounds = np.empty(len(arms))
        for position in range(len(arms)):
            pulls, gained = self.pulls[arms[position]], self.sums[arms[position]]
            bounds[position] = kl_bound(gained / pulls, level / pulls) if pulls else math.inf
        return bounds


def update_tally(self: Any, arm: int, vector: Floats, reward: float) -> None:
    """The `update` method of every learner that keeps only a tally."""
    self.tally.add(arm, reward, 1.0)


@jitable
def kl(p: float, q: float) -> float:
    """The Kullback-Leibler divergence between two Bernoulli laws."""
    p, q = min(max(p, 1e-15), 1 - 1e-15), min(max(q, 1e-15), 1 - 1e-15)
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


@jitable
def kl_bound(mean: float, radius: float) -> float:
    """The largest q with kl(mean, q) <= radius, by Newton's method from above."""
    if radius <= 0 or mean >= 1:
        return mean
    # Both starts lie above the root, from where a convex function converges monotonically.
    near = mean + radius + math.sqrt(radius * (radius + 2 * mean * (1 - mean)))
    bound = min(near, 1 - (1 - mean) * math.exp(-1 - radius / (1 - mean)))
    while mean < bound < 1 - 1e-12:
        step = (kl(mean, bound) - radius) * bound * (1 - bound) / (bound - mean)
        bound -= step
        if step < 1e-6 * (1 - bound):
            break
    return bound


@jitable
def dot(left: Floats, right: Floats) -> float:
    """An inner product, for vectors so short that calling BLAS would cost more."""
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@jitable
def assign(target: Any, source: Any) -> None:
    """`target[:] = source`, which numba would take seconds to compile."""
    for i in range(len(target)):
        target[i] = source[i]


@jitable
def normalise(vector: Floats) -> None:
    length = math.sqrt(dot(vector, vector))
    if length > 0:
        for i in range(len(vector)):
            vector[i] /= length


@jitable
def randomise(vector: Floats, rng: Generator) -> None:
    """Make `vector` a uniform draw from the unit sphere."""
    for i in range(len(vector)):
        vector[i] = rng.standard_normal()
    normalise(vector)


@state()
class OnBall(NamedTuple):
    """Plays the unit ball as one arm, whose vector the inner learner's `aim` chooses."""

    inner: Any

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        assign(vectors[0], self.inner.aim(rng))
        return 0

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self.inner.update(arm, vector, reward)
