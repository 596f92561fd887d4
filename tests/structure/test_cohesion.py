from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

import credits_graph as cg


def in_order(by_node):
    return [by_node[node] for node in range(len(by_node))]


@pytest.mark.parametrize("strong", [False, True])
def test_components_equal_networkx(twins, strong):
    graph, network = twins
    find = nx.strongly_connected_components if strong else nx.weakly_connected_components
    labels = cg.components(graph, strong=strong)
    parts = [frozenset(part.index) for _, part in labels.groupby(labels)]
    assert set(parts) == set(map(frozenset, find(network.to_directed())))
    assert parts == sorted(parts, key=len, reverse=True)


def test_clustering_and_cores_equal_networkx(twins):
    graph, network = twins
    plain = network.to_undirected()
    expected = np.where(
        np.array(in_order(plain.degree)) < 2, np.nan, in_order(nx.clustering(plain))
    )
    np.testing.assert_allclose(cg.clustering(graph), expected)
    assert cg.cores(graph).tolist() == in_order(nx.core_number(plain))


def test_exact_betweenness_equals_networkx(twins):
    graph, network = twins
    values = cg.betweenness(graph)
    expected = in_order(nx.betweenness_centrality(network, normalized=False))
    np.testing.assert_allclose(values, expected)
    assert values.attrs["exact"]


def test_graph_tool_agrees():
    gt = pytest.importorskip("graph_tool.all")
    graph = cg.demo(300)
    network = cg.to_graph_tool(graph)
    expected = gt.betweenness(network, norm=False)[0].a
    np.testing.assert_allclose(cg.betweenness(graph), expected)
    network.set_directed(False)
    gt.remove_parallel_edges(network)
    np.testing.assert_array_equal(cg.cores(graph), gt.kcore_decomposition(network).a)
    np.testing.assert_allclose(cg.clustering(graph).fillna(0), gt.local_clustering(network).a)


@pytest.mark.parametrize("measure", [cg.components, cg.clustering, cg.cores, cg.betweenness])
def test_no_artists(measure):
    assert measure(cg.from_arcs([], [])).empty


def test_sampled_betweenness_is_unbiased_and_knows_its_error():
    graph = cg.demo(400, returned=0.1)
    exact = cg.betweenness(graph).nlargest(100)
    runs = [cg.betweenness(graph, samples=100, seed=seed) for seed in range(30)]
    ratios = np.array([run[exact.index] / exact for run in runs])
    assert ratios.mean() == pytest.approx(1, abs=0.02)
    stated = np.mean([run.attrs["error"] for run in runs])
    assert stated == pytest.approx(np.median(ratios.std(axis=0)), rel=0.2)
    assert (runs[0].attrs["exact"], runs[0].attrs["method"]) == (False, "sampled")


def test_sampled_betweenness_depends_only_on_the_seed():
    graph = cg.demo(200)
    alone = cg.betweenness(graph, samples=20, seed=3)
    with ThreadPoolExecutor(3) as pool:
        assert cg.betweenness(graph, samples=20, seed=3, executor=pool).equals(alone)
    assert not cg.betweenness(graph, samples=20, seed=4).equals(alone)
    with pytest.raises(cg.InputError, match="samples"):
        cg.betweenness(graph, samples=0)
