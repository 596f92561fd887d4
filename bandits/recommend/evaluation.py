"""Hit rates of several policies on listeners whom none of them has seen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from ..errors import InputError
from .audience import Audience
from .catalogue import Catalogue
from .context import Pool
from .intervals import paired_table, shown
from .listening import Listening
from .model import SharedModel
from .ragged import Rows, Values
from .sessions import FAVOURITES, PICKS_PER_ROUND, ROUNDS, Session, openings
from .taste import Taste
from .training import train

Scorer = Callable[[Sequence[Session]], Values]
"""Gives a row of scores for each session, with a column for each artist of the pool."""
Policy = Callable[[Catalogue, pd.DataFrame, Rows], Scorer]
"""Makes a scorer from the catalogue, the tuning listeners' plays and the pool's rows."""

SESSIONS_AT_ONCE = 256
MOST_HELD_OUT = 5_000


@dataclass(frozen=True)
class Evaluation:
    """The result of `evaluate`."""

    table: pd.DataFrame
    """`policy`, `hit_rate`, `low`, `high`, and the paired `gain` over `no-graph`, bounded."""
    listeners: pd.DataFrame
    """The hit rate of each held-out listener under each policy."""
    n_tuning: int
    n_candidates: int

    def __str__(self) -> str:
        return (
            f"Tuned on {self.n_tuning:,} listeners and tested on {len(self.listeners):,} others, "
            f"with {self.n_candidates:,} candidates. Gains are over no-graph; intervals are 95%.\n"
            + shown(self.table)
        )


def evaluate(
    catalogue: Catalogue,
    listening: Listening,
    *,
    co_listening: bool = False,
    others: Mapping[str, Policy] | None = None,
    seed: int = 0,
) -> Evaluation:
    """Tune each policy on a random half of the listeners, and replay the other half.

    A held-out listener names their three most played artists and gets four rounds of five
    picks, each from the artists that the tuning listeners played. A pick is a hit if the listener
    has played it, and the policy is told so after each round.

    Args:
        co_listening: Also test both recommenders with a feature for what similar listeners play.
        others: More policies to test, by name.
    """
    is_tuning = listening.plays["listener"].isin(tuning_half(listening.listeners, seed))
    tuning, held_out = listening.plays[is_tuning], listening.plays[~is_tuning]
    tested = list(openings(catalogue, held_out))
    if tuning.empty or len(tested) < 2:
        raise InputError(
            f"Too few listeners to evaluate on: half are held out, and {len(tested)} of those "
            f"played more than {FAVOURITES} of the catalogue's artists."
        )
    sample = islice(np.random.default_rng(seed).permutation(len(tested)), MOST_HELD_OUT)
    names, sessions, hidden = zip(*(tested[place] for place in sorted(sample)), strict=True)

    pool = np.sort(catalogue.rows(tuning["artist"].unique()))
    policies = {"random": partial(_random, seed), **learnt_policies(co_listening), **(others or {})}
    rates = pd.DataFrame(
        {
            name: _hit_rates(policy(catalogue, tuning, pool), pool, sessions, hidden)
            for name, policy in policies.items()
        },
        index=pd.Index(names, name="listener"),
    )
    n_tuning = tuning["listener"].nunique()
    return Evaluation(paired_table(rates, "no-graph"), rates, n_tuning, len(pool))


def tuning_half(listeners: pd.Index, seed: int) -> pd.Index:
    return listeners[np.random.default_rng(seed).permutation(len(listeners))[: len(listeners) // 2]]


def learnt_policies(co_listening: bool) -> dict[str, Policy]:
    policies: dict[str, Policy] = {
        "most-popular": _most_popular,
        "no-graph": partial(_recommender, graph=False, co_listening=False),
        "graph": partial(_recommender, graph=True, co_listening=False),
    }
    if co_listening:
        policies["no-graph+co-listening"] = partial(_recommender, graph=False, co_listening=True)
        policies["graph+co-listening"] = partial(_recommender, graph=True, co_listening=True)
    return policies


def picks(scorer: Scorer, pool: Rows, sessions: Sequence[Session], count: int) -> Iterator[Rows]:
    """The rows that the scorer offers in each session."""
    for first in range(0, len(sessions), SESSIONS_AT_ONCE):
        batch = sessions[first : first + SESSIONS_AT_ONCE]
        for session, scores in zip(batch, scorer(batch), strict=True):
            yield pool[session.best(pool, scores, count)]


def _hit_rates(
    scorer: Scorer, pool: Rows, sessions: Sequence[Session], hidden: Sequence[Rows]
) -> Values:
    for _ in range(ROUNDS):
        offers = picks(scorer, pool, sessions, PICKS_PER_ROUND)
        sessions = [
            session.after(offer, np.isin(offer, played))
            for session, offer, played in zip(sessions, offers, hidden, strict=True)
        ]
    hits = [np.count_nonzero(session.opinions[FAVOURITES:] > 0) for session in sessions]
    return np.array(hits) / (ROUNDS * PICKS_PER_ROUND)


def _random(seed: int, catalogue: Catalogue, plays: pd.DataFrame, pool: Rows) -> Scorer:
    rng = np.random.default_rng(seed)
    return lambda sessions: rng.random((len(sessions), len(pool)))


def _most_popular(catalogue: Catalogue, plays: pd.DataFrame, pool: Rows) -> Scorer:
    reach = Audience.from_plays(catalogue, plays, co_listening=False).reach[pool]
    return lambda sessions: np.broadcast_to(reach, (len(sessions), len(pool)))


def _recommender(
    catalogue: Catalogue, plays: pd.DataFrame, pool: Rows, *, graph: bool, co_listening: bool
) -> Scorer:
    if not graph:
        catalogue = catalogue.without_graph()
    model = SharedModel()
    train(model, catalogue, plays, co_listening)
    audience = Audience.from_plays(catalogue, plays, co_listening)
    candidates = Pool(catalogue, audience, pool)

    def index(session: Session) -> Values:
        taste = Taste.from_opinions(catalogue, audience, session.rows, session.opinions)
        return model.index(candidates.contexts(taste))

    return lambda sessions: np.array([index(session) for session in sessions])
