"""Square tables of groups against groups."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..errors import NotAvailable
from ..study import Comparison, GenreMatrix
from .labels import mark_counts, shortened, titled
from .style import FAINT, INK, MUTED, MUTUAL, ONE_WAY, WIDTH_INCHES, margin_for, panel, styled

# Each verdict has a mark as well as a colour, for readers who cannot tell the colours apart.
VERDICTS = {
    "higher": ("#2a6f97", "^"),
    "lower": ("#d98a3d", "v"),
    "equivalent": ("#8fbf9f", "_"),
    "undecided": ("#e9ebef", ""),
}
MAX_CELL_INCHES = 0.45


@styled
def verdict_matrix(comparison: Comparison, *, measure: str = "") -> Figure:
    """Each row's verdict against each column, for the groups that could be compared."""
    groups = compared_groups(comparison)
    verdicts = comparison.matrix().loc[groups, groups]
    codes = verdicts.map({verdict: code for code, verdict in enumerate(VERDICTS)}.get).astype(float)
    figure, axes = _grid(verdicts.index, titled(measure, "row against column"), foot=0.3)
    colours = ListedColormap([colour for colour, _ in VERDICTS.values()])
    _cells(axes, codes, edgecolor="white", cmap=colours, vmin=-0.5, vmax=len(VERDICTS) - 0.5)
    for verdict, (_, mark) in VERDICTS.items():
        rows, columns = np.nonzero(verdicts.to_numpy() == verdict)
        axes.plot(columns, rows, linestyle="", marker=mark, markersize=4, color="white")
    keys = [
        Line2D([], [], linestyle="", marker=mark if mark in ("^", "v") else "s", color=colour)
        for colour, mark in VERDICTS.values()
    ]
    figure.legend(keys, VERDICTS, loc="lower center", ncols=4, handletextpad=0, columnspacing=0.8)
    return figure


@styled
def credit_matrix(matrix: GenreMatrix, *, mutual: bool = True) -> Figure:
    """Pairs of collaborators between groups or, if not `mutual`, one-way credits."""
    counts = matrix.mutual if mutual else matrix.one_way
    title = "Collaborations: mutual pairs" if mutual else "Citations: row credits column, one way"
    figure, axes = _grid(counts.index, title, foot=0.45)
    highest = max(counts.to_numpy().max(), 10)
    colours = sns.light_palette(MUTUAL if mutual else ONE_WAY, as_cmap=True)
    _cells(
        axes, counts.where(counts > 0), edgecolor=FAINT, cmap=colours, norm=LogNorm(0.7, highest)
    )

    bar_axes = figure.add_axes((0.3, 0.25 / figure.get_figheight(), 0.55, 0.02))
    bar = figure.colorbar(
        axes.collections[0], bar_axes, orientation="horizontal", format="{x:,.0f}"
    )
    mark_counts(bar, highest)
    bar_axes.tick_params(labelsize="small", labelcolor=MUTED)
    return figure


def compared_groups(comparison: Comparison) -> pd.Index:
    """The groups that have an effect size against some other, by falling mean."""
    estimated, groups = comparison.pairs.dropna(subset="effect"), comparison.groups.index
    if estimated.empty:
        raise NotAvailable("No pair of groups has an effect size: they are too small, or constant.")
    return groups[groups.isin([*estimated["a"], *estimated["b"]])]


def _grid(groups: pd.Index, title: str, *, foot: float) -> tuple[Figure, Axes]:
    labels = [shortened(group, 16) for group in groups]
    margin = margin_for(labels)
    side = min(WIDTH_INCHES - margin - 0.2, MAX_CELL_INCHES * len(labels))
    spare = (WIDTH_INCHES - margin - side) / 2
    figure, axes = panel(side, title=title, left=margin + spare, right=spare, bottom=margin + foot)
    axes.set_xticks(
        range(len(labels)), labels, rotation=90, rotation_mode="anchor", ha="right", va="center"
    )
    axes.set_yticks(range(len(labels)), labels)
    axes.tick_params(length=0, labelcolor=INK)
    axes.invert_yaxis()
    sns.despine(ax=axes, left=True, bottom=True)
    return figure, axes


def _cells(axes: Axes, values: pd.DataFrame, **colouring: Any) -> None:
    edges = np.arange(len(values) + 1) - 0.5
    axes.pcolormesh(edges, edges, values, linewidth=0.6, **colouring)
