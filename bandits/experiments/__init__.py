"""The papers' experiments, by name. This module loads nothing heavy, so that help is quick."""

from concurrent.futures import Executor
from typing import TYPE_CHECKING

from ..errors import InputError

if TYPE_CHECKING:
    from .reproduction import Reproduction

TITLES = {
    "lsd-spike": "Last Switch Dependent arms, one with a spike",
    "lsd-alternate": "Last Switch Dependent arms, best taken in turn",
    "memory-rotting": "A rotting linear bandit with memory",
    "memory-rising": "A rising linear bandit with memory",
    "memory-regret": "Regret of O3M and OM-Block, by horizon",
    "rising": "Restless rising concave arms",
}


def file_names(name: str) -> tuple[str, str]:
    """The table and the figure that an experiment writes."""
    return "results.csv", f"{name}.png"


def reproduce(
    name: str,
    *,
    rounds: int | None = None,
    runs: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> "Reproduction":
    """Run an experiment with the papers' settings, or with another number of `rounds` or `runs`."""
    if name not in TITLES:
        raise InputError(f"unknown experiment {name!r}; choose from {', '.join(TITLES)}")
    from ..simulation import simulate
    from .designs import DESIGNS
    from .reproduction import Reproduction

    design = DESIGNS[name]
    parts = [
        simulate(
            policies,
            environment,
            rounds=horizon,
            runs=design.runs if runs is None else runs,
            seed=seed,
            executor=executor,
        )
        for policies, environment, horizon in design.plan(rounds, seed)
    ]
    return Reproduction(name, TITLES[name], design.measure, tuple(parts))
