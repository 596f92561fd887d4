"""The sentences follow the data, and claim no more than it shows."""

from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import credits_graph as cg
from credits_graph.report.analysis import Analysis
from credits_graph.report.sections import artist_table, centrality, section, source, sweep
from credits_graph.report.sections.comparisons import beyond_luck
from credits_graph.report.wording import index, numeral, percent
from credits_graph.summary import ImportSummary

FIVE = ["in_degree", "closeness", "lin", "harmonic", "pagerank"]


def compared(**shifts):
    """Groups of tied values, each shifted by a number of steps. `folk` is too small to judge."""
    sizes = {genre: 4 if genre == "folk" else 400 for genre in shifts}
    values = np.concatenate([np.arange(sizes[genre]) % 4 + shifts[genre] for genre in shifts])
    return cg.compare(pd.Series(values), pd.Series(np.repeat(list(sizes), list(sizes.values()))))


@pytest.mark.parametrize(
    ("shifts", "headline"),
    [
        ({"jazz": 2, "pop": 1, "rock": 0}, "Jazz is the most central genre"),
        ({"jazz": 2, "pop": 1, "folk": 50}, "Jazz is the most central genre"),
        ({"jazz": 2.01, "pop": 2, "rock": 0}, "Jazz is among the most central genres"),
        ({"jazz": 0.01, "pop": 0, "rock": 0}, "No one genre stands out as the most central"),
    ],
)
def test_a_genre_is_most_central_only_if_the_verdicts_say_so(shifts, headline):
    assert centrality.most_central(dict.fromkeys(FIVE, compared(**shifts))).headline == headline


def test_the_best_and_worst_of_like_genres_are_not_set_apart():
    """Among 12 groups drawn alike, some pair often earns a verdict."""
    groups, with_verdict, claimed = pd.Series(np.arange(12 * 25) % 12), 0, 0
    for seed in range(6):
        values = pd.Series(np.random.default_rng(seed).integers(4, size=len(groups)))
        comparison = cg.compare(values, groups)
        with_verdict += comparison.matrix().eq("higher").any(axis=None)
        claimed += beyond_luck(comparison).any(axis=None)
    assert claimed <= 1 < with_verdict


def test_split_leads_are_each_named():
    jazz, latin = compared(jazz=1, latin=0), compared(jazz=0, latin=1)
    finding = centrality.most_central({"in_degree": jazz, "lin": jazz, "pagerank": latin})
    assert finding.headline.startswith("No one genre")
    assert "in in-degree and Lin centrality; Latin in PageRank." in finding.detail


def linked(pairs, genres=None):
    one, other = map(list, zip(*pairs, strict=True))
    artists = None if genres is None else pd.DataFrame({"genres": genres})
    return cg.from_arcs(one + other, other + one, artists=artists)


def test_a_large_genre_is_not_called_inward_for_its_size():
    everyone_with_everyone = linked(combinations(range(50), 2), ["rock"] * 45 + ["jazz"] * 5)
    finding = section("mixing", Analysis(everyone_with_everyone)).finding
    assert finding.headline == "No genre clearly keeps to itself"


def test_two_separate_scenes_keep_to_themselves():
    pairs = [*combinations(range(8), 2), *combinations(range(8, 18), 2)]
    finding = section("mixing", Analysis(linked(pairs, ["jazz"] * 8 + ["rock"] * 10))).finding
    assert finding.headline.startswith("Artists collaborate within their genre")
    assert "In jazz, the furthest from chance, 100% of 28 collaborations" in finding.detail


def test_the_cited_are_told_from_the_collaborative():
    arcs = [*((fan, "Composer") for fan in "abcd"), ("Composer", "a")]
    arcs += [arc for friend in "ef" for arc in (("Rapper", friend), (friend, "Rapper"))]
    analysis = Analysis(cg.from_arcs(*zip(*arcs, strict=True)))
    finding = section("citation", analysis).finding
    assert finding.headline == "Composer is the most cited, and Rapper the most collaborative"
    assert finding.detail.startswith("Composer is credited by 4 artists, and credits 1 of them")
    assert section("reciprocity", analysis).finding.headline == "67% of credits are returned"


