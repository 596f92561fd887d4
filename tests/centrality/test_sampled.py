"""Sampling, and the choice that `auto` makes."""

import numpy as np
import pandas as pd
import pytest

import credits_graph as cg
from credits_graph.centrality.scores import GEOMETRIC, score


@pytest.fixture(scope="module", params=[0.76, 0.05], ids=["reciprocal", "weakly reciprocal"])
def graph(request):
    return cg.demo(artists=20_000, seed=7, returned=request.param)


def errors(graph, estimate):
    exact = cg.geometric(graph, method="exact")
    reached = exact["coreachable"] > 0
    assert not estimate[~reached].to_numpy().any()
    return (estimate / exact - 1)[reached].abs()


def test_the_default_error_is_met_and_foretold(graph):
    estimate = cg.geometric(graph, method="sampled")
    found = errors(graph, estimate)
    assert 0 < found["harmonic"].median() <= estimate.attrs["error"] <= 0.005
    assert found["harmonic"].quantile(0.99) <= 0.03
    assert found[["closeness", "lin"]].median().max() <= 0.005
    assert found["coreachable"].max() < 1e-12


def test_a_smaller_error_can_be_asked_for(graph):
    estimate = cg.geometric(graph, method="sampled", error=0.001)
    assert errors(graph, estimate)["harmonic"].median() <= 0.001


def test_the_distance_distribution_is_estimated_too(graph):
    exact = cg.distance_distribution(graph, method="exact")
    estimate = cg.distance_distribution(graph, method="sampled")
    assert estimate.sub(exact, fill_value=0).abs().sum() < 0.03 * exact.sum()


def test_real_dumps_whose_strong_component_is_small(real_data):
    dumps = ["webapi_rappers_2016", "playlist_archive_2021", "webapi_crawl_2022"]
    graph = cg.read(*(real_data / dump for dump in dumps), owner="first")
    found = errors(graph, cg.geometric(graph, method="sampled"))["harmonic"]
    assert 0 < found.median() <= 0.005
    assert found.quantile(0.99) <= 0.03


@pytest.mark.parametrize("seed", range(20))
def test_the_splits_lose_no_pair_when_the_sample_is_everyone(seed):
    random = np.random.default_rng(seed)
    graph = cg.from_arcs(*random.integers(200, size=(2, 150 + 15 * seed)))
    sampled, exact = (cg.geometric(graph, method=method) for method in ("sampled", "exact"))
    pd.testing.assert_frame_equal(sampled, exact)
    assert sampled.attrs == exact.attrs


def test_the_seed_alone_decides(graph, monkeypatch):
    monkeypatch.setattr("credits_graph.centrality.balls.STEPS_PER_CHUNK", 9000)
    for method in ("sampled", "hyperball"):
        results = []
        for threads, seed in (1, 0), (3, 0), (3, 1):
            monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", threads)
            results.append(cg.geometric(graph, method=method, seed=seed))
        assert results[0].equals(results[1])
        assert not results[0].equals(results[2])


def test_auto_samples_a_small_world_that_is_too_large_to_search(graph):
    assert score(graph.adjacency, GEOMETRIC).method == "exact"
    assert score(graph.adjacency, GEOMETRIC, exact_budget=0).method == "sampled"


def test_auto_leaves_a_long_path_to_hyperball():
    graph = cg.from_arcs(np.arange(19_999), np.arange(1, 20_000))
    scores = score(graph.adjacency, GEOMETRIC, exact_budget=0)
    assert scores.method == "hyperball"
    truth = np.cumsum(1 / np.arange(1, 20_000))
    assert np.median(np.abs(scores.values["harmonic"][1:] / truth - 1)) < scores.error
