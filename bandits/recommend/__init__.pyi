from .catalogue import Catalogue
from .evaluation import evaluate
from .history import read_history
from .listening import read_listening
from .off_policy import estimate, evaluate_log
from .recommender import Recommender
from .simulation import invented_listening, simulate_satiation

__all__ = [
    "Catalogue",
    "Recommender",
    "estimate",
    "evaluate",
    "evaluate_log",
    "invented_listening",
    "read_history",
    "read_listening",
    "simulate_satiation",
]
