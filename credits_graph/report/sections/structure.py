"""The network as a whole: its communities, and the distances between its artists."""

from functools import partial

import numpy as np
import pandas as pd

from ... import plots
from ..analysis import Analysis
from ..blocks import Columns, Parts, Plot, Table, Text
from ..wording import counted, index, numeral, percent

SHOWN = 12


def communities(analysis: Analysis) -> Parts:
    found, graph = analysis.communities, analysis.graph
    table = found.table[found.table["artists"] > 1]
    pieces = np.bincount(graph.adjacency.components)
    yield (
        f"With direction ignored, the network has {counted(len(pieces), 'connected piece')}, and "
        f"the largest holds {percent(pieces.max() / graph.n_artists)} of the artists. A community "
        "is a group with more links inside it than chance would give. The Leiden method finds "
        f"{numeral(len(table))} of two artists or more, with a modularity of "
        f"{index(found.modularity)} on a scale up to 1. It sees only credits, never genres, and "
        "another seed would draw the borders a little differently."
    )
    top = table.head(SHOWN)
    columns = {
        "Most credited members": top["leaders"].map(" · ".join),
        "Artists": top["artists"],
        "Links inside": top["inside_share"].map(percent),
    }
    note = ""
    if top["labelled"].any():
        columns |= {
            "With a genre": top["labelled"],
            "Commonest genres": top["genres"],
            "In the first": top["genre_share"].map(percent),
        }
        note = "The last column is the share of members with a genre who have the commonest one."
    yield Table("The largest communities", pd.DataFrame(columns), note)


def distances(analysis: Analysis) -> Parts:
    analysis.require_credits()
    pairs, n = analysis.distances, analysis.graph.n_artists
    exact = pairs.attrs["exact"]
    within = pairs.cumsum() / pairs.sum()
    paragraphs = [
        "The distance from one artist to another is the number of credits in the shortest chain "
        "that leads from the first to the second.",
        "Such a chain exists for "
        f"{percent(min(pairs.sum() / (n * (n - 1)), 1))} of all pairs, taken in each direction. "
        f"Among those the mean distance is {np.average(pairs.index, weights=pairs):.1f}, and at "
        f"least nine in ten are within {counted(within.ge(0.9).idxmax(), 'step')}.",
        f"The greatest distance is {numeral(pairs.index[-1])}."
        if exact
        else "These are estimates.",
    ]
    yield Columns([Text(paragraphs), Plot("distances", partial(plots.distances, pairs))])
