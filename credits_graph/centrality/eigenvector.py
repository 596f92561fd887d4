"""The leading eigenvector of the symmetrised graph."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import ArpackNoConvergence, eigsh

from ..adjacency import Adjacency, Floats
from ..blas import one_blas_thread

DEFAULT_TOLERANCE = 1e-10
# Half of ARPACK's default: a credit graph converges as soon, at less cost a step.
LANCZOS_VECTORS = 10
MAX_RESTARTS = 100
ROUGH_TOLERANCE = 1e-4


def eigenvector_scores(adjacency: Adjacency, *, tolerance: float = DEFAULT_TOLERANCE) -> Floats:
    """Unit length and non-negative, and exactly 0 outside the leading component.

    Where components tie for the lead, this is the limit of power iteration from equal scores.
    """
    if adjacency.n_arcs == 0:
        return np.ones(adjacency.n_nodes) / np.sqrt(adjacency.n_nodes)
    precision = np.float32 if tolerance >= ROUGH_TOLERANCE else np.float64
    matrix = adjacency.symmetrised().to_scipy(dtype=precision)
    vector = np.abs(_leading_vector(matrix, tolerance))
    image, vector = (matrix @ vector).astype(float), vector.astype(float)

    component = adjacency.components
    squared_length = np.maximum(np.bincount(component, vector**2), np.finfo(float).tiny)
    eigenvalue = np.bincount(component, vector * image) / squared_length
    leads = eigenvalue >= eigenvalue.max() * (1 - tolerance)
    vector *= (leads * np.bincount(component, vector) / squared_length)[component]
    return vector / np.sqrt(np.sum(vector**2))


@one_blas_thread()
def _leading_vector(matrix: sparse.csr_array, tolerance: float) -> Floats:
    options = {"k": 1, "v0": np.diff(matrix.indptr).astype(matrix.dtype), "rng": 0}
    effort = {"ncv": min(LANCZOS_VECTORS, matrix.shape[0]), "maxiter": MAX_RESTARTS}
    try:
        _, vectors = eigsh(matrix, which="LA", tol=tolerance, **effort, **options)
    except ArpackNoConvergence:
        # Only long, thin graphs crowd their top eigenvalues so, and those are cheap to factorise.
        (rough,), _ = eigsh(matrix, which="LA", tol=ROUGH_TOLERANCE, **options)
        just_above = rough * (1 + ROUGH_TOLERANCE)
        _, vectors = eigsh(matrix.tocsc(), sigma=just_above, tol=tolerance, **options)
    return vectors[:, 0]
