"""The best block of pulls for Last Switch Dependent arms, by exact branch and bound."""

import math
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from ..checks import Floats, Ints
from ..compiled import state
from ..errors import InputError
from ..policies.parts import assign
from .switch_states import column, next_state, rested

Solver = Literal["auto", "search", "ilp", "lp"]
# Beyond this many blocks, the integer program is usually the quicker exact method.
SEARCHABLE_BLOCKS = 1e7


@state
class BlockRules(NamedTuple):
    """How a block is valued, given a table of values by arm and state."""

    streak: int  # The table's columns of negative states.
    first_pulls: bool  # Whether an arm's first pull in the block counts.
    must_switch: bool  # Whether the first two pulls must differ.
    discount: float

    @classmethod
    def of(cls, streak: int, *, first_pulls: bool, discount: float = 1.0) -> "BlockRules":
        # A streak that began before the block would leave its negative states unknown.
        return cls(streak, bool(first_pulls), not first_pulls and streak > 1, discount)

    def ceilings(self, table: Floats, states: Ints, arms: Ints, length: int) -> Floats:
        """At most what the pulls from each position on can add."""
        width, ceilings = table.shape[1], np.zeros(length + 1)
        for step in range(length - 1, -1, -1):
            most = -math.inf if self.first_pulls else 0.0
            for arm in arms:
                if self.first_pulls:
                    first = column(rested(states[arm], step), self.streak, width)
                    most = max(most, table[arm, first])
                for repeat in range(min(self.streak + step - 1, width) if step else 0):
                    most = max(most, table[arm, repeat])
            ceilings[step] = most + self.discount * ceilings[step + 1]
        return ceilings

    def plan(self, table: Floats, states: Ints, arms: Ints, block: Ints) -> None:
        """Write the best block into `block`. Ties go to the arms that come first in `arms`."""
        length, width = len(block), table.shape[1]
        ceilings = self.ceilings(table, states, arms, length)
        trail = np.zeros((4, length), dtype=np.int64)
        # By position: how many arms were tried, the arm, its state after, and its pull before.
        tried, path, after, before = trail[0], trail[1], trail[2], trail[3]
        latest = np.zeros(len(states), dtype=np.int64)  # 1 + an arm's last position, or 0.
        gained, weight = np.zeros(length), np.zeros(length + 1)
        for step in range(length + 1):
            weight[step] = weight[step - 1] * self.discount if step else 1.0
        best, step = -math.inf, 0
        while step >= 0:
            if tried[step] == len(arms):
                tried[step] = 0
                step -= 1
                latest[path[step]] = before[step]
                continue
            arm = arms[tried[step]]
            tried[step] += 1
            last = latest[arm]
            if self.must_switch and step == 1 and last and len(arms) > 1:
                continue
            now = rested(after[last - 1] if last else states[arm], step - last)
            value = gained[step]
            if last or self.first_pulls:
                value += weight[step] * table[arm, column(now, self.streak, width)]
            if value + weight[step + 1] * ceilings[step + 1] <= best + 1e-12:
                continue
            path[step] = arm
            if step == length - 1:
                best = value
                assign(block, path)
            else:
                after[step], before[step], latest[arm] = next_state(now, True), last, step + 1
                step += 1
                gained[step] = value


def planner_for(solver: Solver, rules: BlockRules, n_arms: int, length: int) -> Any:
    """Something with the `plan` method of `rules`, by the chosen solver."""
    if solver not in get_args(Solver):
        raise InputError(f"solver must be one of {get_args(Solver)}, not {solver!r}")
    if solver == "search" or (solver == "auto" and n_arms**length <= SEARCHABLE_BLOCKS):
        return rules
    from .block_program import BlockProgram  # scipy.optimize is slow to import.

    return BlockProgram(rules, exact=solver != "lp")
