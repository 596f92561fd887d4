"""Policies for rewards that are linear in an arm's vector (thesis, sections 2.4, 2.5, 3.1.2)."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Count, Floats, Fraction, Ints, NonNegative, Positive
from ..compiled import state
from ..errors import Unsupported
from ..protocol import Policy, Problem
from .parts import assign, counters, dot, normalise, select_by_scores
from .ridge import Ridge, shared_bounds


@dataclass(frozen=True, kw_only=True)
class LinearPolicy(Policy):
    """One ridge regression shared by all arms or, with `per_arm`, one for each.

    By default arms with features share a model, and arms without them each have their own.
    """

    penalty: Positive = 1.0
    per_arm: bool | None = None

    def ridge(self, problem: Problem) -> tuple[Ridge, bool]:
        per_arm = not problem.has_features if self.per_arm is None else bool(self.per_arm)
        if not (per_arm or problem.has_features):
            raise Unsupported("a shared model cannot tell arms apart unless they have features")
        models = problem.n_arms if per_arm else 1
        return Ridge.empty(problem.dim, models=models, penalty=self.penalty), per_arm


@state(select=select_by_scores)
class LinUCBLearner(NamedTuple):
    ridge: Ridge
    per_arm: bool
    alpha: float
    noise: float
    confidence: float

    def radius(self, model: int) -> float:
        level = max(self.confidence + self.ridge.log_volume[model], 0.0)
        return self.alpha + self.noise * math.sqrt(level)

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        ridge = self.ridge
        if not self.per_arm:
            return shared_bounds(ridge.theta[0], ridge.root[0], arms, vectors, self.radius(0))
        bounds = np.empty(len(arms))
        for position in range(len(arms)):
            arm = arms[position]
            bounds[position] = ridge.bound(arm, vectors[arm], self.radius(arm))
        return bounds

    def aim(self, rng: Generator) -> Floats:
        return self.ridge.best_on_ball(self.radius(0), rng)

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self.ridge.learn(arm if self.per_arm else 0, vector, reward, 1.0)


@dataclass(frozen=True, kw_only=True)
class LinUCB(LinearPolicy):
    """The highest θ'x + alpha sqrt(x' V⁻¹ x), as in Li et al. (2010)."""

    alpha: NonNegative = 1.0

    def start(self, problem: Problem) -> LinUCBLearner:
        return LinUCBLearner(*self.ridge(problem), self.alpha, 0.0, 0.0)


@dataclass(frozen=True, kw_only=True)
class OFUL(LinearPolicy):
    """LinUCB with the radius that holds with probability 1 - `delta` when |θ| <= 1.

    That is noise sqrt(2 ln(1 / delta) + ln det(V / penalty)) + sqrt(penalty), from
    Abbasi-Yadkori et al. (2011).
    """

    noise: NonNegative | None = None
    delta: Fraction = 0.01

    def start(self, problem: Problem) -> LinUCBLearner:
        noise = problem.noise if self.noise is None else self.noise
        confidence = -2 * math.log(self.delta)
        return LinUCBLearner(*self.ridge(problem), math.sqrt(self.penalty), noise, confidence)


@state(select=select_by_scores, update=LinUCBLearner.update)
class LinearThompsonLearner(NamedTuple):
    ridge: Ridge
    per_arm: bool
    scale: float

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        draws = np.empty(len(arms))
        if self.per_arm:
            for position in range(len(arms)):
                arm, deviations = arms[position], self.scale * rng.standard_normal()
                draws[position] = self.ridge.bound(arm, vectors[arm], deviations)
            return draws
        theta = self.ridge.sample(0, self.scale, rng)
        for position in range(len(arms)):
            draws[position] = dot(theta, vectors[arms[position]])
        return draws

    def aim(self, rng: Generator) -> Floats:
        theta = self.ridge.sample(0, self.scale, rng)
        normalise(theta)
        return theta


@dataclass(frozen=True, kw_only=True)
class LinearThompson(LinearPolicy):
    """The best arm under a θ drawn around the estimate, with covariance scale² V⁻¹."""

    scale: NonNegative = 1.0

    def start(self, problem: Problem) -> LinearThompsonLearner:
        return LinearThompsonLearner(*self.ridge(problem), self.scale)


@state(select=select_by_scores)
class WindowLinUCBLearner(NamedTuple):
    inner: LinUCBLearner
    models: Ints
    vectors: Floats
    rewards: Floats
    clock: Ints

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        return self.inner.scores(arms, vectors, rng)

    def aim(self, rng: Generator) -> Floats:
        return self.inner.aim(rng)

    def replay(self, slot: int, weight: float) -> None:
        self.inner.ridge.learn(self.models[slot], self.vectors[slot], self.rewards[slot], weight)

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        window = len(self.rewards)
        slot = self.clock[0] % window
        self.clock[0] += 1
        self.replay(slot, -1.0)  # An unused slot holds the zero vector, which changes nothing.
        self.models[slot] = arm if self.inner.per_arm else 0
        self.rewards[slot] = reward
        assign(self.vectors[slot], vector)
        self.replay(slot, 1.0)
        if slot == window - 1:  # Unlearning gathers round-off, so start afresh once a window.
            for model in range(len(self.inner.ridge.theta)):
                self.inner.ridge.reset(model)
            for kept in range(window):
                self.replay(kept, 1.0)

    def index_limits(self) -> dict[str, int]:
        return {"models": len(self.inner.ridge.theta)}


@dataclass(frozen=True, kw_only=True)
class SlidingWindowLinUCB(LinearPolicy):
    """LinUCB on the last `window` rewards, after Cheung et al. (2019)."""

    window: Count = 1000
    alpha: NonNegative = 1.0

    def start(self, problem: Problem) -> WindowLinUCBLearner:
        inner = LinUCBLearner(*self.ridge(problem), self.alpha, 0.0, 0.0)
        vectors, rewards = np.zeros((self.window, problem.dim)), np.zeros(self.window)
        return WindowLinUCBLearner(inner, counters(self.window), vectors, rewards, counters())


@state(scores=WindowLinUCBLearner.scores, select=select_by_scores, aim=WindowLinUCBLearner.aim)
class DiscountedLinUCBLearner(NamedTuple):
    inner: LinUCBLearner
    gram: Floats  # V, discounted by d.
    variance: Floats  # The same sum, discounted by d².
    moment: Floats
    discount: float

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        ridge, kept, dim = self.inner.ridge, self.discount, len(vector)
        for i in range(dim):
            self.moment[i] = kept * self.moment[i] + reward * vector[i]
            for j in range(dim):
                prior, sample = ridge.penalty * (i == j), vector[i] * vector[j]
                self.gram[i, j] = kept * (self.gram[i, j] - prior) + prior + sample
                self.variance[i, j] = kept**2 * (self.variance[i, j] - prior) + prior + sample
        inverse = np.linalg.inv(self.gram)
        spread: Any = np.linalg.cholesky(self.variance)
        for i in range(dim):
            ridge.theta[0, i] = dot(inverse[i], self.moment)
            for j in range(dim):
                ridge.root[0, i, j] = dot(inverse[i], spread[:, j])


@dataclass(frozen=True, kw_only=True)
class DiscountedLinUCB(Policy):
    """LinUCB on one shared model whose past fades by `discount` a round (Russac et al., 2019)."""

    discount: Fraction = 0.999
    alpha: NonNegative = 1.0
    penalty: Positive = 1.0

    def start(self, problem: Problem) -> DiscountedLinUCBLearner:
        inner = LinUCB(alpha=self.alpha, penalty=self.penalty, per_arm=False).start(problem)
        prior = self.penalty * np.eye(problem.dim)
        moment = np.zeros(problem.dim)
        return DiscountedLinUCBLearner(inner, prior, prior.copy(), moment, self.discount)
