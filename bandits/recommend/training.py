"""Fitting the shared model by replaying other listeners."""

from itertools import islice

import numpy as np
import pandas as pd

from .audience import Audience
from .catalogue import Catalogue
from .context import Pool
from .model import SharedModel
from .sessions import PICKS_PER_ROUND, ROUNDS, openings
from .taste import Taste

FOLDS = 10
LISTENERS_PER_FOLD = 200
"""A few dozen weights need no more."""


def train(
    model: SharedModel, catalogue: Catalogue, plays: pd.DataFrame, co_listening: bool
) -> None:
    """Let the model pick for each listener, and learn whether they had played its picks.

    A listener's own plays would give the answers away through the artists' fame, so each fold
    is replayed against the audience of the other folds.
    """
    folds = pd.factorize(plays["listener"], sort=True)[0] % FOLDS
    for fold in np.unique(folds):
        if (folds == fold).all():
            return
        audience = Audience.from_plays(catalogue, plays[folds != fold], co_listening)
        pool = Pool(catalogue, audience, np.sort(audience.ranking))
        replayed = islice(openings(catalogue, plays[folds == fold]), LISTENERS_PER_FOLD)
        for _, session, hidden in replayed:
            for _ in range(ROUNDS):
                taste = Taste.from_opinions(catalogue, audience, session.rows, session.opinions)
                contexts = pool.contexts(taste)
                places = session.best(pool.rows, model.index(contexts), PICKS_PER_ROUND)
                hits = np.isin(pool.rows[places], hidden)
                model.learn(contexts[places], hits)
                session = session.after(pool.rows[places], hits)
