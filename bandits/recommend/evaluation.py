"""Hit rates of several policies on listeners whom none of them has seen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from ..errors import InputError
from .audience import FACTORS, Audience
from .catalogue import Catalogue
from .context import Pool
from .intervals import gain_table, rate_table, shown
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
MOST_CANDIDATES = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The result of `evaluate`."""

    listeners: pd.DataFrame
    """The hit rate of each held-out listener under each policy."""
    n_tuning: int
    n_candidates: int

    @property
    def table(self) -> pd.DataFrame:
        """`policy`, and its mean `hit_rate` with the `low` and `high` ends of a 95% interval."""
        return rate_table(self.listeners)

    @property
    def gains(self) -> pd.DataFrame:
        """Paired differences: `graph` over each other policy, and `genres+graph` over its twin."""
        pairs = [("graph", other) for other in self.listeners if other != "graph"]
        return gain_table(self.listeners, [*pairs, ("genres+graph", "genres-only")])

    def __repr__(self) -> str:
        return (
            f"Tuned on {self.n_tuning:,} listeners and tested on {len(self.listeners):,} others, "
            f"with {self.n_candidates:,} candidates. Intervals are 95%.\n\n"
            f"{shown(self.table)}\n\n{shown(self.gains)}"
        )


def evaluate(
    catalogue: Catalogue,
    listening: Listening,
    *,
    others: Mapping[str, Policy] | None = None,
    seed: int = 0,
) -> Evaluation:
    """Tune each policy on a random half of the listeners, and replay the other half.

    A held-out listener names their three most played artists and gets four rounds of five
    picks, each from the artists that the tuning listeners played. A pick is a hit if the listener
    has played it, and the policy is told so after each round.

    `graph` is the fitted `Recommender`, and `no-graph` is the same without all that comes from
    credits. `genres+graph` and `genres-only` are those two without co-listening.

    Args:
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

    pool = np.sort(Audience.from_plays(catalogue, tuning, factors=0).ranking[:MOST_CANDIDATES])
    policies: dict[str, Policy] = {"random": partial(_random, seed), **POLICIES, **(others or {})}
    rates = pd.DataFrame(
        {
            name: _hit_rates(policy(catalogue, tuning, pool), pool, sessions, hidden)
            for name, policy in policies.items()
        },
        index=pd.Index(names, name="listener"),
    )
    n_tuning = tuning["listener"].nunique()
    return Evaluation(rates, n_tuning, len(pool))


def tuning_half(listeners: pd.Index, seed: int) -> pd.Index:
    return listeners[np.random.default_rng(seed).permutation(len(listeners))[: len(listeners) // 2]]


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
    reach = Audience.from_plays(catalogue, plays, factors=0).reach(pool)
    return lambda sessions: np.broadcast_to(reach, (len(sessions), len(pool)))


def _recommender(
    catalogue: Catalogue, plays: pd.DataFrame, pool: Rows, *, graph: bool, factors: int
) -> Scorer:
    if not graph:
        catalogue = catalogue.without_graph()
    model = SharedModel()
    audience = train(model, catalogue, plays, factors=factors)
    candidates = Pool(catalogue, audience, pool)

    def index(session: Session) -> Values:
        taste = Taste.from_opinions(catalogue, audience, session.rows, session.opinions)
        return model.index(candidates.contexts(taste))

    return lambda sessions: np.array([index(session) for session in sessions])


POLICIES: dict[str, Policy] = {
    "most-popular": _most_popular,
    "genres-only": partial(_recommender, graph=False, factors=0),
    "genres+graph": partial(_recommender, graph=True, factors=0),
    "no-graph": partial(_recommender, graph=False, factors=FACTORS),
    "graph": partial(_recommender, graph=True, factors=FACTORS),
}
