"""Importing the Bayesian libraries, which is slow and so waits until a fit needs them."""

import os
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any


def load(name: str) -> Any:
    _scratch_folder()
    return import_module(name)


@cache
def _scratch_folder() -> tempfile.TemporaryDirectory[str] | None:
    """PyTensor and ArviZ fail to import where the home folder is read-only: lend them another."""
    if os.access(Path.home(), os.W_OK):
        return None
    folder = tempfile.TemporaryDirectory(prefix="credits-graph-")
    # Of two values for one flag the last wins, so the user's own choice stands.
    flags = os.environ.get("PYTENSOR_FLAGS", "")
    os.environ["PYTENSOR_FLAGS"] = f"base_compiledir='{folder.name}',{flags}"
    os.environ.setdefault("XDG_CACHE_HOME", folder.name)
    return folder
