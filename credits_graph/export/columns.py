"""Columns for formats that hold only numbers and text."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

LIST_SEPARATOR = "; "


def plain_column(cells: pd.Series) -> pa.Array:
    """Numbers and flags as they are, and anything else as text, with lists joined by semicolons."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = cells.astype(object)
    if cells.dtype == object:
        cells = cells.map(_joined).convert_dtypes()
    if pd.api.types.is_numeric_dtype(cells):
        return pa.array(cells)
    return pa.chunked_array(pa.array(cells.astype("str"), pa.large_string())).combine_chunks()


def split_lists(cells: pd.Series) -> pd.Series:
    """Turn the text that `plain_column` makes of lists back into tuples."""
    return cells.astype(object).map(_split)


def _joined(cell: Any) -> Any:
    if isinstance(cell, list | tuple | np.ndarray):
        return LIST_SEPARATOR.join(map(str, cell))
    return cell


def _split(cell: Any) -> Any:
    if isinstance(cell, str):
        return tuple(filter(None, map(str.strip, cell.split(";"))))
    return cell
