"""Online ridge regression, the state of every linear policy."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..checks import Floats, Ints
from ..compiled import jitable, state
from .parts import assign, dot, normalise, randomise


@state()
class Ridge(NamedTuple):
    """Some independent regressions, each with V = penalty I + the sum of x x'.

    It keeps a root R with R R' = V⁻¹ (Potter's update). Round-off can make an updated inverse
    indefinite when features differ much in scale, but never R R'.
    """

    theta: Floats  # (models, dim)
    root: Floats  # (models, dim, dim)
    log_volume: Floats  # ln det(V / penalty)
    penalty: float

    @classmethod
    def empty(cls, dim: int, *, models: int = 1, penalty: float = 1.0) -> Ridge:
        root = np.tile(np.eye(dim) / math.sqrt(penalty), (models, 1, 1))
        return cls(np.zeros((models, dim)), root, np.zeros(models), float(penalty))

    def whiten(self, model: int, vector: Floats) -> Floats:
        """R'x, whose length is the standard error of the prediction at x, per unit of noise."""
        root, whitened = self.root[model], np.zeros(len(vector))
        for i in range(len(vector)):
            entry = vector[i]
            for j in range(len(vector)):
                whitened[j] += entry * root[i, j]
        return whitened

    def learn(self, model: int, vector: Floats, reward: float, weight: float) -> None:
        """Learn a sample. A weight of -1 unlearns one."""
        theta, root, whitened = self.theta[model], self.root[model], self.whiten(model, vector)
        growth = max(1 + weight * dot(whitened, whitened), 1e-12)
        step = weight * (reward - dot(theta, vector)) / growth
        narrowing = weight / (growth + math.sqrt(growth))
        for i in range(len(vector)):
            gain = dot(root[i], whitened)
            theta[i] += step * gain
            for j in range(len(vector)):
                root[i, j] -= narrowing * gain * whitened[j]
        self.log_volume[model] += math.log(growth)

    def reset(self, model: int) -> None:
        self.log_volume[model] = 0.0
        for i in range(self.theta.shape[1]):
            self.theta[model, i] = 0.0
            for j in range(self.theta.shape[1]):
                self.root[model, i, j] = (i == j) / math.sqrt(self.penalty)

    def bound(self, model: int, vector: Floats, radius: float) -> float:
        """The highest reward of x over the confidence ellipsoid: θ'x + radius |R'x|."""
        whitened = self.whiten(model, vector)
        return dot(self.theta[model], vector) + radius * math.sqrt(dot(whitened, whitened))

    def optimist(self, model: int, vector: Floats, radius: float) -> Floats:
        """The θ that attains `bound`, which is also the gradient of `bound` at x."""
        direction, theta = self.whiten(model, vector), np.empty(len(vector))
        normalise(direction)
        for i in range(len(vector)):
            theta[i] = self.theta[model, i] + radius * dot(self.root[model, i], direction)
        return theta

    def sample(self, model: int, scale: float, rng: Generator) -> Floats:
        """A θ from the normal law with covariance scale² V⁻¹."""
        noise, theta = np.empty(self.theta.shape[1]), np.empty(self.theta.shape[1])
        for i in range(len(noise)):
            noise[i] = scale * rng.standard_normal()
        for i in range(len(noise)):
            theta[i] = self.theta[model, i] + dot(self.root[model, i], noise)
        return theta

    def best_on_ball(self, radius: float, rng: Generator) -> Floats:
        """The unit vector with the highest `bound` in model 0.

        Each step raises the bound. A start near θ keeps θ's sign along each axis of the
        ellipsoid, as the global maximum does.
        """
        action = np.empty(self.theta.shape[1])
        randomise(action, rng)
        for i in range(len(action)):
            action[i] = self.theta[0, i] + 1e-3 * action[i]
        normalise(action)
        for _ in range(100):
            better = self.optimist(0, action, radius)
            normalise(better)
            settled = dot(action, better) > 1 - 1e-10
            assign(action, better)
            if settled:
                break
        return action


@jitable
def shared_bounds(
    theta: Floats, root: Floats, arms: Ints, vectors: Floats, radius: float
) -> Floats:
    """`Ridge.bound` for many arms under one model, by a single matrix product."""
    dim = len(theta)
    offered, factors = np.empty((len(arms), dim)), np.empty((dim + 1, dim))
    for position in range(len(arms)):
        arm = arms[position]
        for i in range(dim):
            offered[position, i] = vectors[arm, i]
    for i in range(dim):
        factors[dim, i] = theta[i]
        for j in range(dim):
            factors[j, i] = root[i, j]
    # With arms along the rows of the product, the sums below run in SIMD lanes.
    product, bounds = np.dot(factors, offered.T), np.zeros(len(arms))
    for i in range(dim):
        for position in range(len(arms)):
            bounds[position] += product[i, position] * product[i, position]
    for position in range(len(arms)):
        bounds[position] = product[dim, position] + radius * math.sqrt(bounds[position])
    return bounds
