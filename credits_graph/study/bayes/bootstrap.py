"""The Bayesian bootstrap (Rubin 1981) of an effect size. It assumes no shape, so ties suit it."""

from dataclasses import dataclass

import numpy as np

from ...adjacency import Floats
from .sample import Sample, effect_size

PRIOR_POINTS = 2


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Dirichlet weights, a row per draw, over a sample's points and then the prior's."""

    sample: Sample
    weights: Floats

    @classmethod
    def draw(cls, sample: Sample, draws: int, rng: np.random.Generator) -> Bootstrap:
        counts = np.append(sample.condensed[1], np.ones(PRIOR_POINTS))
        # The plain bootstrap is too sure of a small sample. Counts that add up to n - 4 give the
        # mean the variance that it has in a normal model of unknown spread.
        worth = max(len(sample) - 4, 1)
        return cls(sample, rng.dirichlet(counts * worth / counts.sum(), draws))

    def means(self) -> Floats:
        """Draws of the plain mean, with no prior and no outlier moved."""
        points, _ = self.sample.condensed
        weights = self.weights[:, :-PRIOR_POINTS]
        return weights @ points / weights.sum(axis=1)

    def effects(self, other: Bootstrap) -> Floats:
        """Draws of the effect size against another group. The two must not be one constant.

        An outlier would swell the spread until any effect vanished, so values beyond both groups'
        fences are moved in to them. And a group of twenty zeros does not prove that its kind is
        always zero, so each group gains a prior point on either side of its median, as far away
        as the pair's values typically lie on that side.
        """
        pair = self.sample, other.sample
        fence = max(sample.fence for sample in pair)
        floor = min(sample.median for sample in pair) - fence
        ceiling = max(sample.median for sample in pair) + fence
        deviations = np.concatenate([sample.deviations for sample in pair]).clip(-fence, fence)
        if not len(deviations):
            deviations = np.array([floor - ceiling, ceiling - floor])
        prior = np.array([-_typical(-deviations), _typical(deviations)])
        return effect_size(
            *self._moments(floor, ceiling, prior), *other._moments(floor, ceiling, prior)
        )

    def _moments(self, floor: float, ceiling: float, prior: Floats) -> tuple[Floats, Floats]:
        points, _ = self.sample.condensed
        centred = np.append(points.clip(floor, ceiling) - self.sample.median, prior)
        # `@` would wake BLAS's threads, which costs more than so small a product.
        mean, mean_square = np.einsum("dp,kp->kd", self.weights, [centred, centred**2])
        return self.sample.median + mean, np.sqrt(mean_square - mean**2)


def _typical(deviations: Floats) -> float:
    """The root mean square of the positive deviations, or 0 if there are none."""
    positive = deviations[deviations > 0]
    return float(np.sqrt(np.mean(positive**2))) if len(positive) else 0.0
