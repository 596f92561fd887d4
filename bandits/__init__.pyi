from . import plots, recommend
from .agent import Agent
from .environments.curves import RestedRising, RestedRotting, RisingConcave
from .environments.linear import Contextual, Linear, SwitchingLinear
from .environments.lsd import LastSwitch
from .environments.memory import LinearMemory
from .environments.restless import Bernoulli, Gaussian, Rising, Switching
from .errors import InputError, Unsupported
from .experiments import reproduce
from .policies.adversarial import Exp3, Exp3IX, Rexp3
from .policies.linear import OFUL, DiscountedLinUCB, LinearThompson, LinUCB, SlidingWindowLinUCB
from .policies.lsd import CalibrationSequence, CombUCB1, ISICombUCB1, LookAhead
from .policies.memory import O3M, OM, BanditCombiner, OMBlock
from .policies.monotone import RAWUCB, RCBE, RedUCB, RlessUCB
from .policies.reference import Cycle, OracleGreedy
from .policies.stochastic import (
    KLUCB,
    UCB1,
    Elimination,
    EpsilonGreedy,
    ExploreThenCommit,
    Thompson,
)
from .policies.switching import CusumUCB, DiscountedUCB, GLRklUCB, SlidingWindowUCB
from .protocol import Environment, Policy, Problem, UnitBall
from .runs import Runs
from .simulation import simulate

__all__ = [
    "KLUCB",
    "O3M",
    "OFUL",
    "OM",
    "RAWUCB",
    "RCBE",
    "UCB1",
    "Agent",
    "BanditCombiner",
    "Bernoulli",
    "CalibrationSequence",
    "CombUCB1",
    "Contextual",
    "CusumUCB",
    "Cycle",
    "DiscountedLinUCB",
    "DiscountedUCB",
    "Elimination",
    "Environment",
    "EpsilonGreedy",
    "Exp3",
    "Exp3IX",
    "ExploreThenCommit",
    "GLRklUCB",
    "Gaussian",
    "ISICombUCB1",
    "InputError",
    "LastSwitch",
    "LinUCB",
    "Linear",
    "LinearMemory",
    "LinearThompson",
    "LookAhead",
    "OMBlock",
    "OracleGreedy",
    "Policy",
    "Problem",
    "RedUCB",
    "RestedRising",
    "RestedRotting",
    "Rexp3",
    "Rising",
    "RisingConcave",
    "RlessUCB",
    "Runs",
    "SlidingWindowLinUCB",
    "SlidingWindowUCB",
    "Switching",
    "SwitchingLinear",
    "Thompson",
    "UnitBall",
    "Unsupported",
    "plots",
    "recommend",
    "reproduce",
    "simulate",
]
