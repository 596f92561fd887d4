"""How a measure is spread within each group, and how far apart artists are."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..errors import NotAvailable
from ..groups import members
from ..study.pairwise import MIN_SIZE
from .labels import LogScale, measure_name, round_ticks, sized_labels, tick_label
from .style import COLOURS, INK, colour_of, panel, row_panel, styled

# A violin drawn from these costs the same for any number of artists, and no outlier squashes it.
PERCENTILES = np.arange(1, 100)
QUARTILES = np.searchsorted(PERCENTILES, [25, 50, 75])
FEWEST_FOR_A_SHAPE = 5


@styled
def violins(values: pd.Series, groups: pd.Series, *, log: bool = False) -> Figure:
    """One violin per group, from its 1st to its 99th percentile, by falling median.

    The bar spans the middle half and the dot is the median. Missing values are left out, and
    groups too small for `compare` to judge are pale and come last.
    An entry of `groups` is a label or a collection of labels, as in `artists["super_genres"]`.
    """
    numbers = values.reindex(groups.index).to_numpy(float)
    samples = {group: numbers[rows] for group, rows in members(groups).items()}
    samples = {group: sample[~np.isnan(sample)] for group, sample in samples.items()}
    spreads = {
        group: np.percentile(sample, PERCENTILES)
        for group, sample in samples.items()
        if len(sample)
    }
    if not spreads:
        raise NotAvailable("No artist has both a value and a group.")
    small = {group: len(sample) < MIN_SIZE for group, sample in samples.items()}
    order = sorted(spreads, key=lambda g: (small[g], -spreads[g][QUARTILES[1]], -samples[g].mean()))
    rows = np.array([spreads[group] for group in order])
    if log:
        scale = LogScale.fitting(np.concatenate(list(samples.values())))
        rows = scale(rows)

    labels = sized_labels({group: len(samples[group]) for group in order})
    figure, axes = row_panel(labels, title=measure_name(values.name or "", capital=True))
    for position, (group, row) in enumerate(zip(order, rows, strict=True)):
        if np.ptp(row) > 0 and len(samples[group]) >= FEWEST_FOR_A_SHAPE:
            parts = axes.violinplot(
                row, [position], orientation="horizontal", widths=0.9, points=50, showextrema=False
            )
            parts["bodies"][0].set(facecolor=colour_of(group), alpha=0.25 if small[group] else 0.75)  # type: ignore[index]
    low, median, high = rows[:, QUARTILES].T
    positions = np.arange(len(order))
    axes.hlines(positions, low, high, color=INK, linewidth=1.6)
    axes.plot(median, positions, "o", color="white", markeredgecolor=INK, markersize=4.5)
    if log:
        scale.mark(axes.xaxis)
    else:
        axes.xaxis.set_major_locator(round_ticks())
        axes.xaxis.set_major_formatter(lambda value, _: tick_label(value))
    axes.set_xlabel(measure_name(values.name or "value") + " (log scale)" * log)
    return figure


@styled
def distances(pairs: pd.Series) -> Figure:
    """The share of connected pairs at each distance, from `distance_distribution`."""
    if not pairs.sum():
        raise NotAvailable("No artist reaches another.")
    figure, axes = panel(2.2, title="Distances between artists")
    edges = np.r_[pairs.index, pairs.index[-1] + 1] - 0.5
    axes.stairs(pairs / pairs.sum(), edges, fill=True, color=COLOURS["leaders"])
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(round_ticks())
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    axes.set(xlabel="credits in the shortest chain", ylabel="share of connected pairs")
    axes.grid(axis="y")
    return figure
