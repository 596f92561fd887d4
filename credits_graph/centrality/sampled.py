"""Estimating what the core's upstream nodes add to each downstream node, from a sample of them.

Every upstream node reaches every downstream one, so their number is known exactly, and so are
those one arc away. Only the mean distance, and mean inverse distance, of the rest is estimated.
"""

import math

import numpy as np

from ..adjacency import Adjacency, Floats, Ints
from .core import Core
from .counters import SOURCES_PER_BATCH
from .reach import MEDIAN_OF_ERROR, Reach
from .rounds import COUNT, INVERSE, INVERSE_SQUARE
from .search import Search, TooSlow

# The sums of one source at distance 2, for a hub whose whole sample is its own predecessors.
AT_DISTANCE_TWO = np.array([1, 2, 1 / 2, 1 / 4])
NODES_TO_JUDGE_ERROR = 10_000
# Inverse distances in a small world vary by about a fifth of their mean. Where they vary by more
# than this, the sample that the wanted error calls for is no longer quick.
AFFORDABLE_SPREAD = 0.5


def sampled_reach(
    search: Search, core: Core, *, error: float, seed: int, rival_error: float | None
) -> Reach:
    """Add batches of sources until harmonic centrality's expected median error is `error`.

    A `rival_error`, that of another method, caps the sample at an affordable size, and TooSlow
    is raised if the rival would then be the more accurate.
    """
    population = len(core.sources)
    # A batch takes every k-th source in order of remoteness, so it has its fair share of central
    # and remote ones. That removes most of the error that all nodes would have in common.
    sources = _by_remoteness(search.adjacency, core)
    stride = math.ceil(population / SOURCES_PER_BATCH)
    offsets = np.random.default_rng(seed).permutation(stride)
    batches = [sources[offset::stride] for offset in offsets]
    near, far = _near_and_far(search.adjacency, core)

    found = search.from_batches(batches[:1])
    spread = _spread(found.sums, near, far)
    n_sources = _sources_needed(spread, error, population)
    if rival_error is not None:
        n_sources = min(n_sources, _sources_needed(AFFORDABLE_SPREAD, error, population))
        if _median_error(spread, n_sources, population) > max(rival_error, error):
            raise TooSlow

    n_batches = max(math.ceil(stride * n_sources / population), 1)
    if n_batches > 1:
        found = search.from_batches(batches[1:n_batches], onto=found)
    n_sources = sum(map(len, batches[:n_batches]))

    sums = found.sums
    sums[sums[:, COUNT] == 0] = AT_DISTANCE_TWO
    achieved = _median_error(_spread(sums, near, far), n_sources, population)
    sums *= (far / sums[:, COUNT])[:, None]
    sums[:, COUNT] = far
    method = "sampled" if n_sources < population else "exact"
    return Reach(sums, found.pairs * (population / n_sources), method, achieved)


def _by_remoteness(adjacency: Adjacency, core: Core) -> Ints:
    """The sources by distance to the hub, then by how many walks of three arcs start at them."""
    matrix = adjacency.to_scipy(dtype=np.float32)
    walks = (matrix @ (matrix @ adjacency.out_degree.astype(np.float32)))[core.sources]
    # numpy sorts 16-bit keys in linear time.
    keys = -8 * np.log1p(walks), np.minimum(core.distances, np.iinfo(np.int16).max)
    return core.sources[np.lexsort([key.astype(np.int16) for key in keys])]


def _near_and_far(adjacency: Adjacency, core: Core) -> tuple[Floats, Floats]:
    """For each downstream node, the upstream ones that are one arc away, and those further."""
    near = adjacency.in_degree.astype(float)
    near[~core.upstream] -= adjacency.subgraph(~core.upstream).in_degree
    return near, (len(core.sources) - core.upstream.astype(float) - near) * core.downstream


def _spread(sums: Floats, near: Floats, far: Floats) -> float:
    """Harmonic centrality's relative standard error from one source, at the median node."""
    nodes = np.flatnonzero(far)
    nodes = nodes[:: len(nodes) // NODES_TO_JUDGE_ERROR + 1]
    nodes = nodes[sums[nodes, COUNT] > 0]
    if len(nodes) == 0:
        return 0.0
    means = sums[nodes] / sums[nodes, COUNT, None]
    deviation = np.sqrt(np.maximum(means[:, INVERSE_SQUARE] - means[:, INVERSE] ** 2, 0))
    return float(np.median(deviation / (means[:, INVERSE] + near[nodes] / far[nodes])))


def _median_error(spread: float, n_sources: float, population: int) -> float:
    """That of a simple random sample without replacement, which the batches improve on."""
    return MEDIAN_OF_ERROR * spread * math.sqrt(max(1 / max(n_sources, 1) - 1 / population, 0))


def _sources_needed(spread: float, error: float, population: int) -> float:
    with_replacement = (MEDIAN_OF_ERROR * spread / error) ** 2
    return with_replacement / (1 + with_replacement / population)
