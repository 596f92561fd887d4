"""Figures. They are made without pyplot, so no window opens and no global state changes."""

import io
from itertools import cycle

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import stdtrit

from .errors import InputError
from .runs import MEASURES

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333"]
DASHES = ["-", "--", "-.", ":"]


class NotebookFigure(Figure):
    """A figure that Jupyter shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def new_figure() -> tuple[Figure, Axes]:
    figure = NotebookFigure(figsize=(8, 4.5), dpi=120, layout="constrained")
    ax = figure.subplots()
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(alpha=0.25)
    return figure, ax


def plot_curves(
    curves: pd.DataFrame, measure: str, *, ax: Axes | None = None, marker: str = ""
) -> Figure:
    """A line for each policy: the mean over runs by round, with its 95% interval."""
    if measure not in MEASURES:
        raise InputError(f"measure must be one of {MEASURES}, not {measure!r}")
    if curves[measure].isna().all():
        raise InputError("this environment's optimum is unknown, so plot 'reward' instead")
    ax = new_figure()[1] if ax is None else ax
    by_policy = curves.groupby("policy", sort=False)
    lines, names = [], []
    for (name, rows), colour, dashes in zip(by_policy, cycle(COLOURS), cycle(DASHES)):
        stats = rows.groupby("round")[measure].agg(["mean", "sem", "size"])
        margin = stats["sem"] * stdtrit(np.maximum(stats["size"] - 1, 1), 0.975)
        low, high = stats["mean"] - margin, stats["mean"] + margin
        ax.fill_between(stats.index, low, high, color=colour, alpha=0.15, linewidth=0)
        lines += ax.plot(stats["mean"], color=colour, linestyle=dashes, marker=marker, label=name)
        names.append(str(name))
    ax.set(xlabel="Round", ylabel=f"Cumulative {measure.replace('_', ' ')}")
    with matplotlib.rc_context({"text.parse_math": False}):  # Names are text, not TeX.
        ax.legend(lines, names, frameon=False)
    return ax.get_figure(root=True)  # type: ignore[return-value]
