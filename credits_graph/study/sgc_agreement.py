"""A real sweep beside the Social Group Centrality model's (the thesis's figure 6.2)."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..adjacency import Floats
from ..display import Tables
from ..errors import InputError, NotAvailable
from ..inputs import graph_members, indicator, require_count
from ..synthetic.sgc import sgc
from ..workers import map_tasks
from .snapshots import Plan
from .thresholds import Sweep, group_table, transition_table
from .transitions import MIN_SIZE

CLASSES = ["celebrities", "leaders", "masses"]
TOLERANCE = 5

AGREEMENT_COLUMNS = [
    *("measure", "verdict", "real_threshold", "before", "after"),
    *("model_threshold", "model_low", "model_high", "model_share", "reason"),
]


@dataclass(frozen=True, eq=False, repr=False)
class SgcNull(Tables):
    """The model's sweep over several samples, and how the real one compares.

    Attributes:
        table: As a sweep's, averaged over the samples. Here `low` and `high` are the least and
            the greatest of the samples' means.
        transitions: Each sample's.
        agreement: A row per measure, with a `verdict` (agree, disagree or undecided) and its
            `reason`. `model_share` is the share of samples in which celebrities take the lead.
    """

    table: pd.DataFrame
    transitions: pd.DataFrame
    agreement: pd.DataFrame
    samples: int

    def _tables(self) -> dict[str, pd.DataFrame]:
        caption = f"The real sweep against {self.samples} samples of the SGC model"
        return {caption: self.agreement[["measure", "verdict", "reason"]]}


class Design(NamedTuple):
    thresholds: Floats
    measures: tuple[str, ...]
    parameters: dict[str, Any]


def sgc_null(
    real: Sweep,
    *,
    samples: int = 4,
    seed: int = 0,
    executor: Executor | None = None,
    **parameters: Any,
) -> SgcNull:
    """Sweep samples of the SGC model as `real` was swept, and say where the two agree.

    They agree on a measure if the real lead changes hands within 5 points of where the model's
    celebrities take over, or if neither thing happens. Further keywords go to `sgc`.

    Raises:
        NotAvailable: If `real` thresholds something other than popularity, or has no groups.
    """
    if not isinstance(real, Sweep):
        raise InputError("`sgc_null` takes the result of `sweep`: try sgc_null(sweep(graph)).")
    if real.by != "popularity":
        raise NotAvailable(f"The SGC model describes popularity, but this sweep is on {real.by}.")
    if real.table.empty:
        raise NotAvailable("This sweep has no groups to set beside the SGC model's.")
    require_count(1, samples=samples)
    require_count(0, seed=seed)
    thresholds = real.sizes["threshold"].to_numpy()
    measures = tuple(real.table["measure"].unique())
    design = Design(thresholds, measures, parameters)
    seeds = np.random.SeedSequence(seed).spawn(samples)
    sweeps = np.stack(
        list(map_tasks(_swept_sample, design, seeds, executor=executor, label="SGC samples"))
    )

    by_sample = dict(enumerate(transition_table(s, thresholds, CLASSES, measures) for s in sweeps))
    transitions = pd.concat(by_sample, names=["sample"]).reset_index(0).reset_index(drop=True)
    # A class that has emptied in one sample is averaged over the others.
    average = np.ma.masked_invalid(sweeps).mean(axis=0).filled(np.nan)
    table = group_table(average, threshold=thresholds, group=CLASSES, measure=measures).assign(
        low=np.fmin.reduce(sweeps[:, 1]).ravel(), high=np.fmax.reduce(sweeps[:, 1]).ravel()
    )
    rows = [_agreement(measure, real, transitions, samples) for measure in measures]
    return SgcNull(table, transitions, pd.DataFrame(rows, columns=AGREEMENT_COLUMNS), samples)


def _swept_sample(design: Design, seed: np.random.SeedSequence) -> Floats:
    graph = sgc(seed=seed, **design.parameters)
    members = graph_members(graph, "group")
    membership = indicator({c: members.get(c, np.empty(0, int)) for c in CLASSES}, graph.n_artists)
    levels = graph.artists["popularity"].to_numpy()
    # Every graph counts as large: the error is smaller than the spread between model samples.
    plan = Plan(graph.adjacency, levels, membership, design.measures, seed=0, large_arcs=0)
    return np.stack([plan.statistics_at(threshold) for threshold in design.thresholds], axis=1)


def _agreement(measure: str, real: Sweep, model: pd.DataFrame, samples: int) -> dict[str, Any]:
    takeovers = model[(model["measure"] == measure) & (model["after"] == "celebrities")]
    flips = takeovers.groupby("sample")["threshold"].first()
    changes = real.transitions[real.transitions["measure"] == measure]
    row: dict[str, Any] = {"measure": measure, "model_share": len(flips) / samples}

    if model_flips := len(flips) > samples / 2:
        low, high = flips.min(), flips.max()
        row |= {"model_threshold": flips.median(), "model_low": low, "model_high": high}
        where = f"{low:g}" if low == high else f"{low:g} to {high:g}"
        reason = f"In the model the celebrities take the lead at {where}; "
        changes = changes.sort_values("threshold", key=lambda at: (at - flips.median()).abs())
        needed = low - TOLERANCE, high + TOLERANCE
    else:
        reason = "In the model the celebrities do not take the lead; "
        needed = real.sizes["threshold"].iloc[0], real.sizes["threshold"].median()

    if len(changes):
        _, threshold, before, after = changes.iloc[0]
        row |= {"real_threshold": threshold, "before": before, "after": after}
        agree = model_flips and needed[0] <= threshold <= needed[1]
        reason += f"in the data the lead passes from {before} to {after} at {threshold:g}."
    elif _has_rivals(real, *needed):
        agree = not model_flips
        reason += "in the data no group clearly takes the lead from another."
    else:
        reason += f"the data do not keep two groups of {MIN_SIZE} artists for long enough to tell."
        return row | {"verdict": "undecided", "reason": reason}
    return row | {"verdict": "agree" if agree else "disagree", "reason": reason}


def _has_rivals(real: Sweep, start: float, end: float) -> bool:
    """Whether two groups are large enough to lead at every threshold from `start` to `end`."""
    table = real.table[real.table["threshold"].between(start, end)]
    large = table["group"].where(table["n"] >= MIN_SIZE).groupby(table["threshold"]).nunique()
    return len(large) > 0 and bool((large >= 2).all())
