"""Sums over windows of an arm's rewards, in memory that does not grow with their number."""

from typing import NamedTuple

import numpy as np

from ..checks import Floats, Ints
from ..compiled import jitable, state

SLOTS = 128
LEVELS = 32


@jitable
def level_for(back: int) -> int:
    """The finest level that reaches `back` pulls into the past."""
    level = 0
    while back >> level > SLOTS - 2 and level < LEVELS - 1:
        level += 1
    return level


@state()
class History(NamedTuple):
    """Running sums by arm. Level l keeps them at the last `SLOTS` multiples of 2^l pulls.

    So a window of up to 126 pulls is exact, and a longer one is within 2% of the length asked for.
    """

    pulls: Ints
    sums: Floats  # (arms, LEVELS, SLOTS, 2): of the reward, and of the reward times its number.

    @classmethod
    def empty(cls, n_arms: int) -> History:
        return cls(np.zeros(n_arms, dtype=np.int64), np.zeros((n_arms, LEVELS, SLOTS, 2)))

    def sum_to(self, arm: int, pulls: int, level: int, moment: int) -> float:
        """The sum over the first `pulls` rewards, which is a multiple of 2^level."""
        return self.sums[arm, level, (pulls >> level) % SLOTS, moment] if pulls else 0.0

    def append(self, arm: int, reward: float) -> None:
        pulls = self.pulls[arm] + 1
        total = self.sum_to(arm, pulls - 1, 0, 0) + reward
        weighted = self.sum_to(arm, pulls - 1, 0, 1) + reward * pulls
        self.pulls[arm] = pulls
        for level in range(LEVELS):
            slot = (pulls >> level) % SLOTS
            self.sums[arm, level, slot, 0], self.sums[arm, level, slot, 1] = total, weighted
            if (pulls >> level) & 1:
                break

    def last(self, arm: int, wanted: int) -> tuple[int, float]:
        """The size and the sum of the shortest kept window with at least `wanted` last rewards."""
        pulls, level = self.pulls[arm], level_for(wanted)
        start = max(pulls - wanted, 0) >> level << level
        return pulls - start, self.sum_to(arm, pulls, 0, 0) - self.sum_to(arm, start, level, 0)
