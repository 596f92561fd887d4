"""The Bandit Combiner's choice among candidate models (thesis, Algorithm 4)."""

import math
from typing import NamedTuple

import numpy as np

from ..checks import Floats
from ..compiled import state

BLOCKS, GAINED, DRIFT, DROPPED = range(4)


@state()
class Referee(NamedTuple):
    """Gives each block to the most promising candidate, and drops any that breaks its promise.

    After n blocks a candidate is allowed a regret of slack n^(2/3), plus a margin for noise.
    """

    records: Floats  # By candidate: BLOCKS, GAINED (in mean rewards), DRIFT, DROPPED.
    slack: float
    margin: float

    @classmethod
    def over(cls, candidates: int, slack: float, margin: float) -> Referee:
        return cls(np.zeros((candidates, 4)), slack, margin)

    def allowance(self, blocks: float) -> float:
        everyone = 1.0
        for candidate in range(len(self.records)):
            everyone += self.records[candidate, BLOCKS]
        noise = self.margin * math.sqrt(blocks * math.log(everyone))
        return self.slack * blocks ** (2 / 3) + noise

    def choose(self) -> int:
        chosen, best = 0, -math.inf
        for candidate in range(len(self.records)):
            record = self.records[candidate]
            if not record[BLOCKS]:
                return candidate
            bound = (record[GAINED] + self.allowance(record[BLOCKS])) / record[BLOCKS]
            if bound > best and not record[DROPPED]:
                chosen, best = candidate, bound
        return chosen

    def judge(self, candidate: int, mean_reward: float) -> None:
        record = self.records[candidate]
        if record[BLOCKS]:
            record[DRIFT] += record[GAINED] / record[BLOCKS] - mean_reward
        record[BLOCKS] += 1
        record[GAINED] += mean_reward
        alive = 0.0
        for other in range(len(self.records)):
            alive += 1 - self.records[other, DROPPED]
        if alive > 1 and record[DRIFT] > self.allowance(record[BLOCKS]):
            record[DROPPED] = 1.0
