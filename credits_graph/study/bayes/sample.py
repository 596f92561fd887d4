"""One group's values, and the robust summaries that both models start from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...adjacency import Floats

BIN_WIDTH = 0.35
TIE_RESOLUTION = 1e-3
ROUNDING_ERROR = 1e-12
FENCE = 5.0
PERCENTILE_LEVELS = np.arange(1, 100) / 100


@dataclass(frozen=True, eq=False)
class Sample:
    """`values` are finite and ascending, and there is at least one."""

    values: Floats

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def median(self) -> float:
        return float(np.median(self.values))

    @cached_property
    def deviations(self) -> Floats:
        """The signed distances from the median, of the values that are not tied with it."""
        deviations = self.values - self.median
        return deviations[np.abs(deviations) > ROUNDING_ERROR * abs(self.median)]

    @cached_property
    def scale(self) -> float:
        """The median absolute deviation, which neither outliers nor ties move. 0 if constant."""
        return self._deviation_at(0.5)

    @cached_property
    def fence(self) -> float:
        """The distance from the median beyond which a value counts as an outlier."""
        return FENCE * self._deviation_at(0.9)

    @cached_property
    def tied(self) -> float:
        """The largest share of the values that are equal, or too close for a model to part."""
        low, high = np.quantile(self.values, [0.1, 0.9])
        width = max(TIE_RESOLUTION * (high - low), ROUNDING_ERROR * abs(self.median))
        ends = np.searchsorted(self.values, self.values + width, side="right")
        most = int((ends - np.arange(len(self))).max())
        # Two values of a small continuous sample often lie this close by chance.
        return most / len(self) if most > 2 else 0.0

    @cached_property
    def percentiles(self) -> Floats:
        """The values at `PERCENTILE_LEVELS`."""
        return np.quantile(self.values, PERCENTILE_LEVELS)

    @cached_property
    def condensed(self) -> tuple[Floats, Floats]:
        """A few dozen weighted points that stand for all the values in any smooth sum."""
        points, weights = self.standardised
        return self.median + self.scale * points, weights

    @cached_property
    def standardised(self) -> tuple[Floats, Floats]:
        """The condensed points, in units of `scale` from the median, and their weights.

        Bins are narrow at the median and widen geometrically in the tails. Each becomes the two
        points that keep its count and first three moments, as in Gaussian quadrature.
        """
        if not self.scale:
            return np.zeros(1), np.array([float(len(self))])
        standard = (self.values - self.median) / self.scale
        bins = np.round(np.arcsinh(standard) / BIN_WIDTH)
        _, starts, counts = np.unique(bins, return_index=True, return_counts=True)

        mean = np.add.reduceat(standard, starts) / counts
        centred = standard - np.repeat(mean, counts)
        sd = np.sqrt(np.add.reduceat(centred**2, starts) / counts)
        reduced = centred / np.repeat(np.where(sd > 0, sd, 1), counts)
        half_skew = np.add.reduceat(reduced * reduced**2, starts) / counts / 2
        half_gap = np.hypot(1, half_skew)
        sides = np.array([[-1], [1]])
        points = mean + sd * (half_skew + sides * half_gap)
        weights = counts * (1 - sides * half_skew / half_gap) / 2
        return points.ravel(), weights.ravel()

    def superiority(self, other: Sample) -> float:
        """The chance that a random value of this sample exceeds one of the other's, ties halved."""
        if len(self) > len(other):
            return 1 - other.superiority(self)
        slack = ROUNDING_ERROR * np.abs(self.values)
        below = np.searchsorted(other.values, self.values - slack, side="left")
        not_above = np.searchsorted(other.values, self.values + slack, side="right")
        return float((below + not_above).mean() / (2 * len(other)))

    def _deviation_at(self, quantile: float) -> float:
        if not len(self.deviations):
            return 0.0
        return float(np.quantile(np.abs(self.deviations), quantile, method="lower"))


def effect_size(mean_a: Floats, sd_a: Floats, mean_b: Floats, sd_b: Floats) -> Floats:
    """The difference of means, over the root mean square of the two spreads."""
    return (mean_a - mean_b) / (np.hypot(sd_a, sd_b) / np.sqrt(2))
