"""The DuckDB database in which one call of `read` works, and its account of what happened."""

import ast
import glob
import json
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Any

import duckdb

from ..errors import InputError
from .finder import Finder
from .options import option
from .sources import Source

BYTES_PER_THREAD = 120_000_000

Locator = Callable[[Source, str, str], int | None]
"""Finds the line of a source on which a role's column holds a value."""


class Workspace:
    def __init__(self, finder: Finder) -> None:
        options = finder.options
        self.finder, self.sources, self.options = finder, finder.sources, options
        self.rows: Counter[tuple[int, str]] = Counter()
        """How many rows of each kind each source held."""
        self.counts: Counter[str] = Counter()
        self.notes: list[str] = []
        self.edge_lists: dict[str, bool] = {}
        """The query for each edge list, and whether it is directed."""
        self.headings: set[str] = set()
        """The normalised headers of every table read."""

        self.db = duckdb.connect(
            config={
                "temp_directory": f"{finder.scratch}/spill",
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
            }
        )
        self.run("SET enable_progress_bar = false")
        if options.memory_limit is not None:
            self._limit_memory(options.memory_limit)
        self.db.create_function("unescaped", _unescaped)
        self.run(resources.files(__package__).joinpath("schema.sql").read_text("utf-8"))

    def run(self, query: str, *parameters: Any) -> duckdb.DuckDBPyConnection:
        return self.db.execute(query, parameters)

    def row(self, query: str, *parameters: Any) -> Any:
        """The first row of the result, or None."""
        return next(iter(self.run(query, *parameters).fetchall()), None)

    def value(self, query: str, *parameters: Any) -> Any:
        return self.row(query, *parameters)[0]

    def exists(self, rows: str, *parameters: Any) -> bool:
        return self.row(f"SELECT 1 FROM {rows} LIMIT 1", *parameters) is not None

    def count(self, phrase: str, query: str, *parameters: Any) -> int:
        """Add to the summary the number that a query gives, or the rows that it deletes."""
        number = int(self.value(query, *parameters) or 0)
        self.counts[phrase] += number
        return number

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def count_rows(self, kind: str, rows: str) -> None:
        """Record, for each source, how many of `rows` came from it."""
        for file, number in self.run(f"SELECT file, count(*) FROM {rows} GROUP BY 1").fetchall():
            self.rows[file, kind] += number

    def check(self, table: str, role: str, bad: str, problem: str, locate: Locator | None) -> None:
        """Refuse the first row that meets the condition `bad`, showing its cell for `role`."""
        if found := self.row(f'SELECT file, "{role}" FROM {table} WHERE {bad} LIMIT 1'):
            source, value = self.sources[found[0]], found[1] or ""
            line = locate(source, role, value) if locate else None
            raise source.error(f"{role.replace('_', ' ')} {value[:60]!r} {problem}.", line)

    def check_number(self, table: str, role: str, locate: Locator | None) -> None:
        cell, parse, most, words = f"present(total({role}))", "as_number", 100, "from 0 to 100"
        if role == "followers":
            parse, most, words = "as_count", 10**12, "from 0 up"
        bad = f"{cell} IS NOT NULL AND coalesce({parse}({cell}), -1) NOT BETWEEN 0 AND {most}"
        self.check(table, role, bad, f"is not a number {words}", locate)

    def _limit_memory(self, limit: str) -> None:
        try:
            n_bytes = self.value("SELECT parse_formatted_bytes(?)", str(limit))
        except duckdb.Error:
            raise InputError(
                f"Give {option('memory_limit')} a size such as 500MB or 2GB, not {limit!r}."
            ) from None
        # Each thread has buffers of its own, which cannot spill.
        threads = min(self.value("SELECT current_setting('threads')"), n_bytes // BYTES_PER_THREAD)
        self.run(f"SET memory_limit = '{n_bytes}B'; SET threads = {max(threads, 1)}")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def exact_path(path: str | Path) -> str:
    """DuckDB takes every path for a pattern."""
    return glob.escape(str(path))


def first_line(error: Exception) -> str:
    return re.sub(r"^[\w ]+ Error: ", "", str(error).partition("\n")[0]).rstrip(". ")


def _unescaped(quoted: str) -> str:
    """A quoted string with backslashes, as JSON or else Python reads it."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError):
            return parse(quoted).encode().decode()
    return quoted[1:-1]
