import numpy as np
import pandas as pd
import pytest

import credits_graph as cg
from credits_graph.synthetic.traditions import TRADITIONS


@pytest.fixture(scope="module")
def graph():
    return cg.demo()


@pytest.mark.parametrize("size", [0, 1, 2, 3, 17, 500])
def test_any_size(size):
    graph = cg.demo(artists=size)
    assert graph.n_artists == size
    assert graph.artists.index.is_unique
    assert "synthetic" in repr(graph)


def test_the_seed_fixes_everything():
    first, again, other = (cg.demo(400, seed=seed) for seed in (1, 1, 2))
    pd.testing.assert_frame_equal(first.artists, again.artists)
    pd.testing.assert_frame_equal(first.arcs(), again.arcs())
    assert not np.array_equal(first.adjacency.indptr, other.adjacency.indptr)


def test_it_has_the_density_and_metadata_of_the_thesis_graph(graph):
    assert graph.n_arcs / graph.n_artists == pytest.approx(7_435_330 / 1_250_114, rel=0.03)
    assert graph.artists["popularity"].notna().mean() == pytest.approx(0.5, abs=0.01)
    assert graph.artists["popularity"].dropna().between(0, 100).all()
    assert graph.adjacency.in_degree.max() > 50 * np.median(graph.adjacency.in_degree)
    assert (cg.components(graph) == 0).mean() > 0.99


def test_composers_are_cited_and_rappers_collaborate(graph):
    counts = cg.reciprocity_counts(graph).query("defined")
    by_genre = counts.join(graph.artists["super_genres"]).explode("super_genres")
    medians = by_genre.groupby("super_genres")[["in_degree", "reciprocity"]].median()
    assert set(medians.index) == set(cg.SUPER_GENRES)
    assert medians["in_degree"].nlargest(2).index.tolist() == ["classical", "hip-hop"]
    overall = counts["reciprocity"].median()
    assert overall == pytest.approx(0.816, abs=0.02)
    assert medians["reciprocity"]["classical"] < overall < medians["reciprocity"]["hip-hop"]

    most_cited = counts["in_degree"].idxmax()
    assert "classical" in graph.artists["super_genres"][most_cited]
    assert counts["reciprocity"][most_cited] < 0.4


def test_a_traditions_labels_share_a_super_genre_of_their_own():
    shared = [set.intersection(*map(cg.super_genres, t.labels.split(", "))) for t in TRADITIONS]
    assert sorted(name for names in shared for name in names) == sorted(cg.SUPER_GENRES)


@pytest.mark.parametrize("returned", [0, 0.4, 0.8])
def test_the_share_of_returned_arcs(returned):
    graph = cg.demo(5_000, returned=returned)
    assert returned - 0.01 < graph.arcs()["mutual"].mean() < returned + 0.075


@pytest.mark.parametrize("options", [{"artists": -1}, {"artists": 2.5}, {"returned": 0.9}])
def test_bad_options(options):
    with pytest.raises(cg.InputError, match=next(iter(options))):
        cg.demo(**options)
