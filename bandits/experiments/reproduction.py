"""The result of an experiment: its table and its figure."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from ..folder import writing_files
from ..plots import new_figure, plot_curves
from ..runs import Runs, SummaryDisplay
from ..storage import FilePath
from . import file_names


@dataclass(frozen=True, repr=False)
class Reproduction(SummaryDisplay):
    name: str
    title: str
    measure: str
    parts: tuple[Runs, ...]  # One for each horizon.

    @property
    def totals(self) -> pd.DataFrame:
        """The end of each run: policy, run, rounds, reward, regret."""
        return pd.concat([part.totals for part in self.parts], ignore_index=True)

    def summary(self) -> pd.DataFrame:
        return pd.concat([part.summary() for part in self.parts])

    def plot(self) -> Figure:
        figure, ax = new_figure()
        if len(self.parts) == 1:
            self.parts[0].plot(self.measure, ax=ax)
        else:
            ends = self.totals.rename(columns={"rounds": "round"})
            plot_curves(ends, self.measure, ax=ax, marker="o")
            ax.set(xlabel="Horizon", xscale="log", yscale="log")
        ax.set_title(self.title)
        return figure

    def save(self, folder: FilePath) -> list[Path]:
        """Write `results.csv` and the figure, and return their paths."""
        table, figure = names = file_names(self.name)
        with writing_files(folder) as drafts:
            self.totals.to_csv(drafts / table, index=False)
            self.plot().savefig(drafts / figure)
        return [Path(folder, name) for name in names]
