"""The result of a simulation."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .checks import probability

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MEASURES = ["reward", "expected_reward", "regret"]


def _readable(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


class SummaryDisplay(ABC):
    """Shows a result as its summary, in a terminal and in Jupyter."""

    @abstractmethod
    def summary(self) -> pd.DataFrame: ...

    def __repr__(self) -> str:
        return self.summary().dropna(axis=1, how="all").to_string(float_format=_readable)

    def _repr_html_(self) -> str:
        return self.summary().dropna(axis=1, how="all").to_html(float_format=_readable)


@dataclass(frozen=True, repr=False, eq=False)
class Runs(SummaryDisplay):
    """Running totals of every run. Regret is in expected rewards, and NaN with no known optimum."""

    curves: pd.DataFrame  # policy, run, round, reward, expected_reward, regret
    pulls: pd.DataFrame  # A row for each (policy, run), and a column for each arm.
    learners: dict[tuple[str, int], Any]  # By (policy, run), if they were kept.

    @classmethod
    def gather(cls, results: Mapping[tuple[str, int], tuple[Any, Any]]) -> "Runs":
        keys = pd.MultiIndex.from_tuples(list(results), names=["policy", "run"])
        ledgers = [ledger for ledger, _ in results.values()]
        curves = keys.repeat(len(ledgers[0].marks)).to_frame(index=False)
        curves["round"] = np.concatenate([ledger.marks for ledger in ledgers])
        curves[MEASURES] = np.concatenate([ledger.curve for ledger in ledgers])
        pulls = pd.DataFrame(np.stack([ledger.pulls for ledger in ledgers]), keys)
        learners = {key: learner for key, (_, learner) in results.items() if learner is not None}
        return cls(curves, pulls.rename_axis(columns="arm"), learners)

    @property
    def totals(self) -> pd.DataFrame:
        """The end of each run: policy, run, rounds, reward, regret."""
        last = self.curves[self.curves["round"] == self.curves["round"].max()]
        renamed = last.rename(columns={"round": "rounds"}).drop(columns="expected_reward")
        return renamed.reset_index(drop=True)

    def per_round(self, *, after: float = 0.0) -> pd.Series:
        """Each policy's mean expected reward a round, after that share of the horizon."""
        means = self.curves.pivot_table("expected_reward", "round", "policy", sort=False)
        means = means.reindex([0, *means.index], fill_value=0.0)
        earlier = means.index[:-1]
        since = earlier[earlier <= probability("after", after) * means.index[-1]][-1]
        return ((means.iloc[-1] - means.loc[since]) / (means.index[-1] - since)).rename("per_round")

    def summary(self) -> pd.DataFrame:
        """By policy: mean totals with their standard errors, and the reward a round."""
        table = self.totals.groupby("policy", sort=False).agg(
            runs=("run", "size"),
            rounds=("rounds", "first"),
            reward=("reward", "mean"),
            reward_se=("reward", "sem"),
            regret=("regret", "mean"),
            regret_se=("regret", "sem"),
        )
        return table.assign(per_round=self.per_round(), last_quarter=self.per_round(after=0.75))

    def plot(self, measure: str | None = None, *, ax: "Axes | None" = None) -> "Figure":
        """Mean curves with 95% bands: of regret where it is known, and otherwise of reward."""
        from .plots import plot_curves

        default = "regret" if self.curves["regret"].notna().all() else "reward"
        return plot_curves(self.curves, measure or default, ax=ax)
