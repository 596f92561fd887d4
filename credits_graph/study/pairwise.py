"""The Bayesian comparison of every pair of groups, from one fit."""

from collections.abc import Hashable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..adjacency import Floats
from ..errors import InputError, NotAvailable
from ..inputs import Members, aligned_members, indicator, numbers, require_count
from .bayes import student_t
from .bayes.bootstrap import Bootstrap
from .bayes.sample import Sample
from .comparison import Comparison
from .verdicts import INTERVAL, PAIR_COLUMNS, Group, judge

ROPE = 0.1
MIN_SIZE = 20
DRAWS = 500
FEWEST_DRAWS = 100
MAX_TIED = 0.05
MAX_GROUPS = 200

GROUP_COLUMNS = [
    *("n", "missing", "q1", "median", "q3", "mean", "low", "high", "tied"),
    *("mu", "sigma", "nu", "r_hat", "ess"),
]


def compare(
    values: pd.Series,
    groups: pd.Series,
    *,
    rope: float = ROPE,
    min_size: int = MIN_SIZE,
    draws: int = DRAWS,
    seed: int = 0,
) -> Comparison:
    """Compare every pair of groups by the posterior of their effect size (Kruschke 2013).

    The effect size is (mu_a - mu_b) / sqrt((sigma_a^2 + sigma_b^2) / 2). The verdict is `higher`,
    `lower` or `equivalent` when 95% of its posterior lies above, below or within [-rope, rope],
    and otherwise `undecided`. Continuous groups get a Student-t model. A pair with a tied or
    clustered group gets a Bayesian bootstrap, and the column `model` says which was used.

    Args:
        values: Numbers by id, compared as they are. Missing ones are left out and counted.
        groups: A label, or a list of labels, by id.
        rope: The half-width of the region of practical equivalence.
        min_size: A group with fewer values gets no verdict.
        draws: The posterior draws in each of four chains.

    Raises:
        NotAvailable: If fewer than two groups have any value.
    """
    if not (isinstance(values, pd.Series) and isinstance(groups, pd.Series)):
        raise InputError("`values` and `groups` must be two pandas Series, indexed by id.")
    if not 0 < rope < np.inf:
        raise InputError(f"`rope` is a half-width, so it must be above 0, not {rope!r}.")
    require_count(2, min_size=min_size)
    require_count(FEWEST_DRAWS, draws=draws)
    require_count(0, seed=seed)
    array = numbers(values, "`values`")
    if infinite := np.isinf(array).sum():
        raise InputError(
            f"{infinite:,} of the values are infinite. If they are logs of 0, use numpy.log1p."
        )
    return compare_members(
        array,
        aligned_members(groups, values.index),
        scale="the values" if values.name is None else str(values.name),
        rope=rope,
        min_size=min_size,
        draws=draws,
        seed=seed,
    )


def compare_members(
    values: Floats,
    members: Members,
    *,
    scale: str,
    rope: float = ROPE,
    min_size: int = MIN_SIZE,
    draws: int = DRAWS,
    seed: int = 0,
) -> Comparison:
    """As `compare`, for groups given as positions in an array."""
    known = {label: rows[~np.isnan(values[rows])] for label, rows in members.items()}
    known = {label: rows for label, rows in known.items() if len(rows)}
    if len(known) < 2:
        raise NotAvailable(f"Fewer than two groups have an artist with a value for {scale}.")
    if len(known) > MAX_GROUPS:
        raise NotAvailable(
            f"There are {len(known):,} groups, too many to compare in pairs."
            f" Merge them, or choose up to {MAX_GROUPS}."
        )
    groups = _fitted(values, known, min_size, draws, np.random.default_rng(seed))

    membership = indicator(known, len(values))
    shared = (membership @ membership.T).toarray()
    pairs, effects = [], {}
    for (i, a), (j, b) in combinations(enumerate(groups), 2):
        row, drawn = judge(a, b, rope)
        sizes = {"n_a": len(a.sample), "n_b": len(b.sample)}
        overlap = {"shared": shared[i, j], "overlap": shared[i, j] / min(sizes.values())}
        pairs.append({"a": a.label, "b": b.label} | sizes | overlap | row)
        if drawn is not None:
            effects[a.label, b.label] = drawn

    summaries = [_summary(group, len(members[group.label])) for group in groups]
    table = pd.DataFrame(summaries, pd.Index(list(known), name="group"), GROUP_COLUMNS)
    return Comparison(
        pairs=pd.DataFrame(pairs, columns=PAIR_COLUMNS),
        groups=table.sort_values("mean", ascending=False, kind="stable"),
        scale=scale,
        rope=rope,
        effects=effects,
        fits={group.label: group.student_t for group in groups if group.student_t},
    )


def _fitted(
    values: Floats, members: Members, min_size: int, draws: int, rng: np.random.Generator
) -> list[Group]:
    samples = {label: Sample(np.sort(values[rows])) for label, rows in members.items()}
    large = {label: sample for label, sample in samples.items() if len(sample) >= min_size}
    bootstraps = {
        label: Bootstrap.draw(sample, student_t.CHAINS * draws, rng)
        for label, sample in large.items()
    }
    smooth = [label for label, sample in large.items() if sample.scale and sample.tied < MAX_TIED]
    fits: dict[Hashable, student_t.StudentT] = {}
    if len(smooth) >= 2:
        fitted = student_t.fit([samples[label] for label in smooth], draws, rng)
        fits = dict(zip(smooth, fitted, strict=True))
        fits = {label: fit for label, fit in fits.items() if fit.describes_sample}
    return [
        Group(label, sample, bootstraps.get(label), fits.get(label))
        for label, sample in samples.items()
    ]


def _summary(group: Group, size: int) -> dict[str, Any]:
    sample = group.sample
    row: dict[str, Any] = {"n": len(sample), "missing": size - len(sample), "tied": sample.tied}
    row["q1"], row["median"], row["q3"] = np.quantile(sample.values, [0.25, 0.5, 0.75])
    row["mean"] = sample.values.mean()
    if group.bootstrap:
        row["low"], row["high"] = np.quantile(group.bootstrap.means(), INTERVAL)
    if fit := group.student_t:
        row["mu"], row["sigma"], row["nu"] = np.median([fit.mu, fit.sigma, fit.nu], axis=1)
        row["r_hat"], row["ess"] = fit.r_hat, fit.ess
    return row
