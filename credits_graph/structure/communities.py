"""Communities of artists, by the Leiden algorithm (Traag, Waltman and van Eck 2019)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ..adjacency import Ints
from ..display import Tables
from ..errors import InputError
from ..graph import CreditGraph
from ..groups import membership as genre_membership
from .cohesion import numbered_by_size
from .leiden import partition, same_label

SHOWN = 15
NAMED = 3
"""How many genres, and how many artists, describe a community."""
LEAST_GENRE_SHARE = 0.1
"""A genre that fewer of its labelled artists have does not describe a community."""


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
    graph: CreditGraph, *, seed: int = 0, resolution: float = 1.0, weighted: bool = False
) -> Communities:
    """Split the artists into connected groups of high modularity, ignoring direction.

    This is igraph's Leiden algorithm. A graph of over 200,000 links is contracted first.

    Args:
        resolution: Above 1 gives more and smaller communities, below 1 fewer and larger.
        weighted: Count a link once for each song, in the direction that has more.

    >>> from credits_graph import from_arcs
    >>> communities(from_arcs(list("abcdefc"), list("bcaefdd"))).membership.tolist()
    [0, 0, 0, 1, 1, 1]
    """
    if not 0 < resolution < np.inf:
        raise InputError(f"`resolution` must be a number above 0, not {resolution!r}.")
    links = _links(graph, weighted)
    community = numbered_by_size(partition(links, resolution, seed))

    ends = np.bincount(community, links.sum(axis=1))
    inside = np.bincount(community, same_label(links, community).sum(axis=1))
    with np.errstate(invalid="ignore"):
        inside_share = inside / ends
        modularity = inside.sum() / ends.sum() - resolution * ((ends / ends.sum()) ** 2).sum()
    names = graph.artists["name"].array
    columns = {
        "artists": np.bincount(community),
        **_genre_columns(graph, community, len(ends)),
        "leaders": _leading(community, graph.adjacency.in_degree, names, len(ends)),
        "inside_share": inside_share,
    }
    return Communities(
        membership=pd.Series(community, index=graph.artists.index, name="community"),
        table=pd.DataFrame(columns).rename_axis("community"),
        modularity=float(modularity),
        synthetic=graph.summary.synthetic,
    )


def _links(graph: CreditGraph, weighted: bool) -> sparse.csr_array:
    if not weighted:
        return graph.adjacency.symmetrised().to_scipy(dtype=np.float32)
    songs = graph.adjacency.to_scipy(graph.tracks.astype(np.float32))
    return songs.maximum(songs.T.tocsr())


def _genre_columns(graph: CreditGraph, community: Ints, size: int) -> dict[str, NDArray]:
    names, matrix = genre_membership(graph.artists["super_genres"])
    artists, genres = matrix.nonzero()
    labelled = np.bincount(community[np.unique(artists)], minlength=size)
    counts = sparse.coo_array(
        (np.ones(len(artists), np.int32), (community[artists], genres)), (size, len(names))
    )
    counts.sum_duplicates()
    shares = counts.data / labelled[counts.row]
    greatest = np.full(size, np.nan)
    np.fmax.at(greatest, counts.row, shares)
    common = shares >= np.minimum(LEAST_GENRE_SHARE, greatest[counts.row])
    labels = np.array(names, object)[counts.col[common]]
    return {
        "labelled": labelled,
        "genres": _leading(counts.row[common], counts.data[common], labels, size),
        "genre_share": greatest,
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
