"""A command's output folder, in which other people's files are safe.

A hidden record holds the checksums of the files written there. Only a file that still matches
is ever replaced, and none is deleted.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError
from .storage import FilePath, replacing

RECORD = ".bandits-outputs.json"
FORMAT = 1


def check_folder(folder: FilePath, names: Iterable[str]) -> None:
    """Refuse a folder in which writing these files would fail, or lose someone's work."""
    folder = Path(folder).expanduser().absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"cannot write into {nearest}: it is not a writable folder")
    written = _written(folder)
    for path in (folder / name for name in names):
        if os.path.lexists(path) and _checksum(path) not in written.get(path.name, ()):
            raise InputError(
                f"{path} was not written by this program, or has been edited since: "
                "move it, or choose another folder"
            )


@contextmanager
def writing_files(folder: FilePath) -> Iterator[Path]:
    """Yield an empty folder, whose files move into `folder` only if the block succeeds."""
    folder = Path(folder).expanduser()
    check_folder(folder, [])
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".bandits-draft-", dir=folder) as drafts:
        yield Path(drafts)
        files = sorted(Path(drafts).iterdir())
        check_folder(folder, [file.name for file in files])
        written = _written(folder)
        for file in files:  # Both versions count as ours, should a crash come before the move.
            written[file.name] = [*filter(None, map(_checksum, (folder / file.name, file)))]
        with replacing(folder / RECORD) as record:
            record.write_text(json.dumps({"format": FORMAT, "files": written}), encoding="utf-8")
        for file in files:
            file.replace(folder / file.name)


def _written(folder: Path) -> dict[str, list[str]]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record["format"] == FORMAT:
            return dict(record["files"])
    except FileNotFoundError:
        return {}
    except ValueError, TypeError, KeyError:
        pass
    raise InputError(f"{folder / RECORD} is damaged or from a newer release: choose another folder")


def _checksum(path: Path) -> str | None:
    is_plain_file = path.is_file() and not path.is_symlink()
    return hashlib.sha256(path.read_bytes()).hexdigest() if is_plain_file else None
