"""Any set of measures on bare arrays, for callers that score many graphs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..adjacency import Adjacency
from ..errors import InputError
from .eigenvector import eigenvector_scores
from .methods import Distances
from .pagerank import pagerank_scores

CENTRALITIES = ("in_degree", "closeness", "lin", "harmonic", "pagerank")
GEOMETRIC = ("closeness", "lin", "harmonic", "coreachable")
MEASURES = (*CENTRALITIES, "coreachable", "eigenvector")


@dataclass(frozen=True)
class Scores:
    """An array for each measure. The other fields describe the geometric ones, as in `Reach`."""

    values: dict[str, NDArray[Any]]
    method: str = "exact"
    error: float = 0.0
    pairs_by_distance: tuple[float, ...] = ()

    @property
    def exact(self) -> bool:
        return self.method == "exact"


def score(
    adjacency: Adjacency,
    measures: Iterable[str],
    *,
    tolerance: float | None = None,
    **distance_options: Any,
) -> Scores:
    """`tolerance` loosens PageRank and the eigenvector; other options are those of `Distances`."""
    measures = list(measures)
    if unknown := [measure for measure in measures if measure not in MEASURES]:
        raise InputError(f"Unknown measure {unknown[0]!r}. Choose from {', '.join(MEASURES)}.")
    distances = Distances(**distance_options)
    accuracy: dict[str, Any] = {} if tolerance is None else {"tolerance": tolerance}

    values: dict[str, NDArray[Any]] = {"in_degree": adjacency.in_degree.astype(np.int64)}
    about: tuple[Any, ...] = ()
    if set(measures) & set(GEOMETRIC):
        reach = distances.reach(adjacency)
        values |= reach.measures(adjacency)
        about = reach.method, reach.error, tuple(reach.pairs_by_distance(adjacency).tolist())
    if "pagerank" in measures:
        values["pagerank"] = pagerank_scores(adjacency, **accuracy)
    if "eigenvector" in measures:
        values["eigenvector"] = eigenvector_scores(adjacency, **accuracy)
    return Scores({measure: values[measure] for measure in measures}, *about)
