"""The environments of the papers' experiments. Arms are numbered from 0."""

import math

import numpy as np

from ..environments.curves import RisingConcave
from ..environments.lsd import LastSwitch
from ..environments.memory import LinearMemory


def lsd_spike() -> LastSwitch:
    """Eq. 4.37. Its best cycle has three spikes, one long rest of arm 1, and five plain pulls."""
    spike = [0, 0.95, 0, 0, 0, 0, 0, 0]
    slow = [0.14, 0.14, 0.14, 0.14, 0.16, 0.14, 0.14, 0.96]
    return LastSwitch(
        rested=[spike, slow, *[[0.15] * 8] * 3],
        repeated=[[0], [0.14], *[[0.15]] * 3],
        best=(3 * 0.95 + 0.96 + 5 * 0.15) / 9,
    )


def lsd_alternate() -> LastSwitch:
    """Eq. 4.38. Taking the arms in turn is best."""
    return LastSwitch(rested=[[0.95], [0.05]], repeated=[[0.06], [0.05]], best=0.5)


def memory_rotting() -> LinearMemory:
    # Off an axis, round-off would knock oracle greedy out of its rut and into a good cycle.
    return LinearMemory([1, 0, 0], memory=2, gamma=-3)


def memory_rising() -> LinearMemory:
    return LinearMemory([0.1, math.sqrt(0.99)], memory=2, gamma=1, base=[[1, 0], [0, 0]])


def memory_isotropic(seed: int) -> LinearMemory:
    theta = np.random.default_rng(seed).standard_normal(3)
    return LinearMemory(theta / np.linalg.norm(theta), memory=1, gamma=2)


def rising(rounds: int) -> RisingConcave:
    """The poster's five arms, stretched over `rounds`."""
    heights = [0.129751, 0.713183, 0.396852, 0.222466, 0.283925]
    speeds = np.array([0.084620, 0.139606, 0.081762, 0.973412, 0.562752])
    return RisingConcave(heights, rates=50 * speeds / rounds, noise=0.1)