def test_a_graph_with_no_direction_or_genre_still_has_a_finding():
    graph = cg.from_arcs(list("abc"), list("ddd"), directed=False)
    assert section("top", Analysis(graph)).finding.headline == "d is the most credited"


def test_the_top_of_closeness_is_not_an_artist_whom_one_other_reaches():
    graph = cg.from_arcs(list("abcx"), list("dddy"))
    closeness = section("top", Analysis(graph)).blocks[1].blocks[-1].frame
    assert closeness.to_numpy().tolist() == [["d", 1 / 3, 3]]


def test_a_tie_for_first_place_is_not_called_a_win():
    graph = cg.from_arcs(list("acef"), list("bdfe"))
    headline = section("citation", Analysis(graph)).finding.headline
    assert headline == "b is one of the most cited, and e one of the most collaborative"


@pytest.mark.parametrize(
    ("measure", "verdict", "size", "headline", "detail"),
    [
        (
            "lin",
            "agree",
            50,
            "pop overtakes jazz in 1 measure",
            "matches the data in Lin centrality",
        ),
        (
            "lin",
            "disagree",
            50,
            "pop overtakes jazz in 1 measure",
            "matches the data in no measure",
        ),
        ("closeness", "disagree", 50, "no clear change of leader", "does change in closeness"),
        (None, "undecided", 50, "too few artists", "large enough"),
        (None, "disagree", 6, "too few artists", "large enough"),
    ],
)
def test_what_a_sweep_may_claim(measure, verdict, size, headline, detail):
    change = {"measure": [measure], "threshold": 45, "before": "jazz", "after": "pop"}
    agreement = {"measure": ["lin"], "verdict": verdict, "model_threshold": 48}
    finding = sweep.finding(
        SimpleNamespace(
            transitions=pd.DataFrame(change).dropna(),
            table=pd.DataFrame({"group": ["jazz", "pop"], "n": size}),
        ),
        SimpleNamespace(agreement=pd.DataFrame(agreement)),
    )
    assert headline in finding.headline
    assert detail in finding.detail


def test_caveats_appear_only_where_they_apply():
    crawl = linked([(0, 1), (1, 2)], ["rock"] * 3)
    assert source.caveats(Analysis(crawl)) == []

    def only_caveat(graph, **options):
        (caveat,) = source.caveats(Analysis(graph, **options))
        return caveat

    assert "looks like a sample" in only_caveat(cg.from_arcs([0, 1], [1, 2]))
    assert "estimates" in only_caveat(crawl, method="hyperball")
    assert "33% of artists" in only_caveat(linked([(0, 1), (1, 2)], ["rock", None, None]))
    for field, words in ("popularity", "most popular track"), ("genres", "of their tracks"):
        assert words in only_caveat(replace(crawl, summary=ImportSummary(**{field: "track"})))


def test_distances_on_a_path():
    (columns,) = section("distances", Analysis(cg.from_arcs([0, 1, 2], [1, 2, 3]))).blocks
    text = " ".join(columns.blocks[0].paragraphs)
    for fact in "50% of all pairs", "mean distance is 1.7", "greatest distance is 3":
        assert fact in text


def test_the_artist_table_is_capped_but_keeps_the_top_of_each_column(catalogue, monkeypatch):
    monkeypatch.setattr(artist_table, "MAX_ROWS", 70)
    analysis = Analysis(catalogue)
    note, table = section("artists", analysis).blocks
    names = {row[0] for row in table.data["rows"]}
    assert len(table.data["rows"]) == 70 and "The 70 of 1,500 artists" in note
    for column in "in_degree", "out_degree", "pagerank", "popularity":
        assert set(analysis.artists.nlargest(10, column)["name"]) <= names


def test_numbers_are_written_for_reading():
    values = [1234567, 2410.15, 0.0073152, -0.25, 0.0000135, np.nan, "007"]
    expected = ["1,234,567", "2,410", "0.00732", "−0.250", "0.0000135", "–", "007"]
    assert list(map(numeral, values)) == expected
    shares = [0, 0.0004, 0.032, 0.146, 0.9996, 1]
    assert list(map(percent, shares)) == ["0%", "under 0.1%", "3.2%", "15%", "over 99.9%", "100%"]
    assert index(-0.0001) == "0.000"
