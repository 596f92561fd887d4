"""Degree-preserving rewiring, by swapping the targets of two arcs.

A pass offers each arc in turn a swap with a random other, and refuses swaps that would make a
loop or a repeat. Each offer is its own reverse, so the uniform distribution over graphs is kept.
Going in turn moves nearly every arc in one pass, where random offers would miss a seventh.

Arcs keep their place in the sparse rows, so finding one is a short scan. The longest rows have
a bitmap of their targets instead.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..adjacency import Adjacency, Ints, Unsigned
from ..centrality.vectors import prefetch
from ..compiled import inlined, kernel

LONGEST_SCAN = 32
BITMAP_BYTES = 2**25
NO_BITMAP = -1
# Finding a row takes a chain of reads from memory. Each is begun this many arcs before the next.
AHEAD = 10


class Wiring(NamedTuple):
    """A graph whose `targets` change in place. A row's targets are in no order."""

    indptr: Unsigned
    sources: Unsigned
    targets: Unsigned
    bitmap_of: Ints
    bitmaps: NDArray[np.uint8]


def wiring_of(adjacency: Adjacency) -> Wiring:
    degree, width = adjacency.out_degree, adjacency.n_nodes // 8 + 1
    long_rows = np.flatnonzero(degree > LONGEST_SCAN)
    hubs = long_rows[np.argsort(-degree[long_rows])[: BITMAP_BYTES // width]]
    bitmap_of = np.full(adjacency.n_nodes, NO_BITMAP, np.int32)
    bitmap_of[hubs] = np.arange(len(hubs))
    bitmaps = np.zeros((len(hubs), width), np.uint8)
    indptr, targets = adjacency.unsigned
    wiring = Wiring(indptr, adjacency.sources.view(np.uint32), targets.copy(), bitmap_of, bitmaps)
    _fill_bitmaps(wiring)
    return wiring


def rewire(wiring: Wiring, passes: int, rng: np.random.Generator) -> None:
    n_arcs = len(wiring.targets)
    for _ in range(passes):
        _offer_swaps(wiring, rng.integers(n_arcs, size=n_arcs, dtype=np.uint32))


@kernel
def mutual_pairs(wiring: Wiring) -> Ints:
    """A row for each two nodes that point to each other."""
    targets, last = wiring.targets, len(wiring.targets) - 1
    pairs = np.empty((len(targets) // 2, 2), np.int32)
    found = 0
    for arc in range(len(targets)):
        prefetch(wiring.indptr, targets[min(arc + 2 * AHEAD, last)])
        _prefetch_row(wiring, targets[min(arc + AHEAD, last)])
        source, target = wiring.sources[arc], targets[arc]
        if source < target and _has_arc(wiring, target, source):
            pairs[found, 0], pairs[found, 1] = source, target
            found += 1
    return pairs[:found]


@kernel
def _offer_swaps(wiring: Wiring, partners: Unsigned) -> None:
    sources, targets, last = wiring.sources, wiring.targets, len(partners) - 1
    for arc, partner in enumerate(partners):
        prefetch(sources, partners[min(arc + 3 * AHEAD, last)])
        prefetch(wiring.indptr, sources[partners[min(arc + 2 * AHEAD, last)]])
        _prefetch_row(wiring, sources[partners[min(arc + AHEAD, last)]])
        a, b, c, d = sources[arc], targets[arc], sources[partner], targets[partner]
        if a != d and c != b and not _has_arc(wiring, a, d) and not _has_arc(wiring, c, b):
            targets[arc], targets[partner] = d, b
            for target in (b, d):
                _toggle(wiring, a, target)
                _toggle(wiring, c, target)


@kernel
def _fill_bitmaps(wiring: Wiring) -> None:
    for arc in range(len(wiring.targets)):
        _toggle(wiring, wiring.sources[arc], wiring.targets[arc])


@inlined
def _has_arc(wiring: Wiring, source: int, target: int) -> bool:
    start, end = wiring.indptr[source], wiring.indptr[source + 1]
    if end - start > LONGEST_SCAN and wiring.bitmap_of[source] != NO_BITMAP:
        return wiring.bitmaps[wiring.bitmap_of[source], target >> 3] >> (target & 7) & 1 == 1
    for arc in range(start, end):  # noqa: SIM110 (numba cannot compile a generator here)
        if wiring.targets[arc] == target:
            return True
    return False


@inlined
def _prefetch_row(wiring: Wiring, source: int) -> None:
    prefetch(wiring.targets, wiring.indptr[source])
    prefetch(wiring.targets, wiring.indptr[source + 1])


@inlined
def _toggle(wiring: Wiring, source: int, target: int) -> None:
    length = wiring.indptr[source + 1] - wiring.indptr[source]
    if length > LONGEST_SCAN and wiring.bitmap_of[source] != NO_BITMAP:
        wiring.bitmaps[wiring.bitmap_of[source], target >> 3] ^= 1 << (target & 7)
