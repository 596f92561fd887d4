"""Starting a learner, and calling it from Python one round at a time."""

import copy
from functools import cached_property
from typing import Any

import numpy as np
from numba import types
from numba.experimental import structref
from numpy.random import Generator

from .checks import Floats, Ints
from .compiled import is_compilable, specialise
from .errors import InputError, Unsupported
from .policies.parts import OnBall
from .protocol import Policy, Problem


def check_policy(policy: Any) -> Policy:
    if isinstance(policy, type) and issubclass(policy, Policy):
        raise InputError(f"a policy is an instance: write {policy.__name__}()")
    if not isinstance(policy, Policy):
        raise InputError(f"a policy must derive from bandits.Policy, and {policy!r} does not")
    return policy


def start_learner(policy: Policy, problem: Problem) -> Any:
    learner = copy.deepcopy(policy).start(problem)
    if not hasattr(learner, "update"):
        raise InputError(f"{policy.name}.start must return an object with select and update")
    if not problem.ball:
        return learner
    if not hasattr(learner, "aim"):
        raise Unsupported(f"{policy.name} chooses among arms and cannot play on the unit ball")
    return OnBall(learner)


def for_python(learner: Any) -> CompiledCalls | CheckedCalls:
    """Wrap a learner so that calls from Python are quick if it is built in, and checked if not."""
    return CompiledCalls(learner) if is_compilable(learner) else CheckedCalls(learner)


class CheckedCalls:
    """Calls to a plain Python learner, whose choice is checked before anything indexes by it."""

    def __init__(self, learner: Any) -> None:
        self.learner = learner

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        arm = self.learner.select(arms, vectors, rng)
        if not isinstance(arm, int | np.integer) or arm not in arms:
            raise InputError(f"{type(self.learner).__name__} chose {arm!r}, not an arm on offer")
        return int(arm)

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        return np.asarray(self.learner.scores(arms, vectors, rng))

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self.learner.update(arm, vector, reward)


@structref.register
class _HolderType(types.StructRef):
    pass


class _Holder(structref.StructRefProxy):
    """A generator in numba's own form. Converting it anew would cost more than a whole call."""


structref.define_proxy(_Holder, _HolderType, ["rng"])


def _hold(rng: Generator) -> Any:
    return _Holder(rng)


def _select(learner: Any, arms: Ints, vectors: Floats, holder: Any) -> int:
    return learner.select(arms, vectors, holder.rng)


def _scores(learner: Any, arms: Ints, vectors: Floats, holder: Any) -> Floats:
    return learner.scores(arms, vectors, holder.rng)


def _update(learner: Any, arm: int, vector: Floats, reward: float) -> None:
    learner.update(arm, vector, reward)


class CompiledCalls:
    """Calls to a built-in learner. Arrays must be contiguous, and of the annotated types."""

    def __init__(self, learner: Any) -> None:
        self.learner = learner
        self._rng: Generator | None = None

    def __reduce__(self) -> tuple:
        return CompiledCalls, (self.learner,)

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        holder = self._held(rng)
        return self._select(self.learner, arms, vectors, holder)

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        holder = self._held(rng)
        return self._scores(self.learner, arms, vectors, holder)

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self._update(self.learner, arm, vector, reward)

    def _held(self, rng: Generator) -> _Holder:
        if rng is not self._rng:
            self._holder = specialise(_hold, rng)(rng)
            self._rng = rng
        return self._holder

    def _for_offers(self, verb: Any) -> Any:
        return specialise(verb, self.learner, np.arange(1), np.ones((1, 1)), self._holder)

    @cached_property
    def _select(self) -> Any:
        return self._for_offers(_select)

    @cached_property
    def _scores(self) -> Any:
        return self._for_offers(_scores)

    @cached_property
    def _update(self) -> Any:
        return specialise(_update, self.learner, 0, np.ones(1), 0.0)
