"""The parts of the page. They hold plain text, which the template escapes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from matplotlib.figure import Figure


@dataclass(frozen=True)
class Finding:
    """What a section shows, for the top of the page, and what the thesis found in its place."""

    headline: str
    detail: str
    thesis: str = ""


@dataclass(frozen=True)
class Absent:
    """Why the data cannot support a section, or a part of one."""

    reason: str


@dataclass(frozen=True)
class Plot:
    """A figure, which is drawn when the page is written, and also saved as `figures/NAME.svg`."""

    name: str
    draw: Callable[[], Figure]
    caption: str = ""


@dataclass(frozen=True)
class Table:
    """A cell that holds a tuple is shown as genres, each with its colour."""

    caption: str
    frame: pd.DataFrame
    note: str = ""


@dataclass(frozen=True)
class ArtistTable:
    """The data of the table that the reader searches and sorts."""

    data: dict[str, Any]


@dataclass(frozen=True)
class Columns:
    """Blocks side by side, or one below another on a narrow screen."""

    blocks: list[Block]


@dataclass(frozen=True)
class Text:
    """Paragraphs that stand together in one of the `Columns`."""

    paragraphs: list[str]


@dataclass(frozen=True)
class Fold:
    """Blocks that open on a click, under a line that sums them up."""

    label: str
    summary: str
    blocks: list[Block]
    open: bool = False


Block = str | Text | Absent | Plot | Table | ArtistTable | Columns | Fold
Parts = Iterator[Block | Finding]


@dataclass
class Section:
    id: str
    title: str
    finding: Finding | None = None
    blocks: list[Block] = field(default_factory=list)

    @property
    def left_out(self) -> str | None:
        """The reason, if the data supports none of this section."""
        first = self.blocks[0]
        return first.reason if isinstance(first, Absent) else None


def plots_in(blocks: list[Block]) -> Iterator[Plot]:
    for block in blocks:
        if isinstance(block, Plot):
            yield block
        elif isinstance(block, Columns | Fold):
            yield from plots_in(block.blocks)
