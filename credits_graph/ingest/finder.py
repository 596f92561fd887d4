"""Files, folders and archives -> a flat list of sources, each with its format."""

import gzip
import json
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

import pandas as pd

from .. import store
from ..errors import InputError
from .options import FREE_EXPANSION_BYTES, MAX_EXPANSION, Options, option
from .sources import NotADump, Source

HEAD_BYTES, CHUNK_BYTES = 8192, 2**20
TEXT_SUFFIXES = {"csv", "tsv", "json", "jsonl", "ndjson"}
PICKLE_SUFFIXES = {"pkl", "pickle", "p", "pk"}
# In a folder nothing else is opened, so that a table in a README or a notebook stays out.
DUMP_SUFFIXES = {"", "txt", "dat", "tab", "psv", "edges", "edgelist", "parquet", "pq", "zip"}
DUMP_SUFFIXES |= TEXT_SUFFIXES | PICKLE_SUFFIXES
JSON_START = re.compile(rb'\{\s*["}]|\[\s*([\[\]{]|null)|null\s')
FORMATS = "CSV, TSV, JSON, JSON lines, Parquet or pickle, plain, gzipped or in a zip archive"


class Finder:
    """Collects sources. Whatever must be unpacked or re-encoded goes to `scratch`."""

    def __init__(self, scratch: str, options: Options) -> None:
        self.scratch, self.options = scratch, options
        self.origins: list[str] = []
        self.sources: list[Source] = []
        self.skipped: list[tuple[Source, str]] = []
        self._seen: set[tuple[int, int]] = set()
        self._own_output: set[Path] = set()
        self._room = FREE_EXPANSION_BYTES

    def add(self, item: object, position: int) -> None:
        if isinstance(item, pd.DataFrame):
            name = f"DataFrame {position}"
            self.sources.append(Source(name, name, format="frame", frame=item))
        elif isinstance(item, str | os.PathLike) and os.fspath(item):
            name = str(Path(item))
            self._visit(Source(name, name, Path(item).expanduser().absolute()))
        else:
            raise InputError(f"Expected a path or a DataFrame, but got {item!r:.60}.")
        self.origins.append(name)

    @contextmanager
    def examining(self, source: Source) -> Iterator[None]:
        """Turn each way in which a file can be of no use into a skip, or a message naming it."""
        try:
            yield
        except NotADump as reason:
            self.reject(source, str(reason))
        except UnicodeDecodeError:
            raise source.encoding_error() from None
        except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise source.error(f"the archive is truncated or damaged ({error}).") from None
        except OSError as error:
            raise source.error(f"{error.strerror or error}.") from None

    def reject(self, source: Source, reason: str) -> None:
        if not source.in_folder:
            raise source.error(f"{reason}.") from None
        self.skipped.append((source, reason))

    def _visit(self, source: Source) -> None:
        with self.examining(source):
            self._add_path(source)

    def _add_path(self, source: Source) -> None:
        is_folder = source.path.is_dir()
        if source.in_folder:
            if source.path in self._own_output:
                raise NotADump("it is this program's own output")
            _check_name(source, is_folder)
        status = source.path.stat()
        if (status.st_dev, status.st_ino) in self._seen:
            self.skipped.append((source, "it was given twice, and is read once"))
            return
        self._seen.add((status.st_dev, status.st_ino))

        if is_folder:
            paths = sorted(source.path.iterdir())
            self._own_output |= _own_output(source, paths)
            for path in paths:
                self._visit(Source(f"{source.name}/{path.name}", source.origin, path))
        elif source.path.is_file():
            self._room += MAX_EXPANSION * status.st_size
            self._add_file(source, in_archive=False)
        else:
            raise NotADump("it is not a regular file; save the data to one first")

    def _add_file(self, source: Source, *, in_archive: bool) -> None:
        head = _head(source)
        if head.startswith(b"\x1f\x8b"):
            with gzip.open(source.path) as content:
                source = self._copied(source, content.read)
            head = _head(source)
        if not head.startswith(b"PK\x03\x04"):
            self.sources.append(self._identified(source, head))
        elif in_archive:
            raise NotADump("it is an archive inside an archive; unpack the outer one")
        else:
            self._unzip(source)

    def _unzip(self, source: Source) -> None:
        with zipfile.ZipFile(source.path) as archive:
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                raise NotADump("it is a workbook or a document; save the table as CSV")
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                inner = Source(f"{source.name}/{member.filename}", source.origin)
                if member.is_dir():
                    continue
                with self.examining(inner):
                    _check_name(inner, is_folder=False)
                    try:
                        content = archive.open(member)
                    except RuntimeError as error:  # A password, or an unknown compression method.
                        raise inner.error(f"it cannot be unpacked ({error}).") from None
                    with content:
                        unpacked = self._copied(inner, partial(_read_member, content))
                    self._add_file(unpacked, in_archive=True)

    def _identified(self, source: Source, head: bytes) -> Source:
        if head.startswith(b"PAR1"):
            if store.is_saved_graph(source.path):
                raise NotADump("it is a saved graph, which can only be opened on its own")
            return replace(source, format="parquet")
        if re.match(b"\x80[\x02-\x05]", head) or (head and source.suffix in PICKLE_SUFFIXES):
            return replace(source, format="pickle")

        if encoding := self.options.encoding_of(source.name):
            source = self._recoded(source, encoding)
            head = _head(source)
        if b"\0" in head:
            if source.suffix in TEXT_SUFFIXES or head.startswith((b"\xff\xfe", b"\xfe\xff")):
                raise source.encoding_error()
            raise NotADump(f"its format is not one of {FORMATS}")
        start = head.removeprefix(b"\xef\xbb\xbf").lstrip()
        if not start and len(head) < HEAD_BYTES:
            raise NotADump("the file is empty")
        is_json = JSON_START.match(start) or source.suffix in ("json", "jsonl", "ndjson")
        return replace(source, format="json" if is_json else "csv")

    def _recoded(self, source: Source, encoding: str) -> Source:
        try:
            with source.path.open(encoding=encoding, newline="") as text:
                return self._copied(source, lambda size: text.read(size).encode())
        except UnicodeError as error:
            raise source.error(
                f"the text is not {encoding} ({error}). "
                f"Try another value of {option('encoding')}; latin-1 accepts any byte."
            ) from None

    def _copied(self, source: Source, read: Callable[[int], bytes]) -> Source:
        """Sizes are counted as they come, since an archive can misstate them."""
        with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as copy:
            while chunk := read(CHUNK_BYTES):
                self._room -= copy.write(chunk)
                if self._room < 0:
                    raise source.error(
                        f"the archive expands more than {MAX_EXPANSION} times, which is the "
                        "limit. If you trust it, unpack it first."
                    )
        return replace(source, path=Path(copy.name))


def _read_member(content: IO[bytes], size: int) -> bytes:
    try:
        return content.read(size)
    except Exception as error:  # Each compression method has an error type of its own.
        raise zipfile.BadZipFile(error) from None


def _head(source: Source) -> bytes:
    with source.path.open("rb") as file:
        return file.read(HEAD_BYTES)


def _check_name(source: Source, is_folder: bool) -> None:
    if re.search(r"/(\.[^/]|__MACOSX)", source.name.removeprefix(source.origin)):
        raise NotADump("it is hidden")
    if not is_folder and source.suffix not in DUMP_SUFFIXES:
        raise NotADump(f"in a folder, .{source.suffix} files are not opened")


def _own_output(folder: Source, paths: list[Path]) -> set[Path]:
    """What an earlier run wrote in a folder, unless that is what the user asked to read."""
    written: set[Path] = set()
    for record in paths:
        if record.name.startswith(".credits-graph-"):
            with suppress(OSError, ValueError, TypeError):
                written.update(folder.path / name for name in json.loads(record.read_bytes()))
    parts = written | {path.parent for path in written}
    holds_more = any(path not in parts and not path.name.startswith(".") for path in paths)
    return written if folder.in_folder or holds_more else set()
