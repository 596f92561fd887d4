"""How the graph hangs together: components, triangles and cores."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csgraph

from ..adjacency import Ints
from ..graph import CreditGraph
from .igraphs import undirected


def components(graph: CreditGraph, *, strong: bool = False) -> pd.Series:
    """Each artist's component, numbered by falling size, so that 0 is the largest.

    Direction is ignored, unless `strong`: then every member can reach every other.

    >>> from credits_graph import from_arcs
    >>> components(from_arcs(["a", "b", "c"], ["b", "c", "b"]), strong=True).tolist()
    [1, 0, 0]
    """
    if strong:
        _, labels = csgraph.connected_components(graph.adjacency.to_scipy(), connection="strong")
    else:
        labels = graph.adjacency.components
    return graph.by_artist(numbered_by_size(labels), "component")


def clustering(graph: CreditGraph) -> pd.Series:
    """The share of pairs of an artist's neighbours that are linked (Watts and Strogatz 1998).

    Direction is ignored. It is NaN for an artist with fewer than two neighbours.
    """
    shares = undirected(graph).transitivity_local_undirected()
    return graph.by_artist(np.array(shares, float), "clustering")


def cores(graph: CreditGraph) -> pd.Series:
    """The greatest k for which an artist is in a group whose members each have k neighbours in it.

    Direction is ignored, so a returned credit is one link (Seidman 1983).
    """
    numbers = undirected(graph).coreness()
    return graph.by_artist(np.array(numbers, np.int32), "core")


def numbered_by_size(labels: ArrayLike) -> Ints:
    """The same partition, numbered from its largest part; equal parts in order of appearance."""
    codes, _ = pd.factorize(np.asarray(labels))
    by_size = np.argsort(-np.bincount(codes), kind="stable")
    return np.argsort(by_size).astype(np.int32)[codes]
