"""One run of one policy: the loop that every simulation goes through, compiled or not."""

import math
import threading
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from .checks import Floats, Ints, numbers
from .compiled import borrowed, is_compilable, specialise
from .errors import InputError
from .learners import CheckedCalls, for_python, start_learner
from .protocol import Environment, Policy, Problem

# Compiled code is deaf to Ctrl-C, so a run is played in slices that last about this long.
SLICE_SECONDS = 0.1


class Ledger(NamedTuple):
    """Reward, expected reward and regret: so far, and after each of the rounds in `marks`."""

    marks: Ints
    totals: Floats
    curve: Floats
    pulls: Ints


def play(
    learner: Any,
    world: Any,
    ledger: Ledger,
    arms: Ints,
    first: int,
    stop: int,
    learner_rng: Generator,
    world_rng: Generator,
) -> None:
    learner, world, arms = borrowed((learner, world, arms))
    learner_rng, world_rng = borrowed((learner_rng, world_rng))
    marks, totals, curve, pulls = borrowed(ledger)
    mark = 0
    while marks[mark] <= first:
        mark += 1
    for t in range(first, stop):
        vectors = world.offer(t, world_rng)
        arm = learner.select(arms, vectors, learner_rng)
        vector = vectors[arm]
        mean = world.mean(arm, vector, t)
        reward = world.draw(mean, world_rng)
        totals[0] += reward
        totals[1] += mean
        totals[2] += world.optimum(t) - mean
        pulls[arm] += 1
        world.advance(arm, vector, t)
        learner.update(arm, vector, reward)
        if t + 1 == marks[mark]:
            curve[mark, 0], curve[mark, 1], curve[mark, 2] = totals[0], totals[1], totals[2]
            mark += 1


class CheckedWorld:
    """A plain Python world, whose vectors and rewards are checked before a learner sees them."""

    def __init__(self, world: Any, problem: Problem) -> None:
        self.world, self.problem = world, problem
        self.mean, self.optimum, self.advance = world.mean, world.optimum, world.advance

    def offer(self, t: int, rng: Generator) -> Floats:
        vectors = numbers("the environment's offer", self.world.offer(t, rng), ndim=2)
        shape = (self.problem.n_arms, self.problem.dim)
        if vectors.shape != shape:
            raise InputError(f"the offer has shape {vectors.shape}, but (n_arms, dim) is {shape}")
        return vectors

    def draw(self, mean: float, rng: Generator) -> float:
        reward = float(self.world.draw(mean, rng))
        if not (math.isfinite(mean) and math.isfinite(reward)):
            raise InputError(f"the environment gave the mean {mean} and the reward {reward}")
        if self.problem.bounded and not (-1e-9 <= mean <= 1 + 1e-9 and 0 <= reward <= 1):
            raise InputError(
                f"the environment gave the mean {mean} and the reward {reward}: "
                "set its noise attribute unless both lie in [0, 1]"
            )
        return reward


@dataclass(frozen=True)
class Run:
    """A task that any thread, process or machine completes with the same result."""

    policy: Policy
    environment: Environment
    marks: Ints
    seed: int
    number: int
    compiled: bool
    keep_learner: bool

    def prepare(self) -> tuple[Any, Any, Problem]:
        rounds = int(self.marks[-1])
        problem = self.environment.problem(rounds)
        return start_learner(self.policy, problem), self.environment.start(rounds), problem

    def __call__(self, cancelled: threading.Event | None = None) -> tuple[Ledger, Any]:
        learner, world, problem = self.prepare()
        arms = np.arange(problem.n_arms)
        curve = np.zeros((len(self.marks), 3))
        ledger = Ledger(self.marks.copy(), np.zeros(3), curve, np.zeros_like(arms))
        # Policies meet the same luck in the same run, which sharpens comparisons between them.
        rngs = [np.random.default_rng([stream, self.number, self.seed]) for stream in range(2)]
        if self.compiled and is_compilable(learner) and is_compilable(world):
            player, loop = learner, specialise(play, learner, world, ledger, arms, 0, 0, *rngs)
        else:
            player, loop = for_python(learner) if self.compiled else CheckedCalls(learner), play
            world = world if is_compilable(world) else CheckedWorld(world, problem)
        done, size, rounds = 0, 1000, int(self.marks[-1])
        while done < rounds and not (cancelled and cancelled.is_set()):
            began, stop = time.perf_counter(), min(done + size, rounds)
            loop(player, world, ledger, arms, done, stop, *rngs)
            done = stop
            size *= 4 if time.perf_counter() - began < SLICE_SECONDS else 1
        kept = learner.inner if problem.ball else learner
        return ledger, kept if self.keep_learner else None
