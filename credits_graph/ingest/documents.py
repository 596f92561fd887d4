"""JSON files -> rows of `tracks` and `artists`.

DuckDB reads bare Web API objects. Any other shape is first flattened to those by `walker`.
"""

import gc
import json
import re
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import duckdb
import orjson

from ..errors import InputError
from .cells import load_cells, stage_cells
from .sources import Source
from .walker import ALBUM_FIELDS, ARTIST_CONTENTS, TOO_DEEP, Walker
from .workspace import Workspace, exact_path

# Below this size, Python has walked a file before DuckDB has started on it.
DIRECT_BYTES = 2_000_000
NOT_SPACE = re.compile(r"\S")

ARTISTS = "STRUCT(id TEXT, name TEXT, followers TEXT)[]"
FIELDS = {
    **dict.fromkeys(["type", "id", "uri", "name", "popularity", "followers", "genres"], "TEXT"),
    **dict.fromkeys(["release_date", "is_local"], "TEXT"),
    "artists": ARTISTS,
    "album": f"STRUCT(artists {ARTISTS}, release_date TEXT)",
    "external_ids": "STRUCT(isrc TEXT)",
}
NESTING = sorted({*ALBUM_FIELDS, *ARTIST_CONTENTS})
IS_BARE = f"""coalesce({", ".join(NESTING)}) IS NULL AND (type = 'artist' OR (
    coalesce(type = 'track', artists[1].followers IS NULL) AND coalesce(id, uri, name) IS NOT NULL
    AND (len(artists) = 0 OR coalesce(artists[1].id, artists[1].name) IS NOT NULL)))"""


def read_documents(space: Workspace, files: list[int]) -> None:
    columns = ", ".join(f"{name} {kind}" for name, kind in FIELDS.items())
    space.run(f"CREATE TABLE objects (file INTEGER, {columns})")
    with ExitStack() as stack:
        if gc.isenabled():  # Parsed JSON has no cycles, and searching it for them is slow.
            gc.disable()
            stack.callback(gc.enable)
        walker = Walker(space, stack)
        for file in files:
            source = space.sources[file]
            with space.finder.examining(source):
                if not _read_directly(space, file):
                    walker.walk(file, _documents(source))

    for layout, spool in walker.spools.items():
        # A field of an unexpected type becomes null, and is then counted as missing.
        scan = "read_json($1, columns = $2, format = 'newline_delimited', ignore_errors = true)"
        names = [f"c{column}" for _, column in layout.positions] if layout else []
        types = {"file": "INTEGER"} | (dict.fromkeys(names, "TEXT") or FIELDS)
        if layout:
            stage_cells(space, layout, scan, exact_path(spool.name), types)
            load_cells(space, layout, _line_of)
        else:
            space.run(f"INSERT INTO objects FROM {scan}", exact_path(spool.name), types)
    _load_objects(space)
    space.run("DROP TABLE objects")


def _read_directly(space: Workspace, file: int) -> bool:
    """Stream a large file of bare tracks and artists, or give up at anything else."""
    source = space.sources[file]
    if (size := source.path.stat().st_size) < DIRECT_BYTES:
        return False
    with source.path.open("rb") as raw:
        layout = "array" if raw.read(100).lstrip().startswith(b"[") else "newline_delimited"
        raw.seek(max(size - 100, 0))
        # DuckDB does not notice an array that is cut short after a comma.
        if layout == "array" and not raw.read().rstrip().endswith(b"]"):
            return False
    try:
        space.run(
            f"""
            INSERT INTO objects SELECT {file}, {", ".join(FIELDS)}
            FROM read_json($1, columns = $2, format = '{layout}', compression = 'uncompressed',
                hive_partitioning = false)
            WHERE CASE WHEN {IS_BARE} THEN true ELSE error('nested') END
            """,
            exact_path(source.path),
            FIELDS | dict.fromkeys(NESTING, "TEXT"),
        )
    except duckdb.InvalidInputException, duckdb.ConversionException:
        return False
    return True


def _documents(source: Source) -> Iterator[Any]:
    """The JSON values of a file: a line at a time, if its first line holds a whole one."""
    by_line = False
    with source.text() as lines:
        for line, text in enumerate(lines, 1):
            if text.isspace():
                continue
            try:
                values = _values(source, text, line)
            except InputError:
                if by_line or (source.suffix in ("jsonl", "ndjson") and text.startswith('{"')):
                    raise
                values = _values(source, text + lines.read(), line)
            by_line = True
            yield from values


def _values(source: Source, text: str, line: int) -> list[Any]:
    try:
        return [orjson.loads(text)]
    except orjson.JSONDecodeError:
        pass  # Python's slower parser also takes NaN, and values that follow one another.
    values, text, position, decoder = [], text.rstrip(), 0, json.JSONDecoder()
    try:
        while found := NOT_SPACE.search(text, position):
            value, position = decoder.raw_decode(text, found.start())
            values.append(value)
    except RecursionError:
        raise source.error(TOO_DEEP, line) from None
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text) or error.msg.startswith("Unterminated")
        problem = "is cut short" if cut else f"is broken at column {error.colno}"
        raise source.error(f"the JSON {problem}.", line + error.lineno - 1) from None
    except ValueError:
        raise source.error("the JSON holds a number too long to read.", line) from None
    return values


def _load_objects(space: Workspace) -> None:
    is_artist = "type IS NOT DISTINCT FROM 'artist'"
    space.count_rows("JSON tracks", f"objects WHERE NOT {is_artist}")
    space.count_rows("JSON artists", f"objects WHERE {is_artist}")
    for role in ("popularity", "followers"):
        space.check_number("objects", role, _line_of)
    space.run(
        f"""
        INSERT INTO artists
        SELECT file, coalesce(id, uri), name, as_number(present(popularity)),
            as_count(present(total(followers))), labels(genres, 'name'), true
        FROM objects WHERE {is_artist};

        INSERT INTO tracks BY NAME
        SELECT file, coalesce(id, bare(uri)) AS id, name AS title, external_ids.isrc AS isrc,
            not_a_song(uri, is_local) AS skip,
            coalesce(album.release_date, release_date) AS released,
            as_number(present(popularity)) AS popularity,
            CASE WHEN genres IS NOT NULL THEN labels(genres, 'name') END AS genres,
            [artist.id FOR artist IN artists] AS artist_ids,
            [artist.name FOR artist IN artists] AS artist_names,
            [artist.id FOR artist IN album.artists] AS album_artist_ids,
            [artist.name FOR artist IN album.artists] AS album_artist_names
        FROM objects WHERE NOT {is_artist}
        """
    )


def _line_of(source: Source, role: str, value: str) -> int | None:
    """The first line on which a field holds this value, if its name ends as the role does."""
    name = "(followers|total)" if role == "followers" else role.rpartition("_")[2]
    number = value.rpartition(":")[2].rstrip("}")
    field = re.compile(rf'(?i){name}"\s*:\s*"?{re.escape(number)}(?![\w.])')
    with source.text("replace") as lines:
        return next((n for n, line in enumerate(lines, 1) if field.search(line)), None)
