"""Each centrality by genre: the thesis's figure 6.1."""

from collections import defaultdict
from functools import partial

from ... import plots
from ...centrality.scores import CENTRALITIES
from ...plots.labels import measure_name
from ...study import Comparison
from ...study.pairwise import MIN_SIZE
from .. import thesis
from ..analysis import Analysis
from ..blocks import Columns, Finding, Parts, Plot
from ..wording import capitalised, listed, sentences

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
MAJORITY = len(CENTRALITIES) // 2 + 1


def by_genre(analysis: Analysis) -> Parts:
    analysis.require_genres()
    exact = "exact" if analysis.scores.attrs["exact"] else "estimated where they rest on distances"
    yield f"Five ways to say that an artist is central, all {exact}. {HOW_TO_READ}"
    artists = analysis.labelled
    yield Columns(
        [
            Plot(
                f"genres_{measure}",
                partial(
                    plots.violins,
                    artists[measure],
                    artists["super_genres"],
                    log=measure in plots.LOG_MEASURES,
                ),
                meaning,
            )
            for measure, meaning in MEANINGS.items()
        ]
    )
    compared = analysis.comparisons.comparisons
    if found := {measure: compared[measure] for measure in CENTRALITIES if measure in compared}:
        yield most_central(found)


def most_central(comparisons: dict[str, Comparison]) -> Finding:
    """Some genre always has the highest average, so the verdicts decide what may be claimed."""
    led, clear, ahead_of_some = defaultdict(list), defaultdict(list), defaultdict(list)
    for measure, comparison in comparisons.items():
        leader, *rivals = comparison.groups.query("n >= @MIN_SIZE").index
        wins = comparison.matrix().loc[leader, rivals] == "higher"
        for record, true in (led, True), (clear, wins.all()), (ahead_of_some, wins.any()):
            record[leader] += [measure_name(measure)] * bool(true)
    leaders = sorted(led, key=lambda genre: -len(led[genre]))
    first = leaders[0]

    if len(clear[first]) >= MAJORITY:
        headline = f"{capitalised(first)} is the most central genre"
    elif len(ahead_of_some[first]) >= MAJORITY:
        headline = f"{capitalised(first)} is among the most central genres"
    elif any(ahead_of_some.values()):
        headline = "Which genre is the most central depends on the measure"
    else:
        headline = "No genre stands out as the most central"

    def in_measures(names: list[str]) -> str:
        return "all five measures" if len(names) == len(CENTRALITIES) else listed(names)

    averages = [f"{genre} in {in_measures(led[genre])}" for genre in leaders]
    clear_leads = [f"{genre} in {in_measures(clear[genre])}" for genre in leaders if clear[genre]]
    if clear_leads == averages:
        certainty = "It is clearly ahead of every other genre there."
    elif clear_leads:
        certainty = f"Clearly ahead of every other genre: {'; '.join(clear_leads)}."
    else:
        certainty = "In no measure is one genre clearly ahead of all the others."
    detail = sentences(
        f"Among genres of {MIN_SIZE} artists or more, the highest average belongs to "
        f"{'; to '.join(averages)}.",
        certainty if len(leaders) == 1 or clear_leads != averages else "Each lead is clear.",
    )
    return Finding(headline, detail, thesis.CENTRALITY)
