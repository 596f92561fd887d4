"""The interface that every policy and environment follows, built in or not.

A policy is a recipe. Its `start` makes a learner, which holds all that changes:

    learner.select(arms, vectors, rng) -> arm     # one of `arms`; `vectors[arm]` describes it
    learner.update(arm, vector, reward)

An environment's `start` makes a world in the same way. Arms are numbered from 0, as are rounds.
"""

import copy
import math
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from .checks import LARGEST, Count, Floats, check_fields
from .errors import InputError, Unsupported

UNIT_RANGE = (0.0, 1.0)
ANY_RANGE = (-LARGEST, LARGEST)
# Rewards in [0, 1] are sub-Gaussian with this scale, whatever their law.
UNIT_NOISE = 0.5


@dataclass(frozen=True)
class UnitBall:
    """The action set of all vectors in `dim` dimensions of length at most 1."""

    dim: Count

    def __post_init__(self) -> None:
        check_fields(self)


@dataclass(frozen=True, kw_only=True)
class Problem:
    """What a policy is told before the first round."""

    n_arms: int
    dim: int = 1  # The length of an arm's vector.
    has_features: bool = False  # False where every arm gets the same vector.
    ball: bool = False
    horizon: int | None = None
    noise: float = UNIT_NOISE
    bounded: bool = True  # Whether rewards lie in [0, 1].
    environment: Environment | None = None  # For oracles, in simulation only.

    def require_horizon(self, instead: str) -> int:
        if self.horizon is None:
            raise InputError(f"give the policy {instead}=, or the agent horizon=")
        return self.horizon

    def require_bounded(self, policy: Policy) -> None:
        if not self.bounded:
            raise Unsupported(f"{policy.name} needs rewards in [0, 1], and these are unbounded")


class Policy:
    """The base of all policies. Write `start`, and return any object with `select` and `update`.

    `start` is called on a copy of the policy, so it may set attributes and return `self`.
    """

    # What an agent may ask of it. Top-k needs both subsets and late rewards.
    takes_contexts: ClassVar[bool] = True
    takes_subsets: ClassVar[bool] = True
    takes_new_arms: ClassVar[bool] = True
    takes_late_rewards: ClassVar[bool] = True

    def __post_init__(self) -> None:
        check_fields(self)

    def start(self, problem: Problem) -> Any:
        raise NotImplementedError(f"{type(self).__name__} needs a start(problem) method")

    @property
    def reward_range(self) -> tuple[float, float]:
        """The rewards that an agent accepts."""
        return ANY_RANGE

    @property
    def name(self) -> str:
        """The class's name, with any settings that differ from their defaults."""
        settings: Any = fields(self) if is_dataclass(self) else ()
        changed = [
            f"{field.name}={getattr(self, field.name)!r}"
            for field in settings
            if field.repr and not np.array_equal(getattr(self, field.name), field.default)
        ]
        return type(self).__name__ + (f"({', '.join(changed)})" if changed else "")


class Environment:
    """The base of all environments. Set `n_arms` and write `mean`; the rest is optional."""

    n_arms: int
    noise: float | None = None  # Gaussian noise of this deviation, or Bernoulli rewards if None.
    dim: int = 1  # Set this and `has_features` along with `offer`.
    has_features: bool = False
    ball: bool = False

    def start(self, rounds: int) -> Any:
        """The world of one run, which has the five methods below."""
        return copy.deepcopy(self)

    def offer(self, t: int, rng: Generator) -> Floats:
        """This round's vectors, a row for each arm."""
        return np.ones((self.n_arms, self.dim))

    def mean(self, arm: int, vector: Floats, t: int) -> float:
        """The expected reward of a pull now. It changes nothing."""
        raise NotImplementedError(f"{type(self).__name__} needs a mean(arm, vector, t) method")

    def draw(self, mean: float, rng: Generator) -> float:
        """A reward with this mean."""
        return float(rng.random() < mean) if self.noise is None else rng.normal(mean, self.noise)

    def optimum(self, t: int) -> float:
        """What the best policy expects in this round, or NaN if unknown. Called once a round."""
        return math.nan

    def advance(self, arm: int, vector: Floats, t: int) -> None:
        """End the round, in which `arm` was pulled."""

    def problem(self, rounds: int) -> Problem:
        return Problem(
            n_arms=self.n_arms,
            dim=self.dim,
            has_features=self.has_features,
            ball=self.ball,
            horizon=rounds,
            noise=UNIT_NOISE if self.noise is None else float(self.noise),
            bounded=self.noise is None,
            environment=self,
        )
