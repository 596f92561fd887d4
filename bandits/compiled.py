"""How code that is written once runs both as plain Python and compiled.

A `@state` is a NamedTuple of arrays and numbers whose methods numba can call, and a `@jitable`
is a function that it can call. Neither is compiled until `specialise` reaches it.
"""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, cast

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import make_overload_method_template
from numba.extending import infer_getattr, lower_builtin, overload, register_jitable, type_callable

OPTIONS: dict[str, Any] = {"error_model": "numpy"}
_STATES: set[type] = set()
_ARITY: dict[str, int] = {}
_DISPATCHERS: list[Any] = []  # An entry point lives only as long as its dispatcher.


def _callee_options(function: Callable[..., Any]) -> Any:
    # Inlining speeds up a quick round, but would only slow the compiling of long loops.
    has_long_loops = ".planning." in function.__module__ or function.__module__.endswith(".ridge")
    return {**OPTIONS, "forceinline": not has_long_loops}


def jitable[Function: Callable[..., Any]](function: Function) -> Function:
    """Let compiled code call a function, which stays plain Python for other callers."""
    return cast(Function, register_jitable(**_callee_options(function))(function))


def _expose(verb: str, method: Callable[..., Any]) -> None:
    """`overload_method`, except that it would hide the field `verb` of everybody's NamedTuples."""

    def find_method(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, verb)

    find_method.__signature__ = inspect.signature(method)  # type: ignore[attr-defined]
    overload(find_method, strict=False, jit_options=_callee_options(method))(find_method)
    template = make_overload_method_template(types.BaseNamedTuple, verb, find_method, "never")

    @infer_getattr
    class OnStatesOnly(template):  # type: ignore[misc, valid-type]
        def resolve(self, value: Any, attr: str) -> Any:
            cls = value.instance_class
            is_method = cls in _STATES and attr not in cls._fields
            return super().resolve(value, attr) if is_method else None


def state[State: type](**shared: Callable[..., Any]) -> Callable[[State], State]:
    """Let compiled code call a NamedTuple's methods, and those that it shares with others.

    Namesakes must take as many arguments.
    """

    def register(cls: State) -> State:
        _STATES.add(cls)
        for verb, method in shared.items():
            setattr(cls, verb, method)
        for verb, member in vars(cls).items():
            if inspect.isfunction(member) and not verb.startswith("_"):
                arity = member.__code__.co_argcount
                if verb not in _ARITY:
                    _expose(verb, member)
                if _ARITY.setdefault(verb, arity) != arity:
                    raise TypeError(f"{cls.__name__}.{verb} differs from another state's {verb}")
        return cls

    return register


def borrowed[Value](value: Value) -> Value:
    """The same value, whose references compiled code no longer counts. Python must keep it alive.

    Each method call counts every array in a state twice, which would be most of a quick round.
    """
    return value


@type_callable(borrowed)
def _type_borrowed(context: Any) -> Callable[[Any], Any]:
    return lambda value: value


@lower_builtin(borrowed, types.Any)
def _lower_borrowed(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    def without_owner(kind: Any, value: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            parts = map(
                without_owner, cast(Any, kind), cgutils.unpack_tuple(builder, value), strict=True
            )
            return context.make_tuple(builder, kind, list(parts))
        if isinstance(kind, types.Array | types.NumPyRandomGeneratorType):
            struct = cgutils.create_struct_proxy(kind)(context, builder, value)
            struct.meminfo = cgutils.get_null_value(struct.meminfo.type)
            return struct._getvalue()
        return value

    return without_owner(signature.return_type, arguments[0])


def is_compilable(value: Any) -> bool:
    """Whether a value is made of `@state`s, arrays and numbers alone."""
    if type(value) in _STATES:
        return all(map(is_compilable, value))
    return isinstance(value, np.ndarray | int | float)


def specialise(function: Callable[..., Any], *examples: Any) -> Callable[..., Any]:
    """Compile `function` for arguments like `examples`, or load it from the disk cache.

    The result checks nothing: its arguments must have exactly the examples' types.
    """
    return _compile(function, tuple(map(numba.typeof, examples)))


@cache
def _source_digest() -> str:
    package = Path(__file__).parent
    folders = ("policies", "environments", "planning")
    files = [file for folder in folders for file in (package / folder).glob("*.py")]
    return hashlib.sha256(
        b"".join(file.read_bytes() for file in [Path(__file__), *sorted(files)])
    ).hexdigest()


@cache
def _compile(function: Any, signature: tuple) -> Callable[..., Any]:
    # numba files its cache by name and misses edits to callees in other modules. A name for each
    # signature and source cures that, and keeps two processes from sharing an index file.
    key = hashlib.sha256(f"{signature}{_source_digest()}".encode()).hexdigest()[:16]
    renamed = FunctionType(function.__code__, function.__globals__)
    renamed.__qualname__ = f"{function.__name__}_{key}"
    options = {"nogil": True, "no_cfunc_wrapper": True, **OPTIONS}
    try:
        dispatcher = numba.njit(cache=True, **options)(renamed)
    except RuntimeError:  # Neither the install folder nor the home folder is writable.
        dispatcher = numba.njit(**options)(renamed)
    _DISPATCHERS.append(dispatcher)
    return dispatcher.compile(signature)
