from collections import Counter

import numpy as np
import pandas as pd
import pytest

import credits_graph as cg

MEASURES = ["in_degree", "closeness", "lin", "harmonic", "pagerank", "reciprocity"]


def random_graph(labels, n_nodes, n_arcs, **options):
    rng = np.random.default_rng(0)
    artists = pd.DataFrame(
        {"super_genres": [labels[k] for k in rng.integers(len(labels), size=n_nodes)]}
    )
    return cg.from_arcs(*rng.integers(n_nodes, size=(2, n_arcs)), artists=artists, **options)


def test_each_measure_is_compared_on_its_scale():
    graph = random_graph(["x", "y"], 400, 500)
    result = cg.compare_genres(graph)
    assert result.pairs["measure"].tolist() == MEASURES

    in_x = graph.artists["super_genres"].map(lambda labels: "x" in labels)
    scores, counts = cg.centralities(graph)[in_x], cg.reciprocity_counts(graph)[in_x]
    summary = {measure: each.groups.loc["x"] for measure, each in result.comparisons.items()}
    assert summary["in_degree"]["mean"] == pytest.approx(np.log10(1 + scores["in_degree"]).mean())
    assert summary["pagerank"]["mean"] == pytest.approx(np.log10(scores["pagerank"]).mean())
    assert summary["lin"]["mean"] == pytest.approx(scores["lin"].mean())
    assert summary["reciprocity"]["missing"] == (~counts["defined"]).sum() > 0
    assert set(result.pairs["verdict"]) == {"undecided"}


def test_rounding_error_is_no_difference():
    artists = pd.DataFrame({"super_genres": ["x"] * 30 + ["y"] * 30})
    ring = cg.from_arcs(range(60), np.roll(range(60), 1), artists=artists, directed=False)
    assert set(cg.compare_genres(ring).pairs["reason"]) == {
        "both groups hold one and the same value"
    }


def test_what_cannot_be_compared_has_its_reason():
    undirected = cg.compare_genres(random_graph(["x", "y"], 400, 200, directed=False))
    assert list(undirected.skipped) == ["reciprocity"]
    assert "undirected" in undirected._repr_html_()
    for labels, reason in (([()], "No artist has a genre"), (["x"], "Fewer than two groups")):
        result = cg.compare_genres(random_graph(labels, 50, 50))
        assert list(result.skipped) == MEASURES
        assert reason in result.skipped["lin"]
        assert result.pairs.empty


@pytest.mark.parametrize("dump", ["spotify_tracks_114k", "mgd_jai2021", "exportify/net_b.csv"])
def test_on_real_dumps_every_comparison_runs_or_says_why_not(real_data, dump):
    result = cg.compare_genres(cg.read(real_data / dump))
    assert sorted([*result.comparisons, *result.skipped]) == sorted(MEASURES)
    assert (result.pairs["effect"].notna() | (result.pairs["reason"] != "")).all()
    assert result.pairs["effect"].notna().any()


def test_the_genre_matrix_equals_counting_arc_by_arc():
    graph = random_graph([("x",), ("y",), ("x", "z"), ("x", "y"), ()], 40, 600)
    labels = graph.artists["super_genres"]
    mutual, one_way, shares = Counter(), Counter(), Counter()
    for source, target, _, returned in graph.arcs().itertuples(index=False):
        for g in labels[source]:
            side = "inside" if g in labels[target] else "outside" if labels[target] else "unknown"
            shares[g, side if returned else "cites"] += 0.5 if returned and side == "inside" else 1
            for h in labels[target]:
                (mutual if returned else one_way)[g, h] += 0.5 if returned and g == h else 1
        shares.update((h, "cited") for h in labels[target] if not returned)

    result = cg.genre_matrix(graph)
    assert result.mutual.stack().to_dict() == mutual
    assert result.one_way.stack().to_dict() == one_way
    assert Counter({key: result.shares.loc[key] for key in shares}) == shares
    x = result.shares.loc["x"]
    assert x["inside_share"] == x["inside"] / (x["inside"] + x["outside"])


def test_random_partners_give_the_chance_share():
    shares = cg.genre_matrix(random_graph(["x", "x", "y", ()], 2000, 30_000, directed=False)).shares
    assert shares["inside_share"].tolist() == pytest.approx(
        shares["chance_share"].tolist(), abs=0.01
    )
    assert shares["cites"].sum() == 0


def test_no_genres_means_no_matrix():
    with pytest.raises(cg.NotAvailable, match="No artist has a genre"):
        cg.genre_matrix(cg.from_arcs(["a"], ["b"]))
