"""The thesis's six comparisons of a graph's genres, each on its proper scale."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..adjacency import Flags, Floats
from ..centrality.scores import CENTRALITIES
from ..display import Tables
from ..errors import NotAvailable
from ..graph import CreditGraph
from ..inputs import Members, graph_members, require_count
from ..structure.reciprocity import reciprocity_counts
from .comparison import Comparison
from .pairwise import DRAWS, FEWEST_DRAWS, MIN_SIZE, compare_members
from .scores import graph_scores
from .verdicts import PAIR_COLUMNS

VERDICTS = ["higher", "lower", "equivalent", "undecided"]
PAGERANK_DECIMALS = 5


@dataclass(frozen=True, eq=False, repr=False)
class GenreComparisons(Tables):
    """Each measure is either in `comparisons`, or in `skipped` with the reason."""

    comparisons: dict[str, Comparison]
    skipped: dict[str, str]

    @property
    def pairs(self) -> pd.DataFrame:
        """Every comparison's pairs, after a column `measure`."""
        if not self.comparisons:
            return pd.DataFrame(columns=["measure", *PAIR_COLUMNS])
        pairs = {measure: comparison.pairs for measure, comparison in self.comparisons.items()}
        return pd.concat(pairs, names=["measure"]).reset_index(0).reset_index(drop=True)

    def _tables(self) -> dict[str, pd.DataFrame]:
        rows = [
            {"scale": comparison.scale, "highest mean": comparison.groups.index[0]}
            | comparison.pairs["verdict"].value_counts().reindex(VERDICTS, fill_value=0).to_dict()
            for comparison in self.comparisons.values()
        ]
        tables = {"Pairs of groups, by verdict": pd.DataFrame(rows)}
        if self.skipped:
            tables["Not compared"] = pd.DataFrame(self.skipped.items(), None, ["measure", "reason"])
        return tables


def compare_genres(
    graph: CreditGraph,
    *,
    groups: str | pd.Series = "super_genres",
    scores: pd.DataFrame | None = None,
    draws: int = DRAWS,
    seed: int = 0,
) -> GenreComparisons:
    """Run `compare` on the five centralities and on reciprocity.

    In-degree is compared as log10(1 + in_degree), which keeps its zeros, and PageRank as its
    log10. Artists whose reciprocity is undefined are left out of that comparison, and counted.

    Args:
        groups: A column of `graph.artists`, or a Series by id, of labels or lists of labels.
        scores: The centralities by id, if you have them, to save computing them.
        draws: The posterior draws in each of four chains.
    """
    require_count(FEWEST_DRAWS, draws=draws)
    require_count(0, seed=seed)
    members = graph_members(graph, groups)
    comparisons, skipped = {}, {}
    centralities: dict[str, Floats] = {}
    for measure in (*CENTRALITIES, "reciprocity"):
        try:
            _require_two_groups(members, np.ones(graph.n_artists, bool), "artists")
            centralities = centralities or graph_scores(graph, CENTRALITIES, scores, seed=seed)
            scale, values = _scaled(graph, measure, centralities)
            _require_two_groups(members, ~np.isnan(values), f"artists whose {measure} is defined")
            comparisons[measure] = compare_members(
                values, members, scale=scale, draws=draws, seed=seed
            )
        except NotAvailable as reason:
            skipped[measure] = str(reason)
    return GenreComparisons(comparisons, skipped)


def _scaled(graph: CreditGraph, measure: str, scores: dict[str, Floats]) -> tuple[str, Floats]:
    if measure == "reciprocity":
        counts = reciprocity_counts(graph)
        return measure, np.where(counts["defined"], counts["reciprocity"], np.nan)
    if measure == "in_degree":
        return "log10(1 + in_degree)", np.log10(1 + scores[measure])
    if measure == "pagerank":
        # An effect size has no unit, so it would turn the solver's error alone into a verdict.
        logs = np.log10(scores[measure])
        middle = np.median(logs)
        return "log10(pagerank)", middle + (logs - middle).round(PAGERANK_DECIMALS)
    return measure, scores[measure]


def _require_two_groups(members: Members, counted: Flags, who: str) -> None:
    if not members:
        raise NotAvailable("No artist has a genre or other group, so there is nothing to compare.")
    if sum(counted[rows].sum() >= MIN_SIZE for rows in members.values()) < 2:
        raise NotAvailable(f"Fewer than two groups have at least {MIN_SIZE} {who}.")
