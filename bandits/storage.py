"""Versioned `.npz` files of arrays under a JSON header: written atomically, and never pickled."""

import json
import os
import secrets
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from .errors import InputError

FilePath = str | os.PathLike[str]
_HEADER = "header"
# What using a header or arrays of the wrong form raises.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RuntimeError, MemoryError)


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a draft that takes the place of `path`, whole, only if the block succeeds."""
    target = Path(path).expanduser().resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        if target.is_file():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_archive(
    path: FilePath, *, kind: str, version: int, header: Mapping[str, Any], arrays: Mapping[str, Any]
) -> None:
    text = json.dumps({"kind": kind, "format": version, **header})
    members = {_HEADER: np.frombuffer(text.encode(), np.uint8), **arrays}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **members)


@contextmanager
def open_archive(
    path: FilePath, *, kind: str, version: int
) -> Iterator[tuple[dict[str, Any], dict[str, np.ndarray]]]:
    """Yield the header and the arrays. A failure to use them in the block counts as damage."""
    with Path(path).expanduser().open("rb") as file:
        if not zipfile.is_zipfile(file):
            raise InputError(f"{path} is not a saved {kind}, or is cut short")
        file.seek(0)
        try:
            arrays = _arrays_in(file)
            header = json.loads(arrays.pop(_HEADER).tobytes()) if _HEADER in arrays else {}
            if header.get("kind") != kind:
                raise InputError(f"it is not a saved {kind}")
            if header["format"] > version:
                raise InputError(
                    f"it has format {header['format']}, and this release reads up to {version}: "
                    "upgrade the package"
                )
            yield header, arrays
        except InputError as error:
            raise InputError(f"cannot load {path}: {error}") from None
        except _MALFORMED as error:
            raise InputError(f"cannot load {path}: it is damaged ({error!r})") from None


def _arrays_in(file: BinaryIO) -> dict[str, np.ndarray]:
    try:
        with np.load(file, allow_pickle=False) as archive:
            return dict(archive)
    except Exception as error:  # Each decompressor and parser has error types of its own.
        raise InputError(f"it is damaged ({error!r})") from None
