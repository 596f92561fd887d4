"""Is a genre's reciprocity more than its artists' degrees explain?"""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import bdtr

from ..adjacency import Adjacency, Floats, Ints
from ..display import Tables
from ..errors import NotAvailable
from ..graph import CreditGraph
from ..inputs import graph_members, indicator, require_count
from ..structure.reciprocity import reciprocity_counts, reciprocity_index
from ..workers import map_tasks
from .pairwise import MIN_SIZE
from .swaps import mutual_pairs, rewire, wiring_of

SIGNIFICANCE = 0.05
FEWEST_SAMPLES, MOST_SAMPLES, ARCS_FOR_ALL_SAMPLES = 10, 200, 10_000_000
SAMPLES_PER_CHAIN = 25
BURN_IN = 2
# Small graphs may be dense, and then refuse most swaps. They can also afford more passes.
FEWEST_OFFERS, MOST_PASSES = 50_000, 50


@dataclass(frozen=True, eq=False, repr=False)
class RewiringNull(Tables):
    """Reciprocity, beside that of random graphs in which everyone keeps both their degrees.

    Attributes:
        table: By group: the `n` artists whose reciprocity is defined; their mean reciprocity,
            `observed` and `expected`; the range `low` to `high` of 95% of the random graphs; the
            `mutual_pairs` that involve the group, the `expected_pairs`, and the two-sided
            `p_value` of that count; and a `verdict`: higher, lower, explained or undecided.
            A group of fewer than 20 is always undecided.
        overall: The same for all artists together.
    """

    table: pd.DataFrame
    overall: pd.Series
    samples: int

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {
            f"Mean reciprocity against {self.samples} rewired graphs": pd.DataFrame([self.overall]),
            "By group": self.table,
        }


class Tally(NamedTuple):
    """With degrees fixed, a node's reciprocity is linear in its mutual count, at this `slope`."""

    groups_of: sparse.csr_array
    slope: Floats

    def of(self, pairs: Ints) -> Floats:
        """By group, what the mutual pairs add to its summed reciprocity, and how many touch it."""
        first, second = (self.groups_of[ends] for ends in pairs.T)
        added = self.slope[pairs[:, 0]] @ first + self.slope[pairs[:, 1]] @ second
        return np.stack([added, first.maximum(second).sum(axis=0)])


def rewiring_null(
    graph: CreditGraph,
    *,
    groups: str | pd.Series = "super_genres",
    samples: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> RewiringNull:
    """Compare each group's reciprocity with that of degree-preserving rewirings of the graph.

    Args:
        groups: A column of `graph.artists`, or a Series by id, of labels or lists of labels.
        samples: The number of random graphs. By default 200, falling to 10 for large graphs,
            whose samples hardly differ.
        executor: Where to rewire. By default, on this machine's threads.

    Raises:
        NotAvailable: If the graph is undirected, or nobody's reciprocity is defined.
    """
    counts = reciprocity_counts(graph)
    arcs, members = graph.adjacency, graph_members(graph, groups)
    with_none, with_one = (
        reciprocity_index(counts["in_degree"], counts["out_degree"], mutual, arcs.n_nodes)
        for mutual in (0, 1)
    )
    defined = counts["defined"].to_numpy()
    if not defined.any():
        raise NotAvailable("Reciprocity is undefined for every artist, so there is none to test.")
    if samples is None:
        samples = int(np.clip(ARCS_FOR_ALL_SAMPLES // arcs.n_arcs, FEWEST_SAMPLES, MOST_SAMPLES))
    require_count(2, samples=samples)
    require_count(0, seed=seed)

    everyone = np.arange(arcs.n_nodes)
    membership = indicator(dict(enumerate([everyone, *members.values()])), arcs.n_nodes)
    tally = Tally(membership.T.tocsr(), np.nan_to_num(with_one - with_none))
    # The chains depend on `samples` alone, so the number of workers cannot change the result.
    shares = np.array_split(range(samples), max(2, samples // SAMPLES_PER_CHAIN))
    chains = zip(map(len, shares), np.random.SeedSequence(seed).spawn(len(shares)), strict=True)
    tallies = map_tasks(_run_chain, (arcs, tally), chains, executor=executor, label="Rewiring")
    null = np.concatenate(list(tallies))
    real = tally.of(mutual_pairs(wiring_of(arcs)))

    table = _table(membership @ defined, membership @ np.nan_to_num(with_none), real, null)
    by_group = table[1:].set_axis(pd.Index(list(members), name="group"))
    return RewiringNull(by_group, table.iloc[0].rename("overall"), samples)


def _run_chain(
    shared: tuple[Adjacency, Tally], chain: tuple[int, np.random.SeedSequence]
) -> Floats:
    (adjacency, tally), (length, seed) = shared, chain
    wiring, rng = wiring_of(adjacency), np.random.default_rng(seed)
    passes = min(1 + FEWEST_OFFERS // adjacency.n_arcs, MOST_PASSES)
    rewire(wiring, BURN_IN * passes, rng)
    tallies = []
    for _ in range(length):
        rewire(wiring, passes, rng)
        tallies.append(tally.of(mutual_pairs(wiring)))
    return np.stack(tallies)


def _table(n: Ints, baseline: Floats, real: Floats, null: Floats) -> pd.DataFrame:
    with np.errstate(invalid="ignore"):
        observed, simulated = (baseline + real[0]) / n, (baseline + null[:, 0]) / n
    low, high = np.quantile(simulated, [0.025, 0.975], axis=0)
    pairs, null_pairs = real[1].astype(int), null[:, 1].sum(axis=0).astype(int)

    # Chance pairs are close to Poisson. If the real graph is just one more sample, its part of all
    # the pairs is binomial, which gives small p-values from few samples, even if all hold no pair.
    part, total = 1 / (len(null) + 1), pairs + null_pairs
    at_most, at_least = bdtr(pairs, total, part), bdtr(null_pairs, total, 1 - part)
    level = SIGNIFICANCE / 2 / len(n)
    verdict = np.select(
        [
            n < MIN_SIZE,
            (at_least < level) & (observed > high),
            (at_most < level) & (observed < low),
        ],
        ["undecided", "higher", "lower"],
        np.where((low <= observed) & (observed <= high), "explained", "undecided"),
    )
    return pd.DataFrame(
        {
            "n": n,
            "observed": observed,
            "expected": simulated.mean(axis=0),
            "low": low,
            "high": high,
            "mutual_pairs": pairs,
            "expected_pairs": null_pairs / len(null),
            "p_value": np.minimum(1, 2 * np.minimum(at_most, at_least)),
            "verdict": verdict,
        }
    )
