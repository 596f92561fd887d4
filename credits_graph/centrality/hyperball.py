"""HyperBall: every node is a source at once, and each counter estimates the size of its ball."""

from collections.abc import Iterator

import numpy as np

from ..adjacency import Adjacency
from ..progress import progress_bar
from .balls import Balls
from .counters import hashed_registers, register_counter, standard_error
from .reach import MEDIAN_OF_ERROR, Reach


def hyperball_reach(adjacency: Adjacency, *, registers: int, seed: int) -> Reach:
    balls = Balls(adjacency, register_counter(registers))
    with progress_bar("HyperBall", unit="round") as bar:
        for n_rounds in grow_from_all(balls, seed):
            bar.update(n_rounds)
    return Reach(balls.sums, np.array(balls.gains), "hyperball", hyperball_error(registers))


def grow_from_all(balls: Balls, seed: int) -> Iterator[int]:
    n_nodes, registers = balls.current.shape
    nodes = np.arange(n_nodes, dtype=np.int32)
    return balls.grow(nodes, *hashed_registers(n_nodes, registers, seed))


def hyperball_error(registers: int) -> float:
    return MEDIAN_OF_ERROR * standard_error(registers)
