"""One step of a sweep: measuring a thresholded graph, and summarising it by group."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import psutil
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..adjacency import Adjacency, Flags, Floats, Ints
from ..centrality.core import find_core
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
LARGE_ARCS = 200_000
SMALL_EFFORT: dict[str, Any] = {"exact_budget": 1.5e8}
LARGE_EFFORT: dict[str, Any] = {"exact_budget": 0, "error": 0.01, "tolerance": 1e-4}
# The most memory that measuring one graph takes.
BYTES_PER_NODE, BYTES_PER_ARC = 400, 30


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
    large_arcs: int = LARGE_ARCS
    followed: Ints = field(default_factory=lambda: np.empty(0, np.int32))

    def distinct(self, thresholds: Floats) -> tuple[Floats, Ints]:
        """The ascending thresholds that give different graphs, and which one stands for each."""
        dropped = np.searchsorted(np.sort(self.levels), thresholds)
        _, first, stands_for = np.unique(dropped, return_index=True, return_inverse=True)
        return thresholds[first], stands_for.astype(np.int32)

    def graphs_that_fit(self) -> int:
        """How many thresholded graphs can be measured at once in the free memory."""
        needed = 1 + BYTES_PER_NODE * self.adjacency.n_nodes + BYTES_PER_ARC * self.adjacency.n_arcs
        return max(1, psutil.virtual_memory().available // needed)

    def options(self, adjacency: Adjacency) -> dict[str, Any]:
        """Those of `score`, for a graph of this size."""
        large = self.method == "auto" and adjacency.n_arcs > self.large_arcs
        effort = LARGE_EFFORT if large else SMALL_EFFORT
        return {"seed": self.seed, "method": self.method} | effort

    def statistics_at(self, threshold: float) -> Floats:
        keep = self.levels >= threshold
        values, _ = self._measured(self.adjacency.subgraph(keep))
        return group_statistics(values, self.membership[:, keep])

    def at(self, threshold: float) -> Snapshot:
        keep = self.levels >= threshold
        adjacency = self.adjacency.subgraph(keep)
        values, exact = self._measured(adjacency)
        return Snapshot(
            group_statistics(values, self.membership[:, keep]),
            self._standings(values, keep),
            _sizes(adjacency) | {"exact": exact},
        )

    def _measured(self, adjacency: Adjacency) -> tuple[Floats, bool]:
        scores = score(adjacency, self.measures, **self.options(adjacency))
        return normalised(scores.values, self.measures), scores.exact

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
    return {
        "artists": adjacency.n_nodes,
        "arcs": adjacency.n_arcs,
        "components": len(weak),
        "largest_component": int(weak.max(initial=0)),
        "largest_strong_component": _largest_strong_component(adjacency),
    }


def _largest_strong_component(adjacency: Adjacency) -> int:
    """The core's, which is quick to find, unless the other nodes hold a larger one."""
    if adjacency.n_nodes == 0:
        return 0
    core = find_core(adjacency)
    inside = core.upstream & core.downstream
    size = int(inside.sum())
    if 2 * size >= adjacency.n_nodes:
        return size
    _, others = connected_components(adjacency.subgraph(~inside).to_scipy(), connection="strong")
    return max(size, int(np.bincount(others).max()))
