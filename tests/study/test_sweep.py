import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import credits_graph as cg
from credits_graph.study.transitions import Transition, find_transitions


@pytest.fixture(scope="module")
def graph():
    rng = np.random.default_rng(0)
    labels = [("x",), ("y",), ("x", "y"), ()]
    artists = pd.DataFrame(
        {
            "name": [f"Artist {k}" for k in range(60)],
            "popularity": np.where(rng.random(60) < 0.2, np.nan, rng.integers(0, 7, 60) * 10),
            "followers": rng.integers(0, 10**6, 60),
            "super_genres": [labels[k] for k in rng.integers(4, size=60)],
        }
    )
    return cg.from_arcs(*rng.integers(60, size=(2, 400)), artists=artists)


def by_networkx(graph, ids):
    whole = nx.DiGraph(zip(graph.arcs()["source"], graph.arcs()["target"], strict=True))
    part, n = whole.subgraph(ids), len(ids)
    distances = [nx.shortest_path_length(part, target=node) for node in ids]
    total = pd.Series([sum(lengths.values()) or np.inf for lengths in distances], ids)
    reached = pd.Series([len(lengths) - 1 for lengths in distances], ids)
    vector = np.linalg.eigh(nx.to_numpy_array(part.to_undirected(), ids))[1][:, -1]
    measures = {
        "in_degree": pd.Series(dict(part.in_degree)) / n,
        "closeness": 1 / total,
        "lin": reached**2 / total / n,
        "harmonic": pd.Series(nx.harmonic_centrality(part)) / n,
        "pagerank": pd.Series(nx.pagerank(part, tol=1e-12, max_iter=1000)) * n,
        "eigenvector": pd.Series(np.abs(vector), ids),
    }
    return part, pd.DataFrame(measures)


@pytest.mark.parametrize("threshold", [None, 0, 30, 31])
def test_a_sweep_equals_networkx_on_each_thresholded_graph(graph, threshold):
    result = cg.sweep(graph)
    artists, table = graph.artists, result.unfiltered
    if threshold is not None:
        artists = artists[artists["popularity"] >= threshold]
        table = result.table[result.table["threshold"] == threshold]
    part, scores = by_networkx(graph, list(artists.index))

    assert len(table) == 2 * 6
    for row in table.itertuples():
        values = scores.loc[
            [row.group in labels for labels in artists["super_genres"]], row.measure
        ]
        expected = [len(values), values.mean(), values.std(), values.mean() + 0.67 * values.std()]
        assert [row.n, row.mean, row.sd, row.high] == pytest.approx(expected, rel=1e-4)
    if threshold is not None:
        assert result.sizes.set_index("threshold").loc[threshold].to_dict() == {
            "artists": len(part),
            "arcs": part.number_of_edges(),
            "components": nx.number_weakly_connected_components(part),
            "largest_component": max(map(len, nx.weakly_connected_components(part))),
            "largest_strong_component": max(map(len, nx.strongly_connected_components(part))),
            "exact": True,
        }


def test_graphs_of_two_one_and_no_nodes_are_ordinary():
    artists = pd.DataFrame({"popularity": [1, 2], "super_genres": ["x", "y"]}, ["a", "b"])
    result = cg.sweep(cg.from_arcs(["a"], ["b"], artists=artists), thresholds=[3, 1, 2])
    in_degree = result.table.query("measure == 'in_degree'")
    assert result.sizes["artists"].tolist() == [2, 1, 0]
    assert in_degree["n"].tolist() == [1, 1, 0, 1, 0, 0]
    np.testing.assert_equal(in_degree["mean"].to_numpy(), [0, 0.5, np.nan, 0, np.nan, np.nan])
    assert result.transitions.empty
    assert "(none)" in result._repr_html_()


def test_the_largest_strong_component_need_not_hold_the_hub():
    ring = [(k, (k + 1) % 5) for k in range(5)]
    hub = [(10, k) for k in range(11, 15)] + [(k, 10) for k in range(14, 19)]
    graph = cg.from_arcs(*np.transpose(ring + hub))
    graph.artists["popularity"] = 1.0
    sizes = cg.sweep(graph, thresholds=0, follow=10, measures="in_degree").sizes
    assert sizes[["largest_component", "largest_strong_component"]].iloc[0].tolist() == [9, 5]


def test_the_effort_spared_on_large_graphs_leaves_the_means_within_a_percent():
    graph = cg.sgc(masses=4000, attachments=30, return_probability=0.5)
    quick, exact = (cg.sweep(graph, thresholds=0, method=method) for method in ("auto", "exact"))
    assert [quick.sizes["exact"][0], exact.sizes["exact"][0]] == [False, True]
    assert quick.table["mean"].tolist() == pytest.approx(exact.table["mean"].tolist(), rel=0.01)


