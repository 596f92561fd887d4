"""Policies for Last Switch Dependent arms (thesis, chapter 4).

All keep an upper bound, mean + sqrt(exploration ln(blocks) / pulls), for each arm in each state,
and play the block of pulls with the highest sum of bounds.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Count, Floats, Fraction, Ints, NonNegative, whole_numbers
from ..compiled import state
from ..errors import InputError
from ..planning.block_search import BlockRules, Solver, planner_for
from ..planning.switch_states import advance_states, column
from ..protocol import Problem
from .parts import ArmPolicy, Tally, counters, shuffled


@state()
class BlockLearner(NamedTuple):
    tally: Tally  # By arm, and then by state.
    states: Ints
    block: Ints  # A fixed opening, if any, and then the plan.
    position: Ints
    blocks: Ints
    planner: Any
    opening: int
    played: int  # How much of a block is played before the next is planned.
    streak: int
    width: int
    first_pulls: bool
    exploration: float

    def bounds(self) -> Floats:
        level = self.exploration * math.log(1 + max(self.blocks[0], 0))
        table, most = np.zeros((len(self.states), self.width)), 1.0
        for cell in range(table.size):
            pulls = self.tally.pulls[cell]
            if pulls:
                bound = (self.tally.sums[cell] + math.sqrt(level * pulls)) / pulls
                table[cell // self.width, cell % self.width], most = bound, max(most, abs(bound))
        for cell in range(table.size):
            if not self.tally.pulls[cell]:  # An untried state outweighs any block of tried ones.
                table[cell // self.width, cell % self.width] = 2 * most * len(self.block)
        return table

    def select(self, arms: Ints, vectors: Floats, rng: Generator) -> int:
        if self.position[0] == self.opening:
            plan = self.block[self.opening :]
            self.planner.plan(self.bounds(), self.states, shuffled(arms, rng), plan)
        return self.block[self.position[0]]

    def update(self, arm: int, vector: Floats, reward: float) -> None:
        position = self.position[0]
        counts = self.first_pulls and position >= self.opening
        for earlier in range(self.opening, position):
            counts = counts or self.block[earlier] == arm
        if counts:
            cell = arm * self.width + column(self.states[arm], self.streak, self.width)
            self.tally.add(cell, reward, 1.0)
        advance_states(self.states, arm)
        self.position[0] = (position + 1) % self.played
        self.blocks[0] += self.position[0] == 0

    def index_limits(self) -> dict[str, int]:
        return {"block": len(self.states), "position": self.played}


@dataclass(frozen=True, kw_only=True)
class BlockPolicy(ArmPolicy):
    """`streak` is how many negative states are told apart: all that a block can reach, by default.

    With `streak=1` an arm pays the same however often it is repeated (thesis, section 4.5).
    """

    block: Count = 4
    streak: Count | None = None
    exploration: NonNegative = 1.5
    solver: Solver = "auto"

    takes_subsets = False
    takes_late_rewards = False

    def learner(
        self,
        problem: Problem,
        *,
        reach: int,
        rest: int | None = None,
        first_pulls: bool = True,
        opening: tuple[int, ...] = (),
        played: int | None = None,
        discount: float = 1.0,
    ) -> BlockLearner:
        streak = self.streak or max(reach, 1)
        width = streak + (rest or max(reach, 1))
        rules = BlockRules.of(streak, first_pulls=first_pulls, discount=discount)
        return BlockLearner(
            tally=Tally.empty(problem.n_arms * width),
            states=counters(problem.n_arms) + 1,
            block=np.array([*opening, *[0] * self.block]),
            position=counters(),
            blocks=counters(),
            planner=planner_for(self.solver, rules, problem.n_arms, self.block),
            opening=len(opening),
            played=played or len(opening) + self.block,
            streak=streak,
            width=width,
            first_pulls=first_pulls,
            exploration=self.exploration,
        )


@dataclass(frozen=True, kw_only=True)
class ISICombUCB1(BlockPolicy):
    """Algorithm 1: an arm's first pull in a block only sets its state, and does not count."""

    def start(self, problem: Problem) -> BlockLearner:
        if self.block < 3:
            raise InputError("block must be 3 or more, so that an arm can rest and come back")
        return self.learner(problem, reach=self.block - 2, first_pulls=False)


@dataclass(frozen=True, kw_only=True)
class CombUCB1(BlockPolicy):
    """Every pull counts, and all rests of `block` - 1 rounds or more share one estimate."""

    def start(self, problem: Problem) -> BlockLearner:
        return self.learner(problem, reach=self.block - 1)


@dataclass(frozen=True, kw_only=True)
class CalibrationSequence(BlockPolicy):
    """CombUCB1, with every arm pulled once, in `order`, before each block (eq. 4.21)."""

    order: Annotated[Any, whole_numbers] | None = None

    takes_new_arms = False

    def start(self, problem: Problem) -> BlockLearner:
        order = self.order or tuple(range(problem.n_arms))
        if sorted(order) != list(range(problem.n_arms)):
            raise InputError(f"order must hold each of 0 to {problem.n_arms - 1} once")
        return self.learner(problem, reach=self.block - 1, opening=order)


@dataclass(frozen=True, kw_only=True)
class LookAhead(BlockPolicy):
    """Each round, plan `block` pulls from the arms' present states, and play the first.

    A learner knows every state from its own past, so it needs no calibration, and can tell apart
    rests of up to `rest` rounds, however short the plan. `discount` keeps it from putting off
    a good pull for ever.
    """

    rest: Count = 10
    exploration: NonNegative = 0.5
    discount: Fraction = 0.95

    takes_subsets = True

    def start(self, problem: Problem) -> BlockLearner:
        return self.learner(
            problem, reach=self.block - 1, rest=self.rest, played=1, discount=self.discount
        )
