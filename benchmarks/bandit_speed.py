"""Simulation and online use beside river, MABWiser and a bare NumPy loop; and the reproductions.

Every contender plays one run on one thread, drawing the same kind of reward. A slow one plays
fewer rounds, and its time is scaled up to the job's.
"""

import math
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from mabwiser.mab import MAB, LearningPolicy
from river import bandit

import bandits as bd
from bandits.experiments import TITLES, instances

from .harness import Timing, best_seconds, python_command

Player = Callable[[int], object]  # Plays this many rounds.

MEANS = np.linspace(0.1, 0.9, 10)
_rng = np.random.default_rng(0)
FEATURES, THETA, NOISE = _rng.normal(size=(100, 16)) / 4, _rng.normal(size=16) / 4, 0.1
CONTEXT = FEATURES[0]
LINEAR_MEANS = FEATURES @ THETA


def coin(arm: int) -> float:
    return float(_rng.random() < MEANS[arm])


def noisy(arm: int) -> float:
    return LINEAR_MEANS[arm] + NOISE * _rng.standard_normal()


def numpy_ucb(rounds: int) -> None:
    pulls, sums = np.full(len(MEANS), 1e-9), np.zeros(len(MEANS))
    for t in range(2, rounds + 2):
        arm = (sums / pulls + np.sqrt(2 * math.log(t) / pulls)).argmax()
        pulls[arm] += 1
        sums[arm] += coin(arm)


def numpy_linucb(rounds: int) -> None:
    inverse, moment = np.eye(len(THETA)), np.zeros(len(THETA))
    for _ in range(rounds):
        spread = FEATURES @ inverse
        arm = (spread @ moment + np.sqrt(np.einsum("ij,ij->i", spread, FEATURES))).argmax()
        inverse -= np.outer(spread[arm], spread[arm]) / (1 + spread[arm] @ FEATURES[arm])
        moment += noisy(arm) * FEATURES[arm]


def river_ucb(rounds: int) -> None:
    policy, arms = bandit.UCB(delta=1, seed=0), list(range(len(MEANS)))
    for _ in range(rounds):
        arm = policy.pull(arms)
        policy.update(arm, coin(arm))


def river_linucb(rounds: int) -> None:
    policy, arms = bandit.LinUCBDisjoint(seed=0), list(range(len(FEATURES)))
    context = dict(enumerate(CONTEXT.tolist()))
    for _ in range(rounds):
        arm = policy.pull(arms, context=context)
        policy.update(arm, context, noisy(arm))


def mabwiser_ucb(rounds: int) -> None:
    arms = list(range(len(MEANS)))
    policy = MAB(arms, LearningPolicy.UCB1())
    policy.fit(arms, [coin(arm) for arm in arms])
    for _ in range(rounds):
        arm = policy.predict()
        policy.partial_fit([arm], [coin(arm)])


def mabwiser_linucb(rounds: int) -> None:
    policy = MAB(list(range(len(FEATURES))), LearningPolicy.LinUCB())
    policy.fit([0], [noisy(0)], CONTEXT[None])
    for _ in range(rounds):
        arm = policy.predict(CONTEXT[None])
        policy.partial_fit([arm], [noisy(arm)], CONTEXT[None])


def agent_ucb(rounds: int) -> None:
    agent = bd.Agent(bd.UCB1(), range(len(MEANS)))
    for _ in range(rounds):
        arm = agent.select()
        agent.update(arm, coin(arm))


def agent_shared_linucb(rounds: int) -> None:
    agent = bd.Agent(bd.LinUCB(), FEATURES)
    for _ in range(rounds):
        arm = agent.select()
        agent.update(arm, noisy(arm))


def agent_per_arm_linucb(rounds: int) -> None:
    agent = bd.Agent(bd.LinUCB(), range(len(FEATURES)), context=len(CONTEXT))
    for _ in range(rounds):
        arm = agent.select(context=CONTEXT)
        agent.update(arm, noisy(arm), context=CONTEXT)


