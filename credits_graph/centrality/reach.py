"""What every method yields, and the three geometric measures that are defined on it."""

from dataclasses import dataclass

import numpy as np

from ..adjacency import Adjacency, Floats
from .rounds import COUNT, DISTANCE, INVERSE

# The median size of a normal error, in standard errors.
MEDIAN_OF_ERROR = 0.6745


@dataclass(frozen=True)
class Reach:
    """Sums over the nodes that reach each node by two arcs or more.

    Attributes:
        sums: A row per node, with the columns named in `rounds`.
        pairs: The number of such ordered pairs at distance 1 (always 0), 2, 3, ...
        method: "exact", "sampled" or "hyperball".
        error: The expected median relative error of harmonic centrality.
    """

    sums: Floats
    pairs: Floats
    method: str = "exact"
    error: float = 0.0

    @property
    def exact(self) -> bool:
        return self.method == "exact"

    def measures(self, adjacency: Adjacency) -> dict[str, Floats]:
        in_degree = adjacency.in_degree
        coreachable = in_degree + self.sums[:, COUNT]
        distance = in_degree + self.sums[:, DISTANCE]
        closeness = np.divide(1, distance, out=np.zeros(len(distance)), where=distance > 0)
        return {
            "closeness": closeness,
            "lin": coreachable**2 * closeness,
            "harmonic": in_degree + self.sums[:, INVERSE],
            "coreachable": coreachable,
        }

    def pairs_by_distance(self, adjacency: Adjacency) -> Floats:
        """The number of ordered pairs at distance 1, 2, ..."""
        return np.trim_zeros(added(self.pairs, np.array([float(adjacency.n_arcs)])), "b")


def added(first: Floats, second: Floats) -> Floats:
    """The sum of two histograms of any lengths."""
    total = np.zeros(max(len(first), len(second)))
    total[: len(first)] += first
    total[: len(second)] += second
    return total
