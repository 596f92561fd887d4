import random
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import credits_graph as cg
from credits_graph.structure import leiden


@pytest.fixture(params=["direct", "contracted"])
def either_route(request, monkeypatch):
    if request.param == "contracted":
        monkeypatch.setattr(leiden, "DIRECT_LINKS", 3)


def parts_of(found):
    return [set(part.index) for _, part in found.membership.groupby(found.membership)]


def test_two_triangles_by_hand():
    genres = [["rap"], ["rap", "bebop"], None, ["opera"], None, None, None]
    artists = pd.DataFrame({"genres": genres}, index=list("abcdefg"))
    found = cg.communities(cg.from_arcs(list("abcdefc"), list("bcaefdd"), artists=artists))
    assert found.membership.tolist() == [0, 0, 0, 1, 1, 1, 2]
    assert found.modularity == pytest.approx(6 / 7 - 1 / 2)
    expected = {
        "artists": [3, 3, 1],
        "labelled": [2, 1, 0],
        "genres": [("hip-hop", "jazz"), ("classical",), ()],
        "genre_share": [1, 1, np.nan],
        "leaders": [("a", "b", "c"), ("d", "e", "f"), ("g",)],
        "inside_share": [6 / 7, 6 / 7, np.nan],
    }
    pd.testing.assert_frame_equal(found.table, pd.DataFrame(expected).rename_axis("community"))
    assert "modularity 0.357" in repr(found)


def test_a_stray_genre_does_not_describe_a_community():
    artists = pd.DataFrame({"genres": ["opera"] + ["rap"] * 11})
    clique = cg.from_arcs(*np.triu_indices(12, 1), artists=artists)
    assert cg.communities(clique).table["genres"].tolist() == [("hip-hop",)]


@pytest.mark.usefixtures("either_route")
@pytest.mark.parametrize(("weighted", "resolution"), [(False, 1), (True, 2)])
def test_parts_are_connected_and_modularity_equals_networkx(twins, weighted, resolution):
    graph, network = twins
    plain = nx.empty_graph(network.nodes)
    plain.add_edges_from(sorted(network.edges(data=True), key=lambda edge: edge[2]["weight"]))
    found = cg.communities(graph, weighted=weighted, resolution=resolution)
    assert all(nx.is_connected(plain.subgraph(part)) for part in parts_of(found))
    expected = np.nan
    if graph.n_arcs:
        weight = "weight" if weighted else None
        expected = nx.community.modularity(plain, parts_of(found), weight, resolution)
    assert found.modularity == pytest.approx(expected, nan_ok=True)


@pytest.mark.usefixtures("either_route")
def test_planted_groups_are_recovered():
    network = nx.planted_partition_graph(8, 40, 0.4, 0.01, seed=1)
    found = cg.communities(cg.from_networkx(network))
    assert parts_of(found) == network.graph["partition"]


@pytest.mark.usefixtures("either_route")
def test_weights_decide_a_ring():
    ring = cg.from_arcs(list("abcd"), list("bcda"), tracks=[1, 9, 1, 9])
    assert parts_of(cg.communities(ring, weighted=True)) == [{"a", "d"}, {"b", "c"}]


@pytest.mark.usefixtures("either_route")
def test_modularity_is_as_high_as_igraphs():
    graph = cg.demo(4_000)
    random.seed(0)
    theirs = cg.to_igraph(graph).as_undirected().community_leiden("modularity").modularity
    assert cg.communities(graph).modularity > theirs - 0.005


@pytest.mark.usefixtures("either_route")
def test_the_seed_alone_decides_even_across_threads():
    graph = cg.from_networkx(nx.gnm_random_graph(300, 900, seed=0))
    state = random.getstate()
    with ThreadPoolExecutor(4) as pool:
        runs = pool.map(lambda seed: cg.communities(graph, seed=seed).membership, [1, 1, 1, 2])
    first, *others = runs
    assert [first.equals(run) for run in others] == [True, True, False]
    assert random.getstate() == state


def test_no_artists_and_a_bad_resolution():
    nobody = cg.from_arcs([], [])
    assert "(none)" in repr(cg.communities(nobody))
    with pytest.raises(cg.InputError, match="resolution"):
        cg.communities(nobody, resolution=0)