def simulation(policy: bd.Policy, environment: bd.Environment) -> Player:
    return lambda rounds: bd.simulate(policy, environment, rounds=rounds, runs=1)


def round_seconds(play: Player, rounds: int) -> float:
    return best_seconds(partial(play, rounds)) / rounds


def race(job: str, play: Player, rounds: int, peers: dict[str, float], target: str) -> Timing:
    each = round_seconds(play, rounds)
    return Timing(
        f"{job}, {rounds:,} rounds",
        each * rounds,
        {name: seconds * rounds for name, seconds in peers.items()},
        f"{1 / each:,.0f} rounds/s" + (target and f"; target {target}"),
    )


def beside_libraries() -> Iterator[Timing]:
    simulated = "30x the fastest library, 3x NumPy"
    peers = {
        "NumPy loop": round_seconds(numpy_ucb, 50_000),
        "river": round_seconds(river_ucb, 20_000),
        "MABWiser": round_seconds(mabwiser_ucb, 1000),
    }
    play = simulation(bd.UCB1(), bd.Bernoulli(MEANS))
    yield race("simulate UCB1, 10 arms", play, 5_000_000, peers, simulated)
    yield race("simulate UCB1, 10 arms", play, 1000, peers, "")
    yield race("Agent UCB1, 10 arms", agent_ucb, 50_000, peers, "1x river")

    # river and MABWiser have only a model for each arm, and the NumPy loop shares one.
    libraries = {
        "river": round_seconds(river_linucb, 200),
        "MABWiser": round_seconds(mabwiser_linucb, 50),
    }
    peers = {"NumPy loop": round_seconds(numpy_linucb, 10_000), **libraries}
    shared = simulation(bd.LinUCB(), bd.Linear(THETA, arms=FEATURES, noise=NOISE))
    per_arm = simulation(bd.LinUCB(), bd.Contextual(FEATURES, noise=NOISE))
    job, online = "LinUCB, 100 arms, 16 features", "20x the fastest library"
    yield race(f"simulate shared {job}", shared, 100_000, peers, simulated)
    yield race(f"simulate per-arm {job}", per_arm, 20_000, libraries, "30x the fastest library")
    yield race(f"Agent shared {job}", agent_shared_linucb, 20_000, peers, online)
    yield race(f"Agent per-arm {job}", agent_per_arm_linucb, 10_000, libraries, online)


def papers_policies() -> Iterator[Timing]:
    spike, rotting = instances.lsd_spike(), instances.memory_rotting()
    rising = instances.rising(5_000_000)
    for job, policy, environment, rounds, target in [
        ("ISI-CombUCB1 on lsd-spike", bd.ISICombUCB1(block=4, streak=1), spike, 200_000, "100,000"),
        ("LookAhead on lsd-spike", bd.LookAhead(), spike, 50_000, ""),
        ("O3M on memory-rotting", bd.O3M(memory=2, gamma=-3, length=20), rotting, 1200, "2,000"),
        ("RC-BE on rising", bd.RCBE(), rising, 5_000_000, "5,000,000"),
    ]:
        yield race(job, simulation(policy, environment), rounds, {}, target)


def command_line() -> Iterator[Timing]:
    for job, *arguments in (
        ("import bandits", "-c", "import bandits"),
        ("--help", "-m", "bandits", "--help"),
    ):
        yield Timing(job, best_seconds(python_command(*arguments)), note="target 0.3 s")
    for name in TITLES:
        with tempfile.TemporaryDirectory() as folder:
            env = os.environ | {"NUMBA_CACHE_DIR": folder}
            command = python_command("-m", "bandits", "reproduce", name, "--out", folder, env=env)
            cold, warm = (best_seconds(command, repeats=1) for _ in range(2))
        yield Timing(f"reproduce {name}", warm, note=f"{cold:.1f} s with compiling; target 60 s")


def run() -> Iterator[Timing]:
    yield from beside_libraries()
    yield from papers_policies()
    yield from command_line()
