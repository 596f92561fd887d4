"""The exact measures against igraph, networkx and graph-tool, on arbitrary and real graphs."""

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import credits_graph as cg


@st.composite
def graphs(draw):
    n_nodes = draw(st.integers(1, 40))
    node = st.integers(0, n_nodes - 1)
    arcs = draw(st.lists(st.tuples(node, node, st.integers(1, 9)), max_size=120))
    sources, targets, tracks = np.array(arcs, int).reshape(-1, 3).T
    return cg.from_arcs(sources, targets, tracks=tracks, artists=range(n_nodes))


def arc_list(graph):
    return np.column_stack([graph.adjacency.sources, graph.adjacency.indices]).tolist()


def as_networkx(graph):
    peer = nx.empty_graph(graph.n_artists, nx.DiGraph)
    peer.add_weighted_edges_from(
        (*arc, tracks) for arc, tracks in zip(arc_list(graph), graph.tracks, strict=True)
    )
    return peer


def by_igraph(graph):
    peer = igraph.Graph(graph.n_artists, arc_list(graph), directed=True)
    closeness = np.nan_to_num(peer.closeness(mode="in", normalized=False))
    coreachable = np.array(peer.neighborhood_size(order=peer.vcount(), mode="in")) - 1
    return {
        "in_degree": peer.indegree(),
        "closeness": closeness,
        "coreachable": coreachable,
        "lin": coreachable**2 * closeness,
        "harmonic": peer.harmonic_centrality(mode="in", normalized=False),
        "pagerank": peer.pagerank(),
    }


def by_networkx(graph):
    peer = as_networkx(graph)
    back = peer.reverse()
    distances = [
        np.array([*nx.single_source_shortest_path_length(back, node).values()][1:]) for node in peer
    ]
    return {
        "in_degree": [degree for _, degree in peer.in_degree],
        "closeness": [1 / found.sum() if len(found) else 0 for found in distances],
        "lin": [len(found) ** 2 / max(found.sum(), 1) for found in distances],
        "harmonic": [np.sum(1 / found) for found in distances],
        "pagerank": [*nx.pagerank(peer, weight=None, tol=1e-15, max_iter=1000).values()],
    }


def by_graph_tool(graph):
    centrality = pytest.importorskip("graph_tool.centrality")
    import graph_tool

    peer = graph_tool.Graph(graph.n_artists)
    peer.add_edge_list(arc_list(graph))
    back = graph_tool.GraphView(peer, reversed=True)
    return {
        "in_degree": peer.get_in_degrees(peer.get_vertices()),
        "closeness": np.nan_to_num(centrality.closeness(back, norm=False).a, posinf=0),
        "harmonic": centrality.closeness(back, norm=False, harmonic=True).a,
        "pagerank": centrality.pagerank(peer, epsilon=1e-13).a if graph.n_artists else [],
    }


def assert_agrees(graph, oracle):
    expected = oracle(graph)
    ours = cg.centralities(graph, measures=expected, method="exact")
    assert np.abs(ours.pop("pagerank").to_numpy() - expected["pagerank"]).sum() <= 1e-8
    for measure in ours:
        np.testing.assert_allclose(ours[measure], expected[measure], rtol=1e-10, err_msg=measure)


@pytest.fixture(scope="module", params=[by_igraph, by_networkx, by_graph_tool])
def oracle(request):
    return request.param


@given(graph=graphs())
@example(graph=cg.from_arcs([], []))
@example(graph=cg.from_arcs([], [], artists=[0]))
def test_arbitrary_graphs(graph, oracle):
    assert_agrees(graph, oracle)


def test_a_graph_of_several_batches(oracle):
    assert_agrees(cg.demo(artists=1200, seed=3), oracle)


@pytest.mark.parametrize("dump", ["webapi_crawl_2022", "mgd_jai2021"])
def test_real_graphs(real_data, dump, oracle):
    assert_agrees(cg.read(real_data / dump), oracle)


def test_a_graph_whose_rounds_are_split_into_chunks(monkeypatch):
    monkeypatch.setattr("credits_graph.centrality.balls.STEPS_PER_CHUNK", 500)
    monkeypatch.setattr("credits_graph.centrality.search.BATCHES_WORTH_GROUPING", 1)
    monkeypatch.setattr("credits_graph.centrality.search.TASKS_WANTED", 1)
    assert_agrees(cg.demo(artists=2000, seed=4), by_igraph)


@given(graph=graphs())
def test_distance_distribution(graph):
    peer = igraph.Graph(graph.n_artists, arc_list(graph), directed=True)
    expected = [count for _, _, count in peer.path_length_hist().bins()]
    assert cg.distance_distribution(graph).tolist() == expected


@given(graph=graphs(), damping=st.sampled_from([0, 0.5, 0.85, 0.95]), seed=st.integers(0, 9))
def test_weighted_personalised_pagerank(graph, damping, seed):
    restarts = np.random.default_rng(seed).choice(graph.n_artists, 3)
    weights = dict(zip(restarts.tolist(), [1, 2, 5], strict=True))
    expected = nx.pagerank(as_networkx(graph), damping, weights, tol=1e-13, max_iter=2000)
    ours = cg.pagerank(graph, damping=damping, weighted=True, personalise=weights)
    assert np.abs(ours.to_numpy() - [*expected.values()]).sum() <= 1e-8


@given(graph=graphs())
def test_eigenvector_is_the_projection_of_equal_scores_on_the_leading_space(graph):
    values, vectors = np.linalg.eigh(nx.to_numpy_array(nx.Graph(as_networkx(graph)), weight=None))
    leading = vectors[:, values > values.max() - 1e-9]
    expected = leading @ leading.sum(axis=0)
    np.testing.assert_allclose(
        cg.eigenvector(graph), expected / np.linalg.norm(expected), atol=1e-7
    )


def test_eigenvector_of_a_real_graph(real_data):
    graph = cg.read(real_data / "webapi_crawl_2022")
    peer = igraph.Graph(graph.n_artists, arc_list(graph)).simplify()
    giant = max(peer.connected_components(), key=len)
    expected = np.zeros(graph.n_artists)
    expected[giant] = peer.subgraph(giant).eigenvector_centrality()
    np.testing.assert_allclose(
        cg.eigenvector(graph), expected / np.linalg.norm(expected), atol=1e-9
    )
