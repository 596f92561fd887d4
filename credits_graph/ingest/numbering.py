"""Texts -> numbers in order of first appearance, a batch at a time.

Numbering its ends is most of the work in an edge list, and comparing texts costs DuckDB or Arrow
several cache misses each. Here a text is known by 96 bits of hash, which costs one. The chance
that any two of 100 million texts share those bits is under 1 in 10**13.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..adjacency import Ints
from ..compiled import inlined, kernel

Words = NDArray[np.uint64]
CODE_BITS = np.uint64(0xFFFFFFFF)
AHEAD = 256


class Numbering:
    def __init__(self) -> None:
        self.texts: list[pa.Array] = []
        """The distinct texts, in the order of their numbers."""
        self._hashes = [np.empty((0, 2), np.uint64)]
        self._slots = np.zeros((1, 2), np.uint64)
        self._count = 0

    def codes(self, texts: pa.StringArray) -> Ints:
        if (most := self._count + len(texts)) * 3 > len(self._slots) * 2:
            self._slots = np.zeros((1 << (most * 3 // 2).bit_length(), 2), np.uint64)
            _look_up(np.concatenate(self._hashes), self._slots, 0)
        _, offsets, data = texts.buffers()
        bounds = np.frombuffer(offsets, np.uint32, len(texts) + 1, 4 * texts.offset)
        hashes = _hashes(bounds, np.frombuffer(data, np.uint8))
        codes, new = _look_up(hashes, self._slots, self._count)
        self.texts.append(texts.take(new))
        self._hashes.append(hashes[new])
        self._count += len(new)
        return codes


@inlined
def _mixed(word: np.uint64) -> np.uint64:
    """SplitMix64's finaliser."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel
def _hashes(bounds: NDArray[np.uint32], data: NDArray[np.uint8]) -> Words:
    hashes = np.empty((len(bounds) - 1, 2), np.uint64)
    for row in range(len(hashes)):
        start, end = np.uint64(bounds[row]), np.uint64(bounds[row + 1])
        first = _mixed(end - start)
        second = ~first
        while start < end:
            word, stop = np.uint64(0), min(start + np.uint64(8), end)
            while start < stop:
                word = word << np.uint64(8) | np.uint64(data[start])
                start += np.uint64(1)
            first, second = _mixed(first ^ word), _mixed(second + word)
        hashes[row, 0], hashes[row, 1] = first, second & ~CODE_BITS
    return hashes


@kernel
def _look_up(hashes: Words, slots: Words, count: int) -> tuple[Ints, Ints]:
    """Each row's number, and the rows that are new. A slot holds a hash and its number plus 1."""
    codes, new = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32)
    mask, n_new = np.uint64(len(slots) - 1), 0
    for row in range(len(hashes)):
        if row % AHEAD == 0:
            # Loads with no branch between them overlap, and leave the slots in the cache.
            for later in range(row, min(row + AHEAD, len(hashes))):
                codes[later] = slots[hashes[later, 0] & mask, 1]
        first, second = hashes[row, 0], hashes[row, 1]
        slot = first & mask
        while slots[slot, 1] and (slots[slot, 0] != first or slots[slot, 1] ^ second > CODE_BITS):
            slot = (slot + np.uint64(1)) & mask
        if not slots[slot, 1]:
            slots[slot, 0], slots[slot, 1] = first, second | np.uint64(count + n_new + 1)
            new[n_new] = row
            n_new += 1
        codes[row] = (slots[slot, 1] & CODE_BITS) - np.uint64(1)
    return codes, new[:n_new]
