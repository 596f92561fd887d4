"""Sweeps, null models and the Bayesian comparison, with checks of the comparison's accuracy.

The study has no command of its own: the `report` area times it from the command line.
"""

import logging
import os
import tempfile
import time
from collections.abc import Callable, Iterator

import igraph
import networkx as nx
import numpy as np
import pandas as pd

import credits_graph as cg
from credits_graph.adjacency import Floats
from credits_graph.study import Comparison, swaps

from .harness import Timing, best_seconds, python_command, thesis_graph, to_igraph, unit

COMPARE_IN_A_NEW_PROCESS = """
import numpy as np, pandas as pd, credits_graph as cg
cg.compare(pd.Series(np.random.default_rng(0).normal(size=200)), pd.Series([0, 1] * 100))
"""


def run() -> Iterator[Timing]:
    yield from _sgc()
    yield from _beside_igraph(cg.demo())
    yield from _sixteen_genres()
    yield from _compilation()
    yield from _whole_study("demo", cg.demo(), {})
    yield from _whole_study("thesis size", thesis_graph(), unit())
    yield from _calibration()


def _once(job: Callable[[], object]) -> float:
    return best_seconds(job, repeats=1)


def _sgc() -> Iterator[Timing]:
    note = "the peer makes only the masses"
    peer = best_seconds(lambda: nx.barabasi_albert_graph(10_000, 12, seed=0))
    yield Timing("SGC sample, 10,000 masses", best_seconds(cg.sgc), {"networkx": peer}, note)
    peer = _once(lambda: igraph.Graph.Barabasi(10**6, 12))
    seconds = _once(lambda: cg.sgc(masses=10**6))
    yield Timing("SGC sample, a million masses", seconds, {"igraph": peer}, note)


def _beside_igraph(graph: cg.CreditGraph) -> Iterator[Timing]:
    peer, thresholds = to_igraph(graph), range(20, 81, 10)
    measures = ["in_degree", "harmonic", "pagerank"]

    def igraph_sweep() -> None:
        for threshold in thresholds:
            part = peer.induced_subgraph(np.flatnonzero(graph.artists["popularity"] >= threshold))
            part.indegree(), part.harmonic_centrality(mode="in"), part.pagerank()

    scores = cg.centralities(graph)
    seconds = best_seconds(
        lambda: cg.sweep(graph, thresholds=thresholds, measures=measures, scores=scores)
    )
    yield Timing(
        "Sweep of 7 thresholds, 3 measures, demo", seconds, {"igraph": _once(igraph_sweep)}
    )

    wiring, rng = swaps.wiring_of(graph.adjacency), np.random.default_rng(0)
    yield Timing(
        "Ten swaps offered per arc, demo",
        best_seconds(lambda: swaps.rewire(wiring, 10, rng)),
        {"igraph": _once(lambda: peer.rewire(10 * graph.n_arcs))},
    )


def _whole_study(name: str, graph: cg.CreditGraph, peers: dict[str, float]) -> Iterator[Timing]:
    """What the report asks of the study, given the centralities."""
    scores, swept = cg.centralities(graph).assign(eigenvector=cg.eigenvector(graph)), []
    jobs: dict[str, Callable[[], object]] = {
        "Sweep of 81 thresholds": lambda: swept.append(cg.sweep(graph, scores=scores)),
        "SGC null": lambda: cg.sgc_null(swept[0]),
        "Rewiring null": lambda: cg.rewiring_null(graph),
        "Genre matrix": lambda: cg.genre_matrix(graph),
        "Six comparisons": lambda: cg.compare_genres(graph, scores=scores),
    }
    total = 0.0
    for label, job in jobs.items():
        total += (seconds := _once(job))
        yield Timing(f"{label}, {name}", seconds, peers)
    yield Timing(f"The whole study, {name}", total, peers)


def _compared(samples: list[Floats], seed: int = 0) -> Comparison:
    labels = np.repeat(range(len(samples)), [len(sample) for sample in samples])
    return cg.compare(pd.Series(np.concatenate(samples)), pd.Series(labels), seed=seed)


def _sixteen_genres() -> Iterator[Timing]:
    rng = np.random.default_rng(0)
    # The first two differ in their tails, which is the hard case for fitting each genre apart.
    samples = [rng.lognormal(0, 0.5, 6000), *rng.normal(1, 0.5, (15, 6000))]
    effect = _compared(samples).pairs["effect"][0]
    seconds = best_seconds(lambda: _compared(samples), repeats=2)
    direct, direct_seconds = _papers_fit(*samples[:2])
    yield Timing(
        "All 120 pairs of 16 genres of 6,000",
        seconds,
        {"one pair, directly in PyMC": direct_seconds},
        f"effect {effect:.3f} against {direct:.3f}",
    )


def _papers_fit(a: Floats, b: Floats) -> tuple[float, float]:
    """The effect size in the paper's model, and the seconds to sample it, compiling aside."""
    import pymc as pm

    logging.getLogger("pymc").setLevel(logging.ERROR)
    mean, sd = np.mean([a, b]), np.std([a, b])
    with pm.Model():
        mu = pm.Normal("mu", mean, 2 * sd, shape=2)
        sigma = pm.Uniform("sigma", sd / 1000, sd * 1000, shape=2, initval=[sd, sd])
        nu = 1 + pm.Exponential("nu_minus_one", 1 / 29)
        for k, values in enumerate([a, b]):
            pm.StudentT(f"values_{k}", nu=nu, mu=mu[k], sigma=sigma[k], observed=values)
        pm.Deterministic("effect", (mu[0] - mu[1]) / (sigma**2).mean() ** 0.5)
        posterior = pm.sample(4000, chains=4, random_seed=0, progressbar=False).posterior
    return float(posterior["effect"].mean()), posterior.attrs["sampling_time"]


def _compilation() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"NUMBA_CACHE_DIR": cache}
        job = python_command("-c", COMPARE_IN_A_NEW_PROCESS, env=env)
        yield Timing("One comparison in a new process, the first on a machine", _once(job))
        yield Timing("One comparison in a new process, later", _once(job))


def _calibration() -> Iterator[Timing]:
    rng = np.random.default_rng(0)
    shapes: dict[str, Callable[[int], Floats]] = {
        "Student-t": lambda n: rng.standard_t(5, n),
        "rounded normal": lambda n: rng.normal(size=n).round(),
        "90% zeros": lambda n: (rng.random(n) > 0.9) * rng.uniform(1, 2, n),
    }
    for name, draw in shapes.items():
        for n in (20, 300):
            start = time.perf_counter()
            runs = [_compared([draw(n) for _ in range(25)], seed).pairs for seed in range(10)]
            pairs = pd.concat(runs).dropna(subset="effect")
            covered = ((pairs["low"] <= 0) & (pairs["high"] >= 0)).mean()
            false = pairs["verdict"].isin(["higher", "lower"]).mean()
            note = f"intervals cover {covered:.1%}; higher or lower {false:.1%}"
            job = f"3,000 pairs drawn alike, {name}, n = {n}"
            yield Timing(job, time.perf_counter() - start, note=note)
