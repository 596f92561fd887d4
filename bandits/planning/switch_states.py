"""Last Switch Dependent states (thesis, eq. 4.2).

An arm is in state n > 0 after resting for n rounds, and in state -n after n pulls in a row.
A table by state has columns for -streak .. -1 and then 1 .. rest; the two end columns also stand
for all states beyond them.
"""

from ..checks import Ints
from ..compiled import jitable


@jitable
def next_state(state: int, pulled: bool) -> int:
    return min(state, 0) - 1 if pulled else max(state, 0) + 1


@jitable
def advance_states(states: Ints, arm: int) -> None:
    """Move every arm's state on, in place, by a round in which `arm` is pulled."""
    for other in range(len(states)):
        states[other] = next_state(states[other], other == arm)


@jitable
def rested(state: int, rounds: int) -> int:
    """The state after some rounds without a pull."""
    return max(state, 0) + rounds if rounds else state


@jitable
def column(state: int, streak: int, width: int) -> int:
    """A state's column in a table of `width` columns, of which `streak` are negative states."""
    return max(streak + state, 0) if state < 0 else min(streak + state - 1, width - 1)
