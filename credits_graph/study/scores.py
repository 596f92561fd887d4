"""A graph's centralities, for studies whose caller may have computed them already."""

from typing import Any

import pandas as pd

from ..adjacency import Floats
from ..centrality.scores import score
from ..graph import CreditGraph
from ..inputs import numbers, score_table


def graph_scores(
    graph: CreditGraph, measures: tuple[str, ...], given: pd.DataFrame | None, **options: Any
) -> dict[str, Floats]:
    """The whole graph's measures: from `given` where it has them, and otherwise computed."""
    table = pd.DataFrame() if given is None else score_table(graph, given)
    scores = {
        name: numbers(table[name], f"`scores[{name!r}]`") for name in measures if name in table
    }
    if missing := [name for name in measures if name not in scores]:
        scores |= score(graph.adjacency, missing, **options).values
    return scores
