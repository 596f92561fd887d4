"""The study of genres: threshold sweeps, null models and Bayesian comparisons."""

from .comparison import Comparison
from .genre_comparisons import GenreComparisons, compare_genres
from .mixing import GenreMatrix, genre_matrix
from .pairwise import compare
from .rewiring import RewiringNull, rewiring_null
from .sgc_agreement import SgcNull, sgc_null
from .thresholds import Sweep, sweep

__all__ = [
    "Comparison",
    "GenreComparisons",
    "GenreMatrix",
    "RewiringNull",
    "SgcNull",
    "Sweep",
    "compare",
    "compare_genres",
    "genre_matrix",
    "rewiring_null",
    "sgc_null",
    "sweep",
]
