import pickle
from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import credits_graph as cg
from credits_graph.export.features import arc_table, write_table
from credits_graph.ingest.numbering import Numbering

SORTED_PAIRS = "".join(f"{a},{b}\n" for a, b in combinations(range(5, 13), 2))


@pytest.mark.parametrize(
    ("text", "directed", "n_arcs"),
    [
        ("source,target\na,b\nb,c\na,c\n", True, 3),
        ("id_0,id_1\na,b\nb,c\n", False, 4),
        ("id_0,id_1\na,b\nb,a\nb,c\n", True, 3),
        ("Source;Target;Type\nb;a;Undirected\n", False, 2),
        (f"source,target\n{SORTED_PAIRS}", False, 56),
        (f"source,target\n{SORTED_PAIRS}12,5\n", True, 29),
        ("# A comment\n1 0\n2 1\n", True, 2),
    ],
)
def test_direction_is_recognised(text, directed, n_arcs, read):
    graph = read(text)
    assert (graph.directed, graph.n_arcs) == (directed, n_arcs)


def test_an_option_overrules_the_direction(read):
    assert read("id_0,id_1\na,b\n", directed=True).n_arcs == 1
    assert read("source,target\na,b\n", directed=False).n_arcs == 2


def test_repeats_loops_and_placeholders_are_counted(read, arcs):
    graph = read("from,to,weight\nb,a,2\nb,a,5\na,a,1\nAnonymous,a,1\na,b,1\n")
    assert arcs(graph) == {"b>a": 5, "a>b": 1}
    assert list(graph.summary.counts.values()) == [1] * 4


@pytest.mark.parametrize("edge", ["2.0,1.0", "Bo,311", "spotify:artist:2,spotify:artist:1"])
def test_ends_may_be_ids_or_names(edge, write, arcs):
    nodes = write("nodes.csv", "id,name\n1,311\n2,Bo\n3,Alone\n")
    graph = cg.read(write("edges.csv", f"source,target\n{edge}\n"), nodes)
    assert arcs(graph) == {"Bo>311": 1}
    assert list(graph.artists.index) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("directed", "suffix"), [(True, "csv"), (False, "csv"), (False, "parquet")]
)
def test_an_exported_arc_table_reads_back(directed, suffix, tmp_path):
    ids = ["NA", "007", "2.0", "=SUM(1)", "-ish", "Earth, Wind & Fire", "Royce Da 5'9\"", "null"]
    pairs = np.array(list(combinations(sorted(ids), 2)))
    graph = cg.from_arcs(*pairs.T, tracks=np.arange(1, 29), directed=directed)
    write_table(arc_table(graph), tmp_path / f"arcs.{suffix}")
    again = cg.read(tmp_path)
    pd.testing.assert_frame_equal(again.arcs(), graph.arcs())
    assert again.directed == directed


@given(st.lists(st.lists(st.text("ab\0é", max_size=20), min_size=1), min_size=1))
def test_numbering_equals_a_dict(batches):
    numbering, expected = Numbering(), {}
    for batch in batches:
        codes = numbering.codes(pa.array(["sliced off", *batch])[1:])
        assert codes.tolist() == [expected.setdefault(text, len(expected)) for text in batch]
    assert pa.chunked_array(numbering.texts).to_pylist() == list(expected)


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_the_thesis_pickles(protocol, write, arcs):
    credited = defaultdict(list, {"a": ["b", "c", "b"], "b": {"c"}, "alone": []})
    facts = [{"a": 50}, {"b": ["dub"]}, {"a": "Ann", "c": "NA"}, {"a": "artist"}, {"c": 7}]
    graph = cg.read(
        write("graph.pkl", pickle.dumps(credited, protocol)),
        write("facts.pkl", pickle.dumps(facts, protocol)),
    )
    assert arcs(graph) == {"Ann>b": 1, "Ann>NA": 1, "b>NA": 1}
    assert graph.artists.iloc[:, :4].fillna(-1).to_numpy().tolist() == [
        ["Ann", 50, -1, ()],
        ["alone", -1, -1, ()],
        ["b", -1, -1, ("dub",)],
        ["NA", -1, 7, ()],
    ]


def test_a_pickle_runs_no_code(write, tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return (tmp_path / "made").mkdir, ()

    with pytest.raises(cg.InputError, match="only plain containers"):
        cg.read(write("graph.pkl", pickle.dumps({"a": [MakesFolder()]})))
    assert not (tmp_path / "made").exists()
