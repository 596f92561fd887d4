"""Communities of artists, by the Leiden algorithm (Traag, Waltman and van Eck 2019)."""

from dataclasses import dataclass

import igraph
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..adjacency import Floats, Ints
from ..display import Tables
from ..errors import InputError
from ..graph import CreditGraph
from ..groups import membership as genre_membership
from ..inputs import require_count
from .cohesion import numbered_by_size
from .igraphs import as_igraph, links, seeded

SHOWN = 15
NAMED = 3
"""How many genres, and how many artists, describe a community."""
LARGE_LINKS = 1_000_000
"""Beyond this a second pass costs seconds, and adds about 0.002 to modularity."""


@dataclass(frozen=True, eq=False, repr=False)
class Communities(Tables):
    """A partition of the artists. Each artist with no arcs is a community of one.

    Attributes:
        membership: Each artist's community, numbered by falling size from 0.
        table: By community: its `artists`; how many are `labelled` with a super-genre; their
            commonest `genres`; the `genre_share` of them in the first; its most credited
            `leaders`; and the `inside_share` of its members' links that stay within it.
        modularity: At the resolution that was asked for. NaN if there are no arcs.
    """

    membership: pd.Series
    table: pd.DataFrame
    modularity: float
    synthetic: bool

    def _tables(self) -> dict[str, pd.DataFrame]:
        caption = f"{len(self.table):,} communities, with modularity {self.modularity:.3f}"
        return {f"{caption}{' (synthetic)' * self.synthetic}. The largest:": self.table.head(SHOWN)}


def communities(
    graph: CreditGraph,
    *,
    seed: int = 0,
    resolution: float = 1.0,
    weighted: bool = False,
    passes: int | None = None,
) -> Communities:
    """Split the artists into connected groups of high modularity, ignoring direction.

    Args:
        resolution: Above 1 gives more and smaller communities, below 1 fewer and larger.
        weighted: Count a link once for each song, in the direction that has more.
        passes: How often to refine the partition. By default twice, or once on a large graph.
    """
    if not 0 < resolution < np.inf:
        raise InputError(f"`resolution` must be a number above 0, not {resolution!r}.")
    lower, higher, tracks = links(graph)
    if passes is None:
        passes = 1 if len(lower) > LARGE_LINKS else 2
    require_count(1, passes=passes)

    network = as_igraph(graph.n_artists, lower, higher, directed=False)
    with seeded(seed):
        # The base method returns the partition and its modularity, and builds no object of them.
        labels, modularity = igraph.GraphBase.community_leiden(
            network,
            edge_weights=tracks.tolist() if weighted else None,
            resolution=resolution,
            normalize_resolution=True,
            n_iterations=passes,
        )
    community = numbered_by_size(labels)

    table = pd.DataFrame({"artists": np.bincount(community)}).rename_axis("community")
    table = table.assign(
        **_genre_columns(graph, community, len(table)),
        leaders=_leading(
            community, graph.adjacency.in_degree, graph.artists["name"].array, len(table)
        ),
        inside_share=_inside_shares(community[lower], community[higher], len(table)),
    )
    membership = pd.Series(community, index=graph.artists.index, name="community")
    return Communities(membership, table, modularity, graph.summary.synthetic)


def _genre_columns(graph: CreditGraph, community: Ints, size: int) -> dict[str, NDArray]:
    names, matrix = genre_membership(graph.artists["super_genres"])
    artists, genres = matrix.nonzero()
    labelled = np.bincount(community[np.unique(artists)], minlength=size)
    counts = pd.DataFrame({"community": community[artists], "genre": genres}).value_counts()
    counts = counts.sort_index().reset_index()
    commonest = counts.groupby("community")["count"].max().reindex(range(size))
    labels = np.array(names, object)[counts["genre"]]
    return {
        "labelled": labelled,
        "genres": _leading(
            counts["community"].to_numpy(), counts["count"].to_numpy(), labels, size
        ),
        "genre_share": (commonest / labelled).to_numpy(),
    }


def _leading(
    community: Ints, scores: Ints, names: NDArray[np.object_], size: int
) -> NDArray[np.object_]:
    """For each of `size` communities, the names of its highest scores, as a tuple."""
    order = np.lexsort((-scores, community))
    starts = np.searchsorted(community[order], np.arange(size + 1))
    order = order[np.arange(len(order)) - starts[community[order]] < NAMED]
    chosen = tuple(names.take(order).tolist())
    ends = np.cumsum(np.diff(starts).clip(max=NAMED)).tolist()
    return np.fromiter((chosen[a:b] for a, b in zip([0, *ends], ends, strict=False)), object)


def _inside_shares(one_end: Ints, other_end: Ints, size: int) -> Floats:
    inside = 2 * np.bincount(one_end[one_end == other_end], minlength=size)
    ends = np.bincount(one_end, minlength=size) + np.bincount(other_end, minlength=size)
    return np.divide(inside, ends, out=np.full(size, np.nan), where=ends > 0)
