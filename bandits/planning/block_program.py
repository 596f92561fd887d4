"""The best block of pulls as an integer linear program (thesis, section 4.4 and Algorithm 2).

A variable (arm, position, link) says that the arm is pulled there. Its link is 0 for a first pull
(the thesis's F), j > 0 after j rounds of rest (Y+), and -j after j pulls in a row (Y-). Each
later pull names the position of the one before it, so time consistency is one rule: a pull is
followed by at most one other.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, OptimizeResult, milp
from scipy.sparse import dok_array

from ..checks import Floats, Ints
from .block_search import BlockRules
from .switch_states import column, rested


@lru_cache(maxsize=8)
def _program(n_arms: int, length: int, must_switch: bool) -> tuple[Ints, LinearConstraint]:
    variables = [
        (arm, position, link)
        for arm in range(n_arms)
        for position in range(length)
        for link in range(-position, max(position, 1))
    ]
    rows: defaultdict[tuple, dict[int, int]] = defaultdict(dict)
    for number, (arm, position, link) in enumerate(variables):
        rows["one pull", position][number] = 1
        rows["followed", arm, position][number] = -1
        rows["streak", arm, position, max(-link, 0)][number] = -1
        if link == 0:
            rows["one first", arm][number] = 1
        else:
            rows["followed", arm, position - 1 - max(link, 0)][number] = 1
        if link < 0:
            rows["streak", arm, position - 1, -link - 1][number] = 1
        if must_switch and position == 1 and link < 0:
            rows["switch",][number] = 1
    matrix = dok_array((len(rows), len(variables)))
    for row, entries in enumerate(rows.values()):
        for number, entry in entries.items():
            matrix[row, number] = entry
    lower = [1 if key[0] == "one pull" else -np.inf for key in rows]
    upper = [1 if key[0] in ("one pull", "one first") else 0 for key in rows]
    return np.array(variables), LinearConstraint(matrix.tocsc(), lower, upper)


@dataclass(frozen=True)
class BlockProgram:
    """Solves the program exactly, or else rounds its relaxation one position at a time."""

    rules: BlockRules
    exact: bool

    def plan(self, table: Floats, states: Ints, arms: Ints, block: Ints) -> None:
        must_switch = self.rules.must_switch and len(arms) > 1
        variables, constraints = _program(len(arms), len(block), must_switch)
        choices, positions, _ = variables.T
        costs = [
            -self._value(table[arms[choice]], states[arms[choice]], position, link)
            for choice, position, link in variables
        ]

        def solve(allowed: np.ndarray) -> OptimizeResult:
            return milp(
                costs,
                constraints=constraints,
                integrality=int(self.exact),
                bounds=Bounds(0, allowed.astype(float)),
                options={"mip_rel_gap": 0},
            )

        allowed = np.ones(len(variables), dtype=bool)
        if self.exact:
            pulled = solve(allowed).x > 0.5
            block[positions[pulled]] = arms[choices[pulled]]
            return
        for position in range(len(block)):
            trials = [
                allowed & ((positions != position) | (choices == c)) for c in range(len(arms))
            ]
            relaxed = [found.fun if found.success else np.inf for found in map(solve, trials)]
            choice = np.argmin(relaxed)
            block[position], allowed = arms[choice], trials[choice]

    def _value(self, values: Floats, start: int, position: int, link: int) -> float:
        if link == 0 and not self.rules.first_pulls:
            return 0.0
        if link == 0:
            state = rested(start, position)
        else:  # A streak from position 0 goes on from any that the arm was already in.
            state = link + min(start, 0) if link == -position else link
        return self.rules.discount**position * values[column(state, self.rules.streak, len(values))]
