import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from numba import config

import credits_graph as cg
from credits_graph.export import embedding
from credits_graph.export import features as features_module

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "features_format_1"


@pytest.fixture(scope="module")
def graph():
    """a and b credit each other, a credits d, d credits c on two songs, and e is alone."""
    artists = pd.DataFrame(
        {"popularity": [0, np.nan, 30, 90, 50], "genres": [("trap",), (), (), ("bebop",), ()]},
        index=list("abcde"),
    )
    return cg.from_arcs(list("abad"), list("badc"), tracks=[1, 1, 1, 2], artists=artists)


def test_measures_equal_networkx(graph):
    table, network = cg.features(graph), cg.to_networkx(graph)
    assert table["harmonic"].to_dict() == pytest.approx(nx.harmonic_centrality(network))
    pagerank = nx.pagerank(network, weight=None, tol=1e-12, max_iter=500)
    assert table["pagerank"].to_dict() == pytest.approx(pagerank)
    assert table["out_degree"].to_dict() == dict(network.out_degree)
    assert table["mutual"].tolist() == [1, 1, 0, 0, 0]


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_missing_stays_apart_from_zero(graph, tmp_path, format):
    read = getattr(pd, f"read_{format}")
    artists, arcs, matrix = map(read, cg.write_features(graph, tmp_path, format=format)[:3])
    missing = artists.set_index("id").isna()
    assert artists.loc[0, "popularity"] == artists.loc[4, "in_degree"] == 0
    assert missing.index[missing["popularity"]].tolist() == ["b"]
    assert missing.index[missing["reciprocity"]].tolist() == ["c", "e"]
    assert missing.index[missing["community"] | missing["embedding_0"]].tolist() == ["e"]
    assert arcs.iloc[[0, 3]].to_numpy().tolist() == [["a", "b", 1, True], ["d", "c", 2, False]]
    assert matrix["popularity_missing"].tolist() == [0, 1, 0, 0, 0]


def test_undirected_input_has_no_reciprocity(tmp_path):
    graph = cg.from_arcs(["a"], ["b"], directed=False)
    artists, arcs = map(pd.read_parquet, cg.write_features(graph, tmp_path)[:2])
    assert artists[["mutual", "reciprocity"]].isna().all(axis=None)
    assert arcs["mutual"].isna().all()


@pytest.mark.parametrize("ids", [["a"], ["a", "b"]])
def test_a_graph_without_arcs_exports(ids):
    matrix = cg.feature_matrix(cg.features(cg.from_arcs([], [], artists=ids)))
    assert np.isfinite(matrix.to_numpy()).all()
    assert matrix["embedding_missing"].all()


def test_the_matrix_is_standardised_over_what_is_known(graph):
    matrix = cg.feature_matrix(cg.features(graph))
    known = np.array([0, 30, 90, 50])
    expected = np.insert((known - known.mean()) / known.std(), 1, 0)
    np.testing.assert_allclose(matrix["popularity"], expected, atol=1e-6)
    assert matrix["pagerank"].std(ddof=0) == pytest.approx(1)
    assert matrix["genre_hip-hop"].tolist() == [1, 0, 0, 0, 0]
    assert matrix["genre_missing"].tolist() == [0, 1, 1, 0, 1]
    assert set(matrix.dtypes) == {np.dtype("float32")}
    assert not matrix.isna().any(axis=None)


def test_the_embedding_favours_mutual_credits():
    rng = np.random.default_rng(0)
    ends = rng.integers(2_000, size=(2, 4_000))
    graph = cg.from_arcs(*np.hstack([ends, ends[::-1, :2_000]]))
    vectors, adjacency = embedding.embed(graph, dimensions=32, seed=0), graph.adjacency
    cosines = (vectors[adjacency.sources] * vectors[adjacency.indices]).sum(axis=1)
    strangers = (vectors * rng.permutation(vectors)).sum(axis=1)
    assert cosines[adjacency.mutual].mean() > cosines[~adjacency.mutual].mean() + 0.2
    assert cosines[~adjacency.mutual].mean() > strangers.mean() + 0.2
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


def test_the_embedding_is_the_same_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(embedding, "BLOCK_ROWS", 50)
    graph, results = cg.from_arcs(*np.random.default_rng(0).integers(300, size=(2, 900))), []
    for threads in (1, 3):
        monkeypatch.setattr(config, "NUMBA_NUM_THREADS", threads)
        results.append(embedding.embed(graph, dimensions=8, seed=0))
    np.testing.assert_array_equal(*results)


def dump(*, later):
    """The same early tracks, with or without what happened afterwards."""
    tracks = [("One", "Ann; Bo", "2019-05-01"), ("Two", "Bo; Cy", "2020-12-31")]
    if later:
        tracks += [("Three", "Bo; Ann", "2021-01-01"), ("Four", "Ann; Bo; Di", "2022")]
    return (
        pd.DataFrame(tracks, columns=["title", "artists", "release_date"]),
        pd.DataFrame(
            {
                "name": ["Ann", "Bo", "Cy", "Di"],
                "popularity": 90 if later else 10,
                "followers": 9_000 if later else 10,
                "genres": "drill" if later else "country",
            }
        ),
    )


def test_nothing_after_until_reaches_an_export(tmp_path):
    then, now = (
        cg.write_features(cg.read(*dump(later=later), until=2020), tmp_path / str(later))
        for later in (False, True)
    )
    assert [path.read_bytes() for path in then] == [path.read_bytes() for path in now]
    assert pd.read_parquet(now[0])["name"].tolist() == ["Ann", "Bo", "Cy"]
    assert json.loads(now[-1].read_text())["until"] == "2020-12-31"


def test_until_keeps_the_genres_of_earlier_tracks():
    tracks = dump(later=True)[0].assign(track_genre=["folk", "folk", "drill", "drill"])
    assert set(cg.features(cg.read(tracks, until=2020))["genres"]) == {("folk",)}


def test_undated_columns_can_be_kept():
    graph = cg.read(*dump(later=True), until=2020)
    assert cg.features(graph)["popularity"].isna().all()
    assert set(cg.features(graph, keep_undated=True)["popularity"]) == {90}


@pytest.mark.parametrize("name", ["artists.parquet", "arcs.parquet", "matrix.parquet"])
def test_every_format_1_column_keeps_its_type(graph, tmp_path, name):
    cg.write_features(graph, tmp_path, dimensions=2)
    now, then = (pq.read_schema(folder / name) for folder in (tmp_path, FORMAT_1))
    assert [now.field(column).type for column in then.names] == then.types


def test_a_failed_export_leaves_the_earlier_one(graph, tmp_path, monkeypatch):
    before = {path: path.read_bytes() for path in cg.write_features(graph, tmp_path)}

    def full_disk(table, path):
        path.write_text("half")
        raise OSError("no space left")

    monkeypatch.setattr(features_module, "write_table", full_disk)
    with pytest.raises(OSError, match="no space"):
        cg.write_features(graph, tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.glob("[!.]*")} == before


def test_a_dump_of_the_same_name_is_never_replaced(graph, tmp_path):
    (tmp_path / "artists.csv").write_text("my dump")
    with pytest.raises(cg.InputError, match="would be overwritten"):
        cg.write_features(graph, tmp_path, format="csv")
    assert (tmp_path / "artists.csv").read_text() == "my dump"
