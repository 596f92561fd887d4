"""What the built-in environments share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from ..checks import Floats, Ints, check_fields, numbers
from ..compiled import jitable
from ..errors import InputError
from ..protocol import Environment

BERNOULLI = -1.0  # In place of a standard deviation, since a compiled field has one type.


class BuiltIn(Environment):
    """A frozen dataclass whose fields are checked, and whose world compiles."""

    def __post_init__(self) -> None:
        check_fields(self)
        self.check()

    def check(self) -> None:
        """Refuse fields that are sound one by one, but not together."""

    def deviation(self) -> float:
        return BERNOULLI if self.noise is None else self.noise

    def check_means(self, means: Any) -> None:
        if self.noise is None and not 0 <= np.min(means) <= np.max(means) <= 1:
            raise InputError("Bernoulli means lie in [0, 1]; give noise= for Gaussian rewards")


@dataclass(frozen=True)
class Rounds:
    """The rule for a field of rounds in increasing order."""

    least: int

    def __call__(self, name: str, values: Any) -> tuple[int, ...]:
        rounds = numbers(name, values, ndim=1)
        if (rounds % 1).any() or rounds[0] < self.least or (np.diff(rounds) <= 0).any():
            raise InputError(f"{name} must be whole rounds from {self.least}, in increasing order")
        return tuple(map(int, rounds))


def segment_starts(changes: tuple[int, ...], segments: int, name: str) -> Ints:
    if segments != len(changes) + 1:
        raise InputError(f"{name} needs {len(changes) + 1} rows: one more than there are changes")
    return np.array([0, *changes])


@jitable
def follow(starts: Ints, segment: Ints, t: int) -> None:
    """Move `segment` on if the next one starts after round t."""
    if segment[0] + 1 < len(starts) and starts[segment[0] + 1] == t + 1:
        segment[0] += 1


def offer_fixed(self: Any, t: int, rng: Generator) -> Floats:
    return self.vectors


def draw_reward(self: Any, mean: float, rng: Generator) -> float:
    if self.deviation == BERNOULLI:
        return 1.0 if rng.random() < mean else 0.0
    return mean + self.deviation * rng.standard_normal()
