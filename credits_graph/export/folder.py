"""An output folder whose files change together, and in which other people's files are safe.

A hidden record lists the checksum of each file that a product (a report, say) wrote there.
Only a file that still matches its checksum is ever replaced or removed.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from . import swap

DRAFT_PREFIX = ".credits-graph-draft-"
ABANDONED_AFTER_SECONDS = 3600


def check_folder(folder: str | os.PathLike[str], product: str, names: Iterable[str]) -> None:
    """Refuse a folder in which writing these files would fail, or lose someone's file."""
    folder = Path(folder).expanduser()
    own = _own_files(folder, product)
    for name in names:
        path = folder / name
        if os.path.lexists(path) and name not in own:
            raise InputError(
                f"{path} would be overwritten, but it was not written by an earlier "
                f"`{product}` run, or has been edited since. Move it, or choose another folder."
            )
        parent = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        if not parent.is_dir():
            raise InputError(f"Cannot write into {parent}: it is not a folder.")
        if not os.access(parent, os.W_OK):
            raise InputError(f"Cannot write into {parent}: permission denied.")


@contextmanager
def replacing_files(folder: str | os.PathLike[str], product: str) -> Iterator[Path]:
    """Yield an empty folder. If the block succeeds, its files replace the product's in `folder`."""
    folder = Path(folder).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(folder)
        with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=folder) as draft:
            new = Path(draft, "new")
            new.mkdir()
            yield new
            _publish(new, Path(draft, "old"), folder, product)
    except OSError as error:
        # The error would name a file of the draft, which the user never chose.
        cause = os.strerror(error.errno) if error.errno else error
        raise OSError(f"Cannot write into {folder}: {cause}. Its files are unchanged.") from error


def _publish(new: Path, old: Path, folder: Path, product: str) -> None:
    files = sorted(path for path in new.rglob("*") if path.is_file())
    checksums = {path.relative_to(new).as_posix(): _checksum(path) for path in files}
    record = _record(new, product)
    record.write_text(json.dumps(checksums, indent=1), encoding="utf-8")
    for path in [*files, record]:
        with path.open("r+b") as written:
            os.fsync(written.fileno())
    check_folder(folder, product, checksums)

    earlier = _own_files(folder, product) + [record.name] * _record(folder, product).exists()
    # Every earlier file leaves before any new one arrives, so the two are never mixed.
    _move_all(
        [(folder / name, old / name) for name in earlier]
        + [(new / name, folder / name) for name in [record.name, *checksums]]
    )


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Rename in a detached process, which finishes even if this one is killed meanwhile."""
    command = [sys.executable, "-I", "-S", swap.__file__]
    command += [str(path) for move in moves for path in move]
    mover = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    try:
        _, complaint = mover.communicate()
    finally:
        mover.wait()
    if mover.returncode:
        raise OSError(complaint.strip())


def _own_files(folder: Path, product: str) -> list[str]:
    record = _record(folder, product)
    if not record.is_file():
        return []
    try:
        checksums = dict(json.loads(record.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{record} is damaged. Choose another folder.") from error
    return [
        name
        for name, checksum in checksums.items()
        if (path := folder / name).resolve().is_relative_to(folder.resolve())
        and path.is_file()
        and _checksum(path) == checksum
    ]


def _record(folder: Path, product: str) -> Path:
    return folder / f".credits-graph-{product}.json"


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _remove_abandoned_drafts(folder: Path) -> None:
    """A killed run leaves its draft behind. A recent one may belong to a run still going."""
    for draft in folder.glob(f"{DRAFT_PREFIX}*"):
        if time.time() - draft.stat().st_mtime > ABANDONED_AFTER_SECONDS:
            shutil.rmtree(draft, ignore_errors=True)
