from itertools import pairwise

import networkx as nx
import pytest

import credits_graph as cg


@pytest.mark.parametrize("follow", ["any", "credits", "mutual"])
def test_paths_are_as_short_as_networkx_finds(twins, follow):
    graph, network = twins
    allowed = network.to_directed()
    if follow != "credits":
        allowed = allowed.to_undirected(reciprocal=follow == "mutual")
    lengths = nx.shortest_path_length(allowed, 0)
    before = graph.arcs()
    for end in list(network)[::5]:
        if end not in lengths:
            with pytest.raises(cg.NotAvailable, match="No chain"):
                cg.credit_path(graph, 0, end, follow=follow)
            continue
        ids = cg.credit_path(graph, 0, end, follow=follow).ids
        assert (ids[0], ids[-1], len(ids) - 1) == (0, end, lengths[end])
        assert all(allowed.has_edge(*step) for step in pairwise(ids))
    assert graph.arcs().equals(before)


def test_a_path_reads_as_sentences(scene):
    assert repr(cg.credit_path(scene, "edith piaf", "nova1")).splitlines() == [
        "A chain of 3 steps",
        "  Édith Piaf is credited by JAY-Z (1 song)",
        "  JAY-Z collaborates with Beyoncé (5 songs)",
        "  Beyoncé is credited by Nova (4 songs)",
    ]


def test_an_undirected_path_claims_no_direction():
    path = cg.credit_path(cg.from_arcs(["a"], ["b"], directed=False), "b", "a")
    assert path.steps["relation"].tolist() == ["is linked to"]


def test_a_bad_way_to_follow(scene):
    with pytest.raises(cg.InputError, match="any, credits, mutual"):
        cg.credit_path(scene, "bey", "jay", follow="both")


@pytest.mark.parametrize("radius", [0, 2])
def test_neighbourhood_equals_networkx(twins, radius):
    graph, network = twins
    near = cg.neighbourhood(graph, 0, radius=radius)
    distances = nx.single_source_shortest_path_length(network.to_undirected(), 0, radius)
    assert near.artists["distance"].to_dict() == distances
    arcs = set(zip(near.arcs()["source"], near.arcs()["target"], strict=True))
    assert arcs == set(network.subgraph(distances).to_directed().edges)


def test_relations_in_a_neighbourhood(scene):
    assert cg.neighbourhood(scene, "jay", radius=2).artists["relation"].to_dict() == {
        "jay": "self",
        "bey": "collaborator",
        "piaf": "cites",
        **dict.fromkeys(["choir", "nova1", "nova2"], "indirect"),
    }
    assert "relation" not in scene.artists


def test_a_limit_keeps_those_who_share_most_songs(scene):
    near = cg.neighbourhood(scene, "bey", radius=2, limit=2)
    assert near.artists.index.tolist() == ["bey", "jay", "nova1"]
