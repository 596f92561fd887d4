"""The result of a Bayesian comparison."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..adjacency import Floats
from ..display import Tables
from ..errors import InputError, NotAvailable
from .bayes.libraries import load
from .bayes.student_t import CHAINS, StudentT

OPPOSITE = {"higher": "lower", "lower": "higher"}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Tables):
    """Every pair of groups, compared on one measure.

    Attributes:
        pairs: A row per pair, in label order, saying how `a` stands to `b`.
        groups: A row per group, by falling mean.
        scale: What was compared, such as "log10(pagerank)".
        rope: The half-width of the region of practical equivalence.
        effects: The posterior draws of the effect size, by pair.
        fits: Each group's own Student-t posterior, where that model suits it.
    """

    pairs: pd.DataFrame
    groups: pd.DataFrame
    scale: str
    rope: float
    effects: dict[tuple[Hashable, Hashable], Floats]
    fits: dict[Hashable, StudentT]

    def matrix(self, column: str = "verdict") -> pd.DataFrame:
        """One column of `pairs` as a square table, each row's group against each column's."""
        square = self._both_ways().pivot(index="a", columns="b", values=column)
        return square.reindex(index=self.groups.index, columns=self.groups.index.rename(None))

    def against(self, group: Hashable) -> pd.DataFrame:
        """How every other group stands to this one, by falling effect."""
        if group not in self.groups.index:
            raise InputError(f"There is no group {group!r} in this comparison.")
        pairs = self._both_ways()
        return pairs[pairs["b"] == group].sort_values("effect", ascending=False, ignore_index=True)

    def to_arviz(self) -> Any:
        """The posterior: `effect` by pair, and the Student-t's `mu`, `sigma` and `nu` by group."""
        if not self.effects:
            raise NotAvailable(f"No pair has a posterior: {self.pairs['reason'].iloc[0]}.")
        draws = {"effect": ("pair", list(self.effects.values()))}
        coords: dict[str, Any] = {"pair": [f"{a} - {b}" for a, b in self.effects]}
        if self.fits:
            coords["group"] = list(self.fits)
            for name in ("mu", "sigma", "nu"):
                draws[name] = ("group", [getattr(fit, name) for fit in self.fits.values()])
        posterior = load("xarray").Dataset(
            {
                name: (("chain", "draw", dim), np.stack(rows, -1).reshape(CHAINS, -1, len(rows)))
                for name, (dim, rows) in draws.items()
            },
            coords,
        )
        posterior = posterior.assign_coords(chain=posterior["chain"], draw=posterior["draw"])
        return load("arviz").convert_to_datatree(posterior)

    def _both_ways(self) -> pd.DataFrame:
        swaps = {"a": "b", "n_a": "n_b", "low": "high", "p_lower": "p_higher"}
        turned = self.pairs.rename(columns=swaps | {new: old for old, new in swaps.items()})
        turned[["effect", "low", "high"]] *= -1
        turned["superiority"] = 1 - turned["superiority"]
        turned["verdict"] = turned["verdict"].replace(OPPOSITE)
        return pd.concat([self.pairs, turned], ignore_index=True)

    def _tables(self) -> dict[str, pd.DataFrame]:
        summary = ["n", "missing", "median", "mean", "low", "high", "tied"]
        verdicts = ["a", "b", "effect", "low", "high", "verdict", "model", "reason"]
        return {
            f"Groups compared on {self.scale}": self.groups[summary],
            "Effect sizes of a against b, with 95% intervals": self.pairs[verdicts],
        }
