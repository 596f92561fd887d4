"""Delimited text: finding the header, and the careful pass for files that DuckDB refuses."""

import csv
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from .columns import Layout, not_recognised, recognise
from .options import MAX_ROW_BYTES
from .sources import Source
from .workspace import literal

DELIMITERS = ",\t;| "
HEAD_ROWS = 40
BARE_ID = re.compile(r"\d+|(spotify:artist:)?[0-9A-Za-z]{22}")


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    first_row: int
    """How many lines come before the data."""
    titles: int = 0
    """How many of those are neither blank nor the header."""

    def scan(self, width: int) -> str:
        """A strict reader of the paths in the first parameter, with columns c0, c1, ..."""
        columns = ", ".join(f"c{column}: 'VARCHAR'" for column in range(width))
        return f"""read_csv(
            $1, columns = {{{columns}}}, delim = {literal(self.delimiter)}, skip = {self.first_row},
            header = false, auto_detect = false, quote = '"', escape = '"',
            compression = 'none', hive_partitioning = false,
            max_line_size = {MAX_ROW_BYTES}, buffer_size = {4 * MAX_ROW_BYTES})"""


def find_header(source: Source, named: Mapping[str, str | None]) -> tuple[Dialect, Layout]:
    """The delimiter and row that give the most known columns."""
    with source.text("replace") as text:
        lines = list(islice(iter(lambda: text.readline(MAX_ROW_BYTES), ""), HEAD_ROWS))
    best: tuple[Dialect, Layout] | None = None
    widest: list[str] = []
    for delimiter in DELIMITERS:
        numbered = _head(lines, delimiter)
        rows = [row for _, row in numbered]
        for above, (line, row) in enumerate(numbered):
            layout = recognise(row, rows[above + 1 :], named)
            if not layout or (delimiter == " " and (layout.kind != "edge list" or len(row) > 3)):
                continue
            if len(row) == 1 and not layout.heading("artists").endswith("s") and not named:
                continue
            if best is None or len(layout.positions) > len(best[1].positions):
                best = Dialect(delimiter, line, above), layout
            if len(row) > 1 and all(len(other) == len(row) for other in rows[above:][:3]):
                return best
        data = [(line, row) for line, row in numbered if not row[0].startswith(("#", "%"))]
        if data and all(len(row) == 2 and all(map(BARE_ID.fullmatch, row)) for _, row in data):
            layout = Layout("edge list", ("", ""), (("source", 0), ("target", 1)))
            return Dialect(delimiter, data[0][0] - 1, len(rows) - len(data)), layout
        if rows and delimiter != " ":
            widest = max(widest, rows[0], key=len)
    if best:
        return best
    if not source.in_folder and "\ufffd" in "".join(widest):
        raise source.encoding_error()
    raise not_recognised(widest)


def tidied(source: Source, dialect: Dialect, layout: Layout, scratch: str) -> Path:
    """A copy of the data rows as plain CSV, or the error that names the first broken one.

    It forgives what loses nothing: blank rows, mixed line ends, and empty cells past the last.
    """
    width = len(layout.header)
    needed = max(column for column, name in enumerate(layout.header) if name or column < 2) + 1
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", newline="", dir=scratch, delete=False
    ) as copy:
        writer = csv.writer(copy, quoting=csv.QUOTE_ALL)
        for line, row in _rows(source, dialect):
            if not any(cell.strip() for cell in row):
                row = []
            elif len(row) < needed or any(cell.strip() for cell in row[width:]):
                raise source.error(
                    f"the header has {width} cells, but this row has {len(row)}. "
                    "It is cut short, or a cell with the delimiter in it lacks quotes.",
                    line,
                )
            writer.writerow((row + [""] * width)[:width])
    return Path(copy.name)


def line_of(source: Source, dialect: Dialect, column: int, value: str) -> int | None:
    """The first line on which a column holds a value."""
    for line, row in _rows(source, dialect):
        if column < len(row) and row[column].strip() == value.strip():
            return line
    return None


def _head(lines: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, each with the number of its last line."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                rows.append((reader.line_num, row))
    except csv.Error:
        pass  # The header may yet be among the rows so far; the full read reports the fault.
    return rows


def _rows(source: Source, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """Each data row, with the number of its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    with source.text() as text:
        lines = islice(iter(lambda: text.readline(MAX_ROW_BYTES), ""), dialect.first_row, None)
        line = dialect.first_row + 1
        for first in lines:
            taken = [first]
            try:
                row = _row(taken, lines, dialect.delimiter)
            except csv.Error as error:
                raise source.error(f"the row is broken: {error}.", line) from None
            yield line, row
            line += len(taken)


def _row(taken: list[str], lines: Iterator[str], delimiter: str) -> list[str]:
    """Parse the row that starts with `taken[0]`, adding to `taken` the further lines it needs."""

    def feed() -> Iterator[str]:
        yield taken[0]
        # Tab-separated files are often written with no quoting, so there a quote ends at its line.
        for line in lines if delimiter != "\t" else ():
            taken.append(line)
            yield line

    if len(taken[0]) >= MAX_ROW_BYTES:
        raise csv.Error(f"it is longer than the limit of {MAX_ROW_BYTES:,} characters")
    try:
        return next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        if delimiter == "\t":
            return taken[0].rstrip("\r\n").split("\t")
        raise csv.Error("a quoted cell is not closed where it should be") from None
