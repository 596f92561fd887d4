"""Which genres collaborate with which, and which only cite each other."""

from functools import partial

import pandas as pd
from scipy.special import bdtrc

from ... import plots
from ...errors import NotAvailable
from ..analysis import Analysis
from ..blocks import Block, Columns, Finding, Parts, Plot, Text
from ..wording import capitalised, counted, genre_name, percent

FEWEST_PAIRS = 20
SIGNIFICANCE = 0.01


def between_genres(analysis: Analysis) -> Parts:
    matrix, directed = analysis.mixing, analysis.graph.directed
    has_mutual, has_one_way = matrix.mutual.any(axis=None), matrix.one_way.any(axis=None)
    if not (has_mutual or has_one_way):
        raise NotAvailable("No credit joins two artists who both have a genre.")
    paragraphs = [
        "Only pairs of artists who both have a genre are counted. An artist of several genres "
        "counts in each, so genres that overlap will seem to work together.",
        "In the grids, darker cells hold more pairs and white ones none.",
        "Every link of this undirected network counts as a collaboration." * (not directed),
    ]
    blocks: list[Block] = [Text(paragraphs)]
    if has_mutual:
        caption = (
            "The dot is the share of a genre's collaborations that stay inside it, and the rest "
            "lead outside. The black mark is the share if partners were random. The number of "
            "collaborations is in brackets."
        )
        blocks.append(Plot("inside_shares", partial(plots.inside_shares, matrix), caption))
        blocks.append(Plot("collaborations", partial(plots.credit_matrix, matrix)))
    if has_one_way:
        blocks.append(Plot("citations", partial(plots.credit_matrix, matrix, mutual=False)))
    yield Columns(blocks)
    shares = matrix.shares.assign(pairs=matrix.shares["inside"] + matrix.shares["outside"])
    if len(judged := shares[shares["pairs"] >= FEWEST_PAIRS]) >= 2:
        yield _finding(judged)


def _finding(shares: pd.DataFrame) -> Finding:
    """A large genre keeps many partners inside by chance, so only the excess is a finding."""
    luck = bdtrc(shares["inside"] - 1, shares["pairs"], shares["chance_share"])
    inward = shares[luck < SIGNIFICANCE / len(shares)]
    judged = f"the {len(shares)} genres with {FEWEST_PAIRS} collaborations or more"
    if inward.empty:
        return Finding(
            "No genre clearly keeps to itself",
            f"In none of {judged} do clearly more stay inside than random partners would give.",
        )
    top = inward.iloc[(inward["inside_share"] - inward["chance_share"]).argmax()]
    if len(inward) > len(shares) / 2:
        headline = "Artists collaborate within their genre more than chance would give"
    else:
        headline = f"{capitalised(top.name)} keeps to itself more than chance would give"
    return Finding(
        headline,
        f"That holds in {'each' if len(inward) == len(shares) else len(inward)} of {judged}. "
        f"In {genre_name(top.name)}, the furthest from chance, {percent(top['inside_share'])} of "
        f"{counted(top['pairs'], 'collaboration')} stay inside, where random partners would give "
        f"{percent(top['chance_share'])}.",
    )
