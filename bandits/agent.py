"""Serving a policy online, one decision at a time."""

import math
import threading
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from . import snapshots
from .arms import Arms
from .checks import Floats, Ints, count, numbers, whole
from .errors import InputError, Unsupported
from .learners import check_policy, for_python, start_learner
from .protocol import UNIT_RANGE, Policy, Problem, UnitBall
from .storage import FilePath, open_archive, write_archive

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1


class Agent:
    """A policy at work on labelled arms. A call that raises an error changes nothing.

    `arms` is a list of labels, a table of features (a DataFrame, a dict of vectors or a 2-D
    array), or a `UnitBall`. `context` is the length, or the names, of a vector that comes with
    each call. `horizon` is the expected number of rounds, by which some policies tune themselves.

    >>> import bandits as bd
    >>> agent = bd.Agent(bd.UCB1(), arms=["jazz", "rock"], seed=0)
    >>> agent.update("jazz", reward=1.0)
    >>> agent.select()
    'rock'
    """

    def __init__(
        self,
        policy: Policy,
        arms: Any,
        *,
        context: int | Sequence[str] = 0,
        horizon: int | None = None,
        seed: int = 0,
    ) -> None:
        self.policy = check_policy(policy)
        self.horizon = None if horizon is None else count("horizon", horizon)
        self.rounds = 0  # Rewards received.
        self._ball = isinstance(arms, UnitBall)
        if self._ball and context:
            raise Unsupported("an agent on the unit ball takes no context")
        if self._ball:
            arms = np.zeros((1, arms.dim))  # One arm, whose vector the policy chooses.
        self._arms = arms if isinstance(arms, Arms) else Arms(arms, context)
        self._low, self._high = policy.reward_range
        self._calls = for_python(self._start(self._arms))
        self._rng = np.random.default_rng(whole("seed", seed))
        self._awaited: int | None = None  # The arm whose reward must come next.
        self._lock = threading.RLock()

    @property
    def arms(self) -> list[Hashable]:
        return list(self._arms.labels)

    @property
    def learner(self) -> Any:
        """What the policy has learnt. Read it, but do not change it."""
        return self._calls.learner.inner if self._ball else self._calls.learner

    def select(self, available: Iterable[Hashable] | None = None, *, context: Any = None) -> Any:
        """Choose an arm, among those `available` if given. On the unit ball, choose a vector."""
        with self._lock:
            arms, vectors = self._offer(available, context)
            arm = self._calls.select(arms, vectors, self._rng)
            if not self.policy.takes_late_rewards:
                self._awaited = arm
            return vectors[0].copy() if self._ball else self._arms.labels[arm]

    def top(
        self, k: int, available: Iterable[Hashable] | None = None, *, context: Any = None
    ) -> list[Hashable]:
        """Choose `k` different arms, best first; fewer if fewer are available."""
        k = count("k", k)
        if self._ball or not (self.policy.takes_subsets and self.policy.takes_late_rewards):
            raise Unsupported(f"{self.policy.name} chooses one action at a time, so has no top k")
        with self._lock:
            arms, vectors = self._offer(available, context)
            if hasattr(self.learner, "scores"):
                arms = self._rng.permutation(arms)
                scores = self._calls.scores(arms, vectors, self._rng)
                chosen = arms[np.argsort(-scores, kind="stable")[:k]].tolist()
            else:
                chosen = []
                for _ in range(min(k, len(arms))):
                    chosen.append(self._calls.select(arms, vectors, self._rng))
                    arms = arms[arms != chosen[-1]]
            return [self._arms.labels[arm] for arm in chosen]

    def scores(
        self, available: Iterable[Hashable] | None = None, *, context: Any = None
    ) -> "pd.Series":
        """The index that `select` maximises, by arm. Looking does not alter later choices."""
        import pandas as pd

        if self._ball or not hasattr(self.learner, "scores"):
            raise Unsupported(f"{self.policy.name} does not choose by a score for each arm")
        with self._lock:
            arms, vectors = self._offer(available, context)
            position = self._rng.bit_generator.state
            scores = self._calls.scores(arms, vectors, self._rng)
            self._rng.bit_generator.state = position
            return pd.Series(scores, [self._arms.labels[arm] for arm in arms], name="score")

    def update(self, arm: Any, reward: float, *, context: Any = None, features: Any = None) -> None:
        """Learn the reward of a pull, given the `context` in which it was chosen.

        Pass `features` if the arm's have been changed since.
        """
        reward = self._checked(reward)
        with self._lock:
            if self._ball:
                number, vector = 0, self._on_ball(arm)
            else:
                number = self._arms.number(arm)
                vector = self._arms.vector(number, context, features)
            if not self.policy.takes_late_rewards and number != self._awaited:
                raise Unsupported(
                    f"{self.policy.name} takes only the reward of the arm it has just selected"
                )
            self._calls.update(number, vector, reward)
            self._awaited = None
            self.rounds += 1

    def add_arms(self, arms: Any) -> None:
        """Add arms, given in the same form as the first ones."""
        is_built_in = hasattr(self.learner, "_fields")
        can_grow = is_built_in or hasattr(self.learner, "add_arms")
        if self._ball or not (self.policy.takes_new_arms and can_grow):
            raise Unsupported(f"{self.policy.name} cannot take new arms")
        with self._lock:
            extended = self._arms.extended(arms)
            if is_built_in:
                grown = self._start(extended)
                snapshots.carry_over(self.learner, grown)
                self._calls = for_python(grown)
            else:
                self.learner.add_arms(len(extended.labels) - len(self._arms.labels))
            self._arms = extended

    def set_features(self, arms: Any) -> None:
        """Replace the features of some arms, given as a table."""
        with self._lock:
            self._arms.set_features(arms)

    def save(self, path: FilePath) -> None:
        """Write all that is needed to go on exactly as this agent would."""
        name = type(self.policy).__name__
        is_built_in = type(self.policy).__module__.startswith(f"{__package__}.policies.")
        with self._lock:
            arrays, values = snapshots.take(self.learner)
            header = {
                "policy": name,
                "settings": asdict(self.policy) if is_built_in else None,  # type: ignore[call-overload]
                "arms": self._arms.header(),
                "ball": self._ball,
                "horizon": self.horizon,
                "rounds": self.rounds,
                "awaited": self._awaited,
                "rng": self._rng.bit_generator.state,
                "values": values,
            }
            arrays["features"] = self._arms.features
            write_archive(path, kind="agent", version=FORMAT, header=header, arrays=arrays)

    @classmethod
    def load(cls, path: FilePath, *, policy: Policy | None = None) -> "Agent":
        """Open a saved agent. A file names no code to run, so pass a `policy` of your own again."""
        with open_archive(path, kind="agent", version=FORMAT) as (header, arrays):
            arms = Arms.from_header(header["arms"], arrays.pop("features"))
            agent = cls(
                _saved_policy(header, policy),
                UnitBall(arms.dim) if header["ball"] else arms,
                horizon=header["horizon"],
            )
            agent._arms = arms
            snapshots.restore(agent.learner, arrays, header["values"])
            agent.rounds = whole("rounds", header["rounds"])
            if header["awaited"] is not None:
                agent._awaited = range(len(arms.labels)).index(header["awaited"])
            agent._rng.bit_generator.state = header["rng"]
        return agent

    def __repr__(self) -> str:
        arms = "the unit ball" if self._ball else f"{len(self._arms.labels):,} arms"
        return f"<Agent: {self.policy.name} on {arms}, {self.rounds:,} rewards>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, _lock=threading.RLock())

    def _start(self, arms: Arms) -> Any:
        problem = Problem(
            n_arms=len(arms.labels),
            dim=arms.dim,
            has_features=arms.has_features,
            ball=self._ball,
            horizon=self.horizon,
            bounded=(self._low, self._high) == UNIT_RANGE,
        )
        if arms.context_size and not self.policy.takes_contexts:
            raise Unsupported(f"{self.policy.name} would ignore a context; LinUCB uses one")
        return start_learner(self.policy, problem)

    def _offer(self, available: Iterable[Hashable] | None, context: Any) -> tuple[Ints, Floats]:
        if self._awaited is not None:
            raise Unsupported(
                f"{self.policy.name} cannot take late rewards: give the reward of "
                f"{'its action' if self._ball else repr(self._arms.labels[self._awaited])} first"
            )
        if self._ball and available is not None:
            raise Unsupported(f"{self.policy.name} is on the unit ball, which has no arms to list")
        arms = self._arms.everyone if available is None else self._arms.among(available)
        if len(arms) < len(self._arms.labels) and not self.policy.takes_subsets:
            raise Unsupported(f"{self.policy.name} needs every arm to be available")
        return arms, self._arms.vectors(arms, context)

    def _checked(self, reward: Any) -> float:
        try:
            is_finite = math.isfinite(reward)
        except TypeError, OverflowError:
            is_finite = False
        if not is_finite:
            raise InputError(f"a reward must be a finite number, not {reward!r}")
        if not self._low <= reward <= self._high:
            scalable = hasattr(self.policy, "noise") and (self._low, self._high) == UNIT_RANGE
            advice = "; for other scales give it noise=" if scalable else ""
            raise InputError(
                f"{self.policy.name} takes rewards from {self._low:g} to {self._high:g}, "
                f"not {reward}{advice}"
            )
        return float(reward)

    def _on_ball(self, action: Any) -> Floats:
        vector = numbers("the action", action, ndim=1)
        if len(vector) != self._arms.dim or np.linalg.norm(vector) > 1 + 1e-6:
            raise InputError(f"the action must lie in the unit ball of {self._arms.dim} dimensions")
        return vector


def _saved_policy(header: dict[str, Any], given: Policy | None) -> Policy:
    name = header["policy"]
    if header["settings"] is None:
        if type(given).__name__ != name:
            raise InputError(f"it holds your own policy: pass policy={name}(...)")
        return check_policy(given)
    recipe = getattr(import_module(__package__), name, None)
    if not (isinstance(recipe, type) and issubclass(recipe, Policy)):
        raise InputError(f"this release has no policy {name!r}")
    saved = recipe(**header["settings"])
    if given is not None and given != saved:
        raise InputError(f"it holds {saved.name}, not {given.name}")
    return saved
