"""The best block of pulls for Last Switch Dependent arms, by exact dynamic programming.

What an arm earns depends only on the positions at which it is pulled. So the search shares out
the L positions, as the bits of a number, among the K arms: K 3^L steps, for K^L blocks.
"""

import math
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from ..checks import Floats, Ints
from ..compiled import state
from ..errors import InputError
from .switch_states import column, next_state, rested

Solver = Literal["auto", "search", "ilp", "lp"]
# Beyond this many steps, the integer program is usually the quicker exact method.
SEARCHABLE_STEPS = 1e8
LONGEST_SEARCH = 20  # Memory doubles with each position.


@state()
class BlockRules(NamedTuple):
    """How a block is valued, given a table of values by arm and state."""

    streak: int  # The table's columns of negative states.
    first_pulls: bool  # Whether an arm's first pull in the block counts.
    must_switch: bool  # Whether the first two pulls must differ.
    discount: float

    @classmethod
    def of(cls, streak: int, *, first_pulls: bool, discount: float = 1.0) -> BlockRules:
        # A streak that began before the block would leave its negative states unknown.
        return cls(streak, bool(first_pulls), not first_pulls and streak > 1, discount)

    def earnings(self, row: Floats, start: int, length: int, may_repeat: bool) -> Floats:
        """What one arm adds if pulled at each set of positions, given its state at the start."""
        earned, after = np.zeros(1 << length), np.zeros(1 << length, dtype=np.int64)
        after[0], weight = start, 1.0
        for step in range(length):
            idle_since = 0
            for earlier in range(1 << step):
                idle_since += earlier >> idle_since  # The bit length of `earlier`.
                now, pulls = rested(after[earlier], step - idle_since), earlier + (1 << step)
                earned[pulls], after[pulls] = earned[earlier], next_state(now, True)
                if earlier or self.first_pulls:
                    earned[pulls] += weight * row[column(now, self.streak, len(row))]
                if pulls == 0b11 and not may_repeat:
                    earned[pulls] = -math.inf
            weight *= self.discount
        return earned

    def plan(self, table: Floats, states: Ints, arms: Ints, block: Ints) -> None:
        """Write the best block into `block`. Ties go to the arms that come first in `arms`."""
        whole, may_repeat = (1 << len(block)) - 1, len(arms) == 1 or not self.must_switch
        best = np.zeros(whole + 1)  # By set of positions: the most that the arms so far earn on it.
        shares = np.zeros((len(arms), whole + 1), dtype=np.int64)
        for turn in range(len(arms)):
            earned = self.earnings(table[arms[turn]], states[arms[turn]], len(block), may_repeat)
            # Larger sets go first, while their subsets still hold the earlier arms' totals.
            for positions in range(whole, whole - 1 if turn == len(arms) - 1 else 0, -1):
                share = positions
                while share:
                    total = best[positions - share] + earned[share]
                    if turn == 0 or total > best[positions] + 1e-12:
                        best[positions], shares[turn, positions] = total, share
                    share = (share - 1) & positions if turn else 0
        unfilled = whole
        for turn in range(len(arms) - 1, -1, -1):
            share = shares[turn, unfilled]
            unfilled -= share
            for step in range(len(block)):
                if share >> step & 1:
                    block[step] = arms[turn]


def planner_for(solver: Solver, rules: BlockRules, n_arms: int, length: int) -> Any:
    """Something with the `plan` method of `rules`, by the chosen solver."""
    if solver not in get_args(Solver):
        raise InputError(f"solver must be one of {get_args(Solver)}, not {solver!r}")
    if solver == "search" and length > LONGEST_SEARCH:
        raise InputError(f"search takes blocks of up to {LONGEST_SEARCH}: use solver='ilp'")
    # The first arm and the last cost little.
    is_small = length <= LONGEST_SEARCH and (n_arms - 2) * 3**length <= SEARCHABLE_STEPS
    if solver == "search" or (solver == "auto" and is_small):
        return rules
    from .block_program import BlockProgram  # scipy.optimize is slow to import.

    return BlockProgram(rules, exact=solver != "lp")
