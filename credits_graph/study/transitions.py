"""Finding where the lead passes from one group to another, along a sweep."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from ..adjacency import Flags, Floats

MIN_SIZE = 5
LASTING = 3
SIGNIFICANCE = 0.005
# Means that differ by less than this share differ only by the solvers' error.
RESOLUTION = 1e-3

NOBODY = -1


class Transition(NamedTuple):
    """The step at which `after`, the next leader, overtakes `before`. All three are positions."""

    step: int
    before: int
    after: int


class Reign(NamedTuple):
    leader: int
    steps: list[int]


def find_transitions(n: Floats, mean: Floats, sd: Floats) -> list[Transition]:
    """The lasting changes of leader. Each array has a row per threshold and a column per group.

    Some group always has the highest mean, and nested graphs make chance leads last too. So the
    old leader must have been clearly ahead of the new one, and the new must be clearly ahead of
    the old. A lead that passes only because a group has dwindled away is no transition.
    """
    mean = np.where(n >= MIN_SIZE, mean, np.nan)
    # On a coarse grid, two steps already span a large part of the sweep.
    lasting = LASTING if len(n) > 20 else 2

    def dominates(reign: Reign, rival: int) -> bool:
        pair = np.ix_(reign.steps, [reign.leader, rival])
        return int(_clearly_ahead(n[pair].T, mean[pair].T, sd[pair].T).sum()) >= lasting

    transitions: list[Transition] = []
    earlier: list[Reign] = []
    for reign in _reigns(mean, lasting):
        for old in reversed(earlier):
            if dominates(old, reign.leader) and dominates(reign, old.leader):
                transitions.append(
                    Transition(_overtaking(mean, old, reign), old.leader, reign.leader)
                )
                earlier = []
                break
        earlier.append(reign)
    return transitions


def _overtaking(mean: Floats, old: Reign, new: Reign) -> int:
    """The step from which the new leader stays ahead of the old. Others may lead in between."""
    step = new.steps[0]
    while mean[step - 1, new.leader] > mean[step - 1, old.leader]:
        step -= 1
    return step


def _reigns(mean: Floats, lasting: int) -> list[Reign]:
    """The lasting runs of one leader, each joined across any flickers that interrupt it."""
    leaders = [NOBODY if np.isnan(row).all() else int(np.nanargmax(row)) for row in mean]
    reigns: list[Reign] = []
    for leader, run in groupby(range(len(leaders)), leaders.__getitem__):
        steps = list(run)
        if reigns and reigns[-1].leader == leader:
            reigns[-1].steps.extend(steps)
        elif leader != NOBODY and len(steps) >= lasting:
            reigns.append(Reign(leader, steps))
    return reigns


def _clearly_ahead(n: Floats, mean: Floats, sd: Floats) -> Flags:
    """Welch's one-sided test of the first row against the second, at each step."""
    gap = mean[0] - mean[1]
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = sd**2 / n
        total = variance.sum(axis=0)
        freedom = total**2 / (variance**2 / (n - 1)).sum(axis=0)
        p_value = np.where(total > 0, stdtr(freedom, -gap / np.sqrt(total)), 0)
    return (gap > RESOLUTION * mean[0]) & (p_value < SIGNIFICANCE)
