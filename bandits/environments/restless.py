"""Arms whose means follow a timetable, whatever is pulled: constant, switching or rising."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from ..checks import Floats, Ints, Matrix, NonNegative, Vector
from ..compiled import state
from ..errors import InputError
from .parts import BuiltIn, Rounds, draw_reward, follow, offer_fixed, segment_starts


@state(offer=offer_fixed, draw=draw_reward)
class Timetable(NamedTuple):
    """Means that are linear in time within each segment."""

    table: Floats  # (segments, 2, arms): levels at the segment's start, and slopes.
    starts: Ints
    segment: Ints
    vectors: Floats
    deviation: float

    def mean(self, arm: int, vector: Floats, t: int) -> float:
        now = self.segment[0]
        return self.table[now, 0, arm] + self.table[now, 1, arm] * (t - self.starts[now])

    def optimum(self, t: int) -> float:
        now, best = self.segment[0], -np.inf
        elapsed = t - self.starts[now]
        for arm in range(self.table.shape[2]):
            best = max(best, self.table[now, 0, arm] + self.table[now, 1, arm] * elapsed)
        return best

    def advance(self, arm: int, vector: Floats, t: int) -> None:
        follow(self.starts, self.segment, t)


class Timetabled(BuiltIn):
    means: Any

    @property
    def n_arms(self) -> int:  # type: ignore[override]
        return np.shape(self.means)[-1]

    def check(self) -> None:
        self.check_means(self.means)
        self.start(1)

    def start(self, rounds: int) -> Timetable:
        return self.timetable(np.zeros(1, dtype=np.int64))

    def timetable(self, starts: Ints, slopes: Floats | float = 0.0) -> Timetable:
        table = np.zeros((len(starts), 2, self.n_arms))
        table[:, 0], table[:-1, 1] = self.means, slopes
        segment, vectors = np.zeros(1, dtype=np.int64), np.ones((self.n_arms, 1))
        return Timetable(table, starts, segment, vectors, self.deviation())


@dataclass(frozen=True)
class Bernoulli(Timetabled):
    """Each arm pays 1 with a fixed probability, and otherwise 0."""

    means: Vector


@dataclass(frozen=True)
class Gaussian(Timetabled):
    """Each arm pays a fixed mean, plus normal noise of standard deviation `noise`."""

    means: Vector
    _: KW_ONLY
    noise: NonNegative = 1.0


@dataclass(frozen=True)
class Switching(Timetabled):
    """A row of `means` for each segment; the next starts at each round in `changes`."""

    means: Matrix
    _: KW_ONLY
    changes: Annotated[Any, Rounds(1)]
    noise: NonNegative | None = None

    def start(self, rounds: int) -> Timetable:
        return self.timetable(segment_starts(self.changes, len(self.means), "means"))


@dataclass(frozen=True)
class Rising(Timetabled):
    """Restless rising arms: a row of `means` at each of `times`, joined by straight lines.

    The first time is 0, and means stay level after the last.
    """

    means: Matrix
    _: KW_ONLY
    times: Annotated[Any, Rounds(0)]
    noise: NonNegative | None = None

    def start(self, rounds: int) -> Timetable:
        if len(self.times) != len(self.means) or self.times[0] != 0:
            raise InputError("times must start at 0, and have an entry for each row of means")
        slopes = np.diff(self.means, axis=0) / np.diff(self.times)[:, None]
        if (slopes < 0).any():
            raise InputError("a rising arm's mean cannot fall")
        return self.timetable(np.array(self.times), slopes)
