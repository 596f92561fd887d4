import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

import credits_graph as cg
from credits_graph.groups import members

arc_lists = st.lists(st.tuples(st.sampled_from("abcdefg"), st.sampled_from("abcdefg")))


def rows(graph):
    return list(graph.arcs().itertuples(index=False, name=None))


def from_list(arcs, **options):
    return cg.from_arcs([arc[0] for arc in arcs], [arc[1] for arc in arcs], **options)


@given(arc_lists)
def test_arcs_are_distinct_and_never_loops(arcs):
    graph = from_list(arcs)
    assert rows(graph) == [(a, b, 1, (b, a) in arcs) for a, b in sorted(set(arcs)) if a != b]
    assert graph.artists.index.tolist() == sorted({end for arc in arcs for end in arc})
    assert graph.adjacency.indices.dtype == graph.adjacency.indptr.dtype == np.int32


@given(arc_lists, st.sets(st.sampled_from("abcdefg")))
def test_a_subgraph_keeps_the_arcs_among_its_artists(arcs, kept):
    graph = from_list(arcs, tracks=np.arange(len(arcs)) + 1, artists=list("gfedcba"))
    flags = graph.artists.index.to_series().isin(kept)
    for keep in (kept, flags, flags.sort_index(), flags.to_numpy()):
        part = graph.subgraph(keep)
        assert set(part.artists.index) == kept
        assert rows(part) == [row for row in rows(graph) if set(row[:2]) <= kept]


@pytest.mark.parametrize("n_arcs", [0, 100, 500, 700, 3000])
def test_components_equal_scipys(n_arcs):
    ends = np.random.default_rng(n_arcs).integers(1000, size=(2, n_arcs))
    adjacency = cg.from_arcs(*ends, artists=range(1000)).adjacency
    _, expected = connected_components(adjacency.to_scipy(), connection="weak")
    assert adjacency.components.tolist() == expected.tolist()


def test_song_counts_add_up_but_not_across_the_two_listings_of_a_link():
    arcs = ["ab", "ab", "ba"]
    assert rows(from_list(arcs, tracks=[1, 2, 2])) == [("a", "b", 3, True), ("b", "a", 2, True)]
    assert from_list(arcs, tracks=[1, 2, 2], directed=False).tracks.tolist() == [3, 3]


def test_the_artist_table_is_completed_and_the_callers_is_untouched():
    table = pd.DataFrame({"genres": [["trap"], None], "label": ["x", "y"]}, index=["b", "a"])
    artists = cg.from_arcs(["a"], ["b"], artists=table).artists
    assert artists["name"].tolist() == ["b", "a"]
    assert artists["popularity"].isna().all()
    assert artists["super_genres"].tolist() == [("hip-hop",), ()]
    assert artists["label"].tolist() == ["x", "y"]
    assert table.columns.tolist() == ["genres", "label"]


def test_columns_may_be_added_but_rows_not_moved():
    graph = cg.from_arcs(["a", "b"], ["b", "c"])
    graph.artists["mood"] = [3, 2, 1]
    assert cg.pagerank(graph).idxmax() == "c"
    graph.artists.index = graph.artists.index[::-1]
    with pytest.raises(cg.InputError, match="changed in place"):
        cg.pagerank(graph)


def test_the_notebook_view_escapes_names():
    page = cg.from_arcs(["a"], ["<script>"])._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


@pytest.mark.parametrize(
    ("targets", "options", "cause"),
    [
        (["b", "c"], {}, "1 sources but 2 targets"),
        ([None], {}, "missing"),
        (["b"], {"artists": ["a"]}, "no artist with the id 'b'"),
        (["b"], {"artists": ["a", "b", "a"]}, "more than once"),
        (["b"], {"tracks": [0]}, "from 1 up"),
        (["b"], {"tracks": [1.5]}, "1.5"),
        (["b"], {"tracks": [1, 2]}, "one number for each"),
    ],
)
def test_bad_arcs_are_refused(targets, options, cause):
    with pytest.raises(cg.InputError, match=cause):
        cg.from_arcs(["a"], targets, **options)


def test_a_group_entry_is_a_label_a_collection_or_missing():
    groups = pd.Series(["pop", ["pop", "rock", "pop"], None, {"jazz"}, (), np.array(["rock"])])
    found = {label: positions.tolist() for label, positions in members(groups).items()}
    assert found == {"jazz": [3], "pop": [0, 1], "rock": [1, 5]}
