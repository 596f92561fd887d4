"""CSV that a spreadsheet opens safely, with names in any script intact."""

import codecs
import os
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ..atomic import replacing

# A spreadsheet evaluates a cell that begins so, even inside quotes.
FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"
LIST_SEPARATOR = "; "


def write_csv(frame: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write a table atomically, with its index if that has a name.

    Text that a spreadsheet would run as a formula gets a leading apostrophe; numbers are left
    alone. Lists are joined by semicolons. A file with any character beyond ASCII begins with
    the byte-order mark that Excel needs to read it as UTF-8.
    """
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index()
    header = _column(pd.Series([str(name) for name in frame.columns], dtype="str"))
    columns = [_column(cells) for _, cells in frame.items()]
    texts = [column for column in (header, *columns) if pa.types.is_large_string(column.type)]

    with replacing(path) as draft, draft.open("wb") as file:
        if not all(pc.all(pc.string_is_ascii(text), min_count=0).as_py() for text in texts):
            file.write(codecs.BOM_UTF8)
        csv.write_csv(pa.table(columns, names=header.to_pylist()), file)


def _column(cells: pd.Series) -> pa.Array:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = cells.astype(object)
    if cells.dtype == object:
        cells = cells.map(_joined, na_action="ignore").infer_objects()
    if pd.api.types.is_numeric_dtype(cells):
        return pa.array(cells)
    text = pa.array(cells.astype("str")).cast(pa.large_string())
    return pc.replace_substring_regex(text, FORMULA_START, r"'\1")


def _joined(cell: Any) -> Any:
    if isinstance(cell, list | tuple | np.ndarray):
        return LIST_SEPARATOR.join(map(str, cell))
    return cell
