"""The artists around one artist, and the chain of credits between two."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from html import escape
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csgraph

from ..adjacency import Ints
from ..display import notebook_html
from ..errors import InputError, NotAvailable
from ..graph import CreditGraph
from ..inputs import require_count
from ..text import printable
from .lookup import row_of

Follow = Literal["any", "credits", "mutual"]
CHAINS = {"any": "credits", "credits": "credits in that direction", "mutual": "returned credits"}
VERBS = {"collaborator": "collaborates with", "cites": "credits", "cited_by": "is credited by"}


@dataclass(frozen=True, eq=False, repr=False)
class CreditPath:
    """A shortest chain between two artists.

    Attributes:
        ids: The artists along it, both ends included.
        steps: One row per link: `source`, `source_name`, `relation`, `target`, `target_name`
            and `tracks`.
    """

    ids: list[Hashable]
    steps: pd.DataFrame
    synthetic: bool

    def __repr__(self) -> str:
        return "\n  ".join([self._caption(), *self._sentences()])

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{escape(sentence)}</li>" for sentence in self._sentences())
        return notebook_html([f"<p><b>{self._caption()}</b></p>", f"<ol>{items}</ol>"])

    def _caption(self) -> str:
        return f"A chain of {_counted(len(self.steps), 'step')}" + " (synthetic)" * self.synthetic

    def _sentences(self) -> list[str]:
        return [
            printable(
                f"{step.source_name} {step.relation} {step.target_name}"
                f" ({_counted(step.tracks, 'song')})"
            )
            for step in self.steps.itertuples()
        ]


def credit_path(
    graph: CreditGraph, start: Hashable, end: Hashable, *, follow: Follow = "any"
) -> CreditPath:
    """A shortest chain from one artist to another, each given by name, id or link.

    Args:
        follow: "any" uses arcs either way, "credits" only from an artist to one they credit,
            and "mutual" only returned ones, which leaves out covers and samples.

    >>> from credits_graph import from_arcs
    >>> credit_path(from_arcs(["a", "c"], ["b", "b"]), "a", "c")
    A chain of 2 steps
      a credits b (1 song)
      b is credited by c (1 song)
    """
    if follow not in CHAINS:
        raise InputError(f"`follow` must be one of {', '.join(CHAINS)}, not {follow!r}.")
    first, last = row_of(graph, start), row_of(graph, end)
    names = graph.artists["name"]

    arcs = graph.adjacency.to_scipy()
    if follow == "mutual":
        arcs = graph.adjacency.to_scipy(graph.adjacency.mutual).astype(float)
        arcs.eliminate_zeros()
    _, previous = csgraph.breadth_first_order(arcs, first, directed=follow != "any")
    if first != last and previous[last] < 0:
        ends = f"from {names.iloc[first]!r} to {names.iloc[last]!r}"
        raise NotAvailable(f"No chain of {CHAINS[follow]} leads {ends}.")
    rows = [last]
    while rows[0] != first:
        rows.insert(0, previous[rows[0]])

    relations, tracks = _ties(graph, np.array(rows[:-1], np.int32), np.array(rows[1:], np.int32))
    ids, along = graph.artists.index[rows].tolist(), names.iloc[rows].tolist()
    steps = {
        "source": ids[:-1],
        "source_name": along[:-1],
        "relation": [VERBS[each] if graph.directed else "is linked to" for each in relations],
        "target": ids[1:],
        "target_name": along[1:],
        "tracks": tracks,
    }
    return CreditPath(ids, pd.DataFrame(steps), graph.summary.synthetic)


def neighbourhood(
    graph: CreditGraph, artist: Hashable, *, radius: int = 1, limit: int | None = None
) -> CreditGraph:
    """The graph of the artists within `radius` links of one, in either direction.

    Its artists gain a `distance`, and a `relation` to that artist: `self`, `collaborator`,
    `cited_by` (they only credit the artist), `cites` (the reverse) or `indirect`.

    Args:
        limit: Keep at most this many others: the nearest, then those who share most songs with
            the artist, then the most credited.
    """
    require_count(0, radius=radius, limit=0 if limit is None else limit)
    centre = row_of(graph, artist)
    near = _distances(graph, centre, radius).to_frame("distance").join(ties(graph, centre))
    near["relation"] = near["relation"].where(near["distance"] > 0, "self").fillna("indirect")
    if limit is not None:
        near["in_degree"] = graph.adjacency.in_degree[near.index]
        near = near.sort_values(["distance", "tracks", "in_degree"], ascending=[True, False, False])
        near = near.head(limit + 1)

    near = near.sort_index()
    keep = np.zeros(graph.n_artists, bool)
    keep[near.index] = True
    part = graph.subgraph(keep)
    added = {name: near[name].array for name in ("distance", "relation")}
    return replace(part, artists=part.artists.assign(**added))


def ties(graph: CreditGraph, row: int) -> pd.DataFrame:
    """By neighbour's row: their `relation`, and the `tracks` in the direction that has more."""
    rows = np.union1d(graph.adjacency.neighbours(row), graph.adjacency.transposed.neighbours(row))
    relations, tracks = _ties(graph, np.full(len(rows), row), rows)
    return pd.DataFrame({"relation": relations, "tracks": tracks}, index=rows)


def _ties(graph: CreditGraph, rows: Ints, others: Ints) -> tuple[NDArray[np.str_], Ints]:
    songs = graph.adjacency.to_scipy(graph.tracks)
    # scipy answers an empty selection with a matrix.
    given, received = (songs[rows, others], songs[others, rows]) if len(rows) else (rows, rows)
    relations = np.select([given == 0, received == 0], ["cited_by", "cites"], "collaborator")
    return relations, np.maximum(given, received)


def _distances(graph: CreditGraph, centre: int, radius: int) -> pd.Series:
    """By row, for the artists within `radius`. Only their own arcs are read."""
    ways = [way.to_scipy(dtype=bool) for way in (graph.adjacency, graph.adjacency.transposed)]
    distance: Ints = np.full(graph.n_artists, -1, np.int32)
    ring: NDArray[np.integer] = np.array([centre])
    distance[ring] = step = 0
    while len(ring) and (step := step + 1) <= radius:
        reached = np.concatenate([way[ring].indices for way in ways])
        ring = np.unique(reached[distance[reached] < 0])
        distance[ring] = step
    rows = np.flatnonzero(distance >= 0)
    return pd.Series(distance[rows], index=rows)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
