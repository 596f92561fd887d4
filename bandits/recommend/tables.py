"""Reading and checking the feature tables, the only thing shared with whatever made them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ..errors import InputError
from ..storage import FilePath
from .text import opened, read_table

FORMAT = 1
MANIFEST = "features.json"
KEYS = {"artists": ["id"], "arcs": ["source", "target"]}
FORMULA_GUARD = r"^'(\s*[=+\-@]|[\t\r])"
"""The apostrophe by which a CSV file stops spreadsheets from running a name as a formula."""


def read_tables(folder: FilePath) -> tuple[pa.Table, pa.Table]:
    """The `artists` and `arcs` tables. Tables with no manifest are taken to be in this format."""
    folder = Path(folder).expanduser()
    promised = _promised_rows(folder / MANIFEST) if (folder / MANIFEST).exists() else {}
    tables = []
    for stem, keys in KEYS.items():
        names = [f"{stem}.parquet", f"{stem}.csv"]
        listed = [name for name in names if name in promised] or names
        path = next((folder / name for name in listed if (folder / name).is_file()), None)
        if path is None:
            raise InputError(
                f"{folder} holds no {' or '.join(listed)}. "
                "`credits-graph features INPUT --out FOLDER` writes the feature tables."
            )
        table = _read(path, keys)
        if len(table) != promised.get(path.name, len(table)):
            raise InputError(
                f"{path} has {len(table):,} rows, but was written with {promised[path.name]}. "
                f"Export the features again, or delete {MANIFEST} if you edited them on purpose."
            )
        tables.append(table)
    return tables[0], tables[1]


def text(table: pa.Table, column: str) -> pa.Array:
    return _cast(table, column, pa.large_string())


def numbers(table: pa.Table, column: str) -> NDArray[np.float32]:
    """A column with NaN for what is missing, as all of it is if the table lacks it."""
    if column in table.column_names and pa.types.is_large_string(table[column].type):
        table = pa.table({column: pc.replace_substring(table[column], ",", ".")})
    values = _cast(table, column, pa.float32()).to_numpy(zero_copy_only=False)
    if np.isinf(values).any():
        raise InputError(f"The feature column `{column}` holds an infinite value.")
    return values


def label_lists(table: pa.Table, column: str) -> tuple[NDArray[np.intp], pa.Array]:
    """Every label with its row, from a column of lists or of text joined by semicolons."""
    if column in table.column_names and pa.types.is_nested(table[column].type):
        lists = _cast(table, column, pa.list_(pa.string()))
    else:
        lists = pc.split_pattern(text(table, column), ";")
    labels = pc.utf8_trim_whitespace(pc.list_flatten(lists))
    filled = pc.not_equal(labels, "")
    return pc.list_parent_indices(lists).filter(filled).to_numpy(), labels.filter(filled)


def from_frame(frame: pd.DataFrame) -> pa.Table:
    _check_format(frame.attrs.get("format", FORMAT), "The feature table")
    try:
        return pa.Table.from_pandas(frame, preserve_index=frame.index.name == "id")
    except (pa.ArrowException, ValueError) as error:
        raise InputError(f"The feature table has a column of mixed types: {error}") from error


def _cast(table: pa.Table, column: str, kind: pa.DataType) -> pa.Array:
    if column not in table.column_names:
        return pa.nulls(len(table), kind)
    try:
        return table[column].cast(kind, safe=False).combine_chunks()
    except pa.ArrowException as error:
        raise InputError(f"The feature column `{column}` cannot be read: {error}") from error


def _promised_rows(path: Path) -> dict[str, int]:
    with opened(path) as file:
        content = file.read()
    try:
        manifest = json.loads(content)
        _check_format(manifest["format"], str(path.parent))
        return dict(manifest["rows"])
    except InputError:
        raise
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} is damaged. Export the features again.") from error


def _check_format(found: Any, subject: str) -> None:
    if found > FORMAT:
        raise InputError(
            f"{subject} is in feature format {found}, and this version reads up to format "
            f"{FORMAT}. Upgrade credits-graph."
        )


def _read(path: Path, keys: list[str]) -> pa.Table:
    if path.suffix == ".parquet":
        try:
            return pq.read_table(path, page_checksum_verification=True)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{path} is damaged: {error}") from error
    frame = read_table(path, {key: [key] for key in keys})
    if frame is None:
        raise InputError(f"{path} needs a header with `{'` and `'.join(keys)}`.")
    frame = frame[(frame != "").any(axis=1)]
    columns = {}
    for heading, cells in frame.items():
        unguarded = cells.str.replace(FORMULA_GUARD, r"\1", regex=True).str.strip()
        columns[heading.strip().lower()] = unguarded.where(unguarded != "")
    return pa.table(columns)
