"""The Bayesian comparison of genres: a verdict matrix and a forest plot for each measure."""

from functools import partial

import pandas as pd

from ... import plots
from ...errors import NotAvailable
from ...plots.labels import measure_name
from ...study import Comparison
from ...study.pairwise import MIN_SIZE, ROPE
from ...study.verdicts import CERTAINTY
from ..analysis import Analysis
from ..blocks import Absent, Columns, Fold, Parts, Plot
from ..wording import counted, genre_name, listed, sentences

MODELS = {
    "student-t": "a Student-t model",
    "bootstrap": "a Bayesian bootstrap, which suits tied or clustered values",
}


def verdicts(analysis: Analysis) -> Parts:
    result = analysis.comparisons
    if not result.comparisons:
        raise NotAvailable(sentences(*dict.fromkeys(result.skipped.values())))
    yield (
        "Two genres can differ by luck, or by too little to matter. So each gap is measured in "
        "standard deviations, as an effect size. One genre is higher or lower than another, and "
        f"this page says “clearly”, when the effect is 95% likely to exceed {ROPE}. They are "
        f"equivalent when it is 95% likely to be within {ROPE}. Anything else is undecided, as is "
        f"any pair with a genre of fewer than {MIN_SIZE} artists."
    )
    yield (
        "Artists in one network are not independent samples, and genres share artists, so the "
        "intervals may be too narrow. Among so many pairs, a few verdicts may also be luck."
    )
    for position, (measure, comparison) in enumerate(result.comparisons.items()):
        matrix = partial(plots.verdict_matrix, comparison, measure=measure)
        figures = [
            Plot(f"verdicts_{measure}", matrix, "Genres are in order of falling average."),
            Plot(
                f"effects_{measure}",
                partial(plots.forest, comparison, measure=measure),
                "Lines are 95% intervals. Effects in the grey strip are too small to matter.",
            ),
        ]
        name = measure_name(measure, capital=True)
        yield Fold(
            name, _tally(comparison), [Columns([*figures]), _method(comparison)], not position
        )
    for measure, reason in result.skipped.items():
        yield Absent(f"No comparison of {measure_name(measure)}. {reason}")


def beyond_luck(comparison: Comparison) -> pd.DataFrame:
    """Whether each row is higher than each column, even if the pair was picked for its gap.

    The best and the worst of many like genres often pass the test that suits a single pair.
    """
    n_genres = (comparison.groups["n"] >= MIN_SIZE).sum()
    doubt = (1 - CERTAINTY) / (n_genres * (n_genres - 1) / 2)
    return comparison.matrix().eq("higher") & comparison.matrix("p_higher").ge(1 - doubt)


def _tally(comparison: Comparison) -> str:
    verdict = comparison.pairs["verdict"]
    return (
        f"Of {counted(len(verdict), 'pair')} of genres: "
        f"{verdict.isin(['higher', 'lower']).sum()} different, "
        f"{verdict.eq('equivalent').sum()} equivalent, {verdict.eq('undecided').sum()} undecided."
    )


def _method(comparison: Comparison) -> str:
    pairs = comparison.pairs
    used = [
        f"{counted(count, 'pair')} by {MODELS.get(model, model)}"
        for model, count in pairs["model"].value_counts().drop("none", errors="ignore").items()
    ]
    scale = " on a log scale" * comparison.scale.startswith("log")
    small = comparison.groups.index[comparison.groups["n"] < MIN_SIZE]
    withheld = (pairs["reason"].ne("") & ~pairs["a"].isin(small) & ~pairs["b"].isin(small)).sum()
    return sentences(
        f"Compared{scale}: {listed(used)}." if used else "",
        f"Too small to judge: {listed(map(genre_name, small))}." if len(small) else "",
        f"The verdict is withheld for {counted(withheld, 'pair')}, and comparisons.csv says why."
        * bool(withheld),
    )
