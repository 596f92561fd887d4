"""Which policies each experiment compares, under the papers' names and settings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..checks import count, whole
from ..errors import InputError
from ..policies.adversarial import Rexp3
from ..policies.linear import OFUL
from ..policies.lsd import CalibrationSequence, CombUCB1, ISICombUCB1, LookAhead
from ..policies.memory import O3M, BanditCombiner, OMBlock
from ..policies.monotone import RCBE, RlessUCB
from ..policies.reference import Cycle, OracleGreedy
from ..policies.stochastic import UCB1
from ..protocol import Environment, Policy
from . import instances

Simulations = Iterator[tuple[dict[str, Policy], Environment, int]]


@dataclass(frozen=True)
class Design:
    simulations: Callable[[int, int], Simulations]  # From the horizon and the seed.
    rounds: int
    runs: int
    measure: str

    def plan(self, rounds: int | None, seed: int) -> Simulations:
        horizon = self.rounds if rounds is None else count("rounds", rounds)
        return self.simulations(horizon, whole("seed", seed))


def _lsd_spike(rounds: int, seed: int) -> Simulations:
    policies = {
        "ISI-CombUCB1": ISICombUCB1(block=4, streak=1),
        "CombUCB1": CombUCB1(block=3, streak=1),
        "OracleGreedy": OracleGreedy(),
        "CS-best": CalibrationSequence(block=3, streak=1, order=[4, 3, 2, 1, 0]),
        "CS-worst": CalibrationSequence(block=3, streak=1, order=[0, 1, 2, 3, 4]),
        "LookAhead": LookAhead(),
    }
    yield policies, instances.lsd_spike(), rounds


def _lsd_alternate(rounds: int, seed: int) -> Simulations:
    policies = {
        "ISI-CombUCB1": ISICombUCB1(block=11, streak=1),
        "CombUCB1": CombUCB1(block=10, streak=1),
        "OracleGreedy": OracleGreedy(),
        "LookAhead": LookAhead(),
    }
    yield policies, instances.lsd_alternate(), rounds


def _memory_rotting(rounds: int, seed: int) -> Simulations:
    policies = {
        "O3M": O3M(memory=2, gamma=-3, length=20),
        "Combiner gamma": BanditCombiner(memories=[2], gammas=[-4, -3, -2, -1, 0], length=20),
        "Combiner m": BanditCombiner(memories=[0, 2, 3], gammas=[-3], length=20),
        "OFUL": OFUL(),
        "OracleGreedy": OracleGreedy(),
    }
    yield policies, instances.memory_rotting(), rounds


def _memory_rising(rounds: int, seed: int) -> Simulations:
    environment = instances.memory_rising()
    policies = {
        "O3M": O3M(memory=2, gamma=1, length=10, base=environment.base),
        "OFUL": OFUL(),
        "OracleGreedy": OracleGreedy(),
        "pi_2": Cycle([[0, 1]]),
    }
    yield policies, environment, rounds


def _memory_regret(rounds: int, seed: int) -> Simulations:
    """Each block length L at the horizon that it is tuned for, up to `rounds`."""
    if rounds < 32:
        raise InputError("memory-regret needs 32 rounds or more, OM-Block's shortest horizon")
    for name, recipe, power in ("O3M", O3M, 4), ("OM-Block", OMBlock, 5):
        length = 1
        while (horizon := (length + 1) ** power) <= rounds:
            policy = recipe(memory=1, gamma=2, length=length)
            yield {name: policy}, instances.memory_isotropic(seed), horizon
            length += 1


def _rising(rounds: int, seed: int) -> Simulations:
    policies: dict[str, Policy] = {
        "RC-BE": RCBE(),
        "Rexp3": Rexp3(),
        "R-less-UCB": RlessUCB(),
        "UCB1": UCB1(exploration=4),
    }
    yield policies, instances.rising(rounds), rounds


DESIGNS = {
    "lsd-spike": Design(_lsd_spike, 5_112, 10, "reward"),
    "lsd-alternate": Design(_lsd_alternate, 5_060, 10, "reward"),
    "memory-rotting": Design(_memory_rotting, 1_200, 5, "reward"),
    "memory-rising": Design(_memory_rising, 1_200, 5, "reward"),
    "memory-regret": Design(_memory_regret, 7**5, 5, "regret"),
    "rising": Design(_rising, 5_000_000, 4, "regret"),
}
