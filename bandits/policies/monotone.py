"""Policies for means that only fall or only rise (thesis, sections 3.1.3 to 3.2.1; RC-BE)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Floats, Fraction, Ints, NonNegative, Positive
from ..compiled import state
from ..errors import InputError
from ..protocol import Problem
from .history import History, level_for
from .parts import ScaledPolicy, counters, select_by_scores


@state(select=select_by_scores)
class RottingLearner(NamedTuple):
    history: History
    clock: Ints
    scale: float

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        level, bounds = self.scale * math.log(self.clock[0] + 1), np.empty(len(arms))
        for position in range(len(arms)):
            arm, size, bound = arms[position], 0, math.inf
            while size < self.history.pulls[arm]:
                size, gained = self.history.last(arm, size + 1 + size // 2)
                bound = min(bound, (gained + math.sqrt(level * size)) / size)
            bounds[position] = bound
        return bounds

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self.history.append(arm, reward)
        self.clock[0] += 1


@dataclass(frozen=True, kw_only=True)
class RAWUCB(ScaledPolicy):
    """For rotting arms, rested or restless: the tightest bound over windows of recent rewards.

    A window of h gives its mean + noise sqrt(2 alpha ln t / h) (Seznec et al., 2020).
    """

    alpha: NonNegative = 1.4

    def start(self, problem: Problem) -> RottingLearner:
        scale = 2 * self.alpha * self.noise_in(problem) ** 2
        return RottingLearner(History.empty(problem.n_arms), counters(), scale)


@state(select=select_by_scores)
class RisingLearner(NamedTuple):
    history: History
    fits: Floats  # (arms, 4): an estimate a + b t, and a bonus (t + c) d sqrt(ln t).
    clock: Ints
    share: float
    scale: float

    def scores(self, arms: Ints, vectors: Floats, rng: Generator) -> Floats:
        t, bounds = self.clock[0] + 1, np.empty(len(arms))
        level = self.scale * math.sqrt(math.log(t))
        for position in range(len(arms)):
            arm, fits = arms[position], self.fits
            bound = fits[arm, 0] + fits[arm, 1] * t + (t + fits[arm, 2]) * fits[arm, 3] * level
            bounds[position] = bound if fits[arm, 3] else math.inf
        return bounds

    def between(self, arm: int, start: int, size: int, level: int, moment: int) -> float:
        later = self.history.sum_to(arm, start + size, level, moment)
        return later - self.history.sum_to(arm, start, level, moment)

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self.history.append(arm, reward)
        self.clock[0] += 1
        pulls = self.history.pulls[arm]
        window = int(self.share * pulls)
        if window < 1:
            return
        level = level_for(2 * window)
        end, size = pulls >> level << level, window >> level << level
        new, old = end - size, end - 2 * size
        gained, before = (
            self.between(arm, new, size, level, 0),
            self.between(arm, old, size, level, 0),
        )
        # The sum of n (x[n] - x[n - size]) over the newer window.
        timed = self.between(arm, new, size, level, 1) - self.between(arm, old, size, level, 1)
        timed -= size * before
        self.fits[arm, 0] = (gained - timed / size) / size
        self.fits[arm, 1] = (gained - before) / size / size
        self.fits[arm, 2] = size - end - 1
        self.fits[arm, 3] = 1 / (size * math.sqrt(size))


@dataclass(frozen=True, kw_only=True)
class RedUCB(ScaledPolicy):
    """R-ed-UCB, for rested rising concave arms (Metelli et al., 2022; thesis, eq. 3.48).

    It projects the growth between an arm's last two windows, each a `share` of its pulls, to the
    present round, and adds a bonus that fails with probability t^-alpha.
    """

    share: Fraction = 0.25
    alpha: Positive = 2.1

    def start(self, problem: Problem) -> RisingLearner:
        if self.share > 0.5:
            raise InputError("share must be at most 0.5, for two windows to fit")
        scale = self.noise_in(problem) * math.sqrt(10 * self.alpha)
        fits = np.zeros((problem.n_arms, 4))
        return RisingLearner(History.empty(problem.n_arms), fits, counters(), self.share, scale)


@dataclass(frozen=True, kw_only=True)
class RlessUCB(RedUCB):
    """R-less-UCB, for restless rising concave arms. Its index (eq. 3.30) is R-ed-UCB's."""


@state()
class WindowedElimination(NamedTuple):
    sums: Floats  # This window's rewards; -inf once an arm is dropped.
    turn: Ints  # The arm to pull next.
    window: Ints  # Its number, and the rounds left in it.
    margin: Floats
    alpha: float
    noise: float

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        if self.window[1] <= 0:
            self.open_window()
        return self.turn[0]

    def open_window(self) -> None:
        self.window[0] += 1
        # Without the allowance, round-off would make 8^(8/3) a round longer than 256.
        length = math.ceil(min(float(self.window[0]) ** self.alpha, 1e18) * (1 - 1e-14))
        spread = math.sqrt(length * math.log(2.0 * len(self.sums) * length))
        self.window[1], self.turn[0], self.margin[0] = length, 0, 2 * (1 + 2 * self.noise * spread)
        for arm in range(len(self.sums)):
            self.sums[arm] = 0.0

    def alive_from(self, arm: int) -> int:
        while arm < len(self.sums) and self.sums[arm] == -math.inf:
            arm += 1
        return arm

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        self.sums[arm] += reward
        self.window[1] -= 1
        turn = self.alive_from(arm + 1)
        if turn == len(self.sums):
            best = -math.inf
            for other in range(len(self.sums)):
                best = max(best, self.sums[other])
            for other in range(len(self.sums)):
                if self.sums[other] + self.margin[0] < best:
                    self.sums[other] = -math.inf
            turn = self.alive_from(0) % len(self.sums)
        self.turn[0] = turn

    def index_limits(self) -> dict[str, int]:
        return {"turn": len(self.sums)}


@dataclass(frozen=True, kw_only=True)
class RCBE(ScaledPolicy):
    """RC-BE(alpha), for restless rising concave arms (Migali, Mussi, Genalti and Metelli).

    Window w lasts D = ceil(w^alpha) rounds. Within it arms are pulled in turn, and after each pass
    those whose sum trails the best by over 2 (1 + 2 noise sqrt(D ln(2 K D))) are dropped.
    """

    alpha: Positive = 8 / 3

    takes_subsets = takes_new_arms = takes_late_rewards = False

    def start(self, problem: Problem) -> WindowedElimination:
        arrays = np.zeros(problem.n_arms), counters(), counters(2), np.zeros(1)
        return WindowedElimination(*arrays, self.alpha, self.noise_in(problem))
