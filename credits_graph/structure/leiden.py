"""Maximising modularity with igraph's Leiden algorithm (Traag, Waltman and van Eck 2019).

igraph is too slow for millions of links, so a large graph is contracted before igraph sees it:
nodes join their best neighbours, and each group becomes one node (Blondel et al. 2008). igraph's
partition is then carried back, and at each level nodes may move again (Rotta and Noack 2011).
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from ..adjacency import Floats, Ints, Unsigned
from ..compiled import kernel
from .igraphs import as_igraph, seeded

DIRECT_LINKS = 200_000
"""igraph takes a graph of up to this many links as it is."""
MAX_SWEEPS = 4
CAUTION = 4
"""Contracting at this multiple of the resolution keeps two communities from sharing a group."""
MOST_LEFT = 0.9
"""Contraction stops when it leaves more than this share of the nodes."""
BLOCK = 64
"""Nodes are visited in shuffled blocks of neighbouring rows, which the cache can keep up with."""


def partition(links: sparse.csr_array, resolution: float, seed: int) -> Ints:
    """A label for each node of a symmetric float32 matrix. Nodes that share one are connected."""
    strengths = links.sum(axis=1).astype(float)
    penalty = resolution / max(strengths.sum(), 1)
    labels = _multilevel(links, strengths, penalty, np.random.default_rng(seed))
    return labels if _is_small(links) else _connected_parts(links, labels)


def same_label(links: sparse.csr_array, labels: Ints) -> sparse.csr_array:
    """The matrix with zeros for the links between different labels."""
    inside = links.copy()
    inside.data *= np.repeat(labels, np.diff(links.indptr)) == labels[links.indices]
    return inside


def _is_small(links: sparse.csr_array) -> bool:
    return links.nnz <= 2 * DIRECT_LINKS


def _multilevel(links: sparse.csr_array, strengths: Floats, penalty: float, rng: Generator) -> Ints:
    if _is_small(links):
        return _leiden(links, strengths, penalty, rng)
    size = len(strengths)
    nodes = np.arange(size, dtype=np.int32)
    rows = [np.asarray(array, np.int32).view(np.uint32) for array in (links.indptr, links.indices)]
    order = (rng.permutation(size // BLOCK + 1)[:, None] * BLOCK + np.arange(BLOCK)).ravel()
    order = order[order < size]

    def moved(start: Ints, penalty: float) -> Ints:
        labels, totals = start.astype(np.uint32), np.bincount(start, strengths).astype(float)
        _move(rows[0], rows[1], links.data, strengths, penalty, order, labels, totals)
        return (np.cumsum(np.bincount(labels) > 0, dtype=np.int32) - 1)[labels]

    group = moved(nodes, CAUTION * penalty)
    n_groups = group.max() + 1
    if n_groups > MOST_LEFT * size:
        return _leiden(links, strengths, penalty, rng)
    members = sparse.csr_array((np.ones(size, np.float32), (group, nodes)))
    to_groups = sparse.csr_array((links.data, group[links.indices], links.indptr), (size, n_groups))
    coarse = _multilevel(members @ to_groups, members @ strengths, penalty, rng)
    return moved(coarse[group], penalty)


def _leiden(links: sparse.csr_array, strengths: Floats, penalty: float, rng: Generator) -> Ints:
    once = sparse.triu(links, 1)
    network = as_igraph(len(strengths), once.row, once.col, directed=False)
    # Given strengths as node weights, igraph's objective is the modularity of the first graph.
    with seeded(rng.integers(2**63)):
        found = network.community_leiden(
            "CPM", weights=once.data.tolist(), node_weights=strengths.tolist(), resolution=penalty
        )
    return np.array(found.membership, np.int32)


def _connected_parts(links: sparse.csr_array, labels: Ints) -> Ints:
    inside = same_label(links, labels)
    inside.eliminate_zeros()
    # On a symmetric matrix strong components are the weak ones, and need no transpose.
    return csgraph.connected_components(inside, connection="strong")[1]


@kernel
def _move(
    indptr: Unsigned,
    indices: Unsigned,
    weights: NDArray[np.float32],
    strengths: Floats,
    penalty: float,
    order: NDArray[np.intp],
    labels: Unsigned,
    totals: Floats,
) -> None:
    """Give each node the label that adds most modularity, again if a neighbour has since moved."""
    shared = np.zeros(len(totals), np.float32)
    nearby = np.empty(len(labels), np.uint32)
    waiting = np.ones(len(labels), np.bool_)
    for _ in range(MAX_SWEEPS):
        for node in order:
            if not waiting[node]:
                continue
            waiting[node] = False
            start, end = np.int64(indptr[node]), np.int64(indptr[node + 1])
            for link in range(start, end):
                nearby[link - start] = labels[indices[link]]
            for link in range(start, end):
                if indices[link] != node:
                    shared[nearby[link - start]] += weights[link]

            best = own = labels[node]
            totals[own] -= strengths[node]
            cost = penalty * strengths[node]
            best_gain = shared[own] - cost * totals[own]
            for k in range(end - start):
                label = nearby[k]
                gain = shared[label] - cost * totals[label]
                shared[label] = 0
                if gain > best_gain:
                    best, best_gain = label, gain
            totals[best] += strengths[node]
            if best != own:
                labels[node] = best
                for link in range(start, end):
                    waiting[indices[link]] |= nearby[link - start] != best
