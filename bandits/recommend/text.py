"""Text files and delimited tables, plain or gzipped."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

import pandas as pd

from ..errors import InputError
from ..storage import FilePath

Roles = Mapping[str, Sequence[str]]
"""For each column that we need, the headings it may have: lower case, letters only, best first."""

LINES_ABOVE_HEADER = 20


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    """Open UTF-8 text. Errors name the file but never quote it, as it may be private."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            yield file
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except EOFError, zlib.error, gzip.BadGzipFile:
        raise InputError(f"{path} is not a complete gzip file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_columns(
    source: FilePath | pd.DataFrame, required: Roles, optional: Roles | None = None
) -> pd.DataFrame | None:
    """The columns that play these roles, as trimmed text, or None if a required one is absent.

    The index says where each row is, for messages: its line in a text file, else its position.
    """
    table = source if isinstance(source, pd.DataFrame) else read_table(Path(source), required)
    if table is None or len(_assign(table.columns, required)) < len(required):
        return None
    places = _assign(table.columns, {**required, **(optional or {})})
    cells = pd.DataFrame({role: _as_text(table.iloc[:, at]) for role, at in places.items()})
    if table.index.name != "line":
        cells.index = pd.RangeIndex(1, len(cells) + 1, name="row")
    cells.attrs["source"] = "the table" if isinstance(source, pd.DataFrame) else str(source)
    return cells[(cells != "").any(axis=1)]


def require(table: pd.DataFrame, column: str, valid: pd.Series, expected: str) -> None:
    """Refuse the first cell of a `read_columns` table that is not valid."""
    if not valid.all():
        place = valid.idxmin()
        raise InputError(
            f"In {table.attrs['source']}, {table.index.name} {place}: `{column}` should be "
            f"{expected}, but is {table.at[place, column]!r}."
        )


def read_table(path: Path, required: Roles) -> pd.DataFrame | None:
    """Every column, by line number, below the first line that has the `required` headings."""
    path = path.expanduser()
    try:
        if path.suffix == ".parquet":
            return pd.read_parquet(path)
        with opened(path) as file:
            for number, line in enumerate(islice(iter(file.readline, ""), LINES_ABOVE_HEADER), 1):
                for separator in "\t,;|":
                    header = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                    if len(_assign(header, required)) == len(required):
                        return _rows(file, header, separator, first_line=number + 1)
        return None
    except InputError:
        raise
    except (OSError, ValueError, csv.Error) as error:
        raise InputError(f"Cannot read {path} as a table: {str(error).strip()}") from error


def _rows(file: TextIO, header: list[str], separator: str, first_line: int) -> pd.DataFrame:
    # HetRec's artist list does not quote its cells, and has names with one quotation mark.
    unquoted = separator == "\t" and "pictureURL" in header
    table = pd.read_csv(
        file,
        sep=separator,
        names=range(len(header) + 1),
        dtype=str,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
    )
    table.index = pd.RangeIndex(first_line, first_line + len(table), name="line")
    if (overflows := table.pop(len(header)).str.strip() != "").any():
        raise ValueError(
            f"line {overflows.idxmax()} has more cells than the header. "
            f"Put quotation marks around cells that contain {separator!r}."
        )
    return table.set_axis(header, axis=1)


def _assign(headings: Sequence[object], roles: Roles) -> dict[str, int]:
    plain = [re.sub("[^a-z]", "", str(heading).lower()) for heading in headings]
    found = {role: [plain.index(name) for name in roles[role] if name in plain] for role in roles}
    return {role: places[0] for role, places in found.items() if places}


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("str").fillna("").str.strip()
