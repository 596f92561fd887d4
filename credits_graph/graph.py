"""The CreditGraph value, and the ways to make one from arcs."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import genres
from .adjacency import Adjacency, Ints
from .display import notebook_html
from .errors import InputError
from .groups import label_tuples
from .summary import ImportSummary

ARTIST_COLUMNS = ["name", "popularity", "followers", "genres", "super_genres"]
EXACT = {"exact": True, "method": "exact", "error": 0.0}


class _InRowOrder:
    """Arcs point to row numbers, so a table that was sorted in place would mislabel them all."""

    def __set__(self, graph: CreditGraph, table: pd.DataFrame) -> None:
        vars(graph).update(_artists=table, _ids=table.index)

    def __get__(self, graph: Any, _: type) -> Any:
        if graph is None:
            return self
        if not graph._artists.index.equals(graph._ids):
            raise InputError(
                "The rows of `graph.artists` were changed in place, and no longer match the arcs. "
                "Read the graph again, and sort a copy of the table or use `graph.subgraph`."
            )
        return graph._artists


@dataclass(frozen=True, eq=False, repr=False)
class CreditGraph:
    """Artists and their credits. An arc x -> y says that y is credited on a song of x's.

    Attributes:
        artists: One row per node, by id. `popularity` and `followers` are NaN where unknown;
            `genres` and `super_genres` hold tuples. Add columns freely, but keep the row order.
        adjacency: The arcs, between row numbers of `artists`.
        tracks: The number of distinct songs behind each arc.
        directed: False if the input had no direction. Each link is then held both ways.
        summary: What was read, and what was skipped, dropped or guessed.
    """

    artists: pd.DataFrame
    adjacency: Adjacency
    tracks: Ints
    directed: bool = True
    summary: ImportSummary = field(default_factory=ImportSummary)

    def __post_init__(self) -> None:
        if len(self.artists) != self.adjacency.n_nodes:
            raise InputError("The artist table must have one row for each node.")

    @property
    def n_artists(self) -> int:
        return self.adjacency.n_nodes

    @property
    def n_arcs(self) -> int:
        return self.adjacency.n_arcs

    def arcs(self) -> pd.DataFrame:
        """One row per arc: `source`, `target`, `tracks` and `mutual`."""
        ids = self.artists.index
        return pd.DataFrame(
            {
                "source": ids.take(self.adjacency.sources),
                "target": ids.take(self.adjacency.indices),
                "tracks": self.tracks,
                "mutual": self.adjacency.mutual,
            }
        )

    def subgraph(self, keep: Iterable[Any]) -> CreditGraph:
        """Some artists and the arcs among them. `keep` lists ids, or flags every artist."""
        chosen = keep if isinstance(keep, pd.Series) else pd.Series(list(keep))
        if not pd.api.types.is_bool_dtype(chosen):
            flags = np.zeros(self.n_artists, bool)
            flags[self.positions(chosen)] = True
        else:
            if isinstance(keep, pd.Series):
                flags_by_id = chosen.fillna(False)
                chosen = self.artists.index.isin(flags_by_id.index[flags_by_id])
            flags = np.array(chosen, bool)
        adjacency = self.adjacency.subgraph(flags)
        kept_arcs = flags[self.adjacency.sources] & flags[self.adjacency.indices]
        return replace(
            self, artists=self.artists[flags], adjacency=adjacency, tracks=self.tracks[kept_arcs]
        )

    def positions(self, ids: Iterable[Any]) -> Ints:
        """The row numbers of these artist ids."""
        return _positions(self.artists.index, pd.Index(ids))

    def by_artist(self, values: ArrayLike, name: str) -> pd.Series:
        """Label exact values, in row order, by artist id."""
        labelled = pd.Series(values, index=self.artists.index, name=name)
        labelled.attrs = dict(EXACT)
        return labelled

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one Parquet file, atomically. `read` opens it."""
        from .store import save

        save(self, path)

    def __repr__(self) -> str:
        return f"<CreditGraph: {self._caption()}>"

    def _repr_html_(self) -> str:
        most_credited = self.artists.assign(in_degree=self.adjacency.in_degree).nlargest(
            5, "in_degree"
        )
        table = most_credited[["name", "in_degree", "popularity", "super_genres"]].to_html()
        caption = f"<p><b>CreditGraph</b>: {self._caption()}. The most credited:</p>"
        return notebook_html([caption, table])

    def _caption(self) -> str:
        traits = ["undirected"] * (not self.directed) + ["synthetic"] * self.summary.synthetic
        return ", ".join([f"{self.n_artists:,} artists", f"{self.n_arcs:,} arcs", *traits])


# Set here, as in the class body it would pass for the field's default.
CreditGraph.artists = _InRowOrder()


