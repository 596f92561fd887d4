import numpy as np
import pandas as pd
import pytest

import credits_graph as cg


def test_collaborators_are_told_from_those_who_cite(scene):
    profile = cg.artist_profile(scene, "beyonce")
    assert (profile.id, profile.name, profile.exact) == ("bey", "Beyoncé", True)
    assert profile.collaborators["tracks"].to_dict() == {"jay": 5}
    assert list(profile.cited_by["tracks"].items()) == [("nova1", 4), ("choir", 2)]
    assert profile.cites.empty
    assert profile.ranks.loc["in_degree"].tolist() == [3, 1]
    # Over the six others: does Bey credit them, and do they credit Bey?
    expected = np.corrcoef([1, 0, 0, 0, 0, 0], [1, 0, 1, 1, 0, 0])[0, 1]
    assert profile.reciprocity == pytest.approx(expected)


def test_ties_share_the_best_rank_and_a_missing_value_has_none(scene):
    scores = pd.DataFrame({"x": [0.1 + 0.2, 0.3, 1, 0, 0, 0, 0], "y": np.nan}, scene.artists.index)
    ranks = cg.artist_profile(scene, "jay", scores=scores[::-1]).ranks["rank"]
    assert ranks["x"] == 2
    assert pd.isna(ranks["y"])
    with pytest.raises(cg.InputError, match="one row for each"):
        cg.artist_profile(scene, "jay", scores=scores[1:])


def test_an_artist_with_no_arcs(scene):
    profile = cg.artist_profile(scene, "!!!")
    assert np.isnan(profile.reciprocity)
    assert repr(profile).count("(none)") == 3


def test_an_undirected_graph_has_no_reciprocity():
    profile = cg.artist_profile(cg.from_arcs(["a", "c"], ["b", "d"], directed=False), "a")
    assert np.isnan(profile.reciprocity)
    assert "Linked to: 1" in repr(profile)
    assert "Cited by" not in repr(profile)


@pytest.mark.parametrize(
    "result",
    [
        lambda graph: cg.artist_profile(graph, "choir"),
        lambda graph: cg.artist_profile(graph, "bey"),
        lambda graph: cg.credit_path(graph, "choir", "jay"),
        lambda graph: cg.communities(graph.subgraph(["bey", "choir"])),
    ],
)
def test_names_stay_text_in_a_notebook_and_a_terminal(scene, result):
    shown = result(scene)
    assert "<b>A$AP</b> Choir [2J" in repr(shown)
    page = shown._repr_html_()
    assert "&lt;b&gt;A$AP&lt;/b&gt;" in page
    assert "<b>A$AP" not in page
    assert page.startswith('<div class="tex2jax_ignore')


def test_results_on_the_demo_say_that_it_is_synthetic():
    graph = cg.demo(60)
    artist = cg.components(graph).idxmin()
    path = cg.credit_path(graph, artist, artist)
    for result in (cg.artist_profile(graph, artist), cg.communities(graph), path):
        assert "synthetic" in repr(result)
        assert "synthetic" in result._repr_html_()
