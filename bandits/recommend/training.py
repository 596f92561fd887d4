"""Fitting the shared model by replaying other listeners."""

from itertools import islice

import numpy as np
import pandas as pd

from .audience import FACTORS, Audience
from .catalogue import Catalogue
from .context import Pool
from .model import SharedModel
from .sessions import PICKS_PER_ROUND, ROUNDS, openings
from .taste import Taste

# A few dozen weights need no more listeners than this, and no more artists to pick from.
FOLDS, LISTENERS_PER_FOLD = 8, 125
ARTISTS = 1_000


def train(
    model: SharedModel, catalogue: Catalogue, plays: pd.DataFrame, *, factors: int = FACTORS
) -> Audience:
    """Let the model pick for each listener and learn if they had played it. Return the audience.

    A listener's own plays would give the answers away through the audience, so each fold is
    replayed against the audience of the other folds.
    """
    folds = pd.factorize(plays["listener"], sort=True)[0] % FOLDS
    for fold in np.unique(folds) if folds.any() else ():
        audience = Audience.from_plays(catalogue, plays[folds != fold], factors=factors)
        pool = Pool(catalogue, audience, np.sort(audience.ranking[:ARTISTS]))
        replayed = islice(openings(catalogue, plays[folds == fold]), LISTENERS_PER_FOLD)
        for _, session, hidden in replayed:
            for _ in range(ROUNDS):
                taste = Taste.from_opinions(catalogue, audience, session.rows, session.opinions)
                contexts = pool.contexts(taste)
                places = session.best(pool.rows, model.index(contexts), PICKS_PER_ROUND)
                hits = np.isin(pool.rows[places], hidden)
                model.learn(contexts[places], hits)
                session = session.after(pool.rows[places], hits)
    return Audience.from_plays(catalogue, plays, factors=factors)
