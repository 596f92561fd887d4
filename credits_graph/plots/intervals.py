"""One row per group: an estimate beside what it is measured against."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..errors import NotAvailable
from ..study import Comparison, GenreMatrix, RewiringNull
from .grids import compared_groups
from .labels import round_ticks, shortened, sized_labels, titled
from .style import FAINT, FONT_POINTS, INK, MUTED, colour_of, row_panel, styled

VERDICT_INCHES = 0.85


@styled
def forest(comparison: Comparison, *, against: Hashable | None = None, measure: str = "") -> Figure:
    """Every group's effect size against one group, with its 95% interval and its verdict.

    `against` defaults to the group of highest mean among those that could be compared. The grey
    strip is the region of practical equivalence.
    """
    if against is None:
        against = compared_groups(comparison)[0]
    pairs = comparison.against(against).set_index("a").dropna(subset="effect")
    figure, axes = _rows(
        pairs, pairs["n_a"], titled(measure, f"each against {shortened(against, 16)}")
    )
    colours = [*map(colour_of, pairs.index)]
    positions = np.arange(len(pairs))
    axes.axvspan(-comparison.rope, comparison.rope, color=FAINT, linewidth=0)
    axes.hlines(positions, pairs["low"], pairs["high"], color=colours, linewidth=1.8)
    axes.scatter(pairs["effect"], positions, s=22, color=colours, zorder=3)
    axes.use_sticky_edges = False
    axes.set_xlabel("effect size (standard deviations)")
    return figure


@styled
def rewiring(null: RewiringNull) -> Figure:
    """Each group's mean reciprocity (dot), and its range over the rewired graphs (black bar)."""
    table = null.table.dropna(subset="observed").sort_values("observed", ascending=False)
    if table.empty:
        raise NotAvailable("No group has an artist who both gives and receives credits.")
    figure, axes = _rows(table, table["n"], "Reciprocity: observed and rewired")
    axes.hlines(range(len(table)), table["low"], table["high"], color=INK, linewidth=2.5)
    _against_chance(axes, table["observed"], table["expected"])
    axes.set_xlabel("mean reciprocity")
    return figure


@styled
def inside_shares(matrix: GenreMatrix) -> Figure:
    """The share of each group's collaborations that stay inside it (dot), and chance's (bar)."""
    shares = matrix.shares.dropna(subset="inside_share").sort_values(
        "inside_share", ascending=False
    )
    if shares.empty:
        raise NotAvailable("No two artists with a genre credit each other.")
    labels = sized_labels(shares["inside"] + shares["outside"])
    figure, axes = row_panel(labels, title="Collaborations inside the genre", right=0.3)
    _against_chance(axes, shares["inside_share"], shares["chance_share"])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(-0.03, 1.03), xlabel="share of collaborations")
    return figure


def _rows(table: pd.DataFrame, sizes: pd.Series, title: str) -> tuple[Figure, Axes]:
    """A row for each of the table's groups, with its verdict in the right margin."""
    figure, axes = row_panel(sized_labels(sizes), title=title, right=VERDICT_INCHES)
    margin = axes.get_yaxis_transform()
    for row, verdict in enumerate(table["verdict"]):
        axes.text(
            1.03, row, verdict, transform=margin, va="center", color=MUTED, size=FONT_POINTS - 1
        )
    axes.xaxis.set_major_locator(round_ticks())
    return figure, axes


def _against_chance(axes: Axes, observed: pd.Series, expected: pd.Series) -> None:
    positions = np.arange(len(observed))
    colours = [*map(colour_of, observed.index)]
    axes.hlines(positions, expected, observed, color=colours, linewidth=1, alpha=0.5)
    axes.plot(expected, positions, "|", color=INK, markersize=8, markeredgewidth=1.5)
    axes.scatter(observed, positions, s=30, color=colours, zorder=3)
