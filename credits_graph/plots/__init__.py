"""Figures. Each function returns a matplotlib `Figure`, and changes no global style.

A genre has one colour in all of them. Jupyter shows a returned figure; `save` writes it.
"""

from .artists import citation_map, degree_map
from .distributions import distances, violins
from .grids import credit_matrix, verdict_matrix
from .intervals import forest, inside_shares, rewiring
from .labels import LOG_MEASURES
from .network import neighbourhood
from .output import save, to_svg
from .style import colour_of
from .sweeps import model_curves, sweep_curves, sweep_sizes

__all__ = [
    "LOG_MEASURES",
    "citation_map",
    "colour_of",
    "credit_matrix",
    "degree_map",
    "distances",
    "forest",
    "inside_shares",
    "model_curves",
    "neighbourhood",
    "rewiring",
    "save",
    "sweep_curves",
    "sweep_sizes",
    "to_svg",
    "verdict_matrix",
    "violins",
]
