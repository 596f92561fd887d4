"""Artist recommendations from feature tables and feedback, and the means to evaluate them.

Names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

_MODULE_OF = {
    "Catalogue": "catalogue",
    "Recommender": "recommender",
    "read_history": "history",
    "read_listening": "listening",
    "evaluate": "evaluation",
    "estimate": "off_policy",
    "evaluate_log": "off_policy",
    "invented_listening": "simulation",
    "simulate_satiation": "simulation",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
