"""One step of a sweep: measuring a thresholded graph, and summarising it by group."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..adjacency import Adjacency, Flags, Floats, Ints
from ..centrality.methods import Method
from ..centrality.scores import score

# Powers of the node count, which take out the trends that shrinking the graph alone would cause.
NORMALISING_POWER = {
    "in_degree": -1,
    "closeness": 0,
    "lin": -1,
    "harmonic": -1,
    "pagerank": 1,
    "eigenvector": 0,
}
MEASURES = tuple(NORMALISING_POWER)

# A sweep measures some 80 graphs and shows only group means, so each gets less effort than one
# graph would: a smaller budget for exact distances and, if it is large, looser solvers.
EXACT_BUDGET = 1.5e8
LARGE_ARCS = 200_000
LARGE_ACCURACY: dict[str, Any] = {"tolerance": 1e-4, "error": 0.01, "exact_budget": 0}


class Snapshot(NamedTuple):
    statistics: Floats
    """n, mean and sd, each by group and measure."""
    followed: Floats
    """Value and rank, each by followed node and measure. NaN for a node that is gone."""
    sizes: dict[str, int | bool]


@dataclass(frozen=True, eq=False)
class Plan:
    """All that a worker needs to measure a graph at any threshold."""

    adjacency: Adjacency
    levels: Floats
    membership: sparse.csr_array
    measures: tuple[str, ...]
    seed: int
    method: Method = "auto"
    exact_budget: float = EXACT_BUDGET
    followed: Ints = field(default_factory=lambda: np.empty(0, np.int32))

    def distinct(self, thresholds: Floats) -> tuple[Floats, Ints]:
        """The ascending thresholds that give different graphs, and which one stands for each."""
        dropped = np.searchsorted(np.sort(self.levels), thresholds)
        _, first, stands_for = np.unique(dropped, return_index=True, return_inverse=True)
        return thresholds[first], stands_for.astype(np.int32)

    def at(self, threshold: float) -> Snapshot:
        keep = self.levels >= threshold
        adjacency = self.adjacency.subgraph(keep)
        options: dict[str, Any] = {
            "seed": self.seed,
            "method": self.method,
            "exact_budget": self.exact_budget,
        }
        if self.method == "auto" and adjacency.n_arcs > LARGE_ARCS:
            options |= LARGE_ACCURACY
        scores = score(adjacency, self.measures, **options)
        values = normalised(scores.values, self.measures)
        return Snapshot(
            group_statistics(values, self.membership[:, keep]),
            self._standings(values, keep),
            _sizes(adjacency) | {"exact": scores.exact},
        )

    def _standings(self, values: Floats, keep: Flags) -> Floats:
        standings = np.full((2, len(self.followed), len(self.measures)), np.nan)
        for row, node in enumerate(self.followed):
            if keep[node]:
                own = values[np.count_nonzero(keep[:node])]
                standings[:, row] = own, 1 + (values > own * (1 + 1e-9)).sum(axis=0)
        return standings


def normalised(scores: dict[str, Floats], measures: tuple[str, ...]) -> Floats:
    """A row per node and a column per measure."""
    values = np.column_stack([scores[measure] for measure in measures])
    return values * float(max(len(values), 1)) ** np.array([NORMALISING_POWER[m] for m in measures])


def group_statistics(values: Floats, membership: sparse.csr_array) -> Floats:
    """n, mean and sd, each with a row per group and a column per measure."""
    n = np.diff(membership.indptr)
    statistics = np.full((3, len(n), values.shape[1]), np.nan)
    statistics[0] = n[:, None]
    starts, n, present = membership.indptr[:-1][n > 0], n[n > 0], n > 0
    own = values[membership.indices]
    mean = np.add.reduceat(own, starts) / n[:, None]
    squares = np.add.reduceat((own - np.repeat(mean, n, axis=0)) ** 2, starts)
    statistics[1:, present] = mean, np.sqrt(squares / np.maximum(n - 1, 1)[:, None])
    return statistics


def _sizes(adjacency: Adjacency) -> dict[str, int]:
    weak = np.bincount(adjacency.components)
    strong = np.bincount(connected_components(adjacency.to_scipy(), connection="strong")[1])
    return {
        "artists": adjacency.n_nodes,
        "arcs": adjacency.n_arcs,
        "components": len(weak),
        "largest_component": weak.max(initial=0),
        "largest_strong_component": strong.max(initial=0),
    }
