"""CSV that a spreadsheet opens safely, with names in any script intact."""

import codecs
import os

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ..atomic import replacing
from .columns import plain_column

# A spreadsheet evaluates a cell that begins so, even inside quotes.
FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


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
    column = plain_column(cells)
    if not pa.types.is_large_string(column.type):
        return column
    return pc.replace_substring_regex(column, FORMULA_START, r"'\1")
