"""How a group's Student-t posterior moves with nu, the weight of its tails.

Kruschke's model gives the two groups of a pair one nu. Given nu they are independent, and each
one's posterior of mu and log sigma is close to a normal curve. So a group need be sampled only
once: its draws can be carried along these curves to the nu of any pair.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln

from ...adjacency import Floats
from .model import MEAN_NU_MINUS_ONE
from .sample import Sample

EM_STEPS = 60

# Values of log(nu - 1). The curves are smooth, so they are solved at a few and interpolated.
SOLVED = np.linspace(-7, 9, 65)
GRID = np.linspace(-7, 9, 2049)
NU = 1 + np.exp(GRID)
LOG_PRIOR = GRID - np.exp(GRID) / MEAN_NU_MINUS_ONE


class Profile(NamedTuple):
    """A column for each of `NU`. `centre` and `spread` have a row for mu and one for log sigma."""

    centre: Floats
    spread: Floats
    log_evidence: Floats


def profile(sample: Sample) -> Profile:
    """Laplace's approximation at each nu. The sample must not be constant."""
    from scipy.interpolate import CubicSpline  # Slow to import, and only a fit needs it.

    (points, weights), n = sample.standardised, len(sample)
    points, nu = points[:, None], 1 + np.exp(SOLVED)
    mu, variance = np.zeros_like(nu), np.ones_like(nu)
    for _ in range(EM_STEPS):
        pull = weights[:, None] * (nu + 1) / (nu + (points - mu) ** 2 / variance)
        total = pull.sum(axis=0)
        mu = (pull * points).sum(axis=0) / total
        # At the mode `total` is n, but dividing by it converges faster (Kent et al. 1994).
        variance = (pull * (points - mu) ** 2).sum(axis=0) / total

    log_sigma = np.log(variance) / 2
    misfit = (weights[:, None] * np.log1p((points - mu) ** 2 / variance / nu)).sum(axis=0)
    log_likelihood = -n * (betaln(0.5, nu / 2) + np.log(nu) / 2 + log_sigma) - (nu + 1) / 2 * misfit
    log_spread = np.log((nu + 3) / n * np.stack([variance / (nu + 1), 0.5 / nu])) / 2
    # The prior is flat in sigma, hence the lone log sigma.
    log_evidence = log_likelihood + log_sigma + log_spread.sum(axis=0)
    solved = np.vstack([mu, log_sigma, log_spread, log_evidence])
    curves = CubicSpline(SOLVED, solved, axis=1)(GRID)
    return Profile(curves[:2], np.exp(curves[2:4]), curves[4])


def nearest_columns(nu: Floats) -> NDArray[np.intp]:
    return np.searchsorted((NU[1:] + NU[:-1]) / 2, nu)


def shared_columns(a: Profile, b: Profile, levels: Floats) -> NDArray[np.intp]:
    """These quantiles of the posterior of one nu for both groups, as columns of their profiles."""
    log_posterior = LOG_PRIOR + a.log_evidence + b.log_evidence
    cumulative = np.cumsum(np.exp(log_posterior - log_posterior.max()))
    return np.searchsorted(cumulative, levels * cumulative[-1])
