"""A graph's centralities, for studies whose caller may have computed them already."""

import pandas as pd

from ..adjacency import Floats
from ..centrality.scores import score
from ..errors import InputError
from ..graph import CreditGraph


def graph_scores(
    graph: CreditGraph, measures: tuple[str, ...], given: pd.DataFrame | None, seed: int
) -> dict[str, Floats]:
    """The whole graph's measures: from `given` where it has them, and otherwise computed."""
    scores = {}
    if given is not None:
        if len(given) != graph.n_artists or (
            not given.index.equals(graph.artists.index)
            and not graph.artists.index.isin(given.index).all()
        ):
            raise InputError("`scores` must have one row for each of this graph's artists, by id.")
        given = given.reindex(graph.artists.index)
        scores = {name: given[name].to_numpy(float) for name in measures if name in given}
    if missing := [name for name in measures if name not in scores]:
        scores |= score(graph.adjacency, missing, seed=seed).values
    return scores
