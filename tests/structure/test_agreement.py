from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import credits_graph as cg


def test_with_one_genre_each_assortativity_is_newmans(twins):
    graph, network = twins
    groups = pd.Series({node: "xyz"[node % 3] for node in network})
    if not graph.n_arcs:
        with pytest.raises(cg.NotAvailable, match="No arc"):
            cg.genre_assortativity(graph, groups=groups)
        return
    nx.set_node_attributes(network, groups.to_dict(), "group")
    expected = nx.attribute_assortativity_coefficient(network, "group")
    assert cg.genre_assortativity(graph, groups=groups) == pytest.approx(expected)


def test_with_several_genres_assortativity_follows_its_definition():
    graph = cg.demo(120)
    shares = {
        artist: np.isin(cg.SUPER_GENRES, genres) / len(genres)
        for artist, genres in graph.artists["super_genres"].items()
        if genres
    }
    arcs = [(a, b) for a, b in graph.arcs()[["source", "target"]].values if {a, b} <= set(shares)]

    def distance(pairs):
        return np.mean([((shares[a] - shares[b]) ** 2).sum() for a, b in pairs])

    expected = 1 - distance(arcs) / distance(product(*zip(*arcs, strict=True)))
    assert cg.genre_assortativity(graph) == pytest.approx(expected)


def test_one_genre_cannot_mix():
    graph = cg.from_arcs([0], [1], artists=pd.DataFrame({"genres": ["rap", "trap"]}))
    with pytest.raises(cg.NotAvailable, match="same genres"):
        cg.genre_assortativity(graph)


def test_tau_equals_a_count_of_pairs():
    scores = pd.DataFrame(np.random.default_rng(0).integers(5, size=(40, 3)), columns=list("xyz"))
    signs = np.array([np.sign(a - b) for a, b in combinations(scores.to_numpy(), 2)])
    table = cg.rank_agreement(scores)
    assert (table["a"] + table["b"]).tolist() == ["xy", "xz", "yz"]
    expected = [a @ b / np.sqrt((a @ a) * (b @ b)) for a, b in combinations(signs.T, 2)]
    np.testing.assert_allclose(table["kendall_tau"], expected)


def test_ties_share_the_last_places_whatever_the_row_order():
    scores = pd.DataFrame({"x": [9, 1, 1, 1, 0], "y": [9, 8, 0, 0, 0]})
    for rows in (scores, scores[::-1]):
        assert cg.rank_agreement(rows, top=2)["top_overlap"].item() == pytest.approx(
            (1 + 1 / 3) / 2
        )


def test_missing_values_and_text_are_left_out():
    scores = pd.DataFrame({"name": list("abcd"), "x": [1, 2, 3, 4], "y": [3, 2, 1, None], "z": 0})
    table = cg.rank_agreement(scores, top=1)
    np.testing.assert_allclose(table["kendall_tau"], [-1, np.nan, np.nan])
    assert table["top_overlap"][0] == 0
    with pytest.raises(cg.InputError, match="two numeric columns"):
        cg.rank_agreement(scores[["name", "x"]])
