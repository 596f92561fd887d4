"""Threshold sweeps: how the groups' centralities change as the least popular artists go."""

from collections.abc import Hashable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..adjacency import Floats
from ..centrality.methods import Method
from ..display import Tables
from ..errors import InputError, NotAvailable
from ..graph import CreditGraph
from ..inputs import column, graph_members, indicator, numbers, require_count
from ..structure.lookup import find_artist
from ..workers import map_tasks
from .scores import graph_scores
from .snapshots import MEASURES, Plan, Snapshot, group_statistics, normalised
from .transitions import find_transitions

BAND = 0.67
POPULARITY_THRESHOLDS = range(81)


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Tables):
    """The normalised centralities of each group, on each thresholded graph.

    Attributes:
        table: `threshold`, `group`, `measure`, `n`, `mean`, `sd`, and the band `low` to `high`,
            0.67 standard deviations either side. An emptied group has `n` 0 and no mean.
        unfiltered: The same for the whole graph, which includes artists of unknown popularity.
        sizes: Each thresholded graph's artists, arcs and components, and whether it was
            measured exactly.
        transitions: `measure`, `threshold`, and the leading group `before` and `after`. The
            threshold is that from which `after` stays ahead of `before`.
        followed: The followed artists' `value` and `rank`, for as long as they remain.
        by: The column that was thresholded.
    """

    table: pd.DataFrame
    unfiltered: pd.DataFrame
    sizes: pd.DataFrame
    transitions: pd.DataFrame
    followed: pd.DataFrame
    by: str

    def _tables(self) -> dict[str, pd.DataFrame]:
        step = max(1, len(self.sizes) // 8)
        return {
            f"Changes of the leading group, as the threshold on {self.by} rises": self.transitions,
            f"Some of the {len(self.sizes)} thresholded graphs": self.sizes[::step],
        }


def sweep(
    graph: CreditGraph,
    *,
    thresholds: Iterable[float] | None = None,
    by: str = "popularity",
    groups: str | pd.Series = "super_genres",
    measures: Iterable[str] = MEASURES,
    follow: Iterable[Any] = (),
    scores: pd.DataFrame | None = None,
    method: Method = "auto",
    seed: int = 0,
    executor: Executor | None = None,
) -> Sweep:
    """Recompute the centralities on the artists whose popularity is at least each threshold.

    In-degree, harmonic and Lin centrality are divided by the number of artists who remain, and
    PageRank is multiplied by it.

    Args:
        thresholds: 0 to 80 for popularity. For another column, up to 50 of its quantiles.
        by: Any numeric column of `graph.artists`. Artists with no value pass no threshold.
        groups: A column of `graph.artists`, or a Series by id, of labels or lists of labels.
        measures: Any of the five centralities and "eigenvector".
        follow: Artists to follow one by one, by name or id.
        scores: The whole graph's centralities by id, if you have them, to save computing them.
        method: As in `geometric`. "auto" is exact on small graphs, and samples large ones.
        executor: Where to measure the thresholded graphs. By default, on this machine's threads.

    Raises:
        NotAvailable: If no artist has a value to threshold, or there is nobody to report on.
    """
    measures = _chosen_measures(measures)
    require_count(0, seed=seed)
    levels = numbers(column(graph, by), f"The column {by!r}")
    if np.isnan(levels).all():
        raise NotAvailable(f"No artist has a known {by}, so there is nothing to threshold.")
    steps = _chosen_thresholds(thresholds, by, levels)
    members = graph_members(graph, groups)
    ids = [find_artist(graph, artist) for artist in _listed(follow)]
    followed = graph.positions(list(dict.fromkeys(ids)))
    if not len(followed) and all(np.isnan(levels[rows]).all() for rows in members.values()):
        kind = "genre" if isinstance(groups, str) and groups.endswith("genres") else "group"
        raise NotAvailable(f"No artist has both a {kind} and a known {by}.")

    membership = indicator(members, graph.n_artists)
    # Artists who pass no threshold are dropped once, and never reach a worker.
    kept = levels >= steps[0]
    followed = followed[kept[followed]]
    plan = Plan(
        graph.adjacency.subgraph(kept),
        levels[kept],
        membership[:, kept],
        measures,
        seed,
        method,
        followed=np.searchsorted(np.flatnonzero(kept), followed).astype(np.int32),
    )
    options = plan.options(graph.adjacency)
    whole = normalised(graph_scores(graph, measures, scores, **options), measures)
    distinct, stands_for = plan.distinct(steps)
    threads = plan.graphs_that_fit()
    measured = list(
        map_tasks(
            Plan.at, plan, distinct, executor=executor, label="Thresholds", max_threads=threads
        )
    )
    snapshots = [measured[position] for position in stands_for]
    statistics = np.stack([snapshot.statistics for snapshot in snapshots], axis=1)

    labels = list(members)
    sizes = [{"threshold": step} | each.sizes for step, each in zip(steps, snapshots, strict=True)]
    return Sweep(
        table=group_table(statistics, threshold=steps, group=labels, measure=measures),
        unfiltered=group_table(group_statistics(whole, membership), group=labels, measure=measures),
        sizes=pd.DataFrame(sizes),
        transitions=transition_table(statistics, steps, labels, measures),
        followed=_followed_table(snapshots, steps, graph.artists["name"].iloc[followed], measures),
        by=by,
    )


def group_table(statistics: Floats, **axes: Any) -> pd.DataFrame:
    """Arrays of n, mean and sd as a long table. `axes` labels their dimensions, in order."""
    n, mean, sd = statistics.reshape(3, -1)
    return _grid(**axes).assign(
        n=n.astype(int), mean=mean, sd=sd, low=mean - BAND * sd, high=mean + BAND * sd
    )


def transition_table(
    statistics: Floats, thresholds: Floats, labels: Sequence[Hashable], measures: Sequence[str]
) -> pd.DataFrame:
    rows = [
        (measure, thresholds[found.step], labels[found.before], labels[found.after])
        for position, measure in enumerate(measures)
        for found in find_transitions(*statistics[..., position])
    ]
    table = pd.DataFrame(rows, columns=["measure", "threshold", "before", "after"])
    return table.astype({"threshold": thresholds.dtype})


def _followed_table(
    snapshots: list[Snapshot], thresholds: Floats, names: pd.Series, measures: Sequence[str]
) -> pd.DataFrame:
    value, rank = np.stack([snapshot.followed for snapshot in snapshots], axis=1).reshape(2, -1)
    table = _grid(threshold=thresholds, id=names.index, measure=measures)
    table.insert(2, "name", table["id"].map(names))
    return table.assign(value=value, rank=rank).dropna(ignore_index=True).astype({"rank": int})


def _grid(**axes: Any) -> pd.DataFrame:
    return pd.MultiIndex.from_product(list(axes.values()), names=list(axes)).to_frame(index=False)


def _listed(items: Any) -> list[Any]:
    return list(items) if pd.api.types.is_list_like(items) else [items]


def _chosen_measures(measures: Iterable[str]) -> tuple[str, ...]:
    chosen = tuple(dict.fromkeys(_listed(measures)))
    if not chosen or not set(chosen) <= set(MEASURES):
        raise InputError(f"`measures` must be some of {', '.join(MEASURES)}, not {chosen}.")
    return chosen


def _chosen_thresholds(thresholds: Iterable[float] | None, by: str, levels: Floats) -> Floats:
    if thresholds is None and by == "popularity":
        thresholds = POPULARITY_THRESHOLDS
    elif thresholds is None:
        thresholds = np.nanquantile(levels, np.arange(50) / 50, method="lower")
    steps = np.array(_listed(thresholds))
    if not len(steps) or steps.dtype.kind not in "iuf" or np.isnan(steps).any():
        raise InputError("`thresholds` must be one or more numbers.")
    return np.unique(steps)
