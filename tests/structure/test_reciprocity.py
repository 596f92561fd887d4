import igraph
import numpy as np
import pytest

import credits_graph as cg


def test_a_hand_worked_graph():
    graph = cg.from_arcs(list("abac"), list("bacd"))
    counts = cg.reciprocity_counts(graph)
    assert counts.to_dict("list") == {
        "reciprocity": [0.5, 1, -0.5, 0],
        "in_degree": [1, 1, 1, 1],
        "out_degree": [2, 1, 1, 0],
        "mutual": [1, 1, 0, 0],
        "defined": [True, True, True, False],
    }
    assert cg.graph_reciprocity(graph) == pytest.approx((1 / 2 - 1 / 3) / (1 - 1 / 3))


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("seed", range(10))
def test_both_indices_are_correlations_of_the_matrix_with_its_transpose(seed):
    matrix = np.random.default_rng(seed).random((12, 12)) < (seed + 1) / 11
    graph = cg.from_arcs(*matrix.nonzero(), artists=range(12))
    others = ~np.eye(12, dtype=bool)
    by_node = [np.corrcoef(matrix[i, row], matrix[row, i])[0, 1] for i, row in enumerate(others)]
    assert cg.reciprocity(graph).to_numpy() == pytest.approx(np.nan_to_num(by_node))
    assert cg.reciprocity_counts(graph)["defined"].tolist() == np.isfinite(by_node).tolist()
    overall = np.corrcoef(matrix[others], matrix.T[others])[0, 1]
    assert cg.graph_reciprocity(graph) == pytest.approx(overall)


def test_the_share_returned_equals_igraphs():
    graph = cg.demo(artists=3000)
    arcs = np.column_stack([graph.adjacency.sources, graph.adjacency.indices])
    peer = igraph.Graph(3000, arcs, directed=True)
    expected = (peer.reciprocity() - peer.density()) / (1 - peer.density())
    assert cg.graph_reciprocity(graph) == pytest.approx(expected)


@pytest.mark.parametrize("ids", [[], ["a"], ["a", "b"]])
def test_no_arcs_means_undefined(ids):
    graph = cg.from_arcs([], [], artists=ids)
    assert cg.reciprocity(graph).tolist() == [0] * len(ids)
    assert np.isnan(cg.graph_reciprocity(graph))


@pytest.mark.parametrize("measure", [cg.reciprocity, cg.graph_reciprocity])
def test_undirected_input_is_withheld(measure):
    with pytest.raises(cg.NotAvailable, match="undirected"):
        measure(cg.from_arcs(["a"], ["b"], directed=False))
