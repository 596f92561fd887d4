"""The tables and figures that the `evaluate` command writes."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..plots import COLOURS, new_figure
from .evaluation import Evaluation


def save_replay(replay: Evaluation, folder: Path) -> None:
    replay.table.to_csv(folder / "results.csv", index=False)
    replay.gains.to_csv(folder / "gains.csv", index=False)
    label = f"Hit rate on {len(replay.listeners):,} held-out listeners"
    _draw(replay.table, "hit_rate", label, folder / "results.png")


def save_estimates(estimates: pd.DataFrame, folder: Path) -> None:
    estimates.to_csv(folder / "estimates.csv", index=False)
    label = "Reward estimated from the log"
    _draw(estimates, "reward", label, folder / "estimates.png", by="estimator")


def save_simulation(simulated: pd.DataFrame, folder: Path) -> None:
    simulated.to_csv(folder / "satiation.csv", index=False)
    label = "Share of picks that simulated listeners like"
    _draw(simulated, "hit_rate", label, folder / "satiation.png", rows="tiring", by="policy")


def _draw(
    table: pd.DataFrame, value: str, label: str, path: Path, rows: str = "policy", by: str = ""
) -> None:
    """A dot with its interval for each line of the table, coloured `by` a column."""
    figure, ax = new_figure()
    places, names = pd.factorize(table[rows])
    series, kinds = pd.factorize(table[by]) if by else (np.zeros(len(table)), [None])
    heights = places + 0.2 * (series - series.mean())
    for number, (kind, colour) in enumerate(zip(kinds, COLOURS, strict=False)):
        part, at = table[series == number], heights[series == number]
        ax.hlines(at, part["low"], part["high"], color=colour)
        ax.plot(part[value], at, "o", color=colour, label=kind, clip_on=False)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel=f"{label}, with 95% intervals", ylabel=rows.capitalize())
    ax.set(xlim=(0, None), ylim=(len(names) - 0.5, -0.5))
    if by:
        figure.legend(loc="outside upper center", ncols=len(kinds), frameon=False)
    figure.savefig(path)
