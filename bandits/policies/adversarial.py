"""Exponential weights (thesis, sections 2.2 and 3.1.2)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Count, Floats, Ints, Positive
from ..compiled import state
from ..protocol import Problem
from .parts import ArmPolicy, counters


@state()
class WeightsLearner(NamedTuple):
    estimates: Floats  # Importance-weighted sums of reward - baseline.
    chance: Floats  # The probability with which the last arm was chosen.
    clock: Ints
    rate: float
    anytime: bool = False  # Whether the rate falls as 1 / sqrt(t).
    implicit: float = 0.0  # Added to the chance when weighting, as a share of the rate.
    uniform: float = 0.0
    baseline: float = 1.0
    batch: int = 0  # Rounds between restarts, if any.

    def rate_now(self) -> float:
        return self.rate / math.sqrt(self.clock[0] + 1) if self.anytime else self.rate

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        rate, top, total, weights = self.rate_now(), -math.inf, 0.0, np.empty(len(arms))
        for arm in arms:
            top = max(top, self.estimates[arm])
        for position in range(len(arms)):
            weights[position] = math.exp(rate * (self.estimates[arms[position]] - top))
            total += weights[position]
        remaining = rng.random()
        for position in range(len(arms)):
            chance = (1 - self.uniform) * weights[position] / total + self.uniform / len(arms)
            self.chance[0] = chance
            remaining -= chance
            if remaining < 0:
                return arms[position]
        return arms[-1]

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        weight = self.chance[0] + self.implicit * self.rate_now()
        self.estimates[arm] += (reward - self.baseline) / weight
        self.clock[0] += 1
        if self.batch and self.clock[0] % self.batch == 0:
            for other in range(len(self.estimates)):
                self.estimates[other] = 0.0


class WeightsPolicy(ArmPolicy):
    # A reward is weighted by the chance of its own round, and a new arm has no sum to compare.
    takes_late_rewards = takes_new_arms = False


def _learner(problem: Problem, rate: float, **options: float) -> WeightsLearner:
    return WeightsLearner(np.zeros(problem.n_arms), np.ones(1), counters(), rate, **options)  # type: ignore[arg-type]


def _tuned(problem: Problem, rate: float | None, factor: float, implicit: float) -> WeightsLearner:
    anytime = rate is None and problem.horizon is None
    spread = problem.n_arms * (problem.horizon or 1)
    rate = rate or math.sqrt(factor * math.log(problem.n_arms) / spread)
    return _learner(problem, rate, anytime=anytime, implicit=implicit)


@dataclass(frozen=True, kw_only=True)
class Exp3(WeightsPolicy):
    """Exponential weights on estimated losses, at `rate` sqrt(ln K / (K T)) by default.

    Without a horizon, the round stands for T.
    """

    rate: Positive | None = None

    def start(self, problem: Problem) -> WeightsLearner:
        problem.require_bounded(self)
        return _tuned(problem, self.rate, factor=1.0, implicit=0.0)


@dataclass(frozen=True, kw_only=True)
class Exp3IX(Exp3):
    """Exp3 with implicit exploration of half the `rate`, sqrt(2 ln K / (K T)) by default."""

    def start(self, problem: Problem) -> WeightsLearner:
        problem.require_bounded(self)
        return _tuned(problem, self.rate, factor=2.0, implicit=0.5)


@dataclass(frozen=True, kw_only=True)
class Rexp3(WeightsPolicy):
    """Exp3, started afresh every `batch` rounds (Besbes et al., 2014), for means in [0, 1].

    By default that is (K ln K)^(1/3) (T / variation)^(2/3), and the variation budget is K.
    """

    variation: Positive | None = None
    batch: Count | None = None

    def start(self, problem: Problem) -> WeightsLearner:
        breadth, batch = problem.n_arms * math.log(problem.n_arms), self.batch
        if batch is None:
            stretch = problem.require_horizon("batch") / (self.variation or problem.n_arms)
            batch = max(math.ceil((breadth * stretch**2) ** (1 / 3)), 1)
        uniform = min(1.0, math.sqrt(breadth / ((math.e - 1) * batch)))
        rate = uniform / problem.n_arms
        return _learner(problem, rate, uniform=uniform, baseline=0.0, batch=batch)
