"""Each centrality by genre: the thesis's figure 6.1."""

from collections import Counter
from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from ... import plots
from ...centrality.scores import CENTRALITIES
from ...plots.labels import measure_name
from ...study import Comparison
from ...study.pairwise import MIN_SIZE
from .. import thesis
from ..analysis import Analysis
from ..blocks import Block, Columns, Finding, Parts, Plot, Text
from ..wording import capitalised, genre_name, listed, sentences
from .comparisons import beyond_luck

MEANINGS = {
    "in_degree": "How many artists credit this one.",
    "harmonic": "How many artists reach this one through chains of credits, nearer ones counting "
    "for more.",
    "pagerank": "How often a listener who wanders from credit to credit arrives at this artist.",
    "lin": "Closeness, weighted by how many artists reach this one at all.",
    "closeness": "One over the summed distance from all who reach this artist. It favours those "
    "whom almost nobody reaches.",
}
HOW_TO_READ = (
    "Each shape spans a genre's artists from the 1st to the 99th percentile, and is widest where "
    "most of them lie. The bar is the middle half and the dot the median. The number of artists "
    f"is in brackets; genres with fewer than {MIN_SIZE} are pale and come last."
)
NO_LEADER = "No one genre stands out as the most central"
MAJORITY = len(CENTRALITIES) // 2 + 1


def by_genre(analysis: Analysis) -> Parts:
    analysis.require_genres()
    artists = analysis.labelled
    accuracy = "exact" if analysis.scores.attrs["exact"] else "estimated if they rest on distances"
    guide = Text(
        [
            f"There are five measures of how central an artist is. Values are {accuracy}.",
            HOW_TO_READ,
        ]
    )
    figures: list[Block] = []
    for measure, meaning in MEANINGS.items():
        log = measure in plots.LOG_MEASURES
        draw = partial(plots.violins, artists[measure], artists["super_genres"], log=log)
        figures.append(Plot(f"genres_{measure}", draw, meaning))
    yield Columns([guide, *figures])

    compared = analysis.comparisons.comparisons
    if found := {measure: compared[measure] for measure in CENTRALITIES if measure in compared}:
        yield most_central(found)


class Lead(NamedTuple):
    """Who has the highest average in one measure, and whom the verdicts put clearly below them."""

    measure: str
    genre: Hashable
    runner_up: Hashable
    over_all: bool
    over_some: bool

    @classmethod
    def of(cls, measure: str, comparison: Comparison) -> Lead:
        leader, *rivals = comparison.groups.index[comparison.groups["n"] >= MIN_SIZE]
        wins = comparison.matrix().loc[leader, rivals] == "higher"
        over_some = beyond_luck(comparison).loc[leader, rivals].any()
        return cls(measure, leader, rivals[0], wins.all(), over_some)


def most_central(comparisons: dict[str, Comparison]) -> Finding:
    """Some genre always has the highest average, so the verdicts decide what may be claimed."""
    leads = [Lead.of(measure, comparison) for measure, comparison in comparisons.items()]
    if not any(lead.over_some or lead.over_all for lead in leads):
        detail = f"Among genres with {MIN_SIZE} artists or more, any lead could be luck."
        return Finding(NO_LEADER, detail, thesis.CENTRALITY)

    leaders = [genre for genre, _ in Counter(lead.genre for lead in leads).most_common()]
    held = [lead for lead in leads if lead.genre == leaders[0]]
    if sum(lead.over_all for lead in held) >= MAJORITY:
        headline = f"{capitalised(leaders[0])} is the most central genre"
    elif sum(lead.over_some for lead in held) >= MAJORITY:
        headline = f"{capitalised(leaders[0])} is among the most central genres"
    else:
        headline = NO_LEADER

    first, *others = (_measures([lead for lead in leads if lead.genre == g]) for g in leaders)
    name = genre_name(leaders[0])
    averages = [f"{name} has the highest average in {first}"]
    averages += [f"{genre_name(g)} in {led}" for g, led in zip(leaders[1:], others, strict=True)]
    (second, times), *_ = Counter(lead.runner_up for lead in leads).most_common()
    if clear := [lead for lead in held if lead.over_all]:
        where = "each measure that it leads" if clear == held else _measures(clear)
        certainty = f"{capitalised(name)} is clearly ahead of all the others in {where}."
    else:
        certainty = f"In no measure is {name} clearly ahead of all the others."
    detail = sentences(
        f"Of the genres with {MIN_SIZE} artists or more, {'; '.join(averages)}.",
        certainty,
        f"{capitalised(second)} is second in {'each' if times == len(leads) else times} of them."
        * (len(leaders) == 1 and times >= MAJORITY),
    )
    return Finding(headline, detail, thesis.CENTRALITY)


def _measures(leads: list[Lead]) -> str:
    if len(leads) == len(CENTRALITIES):
        return "all five measures"
    return listed(measure_name(lead.measure) for lead in leads)