def from_arcs(
    sources: ArrayLike,
    targets: ArrayLike,
    *,
    tracks: ArrayLike | None = None,
    artists: pd.DataFrame | Iterable[Any] | None = None,
    directed: bool = True,
) -> CreditGraph:
    """Make a graph in which `sources[k]` credits `targets[k]`. Ids are strings or integers.

    Self-credits are dropped. A repeated arc counts once, unless `tracks` gives song counts,
    which add up. `artists` is a table by id, or a list of ids: it fixes the nodes and their
    order, so it may name artists with no arcs. Without it, the nodes are sorted by id.

    >>> from_arcs(["a", "b"], ["b", "c"])
    <CreditGraph: 3 artists, 2 arcs>
    """
    starts, ends = pd.Index(sources), pd.Index(targets)
    if len(starts) != len(ends):
        raise InputError(f"There are {len(starts):,} sources but {len(ends):,} targets.")
    endpoints = starts.append(ends)
    if endpoints.hasnans:
        raise InputError("Every arc needs a source and a target, but some ids are missing.")

    codes, ids = pd.factorize(endpoints, sort=True)
    if artists is None:
        table: pd.DataFrame = pd.DataFrame(index=ids)
    else:
        table = artists
        if not isinstance(artists, pd.DataFrame):
            table = pd.DataFrame(index=pd.Index(artists))
        if not table.index.is_unique:
            repeated = table.index[table.index.duplicated()][0]
            raise InputError(f"The artist id {repeated!r} is listed more than once.")
        codes = _positions(table.index, ids)[codes]
    return from_positions(table, *np.split(codes, 2), tracks=tracks, directed=directed)


def from_positions(
    artists: pd.DataFrame,
    sources: ArrayLike,
    targets: ArrayLike,
    *,
    tracks: ArrayLike | None = None,
    directed: bool = True,
    summary: ImportSummary | None = None,
) -> CreditGraph:
    """As `from_arcs`, with arcs given as row numbers of `artists`, whose ids are distinct."""
    if tracks is not None:
        tracks = _song_counts(tracks, np.size(sources))
    adjacency, weights = Adjacency.from_pairs(len(artists), sources, targets, tracks)
    if tracks is None:
        weights = np.ones_like(weights)
    return from_adjacency(artists, adjacency, weights, directed=directed, summary=summary)


def from_adjacency(
    artists: pd.DataFrame,
    adjacency: Adjacency,
    weights: Ints,
    *,
    directed: bool,
    summary: ImportSummary | None,
) -> CreditGraph:
    """As `from_positions`, for arcs that are already in rows."""
    if not directed:
        # A link listed both ways is still one link, so its counts must not add up.
        one_way = adjacency.to_scipy(weights)
        both_ways = one_way.maximum(one_way.T.tocsr())
        adjacency, weights = Adjacency.from_scipy(both_ways), both_ways.data
    return CreditGraph(
        _completed(artists), adjacency, weights, directed, summary or ImportSummary()
    )


def _song_counts(tracks: ArrayLike, n_arcs: int) -> Ints:
    counts = np.asarray(tracks)
    if counts.shape != (n_arcs,) or counts.dtype.kind not in "iuf":
        raise InputError(f"`tracks` must hold one number for each of the {n_arcs:,} arcs.")
    with np.errstate(invalid="ignore"):
        whole = counts.astype(np.int32, copy=False)
    if (wrong := (whole != counts) | (whole < 1)).any():
        raise InputError(f"`tracks` counts songs, from 1 up, but holds {counts[wrong][0]}.")
    return whole


def _positions(ids: pd.Index, wanted: pd.Index) -> Ints:
    found = ids.get_indexer(wanted)
    if (found < 0).any():
        raise InputError(f"There is no artist with the id {wanted[found < 0].tolist()[0]!r}.")
    return found.astype(np.int32)


def _completed(artists: pd.DataFrame) -> pd.DataFrame:
    """The table with the standard columns first, filled in where they are absent."""
    table = artists.rename_axis("id")
    ids = table.index.to_series().astype("str")
    table["name"] = table["name"].astype("str").fillna(ids) if "name" in table else ids
    for column in ("popularity", "followers"):
        table[column] = table[column].astype(float) if column in table else np.nan
    table["genres"] = _label_tuples(table, "genres")
    if "super_genres" in table or "genres" not in artists:
        table["super_genres"] = _label_tuples(table, "super_genres")
    else:
        table["super_genres"] = genres.classify(table["genres"])
    return table[ARTIST_COLUMNS + [name for name in table if name not in ARTIST_COLUMNS]]


def _label_tuples(table: pd.DataFrame, column: str) -> pd.Series:
    if column in table:
        return label_tuples(table[column])
    empty = np.empty(len(table), object)
    empty.fill(())
    return pd.Series(empty, index=table.index)
