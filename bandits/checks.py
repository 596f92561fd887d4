"""Checks on arguments. A recipe's field gets one through its annotation: `window: Count`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# Sums of squares of larger numbers could overflow, and spoil a model for good.
LARGEST = 1e50


@dataclass(frozen=True)
class Rule:
    """Checks a number and gives it one Python type, so that one compiled loop serves."""

    kind: type
    wanted: str
    holds: Callable[[Any], bool]

    def __call__(self, name: str, value: Any) -> Any:
        is_number = isinstance(value, Real) and math.isfinite(value)
        if not (is_number and self.kind(value) == value and self.holds(value)):
            raise InputError(f"{name} must be {self.wanted}, not {value!r}")
        return self.kind(value)


finite = Rule(float, "a finite number", lambda value: True)
positive = Rule(float, "a number above 0", lambda value: value > 0)
non_negative = Rule(float, "a number, 0 or more", lambda value: value >= 0)
probability = Rule(float, "a number from 0 to 1", lambda value: 0 <= value <= 1)
fraction = Rule(float, "a number above 0 and at most 1", lambda value: 0 < value <= 1)
count = Rule(int, "a whole number, 1 or more", lambda value: value >= 1)
whole = Rule(int, "a whole number, 0 or more", lambda value: value >= 0)

Finite = Annotated[float, finite]
Positive = Annotated[float, positive]
NonNegative = Annotated[float, non_negative]
Probability = Annotated[float, probability]
Fraction = Annotated[float, fraction]
Count = Annotated[int, count]
Whole = Annotated[int, whole]


@cache
def _annotations(recipe_type: type) -> dict[str, Any]:
    return get_type_hints(recipe_type, include_extras=True)


def check_fields(recipe: Any) -> None:
    """Apply the rules and the `Literal` choices in a frozen dataclass's annotations."""
    for name, annotation in _annotations(recipe.__class__).items():
        value = getattr(recipe, name, None)
        options = get_args(annotation)
        if get_origin(annotation) is Literal and value not in options:
            raise InputError(f"{name} must be one of {options}, not {value!r}")
        if type(None) in options:
            if value is None:
                continue
            annotation = options[0]
        for rule in getattr(annotation, "__metadata__", ()):
            if callable(rule):
                object.__setattr__(recipe, name, rule(name, value))


def numbers(name: str, values: ArrayLike, *, ndim: int) -> Floats:
    """A fresh, finite, non-empty array, laid out as compiled code expects."""
    wanted = "a list of numbers" if ndim == 1 else "a table of numbers"
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be {wanted}: {error}") from None
    if array.ndim != ndim or array.size == 0:
        raise InputError(f"{name} must be {wanted}, not of shape {array.shape}")
    if not (usable := np.abs(array) <= LARGEST).all():
        place = np.argwhere(~usable)[0].tolist()
        raise InputError(f"{name} has a missing, infinite or huge value at position {place}")
    return array


def _nested_tuple(array: NDArray[Any]) -> tuple:
    return tuple(array.tolist() if array.ndim == 1 else map(_nested_tuple, array))


def frozen(name: str, values: Any, *, ndim: int) -> tuple:
    """Numbers as nested tuples, which compare, print and save as a recipe's fields should."""
    return _nested_tuple(numbers(name, values, ndim=ndim))


Vector = Annotated[Any, lambda name, values: frozen(name, values, ndim=1)]
Matrix = Annotated[Any, lambda name, values: frozen(name, values, ndim=2)]


def whole_numbers(name: str, values: Any) -> tuple[int, ...]:
    return tuple(whole(f"each of {name}", value) for value in frozen(name, values, ndim=1))
