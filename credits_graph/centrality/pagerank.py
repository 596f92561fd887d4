"""PageRank by Gauss-Seidel sweeps, to a guaranteed L1 error.

Dangling mass goes where teleports go. So PageRank is the solution of y = v + damping P'y, scaled
to sum to 1, where v is the teleport vector and P has empty rows for dangling nodes.
"""

import math

import numpy as np

from ..adjacency import Adjacency, Flags, Floats, Unsigned
from ..compiled import kernel

DEFAULT_DAMPING = 0.85
DEFAULT_TOLERANCE = 1e-8
OVER_RELAXATION = 1.25
SWEEPS_TO_JUDGE_RATE = 3
# A sweep that moves this many times the largest possible total has left the solution behind.
RUNAWAY_FACTOR = 10


def pagerank_scores(
    adjacency: Adjacency,
    *,
    damping: float = DEFAULT_DAMPING,
    weights: Floats | None = None,
    teleport: Floats | None = None,
    tolerance: float = DEFAULT_TOLERANCE,
) -> Floats:
    if adjacency.n_nodes == 0:
        return np.zeros(0)
    teleport = np.ones(adjacency.n_nodes) if teleport is None else teleport
    out_weight, in_weights = adjacency.out_degree.astype(float), None
    if weights is not None:
        matrix = adjacency.to_scipy(weights)
        out_weight, in_weights = matrix.sum(axis=1), matrix.tocsc().data
    dangling = out_weight == 0
    out_weight[dangling] = 1
    shares = teleport / out_weight
    system = *adjacency.transposed.unsigned, in_weights, teleport, out_weight, dangling, damping

    # Over-relaxing nearly halves the sweeps where most arcs are returned, and rescaling to the
    # known total removes the slowest error. Neither is sure to converge, so each is dropped once
    # it falls behind a plain sweep, which is.
    stages = [(OVER_RELAXATION, True, damping**2), (1.0, True, damping), (1.0, False, math.inf)]
    runaway = RUNAWAY_FACTOR * teleport.sum() / (1 - damping)
    for relaxation, rescale, slowest_rate in stages:
        # A sweep leaves a residual of at most (damping + |1 - 1 / relaxation|) times its change.
        # The error is that over 1 - damping, and scaling to sum to 1 can double it.
        error_per_change = 2 * (damping + 1 - 1 / relaxation) / (1 - damping)
        changes: list[float] = []
        while _rate(changes) <= slowest_rate:
            change, total, dangling_total = _sweep(*system, shares, relaxation)
            if not change <= runaway:  # Along a chain, one over-relaxed sweep can overflow.
                shares = teleport / out_weight
                break
            if error_per_change * change <= tolerance * total:
                scores = np.maximum(shares * out_weight, 0)
                return scores / scores.sum()
            changes.append(change)
            if rescale and (lost := (1 - damping) * total + damping * dangling_total) > 0:
                shares *= teleport.sum() / lost
    raise FloatingPointError("PageRank's weights overflowed.")


def _rate(changes: list[float]) -> float:
    """The factor by which each of the last sweeps shrank the change."""
    if len(changes) <= SWEEPS_TO_JUDGE_RATE:
        return 0.0
    return (changes[-1] / changes[-1 - SWEEPS_TO_JUDGE_RATE]) ** (1 / SWEEPS_TO_JUDGE_RATE)


@kernel
def _sweep(
    indptr: Unsigned,
    predecessors: Unsigned,
    weights: Floats | None,
    teleport: Floats,
    out_weight: Floats,
    dangling: Flags,
    damping: float,
    shares: Floats,
    relaxation: float,
) -> tuple[float, float, float]:
    """Update `shares`, each node's score per unit of out-weight, in place.

    Returns the L1 change in the scores, their total, and the dangling nodes' total.
    """
    change = total = dangling_total = 0.0
    for node in range(len(shares)):
        received = 0.0
        for arc in range(indptr[node], indptr[node + 1]):
            received += shares[predecessors[arc]] * (1.0 if weights is None else weights[arc])
        score = shares[node] * out_weight[node]
        step = relaxation * (teleport[node] + damping * received - score)
        score += step
        shares[node] = score / out_weight[node]
        change += abs(step)
        total += score
        dangling_total += score * dangling[node]
    return change, total, dangling_total
