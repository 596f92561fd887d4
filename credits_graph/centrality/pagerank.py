"""PageRank by Gauss-Seidel sweeps, to a guaranteed L1 error.

Dangling mass goes where teleports go. So PageRank is the solution of y = v + damping P'y, scaled
to sum to 1, where v is the teleport vector and P has empty rows for dangling nodes.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..adjacency import Adjacency, Flags, Floats, Unsigned
from ..compiled import kernel
from .vectors import prefetch

DEFAULT_DAMPING = 0.85
DEFAULT_TOLERANCE = 1e-8
OVER_RELAXATION = 1.25
SWEEPS_TO_JUDGE_RATE = 3
# A sweep that moves this many times the largest possible total has left the solution behind.
RUNAWAY_FACTOR = 10
# Setting nodes apart costs a few sweeps, so it must leave under this share of them.
MOST_RELAYS = 0.7
PREFETCH_ARCS: Any = np.uint32(64)


class System(NamedTuple):
    """The equation for some nodes. `leaving` is the share of a node's score that none receives."""

    back: Adjacency
    weights: Floats | None
    teleport: Floats
    out_weight: Floats
    leaving: Floats
    damping: float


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
    system = System(adjacency.transposed, in_weights, teleport, out_weight, dangling * 1.0, damping)

    relays = ~dangling & (adjacency.in_degree > 0)
    if relays.mean() < MOST_RELAYS:
        scores = _solve_through(relays, system, tolerance)
    else:
        scores = _solve(system, tolerance)
    return scores / scores.sum()


def _solve_through(relays: Flags, system: System, tolerance: float) -> Floats:
    """Iterate only on the nodes that both receive and give. In a real dump, most do not."""
    back, weights, teleport, out_weight, _, damping = system
    received = back.to_scipy(weights)

    def step(scores: Floats) -> Floats:
        return teleport + damping * (received @ (scores / out_weight))

    among_relays = System(
        back.subgraph(relays),
        None if weights is None else weights[relays[back.sources] & relays[back.indices]],
        step(teleport * ~relays)[relays],
        out_weight[relays],
        ((received.T @ ~relays) / out_weight)[relays],
        damping,
    )
    scores = teleport.copy()
    scores[relays] = _solve(among_relays, tolerance)
    return step(scores)


def _solve(system: System, tolerance: float) -> Floats:
    back, weights, teleport, out_weight, leaving, damping = system
    equation = *back.unsigned, weights, teleport, out_weight, leaving, damping
    shares = teleport / out_weight
    # Over-relaxing nearly halves the sweeps where most arcs are returned, and rescaling to the
    # known total removes the slowest error. Neither is sure to converge, so each is dropped once
    # it falls behind a plain sweep, which is.
    stages = [(OVER_RELAXATION, True, damping**2), (1.0, True, damping), (1.0, False, math.inf)]
    supplied = teleport.sum()
    runaway = RUNAWAY_FACTOR * supplied / (1 - damping)
    for relaxation, rescale, slowest_rate in stages:
        # A sweep leaves a residual of at most (damping + |1 - 1 / relaxation|) times its change.
        # The error is that over 1 - damping, and scaling to sum to 1 can double it.
        error_per_change = 2 * (damping + 1 - 1 / relaxation) / (1 - damping)
        changes: list[float] = []
        while _rate(changes) <= slowest_rate:
            change, total, left = _sweep(*equation, shares, relaxation)
            if not change <= runaway:  # Along a chain, one over-relaxed sweep can overflow.
                shares = teleport / out_weight
                break
            if error_per_change * change <= tolerance * total:
                return np.maximum(shares * out_weight, 0)
            changes.append(change)
            if rescale and (lost := (1 - damping) * total + damping * left) > 0:
                shares *= supplied / lost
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
    leaving: Floats,
    damping: float,
    shares: Floats,
    relaxation: float,
) -> tuple[float, float, float]:
    """Update `shares`, each node's score per unit of out-weight, in place.

    Returns the L1 change in the scores, their total, and the part of it that leaves.
    """
    change = total = left = 0.0
    last_arc = np.uint64(len(predecessors) - 1)
    for node in range(len(shares)):
        received = 0.0
        for arc in range(indptr[node], indptr[node + 1]):
            prefetch(shares, predecessors[min(arc + PREFETCH_ARCS, last_arc)])
            received += shares[predecessors[arc]] * (1.0 if weights is None else weights[arc])
        score = shares[node] * out_weight[node]
        step = relaxation * (teleport[node] + damping * received - score)
        score += step
        shares[node] = score / out_weight[node]
        change += abs(step)
        total += score
        left += score * leaving[node]
    return change, total, left
