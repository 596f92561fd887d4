"""Cases that a reader can check by hand, and the labelled interface."""

import numpy as np
import pandas as pd
import pytest

import credits_graph as cg

METHODS = ["auto", "exact", "sampled", "hyperball"]


def path(n_nodes):
    return cg.from_arcs(np.arange(n_nodes - 1), np.arange(1, n_nodes))


def test_a_chain_of_three():
    table = cg.centralities(cg.from_arcs(["a", "b"], ["b", "c"]))
    expected = {
        "in_degree": [0, 1, 1],
        "closeness": [0, 1, 1 / 3],
        "lin": [0, 1, 4 / 3],
        "harmonic": [0, 1, 1.5],
        "pagerank": np.array([1, 1.85, 2.5725]) / 5.4225,
    }
    pd.testing.assert_frame_equal(
        table, pd.DataFrame(expected, index=pd.Index(list("abc"), name="id")), rtol=1e-8
    )
    assert table.attrs["exact"]


def test_a_star_that_credits_back():
    leaves = np.arange(1, 2001)
    hub = np.zeros_like(leaves)
    table = cg.geometric(cg.from_arcs([*leaves, *hub], [*hub, *leaves]))
    assert table.loc[0].tolist() == pytest.approx([1 / 2000, 2000, 2000, 2000])
    assert table.loc[7].tolist() == pytest.approx([1 / 3999, 2000**2 / 3999, 1 + 1999 / 2, 2000])


def test_distances_beyond_a_byte():
    table = cg.geometric(path(1000), method="exact")
    assert table["harmonic"].tolist() == pytest.approx([0, *np.cumsum(1 / np.arange(1, 1000))])
    assert cg.distance_distribution(table).tolist() == list(range(999, 0, -1))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("ids", [[], ["a"], ["a", "b"]])
def test_graphs_with_no_arcs(ids, method):
    graph = cg.from_arcs([], [], artists=ids)
    table = cg.centralities(graph, method=method)
    assert table.index.tolist() == ids
    assert not table.drop(columns="pagerank").to_numpy().any()
    assert table["pagerank"].tolist() == [1 / len(ids) for _ in ids]
    assert cg.eigenvector(graph).tolist() == pytest.approx([len(ids) ** -0.5 for _ in ids])
    assert cg.distance_distribution(graph).empty


def test_results_say_whether_they_are_estimates():
    graph = cg.demo(artists=4000, seed=1)
    for method in ("sampled", "hyperball"):
        about = cg.geometric(graph, method=method).attrs
        assert (about["exact"], about["method"]) == (False, method)
        assert about["error"] > 0
    for result in (cg.geometric(graph), cg.pagerank(graph), cg.eigenvector(graph)):
        assert (result.attrs["exact"], result.attrs["error"]) == (True, 0)


def test_eigenvector_of_a_star_ignores_direction_and_lesser_components():
    scores = cg.eigenvector(cg.from_arcs(list("bcahx"), list("hhhdy")))
    assert scores["h"] == pytest.approx(0.5**0.5)
    assert scores[list("abcd")].tolist() == pytest.approx([0.125**0.5] * 4)
    assert scores[["x", "y"]].tolist() == [0, 0]


def test_equal_components_share_the_eigenvector():
    scores = cg.eigenvector(cg.from_arcs(list("ace"), list("bdf")))
    assert scores.tolist() == pytest.approx([6**-0.5] * 6)


def test_eigenvector_of_a_long_path_is_a_sine():
    sine = np.sin(np.pi * np.arange(1, 3001) / 3001)
    assert cg.eigenvector(path(3000)).to_numpy() == pytest.approx(
        sine / np.linalg.norm(sine), abs=1e-7
    )


@pytest.mark.parametrize("n_nodes", [30, 3000, 30_000])
def test_pagerank_along_a_path_is_a_geometric_sum(n_nodes):
    expected = 1 - 0.85 ** np.arange(1, n_nodes + 1)
    assert np.abs(cg.pagerank(path(n_nodes)).to_numpy() - expected / expected.sum()).sum() < 1e-8


@pytest.mark.parametrize("step", [1, -1])
def test_personalised_pagerank_decays_round_a_cycle(step):
    nodes = np.arange(300)
    scores = cg.pagerank(cg.from_arcs(nodes, (nodes + step) % 300), personalise=0)
    expected = 0.85 ** (step * nodes % 300)
    assert np.abs(scores.to_numpy() - expected / expected.sum()).sum() < 1e-8


@pytest.mark.parametrize(
    ("function", "options", "cause"),
    [
        (cg.geometric, {"method": "fast"}, "`method`"),
        (cg.geometric, {"error": 5}, "`error`"),
        (cg.geometric, {"registers": 100}, "power of two"),
        (cg.centralities, {"measures": ["katz"]}, "katz"),
        (cg.pagerank, {"damping": 1}, "`damping`"),
        (cg.pagerank, {"personalise": ["nobody"]}, "nobody"),
        (cg.pagerank, {"personalise": {"a": -1}}, "0 or more"),
        (cg.pagerank, {"personalise": []}, "needs an artist"),
    ],
)
def test_bad_options_are_named(function, options, cause):
    with pytest.raises(cg.InputError, match=cause):
        function(cg.from_arcs(["a"], ["b"]), **options)
