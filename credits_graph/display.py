"""Showing a result as a few captioned tables, in a notebook or in a terminal."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from html import escape

import pandas as pd

from .text import printable

MAX_ROWS = 40


class Tables(ABC):
    @abstractmethod
    def _tables(self) -> dict[str, pd.DataFrame]:
        """The tables to show, by caption."""

    def __repr__(self) -> str:
        return "\n\n".join(
            f"{printable(caption)}\n"
            + ("(none)" if table.empty else _readable(table).to_string(**_layout(table)))
            for caption, table in self._tables().items()
        )

    def _repr_html_(self) -> str:
        return notebook_html(
            f"<p><b>{escape(caption)}</b></p>"
            + ("<p>(none)</p>" if table.empty else _readable(table).to_html(**_layout(table)))
            for caption, table in self._tables().items()
        )


def notebook_html(parts: Iterable[str]) -> str:
    """Joined, and marked so that Jupyter does not set "A$AP Rocky, Ty Dolla $ign" as maths."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    """With tuples of labels as plain lists, and no control codes in the text."""

    def cell(value: object) -> object:
        text = ", ".join(map(str, value)) if isinstance(value, tuple) else value
        return printable(text) if isinstance(text, str) else text

    cells = table.apply(lambda column: column.map(cell) if column.dtype.kind == "O" else column)
    return cells.rename(index=cell, columns=cell)


def _layout(table: pd.DataFrame) -> dict[str, object]:
    return {
        "index": any(table.index.names),
        "max_rows": MAX_ROWS,
        "na_rep": "",
        "float_format": lambda value: f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}",
    }
