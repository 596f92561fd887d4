"""The two kinds of counter that stand for a set of nodes: a bit per source, or HyperLogLog."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..adjacency import Floats
from .vectors import CACHE_LINE

Counters = NDArray[np.void]

SOURCES_PER_BATCH = 512
BITS = np.dtype([("cells", np.uint64, SOURCES_PER_BATCH // 64)])
MAX_RANK = 40


def register_counter(registers: int) -> np.dtype[np.void]:
    return np.dtype([("cells", np.uint8, registers)])


def allocate(n_nodes: int, counter: np.dtype[np.void]) -> Counters:
    """Two generations of empty counters, aligned so that each spans the fewest cache lines."""
    size = 2 * n_nodes * counter.itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(counter).reshape(2, n_nodes)


def hashed_registers(n_nodes: int, registers: int, seed: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each node's register and rank. A node is hashed just once, so random draws serve."""
    random = np.random.default_rng(seed)
    ranks = np.minimum(random.geometric(0.5, n_nodes), MAX_RANK).astype(np.uint8)
    return random.integers(registers, size=n_nodes), ranks


def empty_register_terms(registers: int) -> Floats:
    """What 0, 1, ... empty registers add to the sum of 2^-rank: m sigma(k / m) in Ertl (2017).

    This replaces HyperLogLog's switch to linear counting with one formula for every size.
    """
    share = np.arange(registers + 1) / registers
    powers = 2.0 ** np.arange(1, 40)[:, None]
    return registers * (share + (share**powers * powers / 2).sum(axis=0))


def standard_error(registers: int) -> float:
    """HyperLogLog's relative standard error."""
    return math.sqrt((3 * math.log(2) - 1) / registers)
