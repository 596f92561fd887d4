"""A graph's structure as int32 sparse rows. Compiled code sees nothing else of a graph."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from .compiled import kernel
from .errors import InputError

Ints = NDArray[np.int32]
Unsigned = NDArray[np.uint32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

MAX_ARCS = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class Adjacency:
    """Node i points to `indices[indptr[i]:indptr[i + 1]]`: ascending, distinct, and never i.

    Kernels index with these arrays unchecked, so outside data enters through `from_pairs`.
    """

    indptr: Ints
    indices: Ints

    @classmethod
    def from_pairs(
        cls, n_nodes: int, sources: ArrayLike, targets: ArrayLike, weights: ArrayLike | None = None
    ) -> tuple[Adjacency, Ints]:
        """The structure and each arc's weight. Loops are dropped, and repeats add up."""
        sources, targets = np.asarray(sources), np.asarray(targets)
        if len(sources) > MAX_ARCS:
            raise InputError(f"A graph holds at most {MAX_ARCS:,} arcs.")
        data = np.ones(len(sources), np.int32) if weights is None else np.asarray(weights, np.int32)
        if (loops := sources == targets).any():
            sources, targets, data = sources[~loops], targets[~loops], data[~loops]
        matrix = sparse.csr_array((data, (sources, targets)), shape=(n_nodes, n_nodes))
        return cls.from_scipy(matrix), matrix.data

    @classmethod
    def from_scipy(cls, matrix: sparse.csr_array | sparse.csc_array) -> Adjacency:
        """Adopt the index arrays of a matrix in canonical form, with an empty diagonal."""
        return cls(np.asarray(matrix.indptr, np.int32), np.asarray(matrix.indices, np.int32))

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1

    @property
    def n_arcs(self) -> int:
        return len(self.indices)

    @property
    def out_degree(self) -> Ints:
        return np.diff(self.indptr)

    @property
    def in_degree(self) -> Ints:
        return self.transposed.out_degree

    @property
    def sources(self) -> Ints:
        """Each arc's source, in step with `indices`."""
        return np.repeat(np.arange(self.n_nodes, dtype=np.int32), self.out_degree)

    @property
    def unsigned(self) -> tuple[Unsigned, Unsigned]:
        """The two arrays, typed so that a hot loop need not test for negative indices."""
        return self.indptr.view(np.uint32), self.indices.view(np.uint32)

    @cached_property
    def transposed(self) -> Adjacency:
        """Row i lists the nodes that point to i."""
        return Adjacency.from_scipy(self.to_scipy(dtype=bool).tocsc())

    @cached_property
    def mutual(self) -> Flags:
        """Whether each arc is returned, in step with `indices`."""
        back = self.transposed
        return _in_both(self.indptr, self.indices, back.indptr, back.indices)

    @cached_property
    def components(self) -> Ints:
        """A label for each node's component, with directions ignored."""
        return _components(*self.unsigned)

    def symmetrised(self) -> Adjacency:
        """Every arc both ways."""
        return Adjacency.from_scipy(
            self.to_scipy(dtype=bool) + self.transposed.to_scipy(dtype=bool)
        )

    def neighbours(self, node: int) -> Ints:
        return self.indices[self.indptr[node] : self.indptr[node + 1]]

    def subgraph(self, keep: Flags) -> Adjacency:
        """The flagged nodes, renumbered in order, and the arcs among them."""
        if keep.shape != (self.n_nodes,):
            raise InputError(f"Expected one flag for each of the {self.n_nodes:,} artists.")
        return Adjacency(*_induced(self.indptr, self.indices, keep))

    def to_scipy(self, data: NDArray[Any] | None = None, *, dtype: Any = float) -> sparse.csr_array:
        """A matrix that shares this structure's arrays, holding `data`, or ones of `dtype`."""
        if data is None:
            data = np.ones(self.n_arcs, dtype)
        return sparse.csr_array((data, self.indices, self.indptr), shape=(self.n_nodes,) * 2)

    def __reduce__(self) -> tuple[Any, ...]:
        # Workers rebuild the cached arrays faster than a network delivers them.
        return Adjacency, (self.indptr, self.indices)


@kernel
def _in_both(indptr: Ints, indices: Ints, other_indptr: Ints, other_indices: Ints) -> Flags:
    found = np.zeros(len(indices), np.bool_)
    for node in range(len(indptr) - 1):
        arc, other = indptr[node], other_indptr[node]
        while arc < indptr[node + 1] and other < other_indptr[node + 1]:
            mine, theirs = indices[arc], other_indices[other]
            found[arc] = mine == theirs
            arc += mine <= theirs
            other += mine >= theirs
    return found


@kernel
def _induced(indptr: Ints, indices: Ints, keep: Flags) -> tuple[Ints, Ints]:
    renumbered = np.empty(len(keep), np.int32)
    n_kept = 0
    for node in range(len(keep)):
        renumbered[node] = n_kept if keep[node] else -1
        n_kept += keep[node]

    new_indptr = np.zeros(n_kept + 1, np.int32)
    new_indices = np.empty(len(indices) + 1, np.int32)
    n_arcs = 0
    for node in range(len(keep)):
        if keep[node]:
            for arc in range(indptr[node], indptr[node + 1]):
                # Writing first and advancing only for a kept target avoids a random branch.
                new_indices[n_arcs] = renumbered[indices[arc]]
                n_arcs += new_indices[n_arcs] >= 0
            new_indptr[renumbered[node] + 1] = n_arcs
    return new_indptr, new_indices[:n_arcs].copy()


@kernel
def _components(indptr: Unsigned, indices: Unsigned) -> Ints:
    """Union-find. scipy's search holds the GIL, and would be the slowest step of a sweep."""
    parent = np.arange(len(indptr) - 1).astype(np.uint32)
    for node in range(len(parent)):
        for other in indices[indptr[node] : indptr[node + 1]]:
            own = np.uint32(node)
            # Rem's method: climb from the later parent, and splice it under the earlier one.
            while parent[own] != parent[other]:
                if parent[own] < parent[other]:
                    own, other = other, own
                parent[own], own = parent[other], parent[own]

    labels = np.empty(len(parent), np.int32)
    n_labels = 0
    for node in range(len(parent)):
        labels[node] = n_labels if parent[node] == node else labels[parent[node]]
        n_labels += parent[node] == node
    return labels
