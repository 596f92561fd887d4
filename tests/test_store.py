import resource
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import credits_graph as cg
from credits_graph import store

AWKWARD_NAMES = ["NA", "None", "nan", "007", "Earth, Wind & Fire", "Royce Da 5'9\"", "=SUM(1)"]


def small_graph():
    artists = pd.DataFrame(
        {
            "name": AWKWARD_NAMES,
            "popularity": [0, 100, None, 3, 4, 5.5, 6],
            "genres": [["trap", "jazz"], [], None, ["シティポップ"], ["a, b"], ["a", "b"], []],
            "super_genres": [["hip-hop", "jazz"], [], [], ["asian"], [], [], []],
            "debut": range(1990, 1997),
        },
        index=list("gfedcba"),
    )
    return cg.from_arcs(list("abagc"), list("bacag"), tracks=[1, 70_000, 3, 4, 5], artists=artists)


def assert_same(first, second):
    pd.testing.assert_frame_equal(first.artists, second.artists)
    pd.testing.assert_frame_equal(first.arcs(), second.arcs())
    assert (first.directed, first.summary) == (second.directed, second.summary)


@pytest.mark.parametrize(
    "make",
    [
        small_graph,
        lambda: cg.demo(2_000),
        lambda: cg.demo(0),
        lambda: cg.from_arcs([], [], artists=["alone"]),
        lambda: cg.from_arcs([0, 2], [1, 1], directed=False),
    ],
)
def test_a_saved_graph_opens_whole(make, tmp_path):
    make().save(tmp_path / "any name")
    assert_same(cg.read(tmp_path / "any name"), make())


def test_format_1_opens_whole():
    assert_same(cg.read(Path(__file__).parent / "fixtures" / "format_1.credits"), small_graph())


def test_damage_anywhere_is_refused_or_harmless(tmp_path):
    path, graph = tmp_path / "graph.credits", small_graph()
    graph.save(path)
    whole, refused = path.read_bytes(), 0
    for position in range(0, len(whole), 23):
        path.write_bytes(whole[:position] + bytes([whole[position] ^ 4]) + whole[position + 1 :])
        try:
            assert_same(store.load(path), graph)
        except cg.InputError:
            refused += 1
    assert refused > 100


def test_a_truncated_file_is_refused(tmp_path):
    path = tmp_path / "graph.credits"
    small_graph().save(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(cg.InputError, match=r"graph\.credits.*damaged"):
        cg.read(path)


@pytest.mark.parametrize("entry", [pa.scalar([4_000_001], pa.list_(pa.uint32())), pa.scalar([-7])])
def test_a_link_to_nowhere_is_refused(entry, tmp_path):
    path = tmp_path / "graph.credits"
    small_graph().save(path)
    table = pq.read_table(path)
    column = table.schema.get_field_index(store.LINKS)
    pq.write_table(table.set_column(column, store.LINKS, pa.repeat(entry, len(table))), path)
    with pytest.raises(cg.InputError, match="damaged"):
        cg.read(path)


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(store, "FORMAT_VERSION", 2)
        small_graph().save(tmp_path / "graph.credits")
    with pytest.raises(cg.InputError, match="format 2 by a newer release"):
        cg.read(tmp_path / "graph.credits")


def test_a_full_disk_leaves_the_earlier_graph(tmp_path):
    path, larger = tmp_path / "graph.credits", cg.demo(5_000)
    small_graph().save(path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            larger.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_same(cg.read(path), small_graph())
    assert list(tmp_path.iterdir()) == [path]


def test_a_column_that_parquet_cannot_hold_is_named(tmp_path):
    graph = small_graph()
    graph.artists["mixed"] = np.array([1, "a", *range(5)], object)
    with pytest.raises(cg.InputError, match="mixed"):
        graph.save(tmp_path / "graph.credits")
