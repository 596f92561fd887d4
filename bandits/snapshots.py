"""A learner's contents as named arrays: to save them, to restore them, and to add arms."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from .errors import InputError, Unsupported


def _slots(part: Any, prefix: str = "learner") -> Iterator[tuple[str, Any, str]]:
    """Every place where a learner keeps something that may change: (path, owner, attribute)."""
    if not hasattr(part, "_fields"):
        # A frozen dataclass holds settings only, which `start` makes again.
        if not (is_dataclass(part) and part.__dataclass_params__.frozen):  # type: ignore[union-attr]
            yield from ((f"{prefix}.{name}", part, name) for name in vars(part))
        return
    for name, value in part._asdict().items():
        if isinstance(value, np.ndarray):
            yield f"{prefix}.{name}", part, name
        elif hasattr(value, "_fields") or hasattr(value, "__dict__"):
            yield from _slots(value, f"{prefix}.{name}")


def take(learner: Any) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The learner's arrays, and the other values of a plain Python learner."""
    arrays, values = {}, {}
    for path, owner, name in _slots(learner):
        value = getattr(owner, name)
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            arrays[path] = np.asarray(value)
        elif _survives_json(value):
            values[path] = value
        else:
            raise Unsupported(
                f"cannot save {path}, a {type(value).__name__}, without pickle: "
                "keep it as an array, or as numbers, text, lists and dicts with text keys"
            )
    return arrays, values


def _survives_json(value: Any) -> bool:
    try:
        text = json.dumps(value)
    except TypeError, ValueError:
        return False
    return repr(json.loads(text)) == repr(value) or (
        type(value) in (list, dict) and json.loads(text) == value
    )


def restore(learner: Any, arrays: Mapping[str, np.ndarray], values: Mapping[str, Any]) -> None:
    """Fill a newly started learner, refusing whatever compiled code could not safely index."""
    slots = list(_slots(learner))
    saved = {**{path: array[()] for path, array in arrays.items()}, **values}
    for path, owner, name in slots:
        if path not in saved:
            raise InputError(f"{path} is missing")
        if hasattr(owner, "_fields"):
            _fill(getattr(owner, name), arrays[path], path)
    for path, owner, name in slots:
        if hasattr(owner, "index_limits"):
            limit = owner.index_limits().get(name)
            if limit is not None and not np.all((arrays[path] >= 0) & (arrays[path] < limit)):
                raise InputError(f"{path} is out of range")
    # A plain learner may have gained attributes since it started.
    plain = {path.rpartition(".")[0]: owner for path, owner, _ in slots} | {"learner": learner}
    for path, value in saved.items():
        prefix, _, name = path.rpartition(".")
        if not hasattr(plain[prefix], "_fields"):
            setattr(plain[prefix], name, value)


def _fill(target: np.ndarray, saved: np.ndarray, path: str) -> None:
    if (saved.shape, saved.dtype) != (target.shape, target.dtype):
        raise InputError(
            f"{path} is {saved.dtype} of shape {saved.shape}, "
            f"not {target.dtype} of shape {target.shape}"
        )
    if np.isnan(saved).any():
        raise InputError(f"{path} holds NaN")
    target[...] = saved


def carry_over(old: Any, new: Any) -> None:
    """Copy what a built-in learner knows into one that was started with more arms."""
    for (_, source, name), (_, target, _) in zip(_slots(old), _slots(new), strict=True):
        known = getattr(source, name)
        getattr(target, name)[tuple(map(slice, known.shape))] = known
