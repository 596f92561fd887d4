"""The memory matrix A = (A0 + the sum of a a' over the last m actions)^gamma (thesis, eq. 5.2)."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..checks import Floats, numbers
from ..compiled import jitable, state
from ..errors import InputError

TINY = 1e-12


def checked_base(base: Any, dim: int, gamma: float) -> Floats:
    """A0 as an array: the identity by default."""
    if base is None:
        return np.eye(dim)
    base = numbers("base", base, ndim=2)
    if base.shape != (dim, dim) or not np.allclose(base, base.T):
        raise InputError(f"base must be a symmetric {dim} by {dim} matrix")
    smallest = np.linalg.eigvalsh(base)[0]
    if smallest < (TINY if gamma < 0 else -TINY):
        needed = "positive definite when gamma < 0" if gamma < 0 else "positive semi-definite"
        raise InputError(f"base must be {needed}, but has the eigenvalue {smallest:.3g}")
    return (base + base.T) / 2


@jitable
def _rotate(matrix: Floats, p: int, q: int, cos: float, sin: float) -> None:
    for k in range(matrix.shape[1]):
        left, right = matrix[p, k], matrix[q, k]
        matrix[p, k], matrix[q, k] = cos * left - sin * right, sin * left + cos * right


@jitable
def diagonalise(matrix: Floats, axes: Floats) -> None:
    """Turn a symmetric matrix into its eigenvalues, and the rows of `axes` into its eigenvectors.

    Planning does this thousands of times a block on tiny matrices, where Jacobi's rotations are
    several times quicker than a call to LAPACK.
    """
    dim = len(matrix)
    for p in range(dim):
        for q in range(dim):
            axes[p, q] = p == q
    for _ in range(50):
        settled = True
        for p in range(dim):
            for q in range(p + 1, dim):
                first, last, off = matrix[p, p], matrix[q, q], matrix[p, q]
                if abs(off) <= 1e-13 * (abs(first) + abs(last)):
                    continue
                settled = False
                half_gap = (last - first) / 2
                tan = off / (half_gap + math.copysign(math.sqrt(half_gap**2 + off**2), half_gap))
                cos = 1 / math.sqrt(1 + tan * tan)
                _rotate(matrix, p, q, cos, tan * cos)
                _rotate(axes, p, q, cos, tan * cos)
                for k in range(dim):
                    matrix[k, p], matrix[k, q] = matrix[p, k], matrix[q, k]
                matrix[p, p], matrix[q, q] = first - tan * off, last + tan * off
                matrix[p, q] = matrix[q, p] = 0.0
        if settled:
            return


@state()
class MemoryMatrix(NamedTuple):
    """A, in its eigenbasis. `recall` sets it from some actions, and `apply` multiplies by it."""

    base: Floats
    values: Floats  # The eigenvalues before the power, on the diagonal.
    axes: Floats
    powers: Floats

    @classmethod
    def over(cls, base: Floats) -> MemoryMatrix:
        return cls(base, np.zeros_like(base), np.zeros_like(base), np.zeros(len(base)))

    def recall(self, actions: Floats, gamma: float) -> None:
        dim = len(self.base)
        for i in range(dim):
            for j in range(dim):
                entry = self.base[i, j]
                for past in range(len(actions)):
                    entry += actions[past, i] * actions[past, j]
                self.values[i, j] = entry
        diagonalise(self.values, self.axes)
        for i in range(dim):
            self.powers[i] = (self.values[i, i] if self.values[i, i] > TINY else 0.0) ** gamma

    def along(self, axis: int, vector: Floats) -> float:
        total = 0.0
        for j in range(len(vector)):
            total += self.axes[axis, j] * vector[j]
        return total

    def apply(self, vector: Floats, out: Floats) -> None:
        """Add A `vector` to `out`."""
        for i in range(len(vector)):
            weight = self.powers[i] * self.along(i, vector)
            for j in range(len(vector)):
                out[j] += weight * self.axes[i, j]

    def slope(self, i: int, j: int, gamma: float) -> float:
        """The divided difference of x^gamma between two eigenvalues."""
        first, second = self.values[i, i], self.values[j, j]
        if abs(first - second) > 1e-7:
            return (self.powers[i] - self.powers[j]) / (first - second)
        if first > TINY:
            return gamma * self.powers[i] / first
        return 1.0 if gamma == 1 else 0.0

    def pull_back(
        self, left: Floats, right: Floats, actions: Floats, gamma: float, out: Floats
    ) -> None:
        """Add to `out` the gradient of left' A right in the recalled actions (Daleckii-Krein)."""
        for i in range(len(left)):
            left_i, right_i = self.along(i, left), self.along(i, right)
            for j in range(len(left)):
                cross = left_i * self.along(j, right) + right_i * self.along(j, left)
                cross *= self.slope(i, j, gamma)
                for past in range(len(actions)):
                    weight = cross * self.along(j, actions[past])
                    for k in range(len(left)):
                        out[past, k] += weight * self.axes[i, k]


def memory_matrix(actions: Any, gamma: float, *, base: Any = None) -> Floats:
    """A for some recent actions, one to a row.

    >>> memory_matrix([[1, 0], [1, 0]], -1).round(3).tolist()
    [[0.333, 0.0], [0.0, 1.0]]
    """
    actions = np.asarray(actions, dtype=float)
    values, axes = np.linalg.eigh(checked_base(base, actions.shape[1], gamma) + actions.T @ actions)
    return (axes * np.where(values > TINY, values, 0.0) ** gamma) @ axes.T
