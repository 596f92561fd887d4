"""Round trips through other libraries, and through files as those libraries read them."""

import errno
import sys

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import credits_graph as cg
from credits_graph.export import graph_files, xml_rows
from credits_graph.graph import ARTIST_COLUMNS

NAMES = [
    'Earth, Wind & "Fire"',
    "<b>]]>&amp;",
    "坂本龍一 🎹",
    "two\nlines\tand a tab",
    "N/A",
    "007",
]
IDS = ["a&b", "<c>", "d e", "é", '"f"', "0"]


@pytest.fixture(params=[True, False], ids=["directed", "undirected"])
def graph(request):
    columns = {
        "name": NAMES,
        "popularity": [0, 55, None, 100, None, 1],
        "genres": [["r&b", "k-pop"], [], None, ["children's music"], ["rap"], None],
        "born": [1, 2, 3, 4, 5, 2**40],
        "signed": [True, False] * 3,
        "city": ["Oslo", None, "<&>", None, None, "Rome"],
    }
    return cg.from_arcs(
        [IDS[row] for row in (0, 1, 1, 4, 3)],
        [IDS[row] for row in (1, 0, 2, 2, 0)],
        tracks=[3, 2, 1, 7, 1],
        artists=pd.DataFrame(columns, index=IDS),
        directed=request.param,
    )


@pytest.fixture(params=["networkx", "igraph", "graph_tool"])
def there_and_back(request):
    pytest.importorskip(request.param)
    there, back = (getattr(cg, f"{way}_{request.param}") for way in ("to", "from"))
    return lambda graph: back(there(graph))


def assert_same(found, graph, columns=None):
    expected = graph.artists[columns or graph.artists.columns]
    pd.testing.assert_frame_equal(found.artists[expected.columns], expected, check_dtype=False)
    pd.testing.assert_frame_equal(found.arcs(), graph.arcs())
    assert found.directed == graph.directed


def test_round_trip(graph, there_and_back):
    found = there_and_back(graph)
    assert_same(found, graph)
    assert set(found.artists.columns) == set(graph.artists.columns)


def test_round_trip_of_numeric_ids(there_and_back):
    graph = cg.from_arcs([30, 10], [10, 20], artists=[30, 20, 10, 5])
    assert_same(there_and_back(graph), graph)


@pytest.mark.parametrize("size", [0, 1, 50])
def test_the_demo_stays_synthetic(there_and_back, size):
    graph = cg.demo(size)
    assert repr(there_and_back(graph)) == repr(graph)


def test_networkx_gets_ids_songs_and_only_known_values(graph):
    network = cg.to_networkx(graph)
    assert network.edges['"f"', "d e"] == {"tracks": 7}
    assert network.number_of_edges() == (5 if graph.directed else 4)
    assert network.nodes["a&b"]["genres"] == ("r&b", "k-pop")
    assert "popularity" not in network.nodes["d e"]


def test_scipy(graph):
    matrix = cg.to_scipy(graph)
    assert (matrix[4, 2], matrix[2, 4]) == (7, 0 if graph.directed else 7)
    for given in (matrix, matrix.toarray(), sparse.coo_matrix(matrix)):
        assert_same(cg.from_scipy(given, artists=graph.artists, directed=graph.directed), graph)
    matrix.data[:] = 0
    assert graph.tracks.all()
    assert cg.from_scipy(matrix).n_arcs == 0


def test_parallel_edges_add_up_and_loops_are_counted():
    network = nx.MultiGraph([(1, 2, {"weight": 2}), (2, 1, {"weight": 3}), (2, 3, {}), (3, 3, {})])
    graph = cg.from_networkx(network)
    assert graph.arcs()["tracks"].tolist() == [5, 5, 1, 1]
    assert list(graph.summary.counts.values()) == [1]
    assert cg.from_networkx(network, tracks=False).tracks.tolist() == [1] * 4


def test_a_nodes_other_id_is_kept():
    network = nx.path_graph(2)
    nx.set_node_attributes(network, {0: "x", 1: "y"}, "id")
    assert cg.from_networkx(network).artists["id_"].to_dict() == {0: "x", 1: "y"}


@pytest.mark.parametrize(("names", "ids"), [(["x", "y"], ["x", "y"]), (["x", "x"], [0, 1])])
def test_igraph_names_are_ids_unless_shared(names, ids):
    graph = cg.from_igraph(igraph.Graph([(0, 1)], vertex_attrs={"name": names}))
    assert graph.artists.index.tolist() == ids


