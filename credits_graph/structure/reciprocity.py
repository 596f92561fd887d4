"""How far credits are returned: collaboration, as against citation."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..adjacency import Floats
from ..errors import NotAvailable
from ..graph import EXACT, CreditGraph


def reciprocity(graph: CreditGraph) -> pd.Series:
    """The node-wise reciprocity index (Clerici and Tiraboschi 2023), and 0 where undefined.

    It is the correlation, over all other artists, between crediting one and being credited by
    them. One of one scores the same as 200 of 200, so see `reciprocity_counts` too.

    >>> from credits_graph import from_arcs
    >>> reciprocity(from_arcs(list("abac"), list("bacd"))).tolist()
    [0.5, 1.0, -0.5, 0.0]
    """
    return graph.by_artist(reciprocity_counts(graph)["reciprocity"].to_numpy(), "reciprocity")


def reciprocity_counts(graph: CreditGraph) -> pd.DataFrame:
    """`reciprocity` with its counts: `in_degree`, `out_degree` and `mutual`.

    `defined` is False for an artist who credits, or is credited by, nobody or everybody.
    """
    _require_direction(graph)
    adjacency = graph.adjacency
    mutual_so_far = np.concatenate([[0], np.cumsum(adjacency.mutual, dtype=np.int32)])
    counts = {
        "in_degree": adjacency.in_degree.astype(np.int64),
        "out_degree": adjacency.out_degree.astype(np.int64),
        "mutual": np.diff(mutual_so_far[adjacency.indptr]),
    }
    index = reciprocity_index(**counts, n_nodes=graph.n_artists)
    columns = {"reciprocity": np.nan_to_num(index), **counts, "defined": ~np.isnan(index)}
    table = pd.DataFrame(columns, index=graph.artists.index, copy=False)
    table.attrs = dict(EXACT)
    return table


def reciprocity_index(
    in_degree: ArrayLike, out_degree: ArrayLike, mutual: ArrayLike, n_nodes: int
) -> Floats:
    """(r - io) / sqrt(i(1 - i) o(1 - o)), each count being over N - 1. NaN where undefined."""
    into, out, both = (np.asarray(count, float) for count in (in_degree, out_degree, mutual))
    others = n_nodes - 1
    # Staying in whole counts makes full reciprocity exactly 1, and equal counts exactly tied.
    spread = np.sqrt((into * (others - into)) * (out * (others - out)))
    covariance = both * others - into * out
    return np.divide(covariance, spread, out=np.full_like(covariance, np.nan), where=spread > 0)


def graph_reciprocity(graph: CreditGraph) -> float:
    """(share of arcs returned - density) / (1 - density) (Garlaschelli and Loffredo 2004).

    NaN for a graph with no arcs, or with every possible arc.
    """
    _require_direction(graph)
    possible = graph.n_artists * (graph.n_artists - 1)
    if graph.n_arcs in (0, possible):
        return float("nan")
    density = graph.n_arcs / possible
    return float((graph.adjacency.mutual.mean() - density) / (1 - density))


def _require_direction(graph: CreditGraph) -> None:
    if not graph.directed:
        raise NotAvailable(
            "Reciprocity is withheld: the input is undirected, so it does not say who credits whom."
        )
