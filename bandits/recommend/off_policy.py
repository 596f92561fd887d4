"""What a policy would have earned, estimated from the feedback that another policy logged."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..errors import InputError
from ..storage import FilePath
from .catalogue import Catalogue
from .evaluation import POLICIES, picks, tuning_half
from .intervals import ratio_interval
from .listening import WHO, identified
from .names import match
from .ragged import Rows, Values
from .sessions import Session
from .text import read_columns, require

REWARD = {"reward": ["reward", "click", "liked"]}
PROPENSITY = {"propensity": ["propensity", "propensityscore", "pscore", "probability"]}


def estimate(
    rewards: ArrayLike,
    target: ArrayLike,
    propensities: ArrayLike,
    *,
    listeners: ArrayLike | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A target policy's mean reward by three estimators, with 95% intervals.

    `replay` (Li et al. 2011) averages the events on which both policies agree, after thinning the
    log until it is uniform. `ips` weighs each reward by target / propensity and is unbiased;
    `snips` divides by the weights' sum, and is steadier. `events` is the effective sample size.

    Args:
        rewards: One for each logged event.
        target: The chance that the target policy makes the logged pick.
        propensities: The chance that the logging policy had of making it.
        listeners: Whose event each is. Without it, events are taken to be independent.
    """
    reward, chance, logged = (np.asarray(each, float) for each in (rewards, target, propensities))
    units = np.arange(reward.size) if listeners is None else pd.factorize(pd.Series(listeners))[0]
    if not reward.size or not reward.shape == chance.shape == logged.shape == units.shape:
        raise InputError("Give one reward, target chance and propensity for each logged event.")
    if not np.all(
        np.isfinite(reward) & (chance >= 0) & (chance <= 1) & (logged > 0) & (logged <= 1)
    ):
        raise InputError("Rewards must be finite, chances from 0 to 1, and propensities above 0.")

    kept = np.random.default_rng(seed).random(len(logged)) * logged <= logged.min()
    weights = chance / logged
    ratios = {
        "replay": (chance * kept, chance * kept),
        "ips": (weights, np.ones(len(weights))),
        "snips": (weights, weights),
    }
    rows = []
    for name, (above, below) in ratios.items():
        bounds = ratio_interval(np.bincount(units, above * reward), np.bincount(units, below))
        events = above.sum() ** 2 / np.sum(above**2) if above.any() else 0.0
        # With no event in common, the log says nothing about the policy; it does not say 0.
        rows.append((name, *(bounds if events else [np.nan] * 3), events))
    return pd.DataFrame(rows, columns=["estimator", "reward", "low", "high", "events"])


def evaluate_log(
    catalogue: Catalogue, log: FilePath | pd.DataFrame, *, uniform: bool = False, seed: int = 0
) -> pd.DataFrame:
    """`estimate` for the policies of `evaluate`, from `listener, artist, reward, propensity` rows.

    Half of the listeners tune the policies. At each event of the others, in the log's order, a
    policy knows that listener's earlier events and picks an artist of the log that is new to them.

    Args:
        uniform: Every pick was uniformly random, so the log needs no propensities.
    """
    events = _read_log(catalogue, log, uniform)
    pool = np.unique(events.loc[events["row"] >= 0, "row"])
    listeners = pd.Index(events["listener"].unique()).sort_values()
    is_tuning = events["listener"].isin(tuning_half(listeners, seed))
    liked = events[is_tuning & (events["row"] >= 0) & (events["reward"] >= 0.5)]
    if liked.empty:
        raise InputError(
            "Too little to tune on: half of the log's listeners are held out, and none of the "
            "others liked an artist of the catalogue."
        )
    plays = liked.assign(artist=catalogue.ids[liked["row"]]).value_counts(["listener", "artist"])
    tested = events[~is_tuning].sort_values("listener", kind="stable")

    sessions, logged = list(_sessions_before(tested)), tested["row"].to_numpy()
    targets = {"random": _uniform_chances(len(pool), sessions, logged)}
    for name, policy in POLICIES.items():
        scorer = policy(catalogue, plays.reset_index(name="plays"), pool)
        offers = zip(logged, picks(scorer, pool, sessions, 1), strict=True)
        targets[name] = np.array([row in offer for row, offer in offers], float)
    tables = {
        name: estimate(
            tested["reward"], target, tested["propensity"], listeners=tested["listener"], seed=seed
        )
        for name, target in targets.items()
    }
    return pd.concat(tables, names=["policy"]).reset_index("policy").reset_index(drop=True)


def _read_log(catalogue: Catalogue, log: FilePath | pd.DataFrame, uniform: bool) -> pd.DataFrame:
    """The events, with the row -1 for an artist whom the catalogue cannot identify."""
    table = read_columns(log, WHO | REWARD, PROPENSITY)
    if table is None or table.empty:
        raise InputError("A log needs rows of `listener`, `artist`, `reward` and `propensity`.")
    events = identified(table).assign(reward=_fractions(table, "reward"))
    if "propensity" in table:
        events["propensity"] = _fractions(table, "propensity")
        require(table, "propensity", events["propensity"] > 0, "above 0")
    elif uniform:
        events["propensity"] = 1 / table["artist"].nunique()
    else:
        raise InputError(
            "The log has no `propensity` column, without which estimates are biased. If every "
            "pick was uniformly random, say so with the uniform option (--uniform)."
        )
    found = match(catalogue, table["artist"])
    rows = {text: matches[0] if len(matches) == 1 else -1 for text, matches in found.items()}
    return events.assign(row=table["artist"].map(rows))


def _fractions(table: pd.DataFrame, column: str) -> pd.Series:
    cells = table[column].str.lower().replace({"true": "1", "false": "0"}).str.replace(",", ".")
    values = pd.to_numeric(cells, errors="coerce")
    require(table, column, values.between(0, 1), "a number from 0 to 1")
    return values


def _sessions_before(events: pd.DataFrame) -> Iterator[Session]:
    for _, own in events.groupby("listener", sort=False):
        session = Session(np.empty(0, np.intp), np.empty(0))
        for row, reward in zip(own["row"], own["reward"], strict=True):
            yield session
            if row >= 0 and row not in session.rows:
                session = session.after(row, reward >= 0.5)


def _uniform_chances(pool_size: int, sessions: list[Session], logged: Rows) -> Values:
    return np.array(
        [
            0 if row < 0 or row in session.rows else 1 / (pool_size - len(session.rows))
            for session, row in zip(sessions, logged, strict=True)
        ]
    )
