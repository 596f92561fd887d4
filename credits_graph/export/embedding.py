"""A short vector for each artist, close to the vectors of those they work with.

Random vectors are smoothed over the links, and decorrelated now and then so that they do not
all collapse into one. This is subspace iteration on the regularised adjacency matrix (Qin and
Rohe 2013), stopped early on purpose: converged eigenvectors describe a few dense clusters and
are zero everywhere else, whereas these keep neighbours close in every component.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..blas import one_blas_thread
from ..graph import CreditGraph
from ..workers import map_tasks

Vectors = NDArray[np.float32]

ONE_WAY_WEIGHT = 0.25
"""The strength of a link credited one way, where a mutual one has 1."""
ROUNDS, STEPS_PER_ROUND = 3, 4
SELF_WEIGHT = 0.5
"""Without it, the two ends of a lone link would swap vectors forever and never meet."""
BLOCK_ROWS = 32_768


@one_blas_thread()
def embed(graph: CreditGraph, *, dimensions: int, seed: int) -> Vectors:
    """One unit row per artist, or a row of NaN for an artist with no credits."""
    links = _links(graph)
    linked = np.diff(links.indptr) > 0
    vectors = np.random.default_rng(seed).random((graph.n_artists, dimensions), np.float32)
    vectors -= 0.5
    vectors[~linked] = 0
    if linked.any():
        smoother = _smoother(links)
        spans = [slice(row, row + BLOCK_ROWS) for row in range(0, graph.n_artists, BLOCK_ROWS)]
        blocks = [(span, smoother[span]) for span in spans]
        spare = np.empty_like(vectors)
        for _ in range(ROUNDS):
            np.matmul(vectors, _whitener(vectors, spans), out=spare)
            vectors, spare = spare, vectors
            for _ in range(STEPS_PER_ROUND):
                list(map_tasks(_smooth_block, (vectors, spare), blocks))
                vectors, spare = spare, vectors
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors /= np.where(linked, lengths, np.nan)[:, None]
    return vectors


def _links(graph: CreditGraph) -> sparse.csr_array:
    """Symmetric link strengths, which grow slowly with the number of shared songs."""
    # A mutual link is two arcs, so each carries half of it.
    share = np.where(graph.adjacency.mutual, np.float32(0.5), np.float32(ONE_WAY_WEIGHT))
    arcs = graph.adjacency.to_scipy(share * (1 + np.log(graph.tracks, dtype=np.float32)))
    return arcs + arcs.T


def _smoother(links: sparse.csr_array) -> sparse.csr_array:
    strength = links.sum(axis=1)
    # Adding the mean strength keeps chains and lone pairs from taking over the leading directions.
    scale = (strength + strength.mean()) ** np.float32(-0.5)
    weights = links.data * np.repeat(scale, np.diff(links.indptr)) * scale[links.indices]
    scaled = sparse.csr_array((weights, links.indices, links.indptr), shape=links.shape)
    return scaled + SELF_WEIGHT * sparse.eye_array(len(scale), dtype=np.float32, format="csr")


def _smooth_block(arrays: tuple[Vectors, Vectors], block: tuple[slice, sparse.csr_array]) -> None:
    (before, after), (span, smoother) = arrays, block
    after[span] = smoother @ before


def _whitener(vectors: Vectors, spans: list[slice]) -> Vectors:
    """The matrix that makes the columns orthonormal, as far as their rank allows."""
    gram = np.sum([vectors[span].T @ vectors[span] for span in spans], axis=0, dtype=float)
    variances, axes = np.linalg.eigh(gram)
    floored = np.maximum(variances, 1e-5 * variances[-1])
    return ((axes / np.sqrt(floored)) @ axes.T).astype(np.float32)
