import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import credits_graph as cg
from credits_graph.study.bayes import model, student_t
from credits_graph.study.bayes.sample import Sample

LATER_RUN = """
import sys, numpy as np, pandas as pd, credits_graph as cg
values = pd.Series(np.random.default_rng(0).normal(size=100))
cg.compare(values.round(), pd.Series([0, 1] * 50))
assert not {"pymc", "pytensor", "arviz", "nutpie"} & set(sys.modules)
print(cg.compare(values, pd.Series([0, 1] * 50)).pairs["effect"][0])
assert "pymc" not in sys.modules
"""

# A one-line density takes the place of PyMC's, which is too slow to compile twice in a test.
FIRST_RUN = """
import logging, os, pathlib, numba
from credits_graph.study.bayes import model
logging.basicConfig(format="%(name)s: %(message)s")
model.load = str
model._density_and_gradient = lambda: numba.njit(lambda at, points, weights: (at[0, 0], at))

def two_runs():
    for _ in range(2):
        print("loaded" if model.compiled_density.__wrapped__().stats.cache_hits else "compiled")

two_runs()
for file in pathlib.Path(os.environ["NUMBA_CACHE_DIR"]).rglob("*.nbc"):
    file.write_bytes(file.read_bytes()[:1000])
two_runs()
"""


def run_python(code, **environment):
    run = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return run


def test_the_compiled_density_and_gradient_are_scipys():
    rng = np.random.default_rng(0)
    points, weights = rng.normal(size=(2, 9)), rng.uniform(0, 50, (2, 9))

    def reference(position):
        mu, sigma, tails = position[:2], np.exp(position[2:4]), np.exp(position[4:])
        prior = stats.norm.logpdf(mu, 0, 100) + stats.halfnorm.logpdf(sigma, 0, 1000)
        prior += stats.expon.logpdf(tails, 0, 29) + np.log(sigma) + np.log(tails)
        return prior.sum() + (weights.T * stats.t.logpdf(points.T, 1 + tails, mu, sigma)).sum()

    position = rng.normal(size=6)
    density, gradient = model.compiled_density()(position, points, weights)
    assert density == pytest.approx(reference(position))
    assert gradient == pytest.approx(optimize.approx_fprime(position, reference), rel=1e-4)


@pytest.mark.parametrize("shape", [stats.norm(), stats.t(1.2), stats.lognorm(1), stats.uniform()])
def test_condensed_points_keep_the_moments_and_the_likelihood(shape):
    values = np.sort(shape.rvs(20_000, random_state=0))
    points, weights = Sample(values).condensed
    assert len(points) < 120
    for power in range(4):
        assert weights @ points**power == pytest.approx(np.sum(values**power))
    curve = stats.t(3, np.median(values), stats.iqr(values) / 1.35)
    assert weights @ curve.logpdf(points) == pytest.approx(curve.logpdf(values).sum(), abs=0.5)


def test_the_posterior_centres_on_scipys_fit_to_all_the_values():
    rng = np.random.default_rng(0)
    groups = [5 + 3 * rng.standard_t(3, 5000), rng.lognormal(0, 0.7, 5000)]
    fits = student_t.fit([Sample(np.sort(values)) for values in groups], 500, rng)
    for values, fit in zip(groups, fits, strict=True):
        found = [fit.nu.mean(), fit.mu.mean(), fit.sigma.mean()]
        assert found == pytest.approx(stats.t.fit(values), rel=0.01)
        assert fit.converged


def papers_effect_by_quadrature(a, b):
    """The mean and sd of the effect size in Kruschke's model, with one nu and pooled priors."""
    pooled, rng = np.append(a, b), np.random.default_rng(0)
    nu = 1 + np.geomspace(0.05, 200, 30)
    posteriors, axes = [], []
    for values in (a, b):
        steps, spread = np.linspace(-1, 1, 31), stats.iqr(values) / 1.35
        mu, sigma = np.meshgrid(np.median(values) + 0.7 * spread * steps, spread * np.exp(steps))
        mu, sigma = mu.reshape(-1, 1), sigma.reshape(-1, 1)
        likelihood = np.exp([stats.t.logpdf(values, each, mu, sigma).sum(axis=1) for each in nu])
        prior = stats.norm.pdf(mu, pooled.mean(), 2 * pooled.std()) * sigma
        posteriors.append(likelihood * prior.T)
        axes.append((mu.ravel(), sigma.ravel()))

    weights = stats.expon.pdf(nu, 1, 29) * (nu - 1) * np.prod(np.sum(posteriors, axis=2), axis=0)
    effects = []
    for row, count in enumerate(rng.multinomial(100_000, weights / weights.sum())):
        i, j = (rng.choice(31**2, count, p=p[row] / p[row].sum()) for p in posteriors)
        (mu_a, sigma_a), (mu_b, sigma_b) = axes
        effects.extend((mu_a[i] - mu_b[j]) / np.sqrt((sigma_a[i] ** 2 + sigma_b[j] ** 2) / 2))
    return np.mean(effects), np.std(effects)


def test_effects_are_those_of_the_papers_pairwise_model_even_where_tails_differ():
    rng = np.random.default_rng(0)
    groups = [rng.uniform(0, 2, 150), rng.lognormal(0, 0.8, 150), 2 + rng.standard_t(2, 100)]
    labels = np.repeat(range(3), [len(group) for group in groups])
    result = cg.compare(pd.Series(np.concatenate(groups)), pd.Series(labels))
    assert result.groups["nu"].max() > 5 * result.groups["nu"].min()
    for (a, b), draws in result.effects.items():
        mean, sd = papers_effect_by_quadrature(groups[a], groups[b])
        assert draws.mean() == pytest.approx(mean, abs=0.02)
        assert draws.std() == pytest.approx(sd, rel=0.1)


def test_a_later_run_loads_the_model_and_needs_no_home_or_compiler(tmp_path):
    values = pd.Series(np.random.default_rng(0).normal(size=100))
    effect = cg.compare(values, pd.Series([0, 1] * 50)).pairs["effect"][0]
    (tmp_path / "file").touch()
    run = run_python(LATER_RUN, HOME=str(tmp_path / "file" / "home"), PATH="")
    assert float(run.stdout) == effect
    assert "Compiling" not in run.stderr


def test_compiling_is_announced_and_is_repeated_only_if_the_cache_is_damaged(tmp_path):
    run = run_python(FIRST_RUN, NUMBA_CACHE_DIR=str(tmp_path))
    assert run.stdout.split() == ["compiled", "loaded", "compiled", "loaded"]
    assert run.stderr.startswith("credits_graph: Compiling the Bayesian model")
