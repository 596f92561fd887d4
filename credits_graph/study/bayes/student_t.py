"""Sampling the Student-t model for all groups in one run of nutpie's NUTS."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from ...adjacency import Floats
from . import tails
from .libraries import load
from .model import PARAMETERS, compiled_density
from .sample import PERCENTILE_LEVELS, Sample, effect_size

CHAINS = 4
TUNING_DRAWS = 250
MAX_TREE_DEPTH = 6

MAX_R_HAT = 1.02
MIN_ESS = 400
MAX_DIVERGENT_SHARE = 0.01
MAX_CDF_GAP = 0.25


@dataclass(frozen=True, eq=False)
class StudentT:
    """One group's posterior draws, chain after chain, and its worst diagnostics."""

    sample: Sample
    mu: Floats
    sigma: Floats
    nu: Floats
    r_hat: float
    ess: float
    divergent_share: float

    @property
    def converged(self) -> bool:
        return (
            self.r_hat <= MAX_R_HAT
            and self.ess >= MIN_ESS
            and self.divergent_share <= MAX_DIVERGENT_SHARE
        )

    @property
    def describes_sample(self) -> bool:
        """False if the fitted curve misses much of the data, such as one of two clusters."""
        mu, sigma, nu = np.median([self.mu, self.sigma, self.nu], axis=1)
        fitted = stdtr(nu, (self.sample.percentiles - mu) / sigma)
        return bool(np.abs(fitted - PERCENTILE_LEVELS).max() <= MAX_CDF_GAP)

    def sharing_nu(self, other: StudentT) -> tuple[StudentT, StudentT]:
        """The two posteriors as they would be if the groups were fitted together, with one nu."""
        columns = tails.shared_columns(self._profile, other._profile, self._nu_levels)
        return self._carried(columns), other._carried(columns)

    def effects(self, other: StudentT) -> Floats:
        return effect_size(self.mu, self.sigma, other.mu, other.sigma)

    @cached_property
    def _profile(self) -> tails.Profile:
        return tails.profile(self.sample)

    @cached_property
    def _nu_levels(self) -> Floats:
        """Each draw's quantile of nu."""
        return (self.nu.argsort().argsort() + 0.5) / len(self.nu)

    @cached_property
    def _residuals(self) -> Floats:
        """Each draw's standard scores for mu and log sigma, given its own nu."""
        median, scale, (centre, spread, _) = self.sample.median, self.sample.scale, self._profile
        own = tails.nearest_columns(self.nu)
        drawn = np.stack([(self.mu - median) / scale, np.log(self.sigma / scale)])
        return (drawn - centre[:, own]) / spread[:, own]

    def _carried(self, columns: NDArray[np.intp]) -> StudentT:
        median, scale, (centre, spread, _) = self.sample.median, self.sample.scale, self._profile
        mu, log_sigma = centre[:, columns] + spread[:, columns] * self._residuals
        return replace(
            self, mu=median + scale * mu, sigma=scale * np.exp(log_sigma), nu=tails.NU[columns]
        )


def fit(samples: list[Sample], draws: int, rng: np.random.Generator) -> list[StudentT]:
    """Fit every sample, with `draws` draws in each chain. No sample may be constant."""
    arviz, nutpie = load("arviz"), load("nutpie")
    log_density = compiled_density()
    points, weights = _padded(samples)
    shape = len(PARAMETERS), len(samples)

    def starting_point(seed: int) -> Floats:
        return (
            np.random.default_rng(seed).uniform([[-1], [-1], [0]], [[1], [1], [4]], shape).ravel()
        )

    model = nutpie.compiled_pyfunc.from_pyfunc(
        ndim=math.prod(shape),
        make_logp_fn=lambda: lambda position: log_density(position, points, weights),
        make_expand_fn=lambda *seeds: lambda position: {"position": position},
        expanded_dtypes=[np.dtype(float)],
        expanded_shapes=[(math.prod(shape),)],
        expanded_names=["position"],
        make_initial_point_fn=starting_point,
    )
    trace = nutpie.sample(
        model,
        draws=draws,
        tune=TUNING_DRAWS,
        chains=CHAINS,
        cores=1,  # A gradient takes microseconds: more threads would only queue for the GIL.
        maxdepth=MAX_TREE_DEPTH,
        seed=int(rng.integers(2**63)),
        save_warmup=False,
        progress_bar=False,
    )
    r_hat = arviz.rhat(trace)["position"].to_numpy().reshape(shape).max(axis=0)
    ess = arviz.ess(trace)["position"].to_numpy().reshape(shape).min(axis=0)
    divergent_share = float(trace.sample_stats["diverging"].mean())
    by_group = trace.posterior["position"].to_numpy().reshape(-1, *shape).T
    return [
        StudentT(
            sample=sample,
            mu=sample.median + sample.scale * mu,
            sigma=sample.scale * np.exp(log_sigma),
            nu=1 + np.exp(log_nu_minus_one),
            r_hat=r_hat[row],
            ess=ess[row],
            divergent_share=divergent_share,
        )
        for row, (sample, (mu, log_sigma, log_nu_minus_one)) in enumerate(
            zip(samples, by_group, strict=True)
        )
    ]


def _padded(samples: list[Sample]) -> tuple[Floats, Floats]:
    """Points and weights with a row per sample. Short rows end in points of no weight."""
    width = max(len(sample.standardised[0]) for sample in samples)
    points, weights = np.zeros((2, len(samples), width))
    for row, sample in enumerate(samples):
        own_points, own_weights = sample.standardised
        points[row, : len(own_points)] = own_points
        weights[row, : len(own_weights)] = own_weights
    return points, weights
