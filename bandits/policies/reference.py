"""Policies that do not learn, to compare the others with."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Floats, Ints, frozen, whole_numbers
from ..compiled import state
from ..errors import InputError, Unsupported
from ..protocol import Policy, Problem
from .parts import counters, normalise, select_by_scores


@state(select=select_by_scores)
class OracleLearner(NamedTuple):
    world: Any  # A twin of the real one, kept in step by the same pulls.
    clock: Ints
    dim: int

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        means = np.empty(len(arms))
        for position in range(len(arms)):
            arm = arms[position]
            means[position] = self.world.mean(arm, vectors[arm], self.clock[0])
        return means

    def aim(self, rng: Generator) -> Floats:
        action = np.empty(self.dim)
        for axis in range(self.dim):  # The mean is linear in the action.
            probe = np.zeros(self.dim)
            probe[axis] = 1.0
            action[axis] = self.world.mean(0, probe, self.clock[0])
        normalise(action)
        return action

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self.world.advance(arm, vector, self.clock[0])
        self.clock[0] += 1


@dataclass(frozen=True, kw_only=True)
class OracleGreedy(Policy):
    """The action with the highest true mean now, with no thought for later rounds."""

    def start(self, problem: Problem) -> OracleLearner:
        if problem.environment is None or problem.horizon is None:
            raise Unsupported("OracleGreedy needs the true means, so it runs only in simulate")
        return OracleLearner(problem.environment.start(problem.horizon), counters(), problem.dim)


@state()
class CycleLearner(NamedTuple):
    actions: Floats  # A row for each step: the vector, or the arm's number.
    clock: Ints

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        return arms[int(self.aim(rng)[0]) % len(arms)]

    def aim(self, rng: Generator) -> Floats:
        return self.actions[self.clock[0] % len(self.actions)]

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self.clock[0] += 1


@dataclass(frozen=True)
class Cycle(Policy):
    """The same actions over and over: arm numbers or, on the unit ball, vectors."""

    actions: Any

    takes_contexts = takes_subsets = takes_late_rewards = False

    def __post_init__(self) -> None:
        if np.ndim(self.actions) == 2:
            object.__setattr__(self, "actions", frozen("actions", self.actions, ndim=2))
        else:
            object.__setattr__(self, "actions", whole_numbers("actions", self.actions))

    def start(self, problem: Problem) -> CycleLearner:
        actions = np.array(self.actions, dtype=float)
        if problem.ball:
            if actions.shape[1:] != (problem.dim,) or (actions**2).sum(axis=1).max() > 1 + 1e-6:
                raise InputError(f"actions must lie in the unit ball of {problem.dim} dimensions")
        elif actions.ndim != 1 or actions.max() >= problem.n_arms:
            raise InputError(f"actions must be arm numbers from 0 to {problem.n_arms - 1}")
        return CycleLearner(actions.reshape(len(actions), -1), counters())
