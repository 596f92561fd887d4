"""Exact geometric measures of chosen artists, to judge the estimates by."""

import numpy as np
import pandas as pd

import credits_graph as cg
from credits_graph.adjacency import Ints, Unsigned
from credits_graph.compiled import kernel
from credits_graph.workers import map_tasks

RANDOM_ARTISTS = 2000
TOP_ARTISTS = 100
WORD = 64


class Truth:
    """Exact values for 2,000 random reached artists, and the top 100 by harmonic centrality."""

    def __init__(self, graph: cg.CreditGraph) -> None:
        reached = np.flatnonzero(graph.adjacency.in_degree)
        top = np.argsort(cg.geometric(graph, seed=1)["harmonic"].to_numpy())[-TOP_ARTISTS:]
        self.nodes = np.append(np.random.default_rng(0).choice(reached, RANDOM_ARTISTS), top)
        words = np.split(self.nodes, range(WORD, len(self.nodes), WORD))
        back = graph.adjacency.transposed.unsigned
        count, distance, inverse = np.hstack(
            list(map_tasks(lambda rows, word: _sums(*rows, word), back, words))
        )
        self.exact = {"harmonic": inverse, "closeness": 1 / distance, "lin": count**2 / distance}

    def errors(self, estimate: pd.DataFrame) -> str:
        """The median and 99th percentile of the relative error, and its median in the top 100."""
        parts = []
        for measure in filter(estimate.__contains__, self.exact):
            error = np.abs(estimate[measure].to_numpy()[self.nodes] / self.exact[measure] - 1)
            median, worst = np.quantile(error, [0.5, 0.99])
            top = np.median(error[-TOP_ARTISTS:])
            parts.append(f"{measure} {median:.2%}, {worst:.2%}, top {top:.2%}")
        return "; ".join(parts)


@kernel
def _sums(indptr: Unsigned, predecessors: Unsigned, targets: Ints) -> np.ndarray:
    """Search backwards from up to 64 targets, a bit each, sharing no code with the product."""
    seen = np.zeros(len(indptr) - 1, np.uint64)
    now, later = np.zeros_like(seen), np.zeros_like(seen)
    for bit, node in enumerate(targets):
        seen[node] |= np.uint64(1) << np.uint64(bit)
        now[node] = seen[node]
    sums = np.zeros((3, len(targets)))
    frontier, distance = np.unique(targets), 0
    while len(frontier):
        distance += 1
        found = []
        for node in frontier:
            for other in predecessors[indptr[node] : indptr[node + 1]]:
                new = now[node] & ~seen[other]
                if new:
                    if not later[other]:
                        found.append(np.int64(other))
                    later[other] |= new
                    seen[other] |= new
            now[node] = 0
        counts = np.zeros(WORD, np.uint64)
        for node in found:
            for bit in range(WORD):
                counts[bit] += (later[node] >> np.uint64(bit)) & np.uint64(1)
        for row, weight in enumerate((1.0, float(distance), 1 / distance)):
            sums[row] += weight * counts[: len(targets)]
        frontier, now, later = np.array(found), later, now
    return sums
