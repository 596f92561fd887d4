"""XML made a column at a time, which an element-by-element writer is too slow and large for."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..workers import map_tasks
from .columns import plain_column

TEXT = pa.large_string()
BATCH_ROWS = 50_000
FORBIDDEN = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
"""XML 1.0 has no way to write these characters."""
# The ampersand must come first. A parser would turn a bare tab or line end into a space.
ENTITIES = {"&": "amp", "<": "lt", ">": "gt", '"': "quot", "\t": "#9", "\n": "#10", "\r": "#13"}


class Attribute(NamedTuple):
    """A column, escaped, with a type that GraphML and GEXF share. Unknown values are null."""

    title: str
    type: str
    values: pa.Array


def attributes(table: pd.DataFrame) -> list[Attribute]:
    titles = escaped(pa.array(map(str, table.columns), TEXT)).to_pylist()
    return [
        Attribute(title, *_typed(plain_column(cells)))
        for title, (_, cells) in zip(titles, table.items(), strict=True)
    ]


def escaped(texts: pa.Array) -> pa.Array:
    """Safe in an element or between double quotes. A forbidden character becomes U+FFFD."""
    texts = pc.replace_substring_regex(texts, FORBIDDEN, "\ufffd")
    for character, entity in ENTITIES.items():
        texts = pc.replace_substring(texts, character, f"&{entity};")
    return texts


def joined(*parts: str | pa.Array, null_handling: str = "emit_null") -> pa.Array:
    """Row by row, the parts end to end; null where one of them is."""
    texts = [pa.scalar(part, TEXT) if isinstance(part, str) else part.cast(TEXT) for part in parts]
    return pc.binary_join_element_wise(*texts, pa.scalar("", TEXT), null_handling=null_handling)


def lines(parts_of: Callable[[slice], list[str | pa.Array]], n_rows: int) -> Iterator[pa.Buffer]:
    """The bytes of a line for each row, in batches. Null parts are left out."""
    batches = [slice(start, start + BATCH_ROWS) for start in range(0, n_rows, BATCH_ROWS)]
    return map_tasks(_batch, parts_of, batches)


def _batch(parts_of: Callable[[slice], list[str | pa.Array]], rows: slice) -> pa.Buffer:
    texts = joined(*parts_of(rows), "\n", null_handling="replace")
    whole = pa.LargeListArray.from_arrays([0, len(texts)], texts)
    return pc.binary_join(whole, pa.scalar("", TEXT))[0].as_buffer()


def _typed(values: pa.Array) -> tuple[str, pa.Array]:
    if pa.types.is_boolean(values.type):
        return "boolean", values
    if pa.types.is_integer(values.type):
        return "long", values
    if pa.types.is_floating(values.type):
        # Gephi parses numbers with Java, which knows only this spelling.
        return "double", pc.replace_substring(values.cast(TEXT), "inf", "Infinity")
    return "string", pc.if_else(pc.equal(values, ""), None, escaped(values))
