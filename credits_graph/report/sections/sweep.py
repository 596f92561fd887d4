"""The threshold sweep beside the Social Group Centrality model's: the thesis's figure 6.2."""

from functools import partial

import pandas as pd

from ... import plots
from ...plots.labels import measure_name
from ...study import SgcNull, Sweep
from .. import thesis
from ..analysis import Analysis
from ..blocks import Columns, Finding, Fold, Parts, Plot
from ..wording import counted, listed, numeral, sentences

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
        "part; “all” marks the whole network."
    )
    yield (
        "Beside the data stands the Social Group Centrality (SGC) model, an invented network in "
        "which leaders are credited by the little-known masses, and celebrities by the popular. "
        "If it explained the data, the lead would change hands at about the same point in both."
    )
    estimated = (~sweep.sizes["exact"]).sum()
    caption = sentences(
        "Lines are genre averages, in a band of 0.67 standard deviations; other genres are grey. "
        "A dashed line marks a lasting change of leader.",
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

    first, last = (numeral(size) for size in sweep.sizes["artists"].iloc[[0, -1]])
    yield Fold(
        "Artists kept",
        f"From {first} down to {last}. Averages over few artists are erratic.",
        [Columns([Plot("sweep_sizes", partial(plots.sweep_sizes, sweep))])],
    )
    yield finding(sweep, model)


def finding(sweep: Sweep, model: SgcNull) -> Finding:
    changes, agreement = sweep.transitions, model.agreement
    judged = agreement[agreement["verdict"] != "undecided"]
    if len(changes):
        by_pair = sorted(changes.groupby(["before", "after"]), key=lambda pair: -len(pair[1]))
        (before, after), commonest = by_pair[0]
        headline = (
            f"Without the less popular artists, {after} overtakes {before} in "
            f"{commonest['measure'].nunique()} of {len(agreement)} measures"
        )
        detail = [_change(before, after, rows) for (before, after), rows in by_pair]
    elif len(judged):
        headline = "Removing the less popular artists brings no clear change of leader"
        detail = ["In no measure does one genre clearly and lastingly overtake the leading one."]
    else:
        headline = "Too few artists remain to tell whether popularity changes the leading genre"
        detail = ["The genres dwindle before the point at which the SGC model changes leader."]

    # Agreement that nothing happens is no support for the model, so only its own changes count.
    predicted = judged.dropna(subset="model_threshold")
    if len(predicted):
        matched = predicted.loc[predicted["verdict"] == "agree", "measure"].map(measure_name)
        detail.append(
            "The data matches the SGC model's change of leader in "
            + (f"{listed(matched)}." if len(matched) else "no measure.")
        )
    return Finding(headline, sentences(*detail), thesis.SWEEP)


def _change(before: str, after: str, rows: pd.DataFrame) -> str:
    places = [
        f"{numeral(row.threshold)} in {measure_name(row.measure)}"
        for row in rows.sort_values("threshold").itertuples()
    ]
    return f"The lead passes from {before} to {after} at popularity {listed(places)}."
