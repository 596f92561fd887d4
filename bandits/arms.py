"""An agent's arms: their labels, and the vectors that a policy sees for them.

An arm's vector is the outer product of its features with (1, context), flattened. Without
features that is (1, context), and without a context it is the features.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .checks import Floats, Ints, numbers, whole
from .errors import InputError, Unsupported


def _labels_and_features(arms: Any) -> tuple[list[Hashable], list | None, Floats | None]:
    if isinstance(arms, np.ndarray) and arms.ndim == 2:
        return list(range(len(arms))), None, numbers("features", arms, ndim=2)
    if hasattr(arms, "columns"):
        for column, values in arms.items():
            numbers(f"feature {column!r}", values, ndim=1)
        return arms.index.tolist(), arms.columns.tolist(), numbers("features", arms, ndim=2)
    if isinstance(arms, Mapping):
        return list(arms), None, numbers("features", list(arms.values()), ndim=2)
    if isinstance(arms, str) or not isinstance(arms, Iterable):
        raise InputError(f"arms must be a list of labels or a table of features, not {arms!r}")
    labels = [label.item() if isinstance(label, np.generic) else label for label in arms]
    # A set's order differs between processes, and the same seed must give the same choices.
    return sorted(labels, key=repr) if isinstance(arms, set | frozenset) else labels, None, None


def _in_order(name: str, given: Sequence, wanted: Sequence) -> list[int]:
    """Where each wanted name stands among the given ones."""
    if len(given) != len(wanted) or set(given) != set(wanted):
        raise InputError(f"{name} must be {list(wanted)}, not {list(given)}")
    return [given.index(entry) for entry in wanted]


class Arms:
    """Labelled arms, with or without features, and the shape of the context."""

    def __init__(self, arms: Any, context: int | Sequence[str] = 0) -> None:
        self.labels, self.columns, features = _labels_and_features(arms)
        if not self.labels:
            raise InputError("an agent needs at least one arm")
        self.numbers = _numbered(self.labels)
        self.everyone: Ints = np.arange(len(self.labels))
        self.has_features = features is not None
        self.features = np.ones((len(self.labels), 1)) if features is None else features
        named = isinstance(context, Iterable) and not isinstance(context, str)
        self.context_names = list(context) if named else None  # type: ignore[arg-type]
        self.context_size = len(self.context_names or ()) if named else whole("context", context)
        self.dim = self.features.shape[1] * (1 + self.context_size)

    def number(self, label: Hashable) -> int:
        try:
            return self.numbers[label]
        except KeyError, TypeError:
            shown = ", ".join(map(repr, self.labels[:5])) + (", ..." * (len(self.labels) > 5))
            raise InputError(f"unknown arm {label!r}; the arms are {shown}") from None

    def among(self, available: Iterable[Hashable]) -> Ints:
        if isinstance(available, str) or not isinstance(available, Iterable):
            raise InputError(f"available must be a list of arms, not {available!r}")
        chosen = sorted(set(map(self.number, available)))
        if not chosen:
            raise InputError("no arm is available")
        return np.array(chosen, dtype=np.int64)

    def vectors(self, arms: Ints, context: Any) -> Floats:
        """A row for every arm, of which only those of `arms` need be right."""
        if context is None and not self.context_size:
            return self.features
        vectors = np.zeros((len(self.labels), self.dim))
        vectors[arms] = self._in_context(self.features[arms], context)
        return vectors

    def vector(self, arm: int, context: Any, features: Any) -> Floats:
        row = self.features[arm] if features is None else self._row(features)
        if context is None and not self.context_size:
            return row
        return self._in_context(row[None], context)[0]

    def extended(self, arms: Any) -> Arms:
        """These arms and some more."""
        labels, features = self._like_ours(arms)
        return self._remade(self.labels + labels, np.vstack([self.features, features]).copy("C"))

    def set_features(self, arms: Any) -> None:
        labels, features = self._like_ours(arms)
        self.features[[self.number(label) for label in labels]] = features

    def header(self) -> dict[str, Any]:
        for label in [*self.labels, *(self.columns or ()), *(self.context_names or ())]:
            parts = label if isinstance(label, tuple) else (label,)
            if not all(isinstance(part, str | int | float | None) for part in parts):
                raise Unsupported(f"cannot save the label {label!r}: use text, numbers or tuples")
        return {
            "labels": self.labels,
            "columns": self.columns,
            "has_features": self.has_features,
            "context": self.context_names or self.context_size,
        }

    @classmethod
    def from_header(cls, header: Mapping[str, Any], features: Floats) -> Arms:
        labels = _with_tuples(header["labels"])
        table = dict(zip(_numbered(labels), features, strict=True))
        arms = cls(table if header["has_features"] else labels, header["context"])
        arms.columns = header["columns"] and _with_tuples(header["columns"])
        return arms

    def _remade(self, labels: list[Hashable], features: Floats) -> Arms:
        arms = Arms(labels, self.context_names or self.context_size)
        arms.features, arms.has_features = features, self.has_features
        arms.columns, arms.dim = self.columns, self.dim
        return arms

    def _like_ours(self, arms: Any) -> tuple[list[Hashable], Floats]:
        labels, columns, features = _labels_and_features(arms)
        if (features is not None) != self.has_features:
            wanted = "a table of features" if self.has_features else "labels alone"
            raise InputError(f"this agent's arms are given as {wanted}")
        if features is None:
            return labels, np.ones((len(labels), 1))
        if columns and self.columns:
            features = features[:, _in_order("the features", columns, self.columns)]
        if features.shape[1] != self.features.shape[1]:
            raise InputError(f"arms have {self.features.shape[1]} features, not {len(features.T)}")
        return labels, features

    def _row(self, features: Any) -> Floats:
        return _entries("features", features, self.columns, self.features.shape[1])

    def _in_context(self, features: Floats, context: Any) -> Floats:
        if not self.context_size:
            raise InputError("this agent takes no context: make it with context=SIZE or names")
        if context is None:
            raise InputError(f"this agent needs a context of {self.context_size} numbers")
        factors = np.ones(1 + self.context_size)
        factors[1:] = _entries("context", context, self.context_names, self.context_size)
        return (features[:, :, None] * factors).reshape(len(features), -1)


def _entries(name: str, values: Any, names: list | None, size: int) -> Floats:
    """A vector from a list, or by name from a dict or a Series."""
    if names and hasattr(values, "keys"):
        _in_order(f"the names in {name}", list(values.keys()), names)
        values = [values[key] for key in names]
    vector = numbers(name, values, ndim=1)
    if len(vector) != size:
        raise InputError(f"{name} must have {size} numbers, not {len(vector)}")
    return vector


def _numbered(labels: list[Hashable]) -> dict[Hashable, int]:
    numbered: dict[Hashable, int] = {}
    for number, label in enumerate(labels):
        if not isinstance(label, Hashable):
            raise InputError(f"{label!r} cannot label an arm; give features as a DataFrame")
        if numbered.setdefault(label, number) != number:
            raise InputError(f"there is already an arm {label!r}")
    return numbered


def _with_tuples(labels: list) -> list[Hashable]:
    return [tuple(label) if isinstance(label, list) else label for label in labels]
