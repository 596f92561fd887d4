"""Bandits for rewards that change, behind one interface for simulation and for online use.

Names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

_NAMES_IN = {
    "agent": ["Agent"],
    "simulation": ["simulate"],
    "runs": ["Runs"],
    "experiments": ["reproduce"],
    "errors": ["InputError", "Unsupported"],
    "protocol": ["Policy", "Environment", "Problem", "UnitBall"],
    "policies.stochastic": [
        "ExploreThenCommit",
        "Elimination",
        "EpsilonGreedy",
        "UCB1",
        "KLUCB",
        "Thompson",
    ],
    "policies.adversarial": ["Exp3", "Exp3IX", "Rexp3"],
    "policies.linear": [
        "LinUCB",
        "OFUL",
        "LinearThompson",
        "SlidingWindowLinUCB",
        "DiscountedLinUCB",
    ],
    "policies.switching": ["DiscountedUCB", "SlidingWindowUCB", "CusumUCB", "GLRklUCB"],
    "policies.monotone": ["RAWUCB", "RedUCB", "RlessUCB", "RCBE"],
    "policies.lsd": ["ISICombUCB1", "CombUCB1", "CalibrationSequence", "LookAhead"],
    "policies.memory": ["OM", "O3M", "OMBlock", "BanditCombiner"],
    "policies.reference": ["OracleGreedy", "Cycle"],
    "environments.restless": ["Bernoulli", "Gaussian", "Switching", "Rising"],
    "environments.curves": ["RisingConcave", "RestedRising", "RestedRotting"],
    "environments.linear": ["Linear", "SwitchingLinear", "Contextual"],
    "environments.lsd": ["LastSwitch"],
    "environments.memory": ["LinearMemory"],
}
_MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name in _MODULE_OF:
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
