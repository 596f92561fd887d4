"""Rewards that are linear in a vector: of the arm, or of a context."""

import math
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Floats, Ints, Matrix, NonNegative, Vector, count, frozen
from ..compiled import jitable, state
from ..errors import InputError
from ..policies.parts import assign, dot, randomise
from .parts import BuiltIn, Rounds, draw_reward, follow, segment_starts


def _action_set(name: str, arms: Any) -> Any:
    return count(name, arms) if isinstance(arms, Integral) else frozen(name, arms, ndim=2)


ActionSet = Annotated[Any, _action_set]


class WithVectors(BuiltIn):
    """An environment whose `arms` is a table, a number of fresh arms a round, or None."""

    theta: Any
    arms: Any
    has_features = True

    @property
    def dim(self) -> int:  # type: ignore[override]
        return np.shape(self.theta)[-1]

    @property
    def ball(self) -> bool:  # type: ignore[override]
        return self.arms is None

    @property
    def redrawn(self) -> bool:
        return isinstance(self.arms, int)

    @property
    def n_arms(self) -> int:  # type: ignore[override]
        return 1 if self.ball else self.arms if self.redrawn else len(self.arms)

    def vectors(self) -> Floats:
        if self.ball or self.redrawn:
            return np.zeros((self.n_arms, self.dim))
        if len(self.arms[0]) != self.dim:
            raise InputError(f"arms have {len(self.arms[0])} features, but theta has {self.dim}")
        return np.array(self.arms)

    def check(self) -> None:
        self.start(1)


def offer_vectors(self: Any, t: int, rng: Generator) -> Floats:
    if self.redrawn:
        for arm in range(len(self.vectors)):
            randomise(self.vectors[arm], rng)
    return self.vectors


@jitable
def best_product(vectors: Floats, theta: Floats) -> float:
    best = -math.inf
    for arm in range(len(vectors)):
        best = max(best, dot(vectors[arm], theta))
    return best


@state(offer=offer_vectors, draw=draw_reward)
class LinearWorld(NamedTuple):
    thetas: Floats  # By segment, as is `best`.
    best: Floats
    starts: Ints
    segment: Ints
    vectors: Floats
    redrawn: bool
    deviation: float

    def mean(self, arm: int, vector: Floats, t: int) -> float:
        return dot(vector, self.thetas[self.segment[0]])

    def optimum(self, t: int) -> float:
        if self.redrawn:
            return best_product(self.vectors, self.thetas[self.segment[0]])
        return self.best[self.segment[0]]

    def advance(self, arm: int, vector: Floats, t: int) -> None:
        follow(self.starts, self.segment, t)


def _linear_world(recipe: WithVectors, starts: Ints) -> LinearWorld:
    thetas, vectors = np.array(recipe.theta, ndmin=2), recipe.vectors()
    best = np.linalg.norm(thetas, axis=1) if recipe.ball else (thetas @ vectors.T).max(axis=1)
    segment = np.zeros(1, dtype=np.int64)
    return LinearWorld(thetas, best, starts, segment, vectors, recipe.redrawn, recipe.deviation())


@dataclass(frozen=True)
class Linear(WithVectors):
    """An arm x pays theta'x plus Gaussian noise.

    `arms` is a table with a row for each arm; or a number of unit vectors, drawn afresh each
    round; or None for the unit ball.
    """

    theta: Vector
    _: KW_ONLY
    arms: ActionSet | None = None
    noise: NonNegative = 0.1

    def start(self, rounds: int) -> LinearWorld:
        return _linear_world(self, np.zeros(1, dtype=np.int64))


@dataclass(frozen=True)
class SwitchingLinear(WithVectors):
    """`Linear` with a row of `theta` for each segment; the next starts at each of `changes`."""

    theta: Matrix
    _: KW_ONLY
    changes: Annotated[Any, Rounds(1)]
    arms: ActionSet | None = None
    noise: NonNegative = 0.1

    def start(self, rounds: int) -> LinearWorld:
        return _linear_world(self, segment_starts(self.changes, len(self.theta), "theta"))


@state(draw=draw_reward)
class ContextWorld(NamedTuple):
    thetas: Floats
    vectors: Floats
    deviation: float

    def offer(self, t: int, rng: Generator) -> Floats:
        randomise(self.vectors[0], rng)
        for arm in range(1, len(self.vectors)):
            assign(self.vectors[arm], self.vectors[0])
        return self.vectors

    def mean(self, arm: int, vector: Floats, t: int) -> float:
        return dot(vector, self.thetas[arm])

    def optimum(self, t: int) -> float:
        return best_product(self.thetas, self.vectors[0])

    def advance(self, arm: int, vector: Floats, t: int) -> None:
        """Contexts do not depend on pulls."""


@dataclass(frozen=True)
class Contextual(BuiltIn):
    """Each round brings a random unit context c, in which arm i pays theta[i]'c plus noise."""

    theta: Matrix
    _: KW_ONLY
    noise: NonNegative = 0.1

    dim = WithVectors.dim

    @property
    def n_arms(self) -> int:  # type: ignore[override]
        return len(self.theta)

    def start(self, rounds: int) -> ContextWorld:
        return ContextWorld(np.array(self.theta), np.zeros(np.shape(self.theta)), self.noise)
