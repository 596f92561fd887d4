import networkx as nx
import pandas as pd
import pytest

import credits_graph as cg

SHAPES = [(1, 0), (2, 1), (6, 0), (12, 10), (30, 45), (25, 200)]


@pytest.fixture(params=[(*shape, way) for shape in SHAPES for way in (True, False)], ids=str)
def twins(request):
    """One random graph twice, as a CreditGraph and in networkx, with nodes 0, 1, 2, ..."""
    nodes, arcs, directed = request.param
    network = nx.gnm_random_graph(nodes, arcs, seed=arcs, directed=directed)
    for source, target, attributes in network.edges(data=True):
        attributes["weight"] = 1 + (3 * source + target) % 4
    table = nx.to_pandas_edgelist(network).reindex(columns=["source", "target", "weight"])
    sources, targets, tracks = table.to_numpy(int).T
    graph = cg.from_arcs(sources, targets, tracks=tracks, artists=range(nodes), directed=directed)
    return graph, network


@pytest.fixture
def scene():
    """Bey and Jay collaborate; Jay samples Piaf; a choir and a namesake cover Bey."""
    artists = pd.DataFrame.from_dict(
        {
            "bey": ("Beyoncé", 9e6, ["r&b", "pop"]),
            "jay": ("JAY-Z", 5e6, ["rap"]),
            "piaf": ("Édith Piaf", None, ["chanson"]),
            "choir": ("<b>A$AP</b> Choir\x1b[2J", None, None),
            "nova1": ("Nova", 10, None),
            "nova2": ("Nova", None, None),
            "chk": ("!!!", None, None),
        },
        orient="index",
        columns=["name", "followers", "genres"],
    )
    return cg.from_arcs(
        ["bey", "jay", "jay", "choir", "nova1", "piaf"],
        ["jay", "bey", "piaf", "bey", "bey", "nova2"],
        tracks=[3, 5, 1, 2, 4, 1],
        artists=artists,
    )
