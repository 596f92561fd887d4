"""Words and numbers on figures: measure names, logarithmic axes, and names beside points."""

import unicodedata
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colorbar import Colorbar
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike, NDArray

from .style import FONT_POINTS, INK

MEASURE_NAMES = {
    "in_degree": "in-degree",
    "closeness": "closeness",
    "lin": "Lin centrality",
    "harmonic": "harmonic centrality",
    "pagerank": "PageRank",
    "eigenvector": "eigenvector centrality",
}
# As in the thesis, with closeness added: these span orders of magnitude.
LOG_MEASURES = {"in_degree", "pagerank", "closeness"}
NAME_POINTS = FONT_POINTS - 1
MAX_HIDDEN_POINTS = 3
ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}
# Offsets of a name from its point, the most preferred first.
PLACES = [
    *((align, (x, y)) for y in (0, 8, -8) for align, x in (("left", 5), ("right", -5))),
    *(("center", (0, y)) for y in (9, -9)),
]
MAX_TICKS = 6
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def measure_name(measure: object, *, capital: bool = False) -> str:
    name = MEASURE_NAMES.get(str(measure), str(measure))
    return name[:1].upper() + name[1:] if capital else name


def titled(measure: str, subject: str) -> str:
    return f"{measure_name(measure, capital=True)}: {subject}" if measure else subject.capitalize()


def shortened(name: object, limit: int = 24) -> str:
    """One line of at most `limit` characters, without the control codes that SVG forbids."""
    line = "".join(" " if unicodedata.category(c) == "Cc" else c for c in str(name))
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def sized_labels(sizes: Mapping[Hashable, float] | pd.Series) -> list[str]:
    return [f"{shortened(group, 16)} ({size:,.0f})" for group, size in sizes.items()]


def mark_counts(bar: Colorbar, highest: float) -> None:
    """Label a logarithmic colour bar at the powers of ten."""
    bar.minorticks_off()
    bar.set_ticks([10**power for power in range(int(np.log10(highest)) + 1)])
    bar.outline.set_visible(False)


def round_ticks() -> MaxNLocator:
    return MaxNLocator(5, steps=[1, 2, 5, 10])


def tick_label(value: float) -> str:
    if value == 0 or 1e-3 <= abs(value) < 1e6:
        return f"{value:z,.6g}".replace("-", "−")
    mantissa, exponent = f"{value:.2e}".split("e")
    mantissa = f"{float(mantissa):g}"
    power = "10" + str(int(exponent)).translate(SUPERSCRIPTS)
    return power if mantissa == "1" else f"{mantissa}×{power}"


@dataclass(frozen=True)
class LogScale:
    """Positions at log10(value + shift). A positive shift gives zero a place on the axis."""

    shift: float = 0.0

    @classmethod
    def fitting(cls, values: ArrayLike) -> LogScale:
        numbers = np.asarray(values, float)
        positive = numbers[numbers > 0]
        if not len(positive):
            return cls(1.0)
        return cls(float(positive.min()) if (numbers == 0).any() else 0.0)

    def __call__(self, values: ArrayLike) -> NDArray[np.float64]:
        return np.log10(np.asarray(values, float) + self.shift)

    def mark(self, axis: Axis) -> None:
        """Put ticks at round values within the axis's present limits."""
        low, high = sorted(axis.get_view_interval())
        powers = 10.0 ** np.arange(np.floor(low) - 1, np.ceil(high) + 1)
        for steps in ([1], [1, 3], [1, 2, 5], range(1, 10)):
            values = np.outer(powers, steps).ravel()
            values = np.r_[[0.0] * (self.shift > 0), values[values >= self.shift * 0.999]]
            values = values[(self(values) >= low) & (self(values) <= high)]
            if len(values) >= 3:
                break
        if len(values) < 2:
            values = np.array(
                round_ticks().tick_values(10**low - self.shift, 10**high - self.shift)
            )
            values = values[(values > 0) & (values + self.shift >= 10**low)]
            values = values[self(values) <= high]
        crowded = isinstance(axis, XAxis) and any(len(tick_label(value)) > 5 for value in values)
        room = MAX_TICKS // 2 if crowded else MAX_TICKS
        values = values[:: len(values) // (room + 1) + 1]
        axis.set_ticks(self(values), [tick_label(value) for value in values])


def name_points(
    axes: Axes, points: ArrayLike, names: Iterable[object], *, avoid: ArrayLike = ()
) -> None:
    """Ring and name each point, earlier names first, omitting any that finds no room.

    A name goes where it hides the fewest of the points in `avoid`.
    """
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    to_points = 72 / axes.figure.dpi
    frame = Bbox(axes.bbox.get_points() * to_points).padded(8)
    spots = np.asarray(points, float).reshape(-1, 2)
    centres = axes.transData.transform(spots) * to_points
    taken = [Bbox([centre - 2.5, centre + 2.5]) for centre in centres]
    others = axes.transData.transform(np.reshape(avoid, (-1, 2))) * to_points
    for spot, centre, name in zip(spots, centres, map(shortened, names), strict=True):
        size = np.array([_width_in_ems(name), 1.15]) * NAME_POINTS
        free = []
        for align, offset in PLACES:
            corner = centre + offset - size * [ALIGNMENTS[align], 0.5]
            box = Bbox([corner, corner + size])
            if frame.count_contains(box.get_points()) == 2 and not box.count_overlaps(taken):
                free.append((box.padded(2).count_contains(others), align, offset, box))
        hidden, align, offset, box = min(
            free, key=itemgetter(0), default=(np.inf, "", (0, 0), frame)
        )
        if hidden > MAX_HIDDEN_POINTS:
            continue
        taken.append(box)
        axes.plot(*spot, "o", markersize=6, fillstyle="none", color=INK, markeredgewidth=0.7)
        axes.annotate(
            name,
            tuple(spot),
            offset,
            textcoords="offset points",
            ha=align,
            va="center",
            fontsize=NAME_POINTS,
            bbox={"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.4},
        )


def _width_in_ems(name: str) -> float:
    return sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.58 for c in name)
