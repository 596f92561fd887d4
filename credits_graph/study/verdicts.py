"""Judging one pair of groups: which model suits them, and what its posterior allows us to say."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..adjacency import Floats
from .bayes.bootstrap import Bootstrap
from .bayes.sample import Sample
from .bayes.student_t import StudentT

CERTAINTY = 0.95
INTERVAL = (0.025, 0.975)
# Between normal groups, an effect d gives a probability of superiority of about 0.5 + 0.28 d.
SUPERIORITY_PER_EFFECT = 0.28

PAIR_COLUMNS = [
    *("a", "b", "n_a", "n_b", "effect", "low", "high", "p_lower", "p_equivalent", "p_higher"),
    *("verdict", "reason", "model", "superiority", "shared", "overlap", "r_hat", "ess"),
]


@dataclass(frozen=True, eq=False)
class Group:
    """A group too small to judge has no bootstrap, and one that no Student-t suits has none."""

    label: Hashable
    sample: Sample
    bootstrap: Bootstrap | None
    student_t: StudentT | None


def judge(a: Group, b: Group, rope: float) -> tuple[dict[str, Any], Floats | None]:
    """What the models say of this pair, and the draws of its effect size if there are any."""
    superiority = a.sample.superiority(b.sample)
    row = {"superiority": superiority, "verdict": "undecided", "model": "none", "reason": ""}
    if a.bootstrap is None or b.bootstrap is None:
        small = min(a, b, key=lambda group: len(group.sample))
        return row | {"reason": f"{small.label} is too small (n = {len(small.sample)})"}, None
    if not a.sample.scale and not b.sample.scale and superiority == 0.5:
        return row | {"reason": "both groups hold one and the same value"}, None

    fits = a.student_t.sharing_nu(b.student_t) if a.student_t and b.student_t else None
    if fits and all(fit.describes_sample for fit in fits):
        effects, converged = StudentT.effects(*fits), all(fit.converged for fit in fits)
        r_hat, ess = max(fit.r_hat for fit in fits), min(fit.ess for fit in fits)
        row |= {"model": "student-t", "r_hat": r_hat, "ess": ess}
    else:
        effects, converged = a.bootstrap.effects(b.bootstrap), True
        row |= {"model": "bootstrap", "ess": len(effects)}

    low, high = np.quantile(effects, INTERVAL)
    regions = {
        "lower": np.mean(effects < -rope),
        "equivalent": np.mean(np.abs(effects) <= rope),
        "higher": np.mean(effects > rope),
    }
    row |= {"effect": effects.mean(), "low": low, "high": high}
    row |= {f"p_{region}": probability for region, probability in regions.items()}
    verdict = next((region for region in regions if regions[region] >= CERTAINTY), "undecided")
    if not converged:
        row["reason"] = "the fit has not converged: raise `draws`"
    elif _ranks_contradict(verdict, superiority, rope):
        row["reason"] = "the ranks contradict the effect size"
    else:
        row["verdict"] = verdict
    return row, effects


def _ranks_contradict(verdict: str, superiority: float, rope: float) -> bool:
    """Extreme values can make or hide an effect, but they barely move the ranks."""
    lead = superiority - 0.5
    return {
        "higher": lead <= 0,
        "lower": lead >= 0,
        "equivalent": abs(lead) > 2 * rope * SUPERIORITY_PER_EFFECT,
        "undecided": False,
    }[verdict]
