"""Which genres collaborate with which, and which only cite each other."""

from functools import partial

import numpy as np

from ... import plots
from ...errors import NotAvailable
from ...study import GenreMatrix
from ..analysis import Analysis
from ..blocks import Block, Columns, Finding, Parts, Plot
from ..wording import capitalised, counted, percent, sentences

FEWEST_PAIRS = 20


def between_genres(analysis: Analysis) -> Parts:
    matrix, directed = analysis.mixing, analysis.graph.directed
    has_mutual, has_one_way = matrix.mutual.any(axis=None), matrix.one_way.any(axis=None)
    if not (has_mutual or has_one_way):
        raise NotAvailable("No credit joins two artists who both have a genre.")
    yield sentences(
        "Only pairs of artists who both have a genre are counted. An artist of several genres "
        "counts in each, so genres that overlap will seem to work together.",
        "Every link of this undirected network counts as a collaboration." * (not directed),
    )
    figures: list[Block] = []
    if has_mutual:
        figures.append(Plot("collaborations", partial(plots.credit_matrix, matrix)))
    if has_one_way:
        figures.append(Plot("citations", partial(plots.credit_matrix, matrix, mutual=False)))
    if has_mutual:
        caption = (
            "The dot is the share of a genre's collaborations that stay inside it, and the rest "
            "lead outside. The black mark is the share if partners were random. The number of "
            "collaborations is in brackets."
        )
        figures.append(Plot("inside_shares", partial(plots.inside_shares, matrix), caption))
    yield Columns(figures)
    yield from _finding(matrix)


def _finding(matrix: GenreMatrix) -> Parts:
    shares = matrix.shares.assign(pairs=matrix.shares["inside"] + matrix.shares["outside"])
    shares = shares[shares["pairs"] >= FEWEST_PAIRS].sort_values("inside_share", kind="stable")
    if len(shares) < 2:
        return
    outward, inward = shares.iloc[0], shares.iloc[-1]
    detail = [
        f"Of its {counted(inward['pairs'], 'collaboration')} with artists of known genre, "
        f"{percent(inward['inside_share'])} stay inside it, where random partners would give "
        f"{percent(inward['chance_share'])}. Among genres with {FEWEST_PAIRS} collaborations or "
        f"more, the share is lowest in {outward.name}, at {percent(outward['inside_share'])}."
    ]
    across = np.triu(matrix.mutual, 1)
    if across.any():
        one, other = matrix.mutual.index[list(np.unravel_index(across.argmax(), across.shape))]
        detail.append(
            f"No two genres share more than {one} and {other}: {counted(across.max(), 'pair')}."
        )
    if inward["inside_share"] > outward["inside_share"]:
        headline = f"{capitalised(inward.name)} keeps the largest share of collaboration to itself"
        yield Finding(headline, sentences(*detail))
