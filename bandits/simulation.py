"""Many seeded runs of some policies in one environment."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

import numba
import numpy as np
from tqdm import tqdm

from .checks import count, whole
from .compiled import is_compilable
from .errors import InputError
from .learners import check_policy
from .loop import Run
from .protocol import Environment, Policy
from .runs import Runs


def simulate(
    policies: Policy | Iterable[Policy] | Mapping[str, Policy],
    environment: Environment,
    *,
    rounds: int,
    runs: int = 10,
    seed: int = 0,
    points: int = 200,
    executor: Executor | None = None,
    compiled: bool = True,
    keep_learners: bool = False,
) -> Runs:
    """Play each policy `runs` times, and record running totals at `points` evenly spaced rounds.

    A dict of policies names them. Runs go to all cores, or to `executor`, with the same results.
    `compiled=False` plays in plain Python, where a debugger can follow.

    >>> import bandits as bd
    >>> runs = bd.simulate(bd.Cycle([0, 1]), bd.Bernoulli([0.0, 1.0]), rounds=100, runs=1)
    >>> runs.totals[["reward", "regret"]].to_numpy().tolist()
    [[50.0, 50.0]]
    """
    named = _named(policies)
    if not isinstance(environment, Environment):
        raise InputError(f"the environment must be a bandits.Environment, not {environment!r}")
    count("the environment's n_arms", getattr(environment, "n_arms", None))
    rounds, runs, seed = count("rounds", rounds), count("runs", runs), whole("seed", seed)
    points = min(count("points", points), rounds)
    marks = np.arange(1, points + 1) * rounds // points
    tasks = {
        (name, number): Run(policy, environment, marks, seed, number, compiled, keep_learners)
        for name, policy in named.items()
        for number in range(runs)
    }
    # Starting each policy here also reports a mismatch before any time is spent.
    starts = [tasks[name, 0].prepare()[:2] for name in named]
    if executor is not None:
        results = executor.map(Run.__call__, tasks.values())
    elif compiled and all(is_compilable(part) for start in starts for part in start):
        results = _on_threads(tasks.values())
    else:
        results = (task() for task in tasks.values())
    shown = tqdm(results, "Simulating", len(tasks), leave=False, unit="run", delay=2, disable=None)
    return Runs.gather(dict(zip(tasks, shown, strict=True)))


def _on_threads(tasks: Iterable[Run]) -> Iterator[Any]:
    cancelled = threading.Event()
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:  # type: ignore[attr-defined]
        try:
            yield from pool.map(lambda task: task(cancelled), tasks)
        finally:
            cancelled.set()


def _named(policies: Any) -> dict[str, Policy]:
    if isinstance(policies, Mapping):
        named = {name: check_policy(policy) for name, policy in policies.items()}
    else:
        named = {}
        for policy in map(check_policy, policies if isinstance(policies, Iterable) else [policies]):
            if policy.name in named:
                raise InputError(f"two policies are called {policy.name}: name them in a dict")
            named[policy.name] = policy
    if not named:
        raise InputError("there is no policy to simulate")
    return named
