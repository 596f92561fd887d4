"""Arms whose means approach a limit exponentially, with time (restless) or with pulls (rested)."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np

from ..checks import Floats, Ints, NonNegative, Vector
from ..compiled import state
from ..errors import InputError
from .parts import BuiltIn, draw_reward, offer_fixed

GREEDY = -1


@state(offer=offer_fixed, draw=draw_reward)
class Curves(NamedTuple):
    """The mean at the n-th step is limit + gap exp(-rate n), with n from 1."""

    shapes: Floats  # (arms, 3): limit, gap, rate.
    pulls: Ints  # (2, arms): the learner's, and the optimal policy's.
    rested: bool
    best_arm: int  # The arm that the optimal policy keeps to, or GREEDY.
    vectors: Floats
    deviation: float

    def level(self, arm: int, player: int, t: int) -> float:
        step = 1 + (self.pulls[player, arm] if self.rested else t)
        return self.shapes[arm, 0] + self.shapes[arm, 1] * math.exp(-self.shapes[arm, 2] * step)

    def mean(self, arm: int, vector: Floats, t: int) -> float:
        return self.level(arm, 0, t)

    def optimum(self, t: int) -> float:
        chosen, best = 0, -math.inf
        for arm in range(len(self.shapes)):
            if self.best_arm in (GREEDY, arm):
                level = self.level(arm, 1, t)
                if level > best:
                    chosen, best = arm, level
        self.pulls[1, chosen] += 1
        return best

    def advance(self, arm: int, vector: Floats, t: int) -> None:
        self.pulls[0, arm] += 1


@dataclass(frozen=True)
class Exponential(BuiltIn):
    heights: Vector
    _: KW_ONLY
    rates: Vector
    noise: NonNegative | None = None

    @property
    def n_arms(self) -> int:  # type: ignore[override]
        return len(self.heights)

    def check(self) -> None:
        if len(self.rates) != self.n_arms or min(*self.rates, *self.heights) < 0:
            raise InputError("each arm needs a height and a rate, both 0 or more")
        self.check_means(self.heights)

    def curves(self, limits: Any, gaps: Any, *, rested: bool, best_arm: int = GREEDY) -> Curves:
        shapes = np.column_stack([limits, gaps, self.rates])
        pulls, vectors = np.zeros((2, self.n_arms), dtype=np.int64), np.ones((self.n_arms, 1))
        return Curves(shapes, pulls, rested, best_arm, vectors, self.deviation())


class RisingConcave(Exponential):
    """Restless arms whose mean in round t = 1, 2, ... is height (1 - exp(-rate t))."""

    def start(self, rounds: int) -> Curves:
        return self.curves(self.heights, np.negative(self.heights), rested=False)


class RestedRising(Exponential):
    """Arms whose mean at their n-th pull is height (1 - exp(-rate n)).

    The optimal policy keeps to the arm with the highest total over the horizon.
    """

    def start(self, rounds: int) -> Curves:
        rates = np.clip(self.rates, 1e-100, 100)
        shortfall = -np.expm1(-rates * rounds) / np.expm1(rates)
        best_arm = int(np.argmax(self.heights * (rounds - shortfall)))
        return self.curves(self.heights, np.negative(self.heights), rested=True, best_arm=best_arm)


class RestedRotting(Exponential):
    """Arms whose mean at their n-th pull is height exp(-rate n). Oracle greedy is optimal."""

    def start(self, rounds: int) -> Curves:
        return self.curves(np.zeros(self.n_arms), self.heights, rested=True)
