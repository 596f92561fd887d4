"""Files, folders and archives -> a flat list of sources, each with its format."""

import gzip
import io
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import pandas as pd

from .. import store
from ..errors import InputError
from .options import FREE_EXPANSION_BYTES, MAX_EXPANSION, option

HEAD_BYTES = 8192
TEXT_SUFFIXES = {"csv", "tsv", "json", "jsonl", "ndjson"}
PICKLE_SUFFIXES = {"pkl", "pickle", "p", "pk"}
# In a folder nothing else is opened, so that a table in a README or a notebook stays out.
DUMP_SUFFIXES = {
    *TEXT_SUFFIXES,
    *PICKLE_SUFFIXES,
    *("", "txt", "dat", "tab", "psv", "edges", "edgelist", "parquet", "pq", "zip"),
}
JSON_START = re.compile(rb'\{\s*["}]|\[\s*([\[\]{]|null)')
FORMATS = "CSV, TSV, JSON, JSON lines, Parquet or pickle, plain, gzipped or in a zip archive"


class NotADump(Exception):
    """Why a file is of no use. In a folder it is skipped; named directly, it is an error."""


@dataclass(frozen=True)
class Source:
    name: str
    """What messages call it."""
    origin: str
    """The argument of `read` that led to it."""
    path: str = ""
    format: str = ""
    """csv, parquet, pickle, frame, or one of DuckDB's three JSON layouts."""
    size: int = 0
    """In bytes, once decompressed."""
    gzipped: bool = False
    frame: pd.DataFrame | None = None

    @property
    def in_folder(self) -> bool:
        return self.name != self.origin

    @property
    def short_name(self) -> str:
        """The name without the folders above its origin, which a shared report must not show."""
        return Path(self.origin).name + self.name.removeprefix(self.origin)

    @property
    def suffix(self) -> str:
        stem = self.name.rpartition("/")[2].lower().removesuffix(".gz")
        return stem.rpartition(".")[2] if "." in stem else ""

    def open(self) -> Any:
        return (gzip.open if self.gzipped else open)(self.path, "rb")

    def text(self, errors: str = "strict") -> IO[str]:
        return io.TextIOWrapper(self.open(), "utf-8-sig", errors, newline="")

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {problem}")

    def encoding_error(self) -> InputError:
        with self.text("surrogateescape") as lines:
            bad = (n for n, line in enumerate(lines, 1) if re.search("[\0\udc80-\udcff]", line))
            return self.error(
                f"the text is not UTF-8. Name its encoding with {option('encoding')}: "
                "cp1252, latin-1 and utf-16 are common.",
                next(bad, None),
            )


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Turn the ways in which a file can be unreadable into one message that names it."""
    try:
        yield
    except UnicodeDecodeError:
        raise source.encoding_error() from None
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise source.error(f"the archive is truncated or damaged ({error}).") from None
    except OSError as error:
        raise source.error(f"{error.strerror or error}.") from None


class Finder:
    """Collects sources. Whatever must be unpacked or re-encoded goes to `scratch`."""

    def __init__(self, scratch: str, encoding: str | None) -> None:
        self.scratch, self.encoding = scratch, encoding
        self.origins: list[str] = []
        self.sources: list[Source] = []
        self.skipped: list[tuple[Source, str]] = []
        self._seen: set[tuple[int, int]] = set()

    def add(self, item: str | os.PathLike[str] | pd.DataFrame, position: int) -> None:
        if isinstance(item, pd.DataFrame):
            name = f"DataFrame {position}"
            self.sources.append(Source(name, name, format="frame", frame=item))
        elif isinstance(item, str | os.PathLike) and os.fspath(item):
            path = Path(item)
            self.origins.append(str(path))
            self._visit(Source(str(path), str(path), str(path.expanduser().absolute())))
        else:
            raise InputError(f"Expected a path or a DataFrame, but got {item!r:.60}.")

    def reject(self, source: Source, reason: str) -> None:
        if not source.in_folder:
            raise source.error(f"{reason}.")
        self.skipped.append((source, reason))

    def _visit(self, source: Source, *, in_archive: bool = False) -> None:
        try:
            with reading(source):
                self._expand(source, in_archive)
        except NotADump as reason:
            self.reject(source, str(reason))

    def _expand(self, source: Source, in_archive: bool) -> None:
        if re.search(r"/(\.|__MACOSX)", source.name.removeprefix(source.origin)):
            raise NotADump("it is hidden")
        path = Path(source.path)
        is_folder = path.is_dir()
        if source.in_folder and not is_folder and source.suffix not in DUMP_SUFFIXES:
            raise NotADump(f"in a folder, .{source.suffix} files are not opened")
        status = path.stat()
        if (status.st_dev, status.st_ino) in self._seen:
            self.skipped.append((source, "it was given twice, and is read once"))
            return
        self._seen.add((status.st_dev, status.st_ino))

        if is_folder:
            if source.in_folder and any(path.glob(".credits-graph-*.json")):
                raise NotADump("it holds this program's own output")
            for name in sorted(entry.name for entry in os.scandir(path)):
                self._visit(Source(f"{source.name}/{name}", source.origin, f"{path}/{name}"))
        elif not path.is_file():
            raise NotADump("it is not a regular file; save the data to one first")
        else:
            source, head = _peek(source, status.st_size)
            if not head.startswith(b"PK\x03\x04"):
                self.sources.append(self._identified(source, head))
            elif in_archive:
                raise NotADump("it is an archive inside an archive; unpack the outer one")
            else:
                self._unzip(source)

    def _unzip(self, source: Source) -> None:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                raise NotADump("it is a workbook or a document; save the table as CSV")
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check_expansion(source, source.size, sum(member.file_size for member in members))
            for member in sorted(members, key=lambda member: member.filename):
                inner = Source(f"{source.name}/{member.filename}", source.origin)
                try:
                    with archive.open(member) as content:
                        inner = self._copied(inner, content)
                except RuntimeError as error:  # A password, or an unknown compression method.
                    raise inner.error(f"it cannot be unpacked ({error}).") from None
                self._visit(inner, in_archive=True)

    def _identified(self, source: Source, head: bytes) -> Source:
        if head.startswith(b"PAR1"):
            if source.gzipped:
                with source.open() as content:
                    source = self._copied(source, content)
            if store.is_saved_graph(source.path):
                raise NotADump("it is a saved graph, which can only be opened on its own")
            return replace(source, format="parquet")
        if re.match(b"\x80[\x02-\x05]", head) or (head and source.suffix in PICKLE_SUFFIXES):
            return replace(source, format="pickle")

        if self.encoding:
            source, head = _peek(self._recoded(source), source.size)
        if b"\0" in head:
            if source.suffix in TEXT_SUFFIXES or head.startswith((b"\xff\xfe", b"\xfe\xff")):
                raise source.encoding_error()
            raise NotADump(f"its format is not one of {FORMATS}")
        head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
        if not head and source.size <= HEAD_BYTES:
            raise NotADump("the file is empty")
        if not (JSON_START.match(head) or ("json" in source.suffix and head[:1] in b"[{")):
            return replace(source, format="csv")
        if head.startswith(b"["):
            return replace(source, format="array")
        one_per_line = source.suffix in ("jsonl", "ndjson") or re.match(rb".*\}\s*\n\{", head)
        return replace(source, format="newline_delimited" if one_per_line else "unstructured")

    def _recoded(self, source: Source) -> Source:
        with io.TextIOWrapper(source.open(), self.encoding, newline="") as text:
            try:
                return self._copied(source, text, mode="w", encoding="utf-8", newline="")
            except UnicodeError as error:
                raise source.error(
                    f"the text is not {self.encoding} ({error}). "
                    f"Try another value of {option('encoding')}; latin-1 accepts any byte."
                ) from None

    def _copied(self, source: Source, content: IO[Any], mode: str = "wb", **text: Any) -> Source:
        with tempfile.NamedTemporaryFile(mode, dir=self.scratch, delete=False, **text) as copy:
            shutil.copyfileobj(content, copy)
        return replace(source, path=copy.name, gzipped=False)


def _peek(source: Source, stored: int) -> tuple[Source, bytes]:
    """The source with its size and compression, and its first bytes."""
    with source.open() as file:
        head = file.read(HEAD_BYTES)
        if not head.startswith(b"\x1f\x8b"):
            return replace(source, size=stored), head
        file.seek(max(stored - 4, 0))
        size = int.from_bytes(file.read(4), "little")
    source = replace(source, size=max(size, stored), gzipped=True)
    with source.open() as file:
        head = file.read(HEAD_BYTES)
        # A truncated file ends in noise, not in its size: only unpacking tells it from a bomb.
        if size > _allowance(stored):
            source = replace(source, size=file.seek(_allowance(stored) + 1))
            _check_expansion(source, stored, source.size)
    return source, head


def _allowance(stored: int) -> int:
    return max(FREE_EXPANSION_BYTES, MAX_EXPANSION * stored)


def _check_expansion(source: Source, stored: int, unpacked: int) -> None:
    if unpacked > _allowance(stored):
        raise source.error(
            f"the archive expands more than {MAX_EXPANSION} times, which is the limit. "
            "If you trust it, unpack it first."
        )
