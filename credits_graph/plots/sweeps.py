"""Centrality by group, as less popular artists are removed."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import NotAvailable
from ..study import SgcNull, Sweep
from ..study.pairwise import MIN_SIZE as COMPARABLE_SIZE
from ..study.transitions import MIN_SIZE
from .labels import LOG_MEASURES, LogScale, measure_name, round_ticks, shortened, tick_label
from .style import FAINT, MUTED, colour_of, panel, styled

NORMALISED = {"in_degree": " ÷ N", "harmonic": " ÷ N", "lin": " ÷ N", "pagerank": " × N"}
MAX_HIGHLIGHTED = 4


@styled
def sweep_curves(
    sweep: Sweep, measure: str, *, groups: Iterable[Hashable] | None = None, title: str = ""
) -> Figure:
    """Each group's mean by threshold. Dashed lines mark lasting changes of leader.

    `groups` are drawn in colour, with a band of 0.67 standard deviations and their mean in the
    unfiltered graph as a dot; the rest are grey. The default is `leading_groups`. A line
    ends where its group is too small to lead.
    """
    coloured = list(leading_groups(sweep, measure) if groups is None else groups)
    figure, axes = _sweep_panel(title or measure_name(measure, capital=True), sweep.by)
    table = _of(sweep.table, measure)
    table.loc[table["n"] < MIN_SIZE, ["mean", "low", "high"]] = np.nan
    if table["mean"].isna().all():
        raise NotAvailable(f"No group keeps {MIN_SIZE} artists at any threshold.")
    unfiltered = _of(sweep.unfiltered, measure).set_index("group")["mean"].reindex(coloured)
    place = _curves(axes, table, measure, coloured, also=unfiltered)

    start, end = table["threshold"].min(), table["threshold"].max()
    gutter = start - 0.09 * (end - start or 1)
    axes.scatter(
        [gutter] * len(coloured), place(unfiltered), s=16, color=[*map(colour_of, coloured)]
    )
    ticks = [t for t in round_ticks().tick_values(start, end) if start <= t <= end]
    axes.set_xticks([gutter, *ticks], ["all", *map(tick_label, ticks)])
    for threshold in _of(sweep.transitions, measure)["threshold"]:
        axes.axvline(threshold, color=MUTED, linestyle="--", linewidth=0.9)
    return figure


@styled
def model_curves(null: SgcNull, measure: str) -> Figure:
    """The same sweep of the SGC model: each class's mean, in a band that spans the samples."""
    figure, axes = _sweep_panel(f"SGC model ({null.samples} synthetic samples)", "popularity")
    _curves(axes, _of(null.table, measure), measure, ["leaders", "celebrities", "masses"])
    axes.xaxis.set_major_locator(round_ticks())
    for threshold in _of(null.agreement, measure)["model_threshold"].dropna():
        axes.axvline(threshold, color=MUTED, linestyle="--", linewidth=0.9)
    return figure


@styled
def sweep_sizes(sweep: Sweep, *, groups: Iterable[Hashable] | None = None) -> Figure:
    """How many artists each threshold keeps: in all, by group, and in the largest component."""
    measure = sweep.table["measure"].iloc[0]
    coloured = list(leading_groups(sweep, measure) if groups is None else groups)
    figure, axes = _sweep_panel("Artists kept", sweep.by)
    scale = LogScale(shift=1)
    sizes = _of(sweep.table, measure).pivot(index="threshold", columns="group", values="n")
    axes.plot(sizes.index, scale(sizes.drop(columns=coloured)), color=FAINT, linewidth=1)
    lines = axes.plot(sweep.sizes["threshold"], scale(sweep.sizes["artists"]), color="black")
    axes.plot(sweep.sizes["threshold"], scale(sweep.sizes["largest_component"]), "k:")
    for group in coloured:
        lines += axes.plot(sizes.index, scale(sizes[group]), color=colour_of(group))
    _legend(axes, lines, ["all", *coloured])
    scale.mark(axes.yaxis)
    axes.set_ylabel("artists (log scale)")
    return figure


def leading_groups(sweep: Sweep, measure: str) -> list[Hashable]:
    """The groups that gain or lose the lead, then the sizeable ones of highest unfiltered mean."""
    changes = _of(sweep.transitions, measure)[["before", "after"]].to_numpy().ravel()
    unfiltered = _of(sweep.unfiltered, measure)
    ranked = unfiltered.assign(large=unfiltered["n"] >= COMPARABLE_SIZE).sort_values(
        ["large", "mean"], ascending=False
    )
    leading = list(dict.fromkeys([*changes, *ranked["group"]]))
    return leading[: min(max(3, len(set(changes))), MAX_HIGHLIGHTED)]


def _sweep_panel(title: str, column: str) -> tuple[Figure, Axes]:
    figure, axes = panel(2.3, title=title, left=0.85, top=0.3)
    axes.set_xlabel(f"least {column} kept")
    return figure, axes


def _curves(
    axes: Axes,
    table: pd.DataFrame,
    measure: str,
    coloured: list[Hashable],
    also: pd.Series | None = None,
) -> Callable[[Any], Any]:
    """Draw the means and bands, and return the function that places a value on the y axis."""
    wide = table.pivot(index="threshold", columns="group", values=["mean", "low", "high"])
    means = pd.concat([wide["mean"][coloured].stack(), also]).dropna()
    logarithmic = measure in LOG_MEASURES
    scale = LogScale.fitting(means)
    floor = 0 if scale.shift or not logarithmic else means.min() / 3

    def place(values: Any) -> Any:
        values = values.clip(lower=floor)
        return scale(values) if logarithmic else values

    lines = []
    for group in coloured:
        low, mean, high = (place(wide[column, group]) for column in ("low", "mean", "high"))
        axes.fill_between(wide.index, low, high, color=colour_of(group), alpha=0.15, linewidth=0)
        lines += axes.plot(wide.index, mean, color=colour_of(group), linewidth=1.7)
    others = place(wide["mean"].drop(columns=coloured))
    if also is not None:
        axes.update_datalim([(wide.index[0], y) for y in place(also.dropna())])
    axes.set_ylim(axes.get_ylim())
    axes.plot(wide.index, others, color=FAINT, linewidth=1, zorder=0.8)
    _legend(axes, lines, coloured)

    if logarithmic:
        scale.mark(axes.yaxis)
    else:
        axes.yaxis.set_major_locator(round_ticks())
    name = measure_name(measure).removesuffix(" centrality") + NORMALISED.get(measure, "")
    axes.set_ylabel(f"mean {name}" + " (log scale)" * logarithmic)
    return place


def _legend(axes: Axes, lines: list[Any], groups: list[Hashable]) -> None:
    axes.legend(
        lines,
        [shortened(group, 14) for group in groups],
        loc="lower left",
        bbox_to_anchor=(-0.22, 1),
        ncols=len(lines),
        handlelength=0.9,
        handletextpad=0.4,
        columnspacing=0.9,
        borderpad=0,
    )


def _of(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    return table[table["measure"] == measure]
