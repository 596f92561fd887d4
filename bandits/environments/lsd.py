"""Last Switch Dependent bandits (thesis, chapter 4)."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from ..checks import Finite, Floats, Ints, Matrix, NonNegative, count
from ..compiled import specialise, state
from ..errors import InputError
from ..planning.block_search import BlockRules, Solver, planner_for
from ..planning.switch_states import advance_states, column
from .parts import BuiltIn, draw_reward, offer_fixed


@state(offer=offer_fixed, draw=draw_reward)
class SwitchWorld(NamedTuple):
    table: Floats
    streak: int
    states: Ints
    best: float
    vectors: Floats
    deviation: float

    def mean(self, arm: int, vector: Floats, t: int) -> float:
        return self.table[arm, column(self.states[arm], self.streak, self.table.shape[1])]

    def optimum(self, t: int) -> float:
        return self.best

    def advance(self, arm: int, vector: Floats, t: int) -> None:
        advance_states(self.states, arm)


@dataclass(frozen=True)
class LastSwitch(BuiltIn):
    """Arms whose mean depends on how long they have rested, or been pulled without a break.

    `rested[arm][n - 1]` is the mean after n rounds of rest (state n), and `repeated[arm][n - 1]`
    after n pulls in a row (state -n). The last entry of a row holds from there on. Every arm
    starts in state 1. Finding the optimum is NP-hard; if you know what it earns a round, give
    `best` to get regrets.
    """

    _: KW_ONLY
    rested: Matrix
    repeated: Matrix
    noise: NonNegative | None = None
    best: Finite | None = None

    @property
    def n_arms(self) -> int:  # type: ignore[override]
        return len(self.rested)

    def check(self) -> None:
        if len(self.repeated) != self.n_arms:
            raise InputError("rested and repeated must both have a row for each arm")
        self.check_means(self.start(1).table)

    def start(self, rounds: int) -> SwitchWorld:
        return SwitchWorld(
            table=np.hstack([np.fliplr(self.repeated), self.rested]),
            streak=len(self.repeated[0]),
            states=np.ones(self.n_arms, dtype=np.int64),
            best=math.nan if self.best is None else self.best,
            vectors=np.ones((self.n_arms, 1)),
            deviation=self.deviation(),
        )

    def best_block(
        self, length: int, *, first_pulls: bool = False, solver: Solver = "auto"
    ) -> list[int]:
        """The pulls with the highest total, not counting each arm's first (thesis, eq. 4.32).

        With `first_pulls` those count too, from the states at the start of a run.
        """
        world, arms = self.start(1), np.arange(self.n_arms)
        block = np.zeros(count("length", length), dtype=np.int64)
        rules = BlockRules.of(world.streak, first_pulls=first_pulls)
        arguments = planner_for(solver, rules, self.n_arms, length), world, arms, block
        (specialise(_plan, *arguments) if hasattr(arguments[0], "_fields") else _plan)(*arguments)
        return block.tolist()


def _plan(planner: BlockRules, world: SwitchWorld, arms: Ints, block: Ints) -> None:
    planner.plan(world.table, world.states, arms, block)
