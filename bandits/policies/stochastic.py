"""Policies for arms whose rewards do not change (thesis, section 2.1)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Count, Floats, Fraction, Ints, NonNegative, Probability
from ..compiled import state
from ..protocol import ANY_RANGE, Problem
from .parts import ArmPolicy, ScaledPolicy, Tally, below, highest, select_by_scores, update_tally


@state(select=select_by_scores, update=update_tally)
class UCBLearner(NamedTuple):
    tally: Tally
    scale: float

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        return self.tally.upper_bounds(arms, self.scale)


@dataclass(frozen=True, kw_only=True)
class UCB1(ScaledPolicy):
    """The highest mean + noise sqrt(exploration ln t / pulls).

    For rewards in [0, 1] the default bonus is sqrt(2 ln t / pulls), as in Auer et al. (2002).
    """

    exploration: NonNegative = 8.0

    def start(self, problem: Problem) -> UCBLearner:
        scale = self.exploration * self.noise_in(problem) ** 2
        return UCBLearner(Tally.empty(problem.n_arms), scale)


@state(select=select_by_scores, update=update_tally)
class KLUCBLearner(NamedTuple):
    tally: Tally

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        t = self.tally.total[0] + 1
        return self.tally.kl_bounds(arms, math.log(1 + t * math.log(t) ** 2))


@dataclass(frozen=True, kw_only=True)
class KLUCB(ArmPolicy):
    """The highest q with pulls kl(mean, q) <= ln(1 + t ln² t)."""

    def start(self, problem: Problem) -> KLUCBLearner:
        problem.require_bounded(self)
        return KLUCBLearner(Tally.empty(problem.n_arms))


@state(select=select_by_scores, update=update_tally)
class ThompsonLearner(NamedTuple):
    tally: Tally
    beta: bool
    noise: float

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        draws = np.empty(len(arms))
        for position in range(len(arms)):
            pulls, gained = self.tally.pulls[arms[position]], self.tally.sums[arms[position]]
            if self.beta:
                draws[position] = rng.beta(1 + gained, 1 + pulls - gained)
            elif pulls:
                error = self.noise * rng.standard_normal() / math.sqrt(pulls)
                draws[position] = gained / pulls + error
            else:
                draws[position] = math.inf
        return draws


@dataclass(frozen=True, kw_only=True)
class Thompson(ScaledPolicy):
    """The highest posterior draw: Beta for rewards in [0, 1], and otherwise Gaussian."""

    def start(self, problem: Problem) -> ThompsonLearner:
        beta = problem.bounded and self.noise is None
        return ThompsonLearner(Tally.empty(problem.n_arms), beta, self.noise_in(problem))


class MeanPolicy(ArmPolicy):
    """A policy that compares means alone, so that the scale of rewards does not matter."""

    @property
    def reward_range(self) -> tuple[float, float]:
        return ANY_RANGE


@state(update=update_tally)
class EpsilonLearner(NamedTuple):
    tally: Tally
    epsilon: float

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        if rng.random() < self.epsilon:
            return arms[below(len(arms), rng)]
        return arms[highest(self.tally.upper_bounds(arms, 0.0), rng)]


@dataclass(frozen=True, kw_only=True)
class EpsilonGreedy(MeanPolicy):
    """A random arm with probability `epsilon`, and otherwise the best so far."""

    epsilon: Probability = 0.1

    def start(self, problem: Problem) -> EpsilonLearner:
        return EpsilonLearner(Tally.empty(problem.n_arms), self.epsilon)


@state()
class CommitLearner(NamedTuple):
    tally: Tally
    quota: Floats

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        owed = np.empty(len(arms))
        for position in range(len(arms)):
            owed[position] = self.quota[0] - self.tally.pulls[arms[position]]
        neediest = highest(owed, rng)
        if owed[neediest] > 0:
            return arms[neediest]
        return arms[highest(self.tally.upper_bounds(arms, 0.0), rng)]

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        if self.tally.pulls[arm] < self.quota[0]:
            self.tally.add(arm, reward, 1.0)


@dataclass(frozen=True, kw_only=True)
class ExploreThenCommit(MeanPolicy):
    """Pull each arm `pulls` times, (T / K)^(2/3) (ln T)^(1/3) by default, then keep to the best."""

    pulls: Count | None = None

    def start(self, problem: Problem) -> CommitLearner:
        pulls = self.pulls
        if pulls is None:
            horizon = problem.require_horizon("pulls")
            pulls = math.ceil(((horizon / problem.n_arms) ** 2 * math.log(horizon + 1)) ** (1 / 3))
        return CommitLearner(Tally.empty(problem.n_arms), np.array([float(pulls)]))


@state(update=update_tally)
class EliminationLearner(NamedTuple):
    tally: Tally
    noise: float
    delta: float

    def radius(self, arm: int) -> float:
        pulls = self.tally.pulls[arm]
        level = math.log(4 * len(self.tally.pulls) * pulls**2 / self.delta)
        return self.noise * math.sqrt(2 * level / pulls)

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        means = self.tally.upper_bounds(arms, 0.0)
        leader = highest(means, rng)
        if means[leader] == math.inf:
            return arms[leader]
        floor = means[leader] - self.radius(arms[leader])
        priority = np.empty(len(arms))
        for position in range(len(arms)):
            alive = means[position] + self.radius(arms[position]) >= floor
            priority[position] = -self.tally.pulls[arms[position]] if alive else -math.inf
        return arms[highest(priority, rng)]


@dataclass(frozen=True, kw_only=True)
class Elimination(ScaledPolicy):
    """Pull arms in turn, leaving out those whose confidence interval lies below the leader's.

    All the intervals hold at all times with probability 1 - `delta`.
    """

    delta: Fraction = 0.05

    def start(self, problem: Problem) -> EliminationLearner:
        return EliminationLearner(Tally.empty(problem.n_arms), self.noise_in(problem), self.delta)
