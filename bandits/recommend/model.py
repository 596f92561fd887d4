"""The one linear model that scores every listener and artist: LinUCB, started from a prior."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ..compiled import specialise
from ..policies.ridge import Ridge
from . import context, satiation
from .ragged import Values

FEATURES = [*context.NAMES, *satiation.FIRST_WEIGHTS]
PENALTY = 4.0
EXPLORATION = 0.05
_RECIPROCITY = FEATURES.index("reciprocity")


def _prior() -> Ridge:
    ridge = Ridge.empty(len(FEATURES), penalty=PENALTY)
    ridge.theta[0] = [*context.FIRST_WEIGHTS, *satiation.FIRST_WEIGHTS.values()]
    return ridge


@dataclass(frozen=True, eq=False)
class SharedModel:
    """Contexts are rows of `FEATURES`. The satiation ones may be left off, and are then 0."""

    exploration: float = EXPLORATION
    ridge: Ridge = field(default_factory=_prior)

    @property
    def weights(self) -> Values:
        return self.ridge.theta[0]

    def mean(self, contexts: Values) -> Values:
        return contexts @ self.weights[: contexts.shape[1]]

    def bonus(self, contexts: Values) -> Values:
        """The model's uncertainty, up to doubled for artists whose credits are returned.

        Such an artist is part of a scene, so a like opens up partners who may be liked too.
        """
        whitened = self.ridge.root[0, : contexts.shape[1]].T.astype(contexts.dtype) @ contexts.T
        uncertainty = np.sqrt(np.einsum("ij,ij->j", whitened, whitened))
        return self.exploration * (1 + contexts[:, _RECIPROCITY]) * uncertainty

    def index(self, contexts: Values) -> Values:
        return self.mean(contexts) + self.bonus(contexts)

    def learn(self, contexts: Values, rewards: ArrayLike) -> None:
        complete = np.zeros((len(contexts), len(FEATURES)))
        complete[:, : contexts.shape[1]] = contexts
        for vector, reward in zip(complete, np.asarray(rewards, float), strict=True):
            _compiled_learn()(self.ridge, 0, vector, reward, 1.0)

    def copy(self) -> SharedModel:
        theta, root, log_volume, penalty = self.ridge
        return replace(self, ridge=Ridge(theta.copy(), root.copy(), log_volume.copy(), penalty))


@cache
def _compiled_learn() -> Callable[..., None]:
    return specialise(Ridge.learn, _prior(), 0, np.zeros(len(FEATURES)), 0.0, 1.0)
