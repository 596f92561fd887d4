"""The threshold sweep beside the Social Group Centrality model's: the thesis's figure 6.2."""

from functools import partial

import pandas as pd

from ... import plots
from ...plots.labels import measure_name
from ...study import SgcNull, Sweep
from ...study.pairwise import MIN_SIZE as COMPARABLE_SIZE
from ...study.transitions import MIN_SIZE
from .. import thesis
from ..analysis import Analysis
from ..blocks import Columns, Finding, Fold, Parts, Plot
from ..wording import counted, genre_name, listed, numeral, sentences

# The eigenvector comes first, as the measure in which the change of leader was discovered.
ORDER = ["eigenvector", "in_degree", "harmonic", "pagerank", "lin", "closeness"]
VERDICTS = {"agree": "Data and model agree", "disagree": "Data and model disagree"}


def beside_the_model(analysis: Analysis) -> Parts:
    sweep, model = analysis.sweep, analysis.model
    thresholds = sweep.sizes["threshold"]
    yield (
        f"For each popularity from {numeral(thresholds.min())} to {numeral(thresholds.max())}, "
        "artists below it are removed and every measure is computed afresh. A genre that owes its "
        "place to many little-known artists falls as they go. Only the "
        f"{counted(analysis.artists['popularity'].count(), 'artist')} of known popularity take "
        "part. In the figures, “all” marks the whole network, and N is the number of artists kept."
    )
    yield (
        "Beside the data stands the Social Group Centrality (SGC) model, an invented network in "
        "which leaders are credited by the little-known masses, and celebrities by the popular. "
        "If it explained the data, the lead would change hands at about the same point in both."
    )
    estimated = (~sweep.sizes["exact"]).sum()
    caption = sentences(
        "Lines are genre averages, in a band of 0.67 standard deviations; other genres are grey. "
        f"A line ends below {MIN_SIZE} artists. Dashes mark a lasting change of leader.",
        f"Distances are estimated at {counted(estimated, 'threshold')}." * bool(estimated),
    )
    agreement = model.agreement.set_index("measure")
    for measure in ORDER:
        verdict, reason = agreement.loc[measure, ["verdict", "reason"]]
        figures = [
            Plot(f"sweep_{measure}", partial(plots.sweep_curves, sweep, measure), caption),
            Plot(
                f"model_{measure}",
                partial(plots.model_curves, model, measure),
                "Bands span the model's samples.",
            ),
        ]
        summary = f"{VERDICTS.get(verdict, 'Undecided')}. {reason}"
        name = measure_name(measure, capital=True)
        yield Fold(name, summary, [Columns([*figures])], measure == ORDER[0])

    caption = "The dotted line is the largest connected piece."
    sizes = Plot("sweep_sizes", partial(plots.sweep_sizes, sweep), caption)
    first, last = (numeral(size) for size in sweep.sizes["artists"].iloc[[0, -1]])
    yield Fold(
        "Artists kept",
        f"From {first} down to {last}. Averages over few artists are erratic.",
        [Columns([sizes])],
    )
    yield finding(sweep, model)


def finding(sweep: Sweep, model: SgcNull) -> Finding:
    # Mean closeness follows the count of tiny components, so it makes no headline.
    changes = sweep.transitions[sweep.transitions["measure"] != "closeness"]
    judged = model.agreement[model.agreement["verdict"] != "undecided"]
    if (sweep.table.groupby("group")["n"].max() >= COMPARABLE_SIZE).sum() < 2:
        judged = judged[:0]  # Among such small genres, finding no change means little.
    if len(changes):
        by_pair = sorted(changes.groupby(["before", "after"]), key=lambda pair: -len(pair[1]))
        (before, after), commonest = by_pair[0]
        headline = (
            f"Without the less popular artists, {genre_name(after)} overtakes "
            f"{genre_name(before)} in {counted(commonest['measure'].nunique(), 'measure')}"
        )
        detail = [_change(before, after, rows) for (before, after), rows in by_pair]
    elif len(judged):
        headline = "Removing the less popular artists brings no clear change of leader"
        detail = ["No genre clearly and lastingly overtakes the most central one."]
    else:
        headline = "There are too few artists to tell whether popularity changes the leading genre"
        detail = ["Two genres must stay large enough to compare as the less popular are removed."]
    if len(changes) < len(sweep.transitions):
        detail.append("The lead does change in closeness, which favours artists whom few reach.")

    # Agreement that nothing happens is no support for the model, so only its own changes count.
    predicted = judged.dropna(subset="model_threshold")
    if len(predicted):
        matched = predicted.loc[predicted["verdict"] == "agree", "measure"].map(measure_name)
        detail.append(
            "Where the Social Group Centrality model changes leader, near "
            f"{predicted['model_threshold'].median():.0f}, it matches the data in "
            f"{listed(matched) if len(matched) else 'no measure'}."
        )
    return Finding(headline, sentences(*detail), thesis.SWEEP)


def _change(before: str, after: str, rows: pd.DataFrame) -> str:
    places = [
        f"{numeral(row.threshold)} in {measure_name(row.measure)}"
        for row in rows.sort_values("threshold").itertuples()
    ]
    return (
        f"The lead passes from {genre_name(before)} to {genre_name(after)} at popularity "
        f"{listed(places)}."
    )
