"""The numba options, in one place.

Kernels release the GIL and get their threads from `workers`. numba's own thread pools are
avoided: each of them is unsafe either under `fork` or when called from two threads.

The disk cache does not notice an edit to a callee in another file, so a kernel calls only
kernels of its own module.
"""

from collections.abc import Callable
from typing import Any, cast

import numba

OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, and cache on disk wherever numba finds a writable folder."""
    try:
        return cast(Function, numba.njit(cache=True, **OPTIONS)(function))
    except RuntimeError:  # Neither the install folder nor the home folder is writable.
        return cast(Function, numba.njit(**OPTIONS)(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A helper that is merged into the kernels that call it. It cannot allocate arrays.

    That spares it numba's reference counting, which would otherwise dominate a hot loop.
    """
    options: dict[str, Any] = OPTIONS | {"_nrt": False, "forceinline": True}
    return cast(Function, numba.njit(**options)(function))
