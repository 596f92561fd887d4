"""Reciprocity by genre (the thesis's figure 6.4 and table 6.1), and against rewired graphs."""

from functools import partial

import pandas as pd

from ... import plots
from ...errors import NotAvailable
from ...structure.reciprocity import graph_reciprocity
from ...study.pairwise import MIN_SIZE
from .. import thesis
from ..analysis import Analysis
from ..blocks import Columns, Finding, Parts, Plot, Table, Text
from ..wording import capitalised, counted, genre_name, index, listed, numeral, percent, sentences
from .comparisons import beyond_luck

VERDICTS = {
    "higher": "more than those counts explain",
    "lower": "less than those counts explain",
    "explained": "within the range of chance",
    "undecided": "too uncertain to call",
}


def by_genre(analysis: Analysis) -> Parts:
    analysis.require_direction()
    values = analysis.artists["reciprocity"]
    paragraphs = [
        "An artist's reciprocity is 1 if they credit exactly those who credit them, and near 0 if "
        "the two groups have nobody in common. High values suggest collaboration; low values "
        "suggest citation, as when a composer is performed or a song is sampled.",
        "It is undefined for an artist who gives no credit or receives none. That leaves out "
        f"{numeral(values.isna().sum())} of the {counted(len(values), 'artist')} here.",
        f"The index for the network as a whole is {index(graph_reciprocity(analysis.graph))}.",
    ]
    yield _finding(analysis)
    artists = analysis.labelled
    if not artists["reciprocity"].count():
        yield from paragraphs
        analysis.require_genres()
        raise NotAvailable("No artist with a genre both gives and receives credits.")
    draw = partial(plots.violins, artists["reciprocity"], artists["super_genres"])
    yield Columns([Text(paragraphs), Plot("genres_reciprocity", draw)])
    yield _table(quartiles(analysis))


def quartiles(analysis: Analysis) -> pd.DataFrame:
    """By genre, in the figure's order, and then for all artists."""
    analysis.require_direction()
    spread = analysis.labelled[["super_genres", "reciprocity"]].explode("super_genres")
    groups = dict(list(spread.groupby("super_genres")["reciprocity"]))
    groups["all artists"] = analysis.artists["reciprocity"]
    table = pd.DataFrame(
        [
            [
                values.count(),
                values.isna().sum(),
                *values.quantile([0.25, 0.5, 0.75]),
                values.mean(),
            ]
            for values in groups.values()
        ],
        pd.Index(list(groups), name="group"),
        ["n", "undefined", "q1", "median", "q3", "mean"],
    )
    genres = table[:-1].assign(large=table["n"] >= MIN_SIZE)
    order = genres.sort_values(["large", "median", "mean"], ascending=False).index
    return table.loc[[*order, table.index[-1]]]


def _table(table: pd.DataFrame) -> Table:
    published = thesis.MEDIAN_RECIPROCITY | {table.index[-1]: thesis.OVERALL_RECIPROCITY}
    columns = {
        "Genre": [*((genre,) for genre in table.index[:-1]), table.index[-1]],
        "Median": table["median"].map(index),
        "Thesis's median": table.index.map(published).astype(float).map(index),
        "Q1": table["q1"].map(index),
        "Q3": table["q3"].map(index),
        "Q3 − Q1": (table["q3"] - table["q1"]).map(index),
        "Artists": table["n"],
        "Left out": table["undefined"],
    }
    note = "Q1 to Q3 is the middle half of the artists."
    return Table("Reciprocity by genre", pd.DataFrame(columns), note)


def _finding(analysis: Analysis) -> Finding:
    values = analysis.artists["reciprocity"].dropna()
    detail = [
        f"Median reciprocity, on a scale up to 1, is {index(values.median())} among the "
        f"{counted(len(values), 'artist')} who both give and receive credits."
        if len(values)
        else "Reciprocity is undefined for every artist."
    ]
    if len(analysis.labelled) and (
        comparison := analysis.comparisons.comparisons.get("reciprocity")
    ):
        means = comparison.groups.loc[comparison.groups["n"] >= MIN_SIZE, "mean"]
        top, bottom = means.index[[0, -1]]
        if beyond_luck(comparison).loc[top, bottom]:
            detail.append(
                f"On average it is highest in {genre_name(top)} ({index(means[top])}), clearly "
                f"above the lowest, {genre_name(bottom)} ({index(means[bottom])})."
            )
        else:
            detail.append("The gap between the most and the least reciprocal genre could be luck.")
    share = analysis.returned_share
    headline = f"{capitalised(percent(share))} of credits are returned"
    return Finding(
        headline if share else "No credit is returned", sentences(*detail), thesis.RECIPROCITY
    )


def against_chance(analysis: Analysis) -> Parts:
    analysis.require_direction()
    null = analysis.rewiring
    overall = null.overall
    paragraphs = [
        "Artists with many credits return some by accident. To see how many, the network was "
        f"rewired at random {null.samples} times, with every artist giving and receiving as many "
        "credits as before.",
        f"The real network has {counted(overall['mutual_pairs'], 'mutual pair')}, and a rewired "
        f"one {numeral(overall['expected_pairs'])} on average. Mean reciprocity is "
        f"{index(overall['observed'])} against {index(overall['expected'])}, which is "
        f"{VERDICTS[overall['verdict']]}.",
    ]
    tested = null.table[null.table["n"] > 0]
    if tested.empty:
        yield from paragraphs
        return
    for verdict, phrase in VERDICTS.items():
        genres = tested.index[tested["verdict"] == verdict]
        if len(genres):
            named = (
                "every genre" if len(genres) == len(null.table) else listed(map(genre_name, genres))
            )
            paragraphs.append(f"It is {phrase} in {named}.")
    caption = "The dot is the real mean, and the black bar spans 95% of the rewired networks."
    yield Columns([Text(paragraphs), Plot("rewiring", partial(plots.rewiring, null), caption)])
