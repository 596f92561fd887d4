"""Single artists: the top of each measure, and the most cited against the most collaborative."""

from dataclasses import replace
from functools import partial

import pandas as pd

from ... import plots
from ...plots.labels import measure_name
from .. import thesis
from ..analysis import Analysis
from ..blocks import Block, Columns, Finding, Parts, Plot, Table, Text
from ..wording import counted, index, numeral, sentences

SHOWN = 10
RANKED = ["in_degree", "harmonic", "pagerank", "lin", "eigenvector"]


def top_artists(analysis: Analysis) -> Parts:
    analysis.require_credits()
    yield (
        "The highest values of each measure. Eigenvector centrality ignores direction, and is high "
        "for artists linked to other central ones."
    )
    artists = analysis.artists
    tables: list[Block] = []
    for measure in RANKED:
        top = _top(artists, artists[measure])
        caption = measure_name(measure, capital=True)
        tables.append(_table(caption, top, {"Value": top[measure]}, artists[measure]))
    tables.append(_closeness(artists))
    yield Columns(tables)
    if not analysis.returned_share > 0:  # Otherwise the next section has more to say.
        most = artists["in_degree"].max()
        first, *tied = artists.loc[artists["in_degree"] == most, "name"]
        yield Finding(
            f"{first} is {'one of ' * bool(tied)}the most credited",
            f"{first} is named in the credits of {counted(most, 'other artist')}.",
        )


def _closeness(artists: pd.DataFrame) -> Table:
    """Unfiltered, its top is an arbitrary ten of the many artists whom one other reaches."""
    reach = artists["coreachable"]
    ranking = artists["closeness"].where(reach >= reach.max() / 2, 0)
    top = _top(artists, ranking)
    columns = {"Value": top["closeness"], "Reached by": top["coreachable"].round()}
    table = _table("Closeness, among the widely reached", top, columns, ranking)
    rule = (
        "Closeness rewards being reached by few, so only artists with at least half the greatest "
        "reach are ranked."
    )
    return replace(table, note=sentences(rule, table.note))


def cited_or_collaborative(analysis: Analysis) -> Parts:
    analysis.require_direction()
    artists = analysis.artists
    citations, collaborators = artists["in_degree"] - artists["mutual"], artists["mutual"]
    paragraphs = [
        "A credit that is returned counts here as a collaboration, and one that is not as a "
        "citation. Two artists can be credited equally often for quite different reasons: one is "
        "covered, performed or sampled by others, while the other records with them.",
        "In the figure, the cited lie towards the top and the collaborative towards the right.",
        "In a sample, a credit often goes unreturned only because the other artist's own songs "
        "are missing, so a much-cited artist may simply be a frequent guest."
        * analysis.looks_sampled,
    ]
    caption = "The leading artists on either count. Each takes the colour of one of their genres."
    yield Columns(
        [Text(paragraphs), Plot("citation", partial(plots.citation_map, artists), caption)]
    )

    cited, collaborative = _top(artists, citations), _top(artists, collaborators)
    rankings = {
        "Most cited": (cited, citations, "Citations"),
        "Most collaborative": (collaborative, collaborators, "Mutual"),
    }
    for caption, (top, ranking, heading) in rankings.items():
        if len(top):
            yield _table(caption, top, {heading: ranking[top.index]} | _counts(top), ranking)
    if len(cited) and len(collaborative):
        yield _finding(cited, collaborative, citations, collaborators)


def _finding(
    cited: pd.DataFrame, collaborative: pd.DataFrame, citations: pd.Series, collaborators: pd.Series
) -> Finding:
    first, second = cited.iloc[0], collaborative.iloc[0]
    most_cited, most_collaborative = (
        f"{'one of ' * bool(counts.eq(counts.max()).sum() > 1)}the most {quality}"
        for counts, quality in ((citations, "cited"), (collaborators, "collaborative"))
    )
    detail = [
        f"{first['name']} is credited by {counted(first['in_degree'], 'artist')}, and credits "
        f"{numeral(first['mutual']) if first['mutual'] else 'none'} of them back."
    ]
    if cited.index[0] == collaborative.index[0]:
        headline = f"{first['name']} is {most_cited} and {most_collaborative}"
    else:
        headline = f"{first['name']} is {most_cited}, and {second['name']} {most_collaborative}"
        detail.append(
            f"{second['name']} is credited by {numeral(second['in_degree'])}, and credits "
            f"{numeral(second['mutual'])} back."
        )
    if len(cited) == len(collaborative) == SHOWN:
        both = len(cited.index.intersection(collaborative.index))
        detail.append(
            f"The two top tens have {counted(both, 'artist') if both else 'nobody'} in common."
        )
    return Finding(headline, sentences(*detail), thesis.CITATION)


def _counts(top: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        "Mutual": top["mutual"],
        "Received": top["in_degree"],
        "Given": top["out_degree"],
        "Reciprocity": top["reciprocity"].map(index),
    }


def _top(artists: pd.DataFrame, ranking: pd.Series) -> pd.DataFrame:
    highest = ranking.reset_index(drop=True).nlargest(SHOWN)
    return artists.iloc[highest.index[highest > 0]]


def _table(
    caption: str, top: pd.DataFrame, columns: dict[str, pd.Series], ranking: pd.Series
) -> Table:
    frame = pd.DataFrame({"Artist": top["name"], "Genres": top["super_genres"], **columns})
    if not any(top["super_genres"]):
        frame = frame.drop(columns="Genres")
    unlisted = ranking.ge(ranking.nlargest(len(top)).min()).sum() - len(top)
    note = f"The last place is shared with {counted(unlisted, 'other artist')}." * bool(unlisted)
    return Table(caption, frame, note)