def test_an_artist_is_followed_by_name_for_as_long_as_they_remain(graph):
    artist = graph.artists.query("popularity == 40").iloc[0]
    followed = cg.sweep(graph, follow=artist["name"].lower(), measures="harmonic").followed
    assert followed["threshold"].tolist() == list(range(41))
    harmonic = by_networkx(graph, list(graph.artists.query("popularity >= 20").index))[1][
        "harmonic"
    ]
    assert followed.loc[20, ["id", "name"]].tolist() == [artist.name, artist["name"]]
    assert followed.loc[20, "value"] == pytest.approx(harmonic[artist.name])
    assert followed.loc[20, "rank"] == 1 + (harmonic > harmonic[artist.name] + 1e-9).sum()


def test_any_column_and_any_grouping(graph):
    odd = pd.Series("odd", index=range(59, 0, -2))
    result = cg.sweep(graph, by="followers", groups=odd, measures=["in_degree"])
    followers = graph.artists["followers"]
    assert result.table["threshold"].iloc[0] == followers.min()
    assert result.table["n"].tolist() == [
        (followers[1::2] >= threshold).sum() for threshold in result.table["threshold"]
    ]
    with pytest.raises(cg.NotAvailable, match="followers"):
        cg.sgc_null(result)


def test_given_scores_are_matched_by_id(graph):
    scores = cg.centralities(graph)
    given = cg.sweep(graph, thresholds=[0], scores=scores[::-1]).unfiltered
    pd.testing.assert_frame_equal(given, cg.sweep(graph, thresholds=[0]).unfiltered)
    with pytest.raises(cg.InputError, match="one row for each"):
        cg.sweep(graph, thresholds=[0], scores=scores[1:])


def test_worker_processes_give_the_same_results(graph):
    def results(executor):
        swept = cg.sweep(graph, thresholds=[0, 20, 40], executor=executor)
        model = cg.sgc_null(swept, samples=2, masses=200, executor=executor)
        return swept.table, model.table, cg.rewiring_null(graph, executor=executor).table

    local = results(None)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for ours, theirs in zip(local, results(pool), strict=True):
            pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"by": "fame"}, cg.InputError, "no column 'fame'"),
        ({"by": "name"}, cg.InputError, "must hold numbers"),
        ({"seed": -1}, cg.InputError, "seed"),
        ({"thresholds": []}, cg.InputError, "thresholds"),
        ({"measures": ["katz"]}, cg.InputError, "katz"),
        ({"groups": "genres"}, cg.NotAvailable, "both a genre"),
    ],
)
def test_unusable_input_names_its_cause(graph, options, error, message):
    with pytest.raises(error, match=message):
        cg.sweep(graph, **options)


def test_no_popularity_means_no_sweep():
    with pytest.raises(cg.NotAvailable, match="known popularity"):
        cg.sweep(cg.from_arcs(["a"], ["b"]))


@pytest.mark.parametrize(
    ("leaders", "expected"),
    [
        ("AAAAAAAAAABBBBBBBBBBBBBBB", [(10, 0, 1)]),
        ("AAAAAAAAAABAAAAAAAAAAAAAA", []),
        ("AAAAAAAAAABABBBBBBBBABBBB", [(12, 0, 1)]),
        ("AAAAAAAAAABBBBBBBBAAAAAAA", [(10, 0, 1), (18, 1, 0)]),
        ("AAAAAAAAAAbbbbbbbbbbbbbbb", []),
        ("aaaaaaaaaaBBBBBBBBBBBBBBB", []),
        ("AAAAAAAAAAcccccBBBBBBBBBB", [(15, 0, 1)]),
        ("AAAAAAAAAAAAAAAAAAAAAAAAB", []),
        ("AABB", [(2, 0, 1)]),
    ],
)
def test_only_a_lasting_and_clear_change_is_a_transition(leaders, expected):
    """A capital leads clearly at its step, and a small letter by a hair."""
    mean = np.ones((len(leaders), 3))
    for step, letter in enumerate(leaders):
        mean[step, "abc".index(letter.lower())] = 2 if letter.isupper() else 1.01
    found = find_transitions(np.full_like(mean, 100), mean, np.ones_like(mean))
    assert found == [Transition(*transition) for transition in expected]


def test_a_transition_is_dated_by_the_overtaking_even_under_a_third_groups_chance_lead():
    mean = np.array([[3, 1, 1]] * 10 + [[1, 2, 2.01]] * 10 + [[1, 2, 1]] * 10)
    n = np.tile([100, 100, 5], (30, 1))
    assert find_transitions(n, mean, np.ones(n.shape)) == [Transition(10, 0, 1)]


def test_a_leader_who_dwindles_away_is_not_overtaken():
    n = np.array([[100, 100]] * 15 + [[2, 100]] * 15)
    mean = np.array([[2, 1]] * 15 + [[0, 1]] * 15)
    assert find_transitions(n, mean, np.full(n.shape, 0.1)) == []
