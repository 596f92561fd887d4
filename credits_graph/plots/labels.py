"""Words and numbers on figures: measure names, logarithmic axes, and names beside points."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike, NDArray

from .style import FONT_POINTS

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


def tick_label(value: float) -> str:
    if value == 0 or 1e-3 <= abs(value) < 1e6:
        return f"{value:,.6g}"
    mantissa, exponent = f"{value:.0e}".split("e")
    power = "10" + str(int(exponent)).translate(SUPERSCRIPTS)
    return power if mantissa == "1" else f"{mantissa}×{power}"


@dataclass(frozen=True)
class LogScale:
    """Positions at log10(value + shift). A positive shift gives zero a place on the axis."""

    shift: float = 0.0

    @classmethod
    def fitting(cls, values: ArrayLike) -> "LogScale":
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
        values = values[:: len(values) // (MAX_TICKS + 1) + 1]
        axis.set_ticks(self(values), [tick_label(value) for value in values])


def name_points(axes: Axes, points: ArrayLike, names: Iterable[object]) -> None:
    """Write each name beside its point, earlier names first, omitting any that finds no room."""
    to_points = 72 / axes.figure.dpi
    frame = Bbox(axes.bbox.get_points() * to_points).padded(8)
    spots = np.asarray(points, float).reshape(-1, 2)
    centres = axes.transData.transform(spots) * to_points
    taken = [Bbox([centre - 2.5, centre + 2.5]) for centre in centres]
    for spot, centre, name in zip(spots, centres, map(shortened, names), strict=True):
        size = np.array([_width_in_ems(name), 1.15]) * NAME_POINTS
        for align, offset in _places():
            corner = centre + offset - size * [{"left": 0, "center": 0.5, "right": 1}[align], 0.5]
            box = Bbox([corner, corner + size])
            if frame.count_contains(box.get_points()) == 2 and not box.count_overlaps(taken):
                taken.append(box)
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
                break


def _places() -> list[tuple[str, tuple[float, float]]]:
    beside = [(align, (x, y)) for y in (0, 8, -8) for align, x in (("left", 5), ("right", -5))]
    return [*beside, ("center", (0, 9)), ("center", (0, -9))]  # type: ignore[list-item]


def _width_in_ems(name: str) -> float:
    return sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.58 for c in name)