def test_a_filtered_graph_tool_view(graph):
    gt = pytest.importorskip("graph_tool")
    keep = np.array([True, False, True, True, True, False])
    view = gt.GraphView(cg.to_graph_tool(graph), vfilt=keep)
    assert_same(cg.from_graph_tool(view), graph.subgraph(keep))


@pytest.mark.parametrize(
    ("convert", "cause"),
    [
        (lambda: cg.from_networkx(nx.Graph([(1, "a")])), "all strings or all integers"),
        (lambda: cg.from_networkx(nx.grid_2d_graph(2, 2)), "all strings or all integers"),
        (lambda: cg.from_networkx(nx.Graph([(1, 2, {"weight": 0.5})])), "tracks=False"),
        (lambda: cg.from_networkx(nx.path_graph(2), tracks="songs"), "no attribute 'songs'"),
        (lambda: cg.from_igraph(igraph.Graph(2, vertex_attrs={"id": [1, 1]})), "Two nodes"),
        (lambda: cg.from_scipy(np.ones((2, 3))), "shape"),
        (lambda: cg.from_scipy(-np.ones((2, 2))), "holds -1"),
    ],
)
def test_bad_graphs_name_the_cause(convert, cause):
    with pytest.raises(cg.InputError, match=cause):
        convert()


def test_an_absent_library_says_how_to_install_it(graph, monkeypatch):
    monkeypatch.setitem(sys.modules, "graph_tool", None)
    with pytest.raises(cg.NotAvailable, match="conda-forge"):
        cg.to_graph_tool(graph)


@pytest.mark.parametrize("name", ["g.graphml", "g.gexf", "g.graphml.gz", "G.GEXF.gz"])
def test_networkx_reads_the_files(graph, tmp_path, monkeypatch, name):
    monkeypatch.setattr(xml_rows, "BATCH_ROWS", 3)
    cg.write_graph(graph, tmp_path / name)
    read = nx.read_graphml if "graphml" in name else nx.read_gexf
    assert_same(cg.from_networkx(read(tmp_path / name)), graph)


def test_igraph_reads_graphml(graph, tmp_path):
    cg.write_graph(graph, tmp_path / "g.graphml")
    network = igraph.Graph.Read_GraphML(str(tmp_path / "g.graphml"))
    # igraph leaves an ampersand in an XML attribute escaped.
    network.vs["id"] = [text.replace("&#38;", "&") for text in network.vs["id"]]
    assert_same(cg.from_igraph(network), graph, ARTIST_COLUMNS)


@pytest.mark.parametrize(
    ("name", "read"), [("g.graphml", nx.read_graphml), ("g.gexf", nx.read_gexf)]
)
def test_awkward_values_in_files(tmp_path, name, read):
    columns = {
        "name": ["bell\x07", "b"],
        "label": ["Motown", "Stax"],
        "years": [[1999, 2001], None],
        "debut": pd.to_datetime(["2001-02-03", None]),
        "count": pd.array([None, 2], "Int64"),
        'a "b" <c>': pd.Categorical(["x", None]),
    }
    graph = cg.from_arcs([0], [1], artists=pd.DataFrame(columns))
    cg.write_graph(graph, tmp_path / name, scores=pd.DataFrame({"far": [1e-9, np.inf]}, [1, 0]))
    nodes = read(tmp_path / name).nodes
    assert nodes["0"] == {
        "label": "bell\ufffd",
        "label_": "Motown",
        "years": "1999; 2001",
        "debut": "2001-02-03",
        'a "b" <c>': "x",
        "far": np.inf,
    }
    assert nodes["1"] == {"label": "b", "label_": "Stax", "count": 2, "far": 1e-9}

    cg.write_graph(cg.demo(0), tmp_path / name)
    assert not read(tmp_path / name)
    assert "Synthetic" in (tmp_path / name).read_text("utf-8")


def test_a_failed_write_leaves_the_earlier_file(graph, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left")

    path = tmp_path / "g.gexf"
    path.write_text("earlier")
    monkeypatch.setattr(graph_files, "lines", full_disk)
    with pytest.raises(OSError, match="No space"):
        cg.write_graph(graph, path)
    with pytest.raises(cg.InputError, match="must end in"):
        cg.write_graph(graph, tmp_path / "g.gml")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
