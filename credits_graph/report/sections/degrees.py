"""Artists by in- and out-degree: the thesis's figure 6.3."""

from collections import defaultdict
from functools import partial

import pandas as pd

from ... import plots
from ..analysis import Analysis
from ..blocks import Columns, Parts, Plot, Table

RECORDS = {
    "in_degree": "most credited",
    "out_degree": "gives most credits",
    "mutual": "most collaborators",
    "popularity": "most popular",
    "harmonic": "highest harmonic centrality",
    "eigenvector": "highest eigenvector centrality",
}


def heat_map(analysis: Analysis) -> Parts:
    analysis.require_direction()
    artists = analysis.artists
    records = defaultdict(list)
    for column, record in RECORDS.items():
        if artists[column].max() > 0:
            records[artists[column].argmax()].append(record)
    named = artists.iloc[list(records)]

    yield (
        "If every credit were returned, each artist would give as many as they receive, and lie "
        "on the dotted line. Artists far below it are credited by many whom they do not credit."
    )
    table = {
        "Artist": named["name"],
        "Marked as": ["; ".join(held) for held in records.values()],
        "Received": named["in_degree"],
        "Given": named["out_degree"],
    }
    yield Columns(
        [
            Plot("degrees", partial(plots.degree_map, analysis.graph, named=named.index)),
            Table("The marked artists", pd.DataFrame(table), "Of artists who tie, one is shown."),
        ]
    )
