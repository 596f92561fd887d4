"""Policies for means that jump: two that forget, and two that detect (thesis, section 3.1.1)."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Count, Floats, Fraction, Ints, NonNegative, Positive, Probability
from ..compiled import state
from ..protocol import Problem
from .history import History
from .parts import ArmPolicy, ScaledPolicy, Tally, below, counters, highest, kl, select_by_scores
from .stochastic import UCBLearner


@dataclass(frozen=True, kw_only=True)
class ForgetfulUCB(ScaledPolicy):
    """UCB1's index on recent rewards. For [0, 1] the default bonus is sqrt(0.6 ln n / pulls)."""

    exploration: NonNegative = 2.4

    def ucb(self, problem: Problem) -> tuple[Tally, float]:
        return Tally.empty(problem.n_arms), self.exploration * self.noise_in(problem) ** 2


@state(scores=UCBLearner.scores, select=select_by_scores)
class DiscountedLearner(NamedTuple):
    tally: Tally
    scale: float
    discount: float

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        for other in range(len(self.tally.pulls)):
            self.tally.pulls[other] *= self.discount
            self.tally.sums[other] *= self.discount
        self.tally.total[0] *= self.discount
        self.tally.add(arm, reward, 1.0)


@dataclass(frozen=True, kw_only=True)
class DiscountedUCB(ForgetfulUCB):
    """UCB1 on rewards whose weight falls by `discount` a round (Garivier and Moulines, 2011)."""

    discount: Fraction = 0.999

    def start(self, problem: Problem) -> DiscountedLearner:
        return DiscountedLearner(*self.ucb(problem), self.discount)


@state(scores=UCBLearner.scores, select=select_by_scores)
class WindowLearner(NamedTuple):
    tally: Tally
    scale: float
    arms: Ints
    rewards: Floats
    clock: Ints

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        slot = self.clock[0] % len(self.arms)
        if self.clock[0] >= len(self.arms):
            self.tally.add(self.arms[slot], self.rewards[slot], -1.0)
        self.arms[slot], self.rewards[slot] = arm, reward
        self.clock[0] += 1
        self.tally.add(arm, reward, 1.0)

    def index_limits(self) -> dict[str, int]:
        return {"arms": len(self.tally.pulls)}


@dataclass(frozen=True, kw_only=True)
class SlidingWindowUCB(ForgetfulUCB):
    """UCB1 on the last `window` rewards (Garivier and Moulines, 2011)."""

    window: Count = 1000

    def start(self, problem: Problem) -> WindowLearner:
        ring = counters(self.window), np.zeros(self.window)
        return WindowLearner(*self.ucb(problem), *ring, counters())


@state()
class CusumLearner(NamedTuple):
    tally: Tally
    scale: float
    walks: Floats  # (arms, 3): the mean after the warm-up, and the walks above and below it.
    warmup: int
    drift: float
    threshold: float
    uniform: float

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        if rng.random() < self.uniform:
            return arms[below(len(arms), rng)]
        return arms[highest(self.tally.upper_bounds(arms, self.scale), rng)]

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self.tally.add(arm, reward, 1.0)
        walks = self.walks[arm]
        if self.tally.pulls[arm] <= self.warmup:
            walks[0], walks[1], walks[2] = self.tally.sums[arm] / self.tally.pulls[arm], 0.0, 0.0
            return
        walks[1] = max(walks[1] + reward - walks[0] - self.drift, 0.0)
        walks[2] = max(walks[2] - reward + walks[0] - self.drift, 0.0)
        if max(walks[1], walks[2]) >= self.threshold:
            self.tally.forget(arm)


@dataclass(frozen=True, kw_only=True)
class CusumUCB(ForgetfulUCB):
    """UCB1 that restarts an arm when a two-sided CUSUM test fires (Liu et al., 2018).

    The test compares rewards with the mean of the first `warmup`. `drift` and `threshold` are in
    units of the noise. A share `uniform` of rounds go to a random arm.
    """

    warmup: Count = 50
    drift: NonNegative = 0.2
    threshold: Positive = 30.0
    uniform: Probability = 0.01

    def start(self, problem: Problem) -> CusumLearner:
        noise, walks = max(self.noise_in(problem), 1e-9), np.zeros((problem.n_arms, 3))
        tally, scale = self.ucb(problem)
        drift, threshold = self.drift * noise, self.threshold * noise
        return CusumLearner(tally, scale, walks, self.warmup, drift, threshold, self.uniform)


@state()
class GLRLearner(NamedTuple):
    tally: Tally
    history: History
    delta: float
    uniform: float
    restart_all: bool

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        if rng.random() < self.uniform:
            return arms[below(len(arms), rng)]
        level = math.log(max(self.tally.total[0], math.e))
        return arms[highest(self.tally.kl_bounds(arms, level + 3 * math.log(level)), rng)]

    def has_changed(self, arm: int) -> bool:
        pulls, total = self.tally.pulls[arm], self.tally.sums[arm]
        threshold, mean = math.log(pulls**1.5 / self.delta), total / pulls
        size, gained = self.history.last(arm, 1)
        while size < pulls:
            earlier = (pulls - size) * kl((total - gained) / (pulls - size), mean)
            if earlier + size * kl(gained / size, mean) >= threshold:
                return True
            size, gained = self.history.last(arm, size + 1 + size // 4)
        return False

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self.tally.add(arm, reward, 1.0)
        self.history.append(arm, reward)
        if self.history.pulls[arm] % 5 == 0 and self.has_changed(arm):
            for other in range(len(self.history.pulls)):
                if self.restart_all or other == arm:
                    self.tally.forget(other)
                    self.history.pulls[other] = 0


@dataclass(frozen=True, kw_only=True)
class GLRklUCB(ArmPolicy):
    """KL-UCB that restarts when a likelihood ratio passes ln(n^1.5 / delta).

    After Besson and Kaufmann (2019). It restarts the one arm ("local") or all ("global"), and
    a share `uniform` of rounds go to a random arm.
    """

    delta: Fraction = 0.01
    uniform: Probability = 0.01
    restart: Literal["local", "global"] = "local"

    def start(self, problem: Problem) -> GLRLearner:
        problem.require_bounded(self)
        records = Tally.empty(problem.n_arms), History.empty(problem.n_arms)
        return GLRLearner(*records, self.delta, self.uniform, self.restart == "global")
