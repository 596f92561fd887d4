"""Who is who, and who credits whom."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import credits_graph as cg

AWKWARD = ["NA", "None", "null", "nan", "N/A", "311", "007", "2.0", "Earth, Wind & Fire", "[x]"]
AWKWARD += ["Royce Da 5'9\"", "=SUM(1)", "back\\slash", "ノエリ"]
VARIOUS = {"id": "0LyfQWJT6nXafLPZqxe9Of", "name": "Verschiedene Interpreten"}


def songs(*rows, **columns):
    return pd.DataFrame(rows, columns=["title", "artists"]).assign(**columns)


@pytest.mark.parametrize("owner", ["album", "first"])
def test_random_catalogues_equal_a_plain_loop(owner, track, read, arcs):
    random = np.random.default_rng(0)
    pool = [f"A{number}" for number in range(25)] + ["Traditional", "Various Artists"]
    tracks, songs_of, nodes = [], {}, set()
    for _ in range(400):
        title = f"Song {random.integers(150)}"
        billed, album = (list(random.choice(pool, random.integers(n))) for n in (4, 3))
        tracks.append(track(title, *billed, album=album))
        real, owners = ([name for name in names if name in pool[:25]] for names in (billed, album))
        owners = (owners if owner == "album" and billed else []) or real[:1]
        nodes.update(real, owners)
        for arc in (f"{a}>{b}" for a in owners for b in real if a != b):
            songs_of.setdefault(arc, set()).add(title)
    graph = read(tracks, "dump.json", owner=owner)
    assert arcs(graph) == {arc: len(titles) for arc, titles in songs_of.items()}
    assert set(graph.artists["name"]) == nodes
    assert graph.summary.owner == {"album": "mixed", "first": "first"}[owner]


def test_a_compilation_makes_no_hub_and_no_clique(track, read):
    tracks = [track(f"Song {number}", f"A{number}") for number in range(20)]
    album = {"type": "album", "artists": [VARIOUS], "tracks": {"items": tracks}}
    graph = read(album, "album.json")
    assert (graph.n_artists, graph.n_arcs) == (20, 0)
    assert graph.summary.counts["credits to placeholders, dropped"] == 20
    assert read(album, "album.json", keep_placeholders=True).n_arcs == 20


def test_a_rerelease_is_the_same_song(arcs):
    titles = ["One", "ONE - 2011 Remaster", "One (feat. Bo)", "Uno", "One - Live", "Two"]
    frame = songs(*((title, "Ann;Bo") for title in titles), isrc=["X1", "", "", "x1", "", ""])
    assert arcs(cg.read(frame)) == {"Ann>Bo": 3}


@pytest.mark.parametrize("join", [";".join, repr], ids=["joined", "list"])
def test_awkward_names_survive(join, read, tmp_path):
    frame = songs(*((name, join([name, "Bo"])) for name in AWKWARD))
    read(frame.to_csv()).save(tmp_path / "graph.credits")
    graph = cg.read(tmp_path / "graph.credits")
    assert sorted(graph.artists["name"]) == sorted([*AWKWARD, "Bo"])
    assert graph.n_arcs == len(AWKWARD)


def test_ids_win_over_names():
    frame = songs(("One", "Ann;Ann"), ("Two", "Anne;Bo"), artist_ids=["a;z", "a;b"])
    assert cg.read(frame).arcs()[["source", "target"]].sum(axis=1).tolist() == ["ab", "az"]


def test_without_ids_the_trimmed_composed_name_is_the_id():
    graph = cg.read(songs(("One", " Zoe\u0308 ;zoë"), ("Two", "Zoë;Big\xa0Bo;Big Bo")))
    assert list(graph.artists.index) == ["Big Bo", "Zoë", "zoë"]


def test_names_join_exactly_else_ignoring_case_and_to_the_most_followed():
    artists = pd.DataFrame(
        [("a1", "Ann", 5), ("a2", "Ann", 9), ("a3", "ANN", 99), ("b", "Bo", 1), ("z", "Zed", 1)],
        columns=["id", "name", "followers"],
    )
    graph = cg.read(songs(("One", "Ann;BO;Cy")), artists)
    assert graph.artists["name"].to_dict() == {"Cy": "Cy", "a2": "Ann", "b": "Bo"}
    assert graph.summary.counts == {
        "artists joined by name": 2,
        "names joined only by ignoring case": 1,
        "names shared by several artists, joined to the most followed": 1,
        "artists in artist tables but in no credit, left out": 3,
    }
    assert cg.read(songs(("One", "Ann;BO;Cy")), artists, all_artists=True).n_artists == 6


def test_track_figures_stand_in_but_are_never_mixed_with_artist_figures():
    tracks = songs(("One", "Ann;Bo"), ("Two", "Ann"), popularity=[10, 30], genre=["jazz", "dub"])
    alone = cg.read(tracks)
    assert alone.artists["popularity"].tolist() == [30, 10]
    assert alone.artists["genres"].tolist() == [("dub", "jazz"), ("jazz",)]
    joined = cg.read(tracks, pd.DataFrame({"name": ["Ann"], "popularity": [0]}))
    assert joined.artists["popularity"].fillna(-1).tolist() == [0, -1]
    assert (joined.summary.popularity, joined.summary.genres) == ("artist", "track")


@pytest.mark.parametrize(
    ("cell", "others", "names", "in_doubt"),
    [
        ("Tyler, The Creator, Bo", ["Bo"], ["Tyler, The Creator", "Bo"], 0),
        ("Red Ash, Elm, Bo", ["Bo", "Elm"], ["Red Ash", "Elm", "Bo"], 0),
        ("Red Ash, Jr., Bo", ["Bo"], ["Red Ash, Jr.", "Bo"], 0),
        ("Ash, The Elder, Bo", ["Bo, Ash, The Elder", "Bo"], ["Ash, The Elder", "Bo"], 2),
        ("Ash, The Elder", ["Bo"], ["Ash", "The Elder"], 1),
    ],
)
def test_bare_commas(cell, others, names, in_doubt):
    graph = cg.read(songs(*enumerate([cell, *others])))
    assert set(graph.artists.index) == {*names, "Bo"}
    assert sum(n for phrase, n in graph.summary.counts.items() if "doubt" in phrase) == in_doubt


def test_counts_and_artist_tables_settle_commas(arcs):
    counted = songs(("One", "Ash, Elm"), ("Two", "Bo, Ash, Elm"), artist_count=[1, 2])
    assert arcs(cg.read(counted)) == {"Bo>Ash, Elm": 1}
    known = pd.DataFrame({"id": ["a"], "name": ["Ash, Elm"]})
    assert arcs(cg.read(songs(("Two", "Bo, Ash, Elm")), known)) == {"Bo>Ash, Elm": 1}


def test_guests_in_titles(arcs):
    titles = {
        "One (feat. Bo, Cy & Dee) - Remix": ["Bo", "Cy", "Dee"],
        "Two [ft. Tyler, The Creator]": ["Tyler, The Creator"],
        "Three (with Salt & Sand, feat. bo)": ["Salt & Sand", "Bo"],
        "Alone (With You)": [],
        "Soft Feathers": [],
    }
    rows = [(title, "Ann") for title in titles] + [("Five", "Salt & Sand"), ("Six", "Ash, Elm")]
    frame = pd.DataFrame(rows, columns=["Track Name", "Artist"])
    assert arcs(cg.read(frame)) == Counter(f"Ann>{g}" for gs in titles.values() for g in gs)
    assert cg.read(frame, title_guests=False).n_arcs == 0
    assert arcs(cg.read(songs(("One (feat. Cy)", "Ann;Bo")))) == {"Ann>Bo": 1}


@pytest.mark.parametrize(
    ("dates", "kept"),
    [
        (["2019-06-30", "2019-07-01", "2018", "2019", "2019-06", ""], "ACE"),
        (["6/30/2019", "7/1/2019", "1/7/2019"], "AC"),
        (["30/6/2019", "7/1/2019", "1/7/2019"], "AB"),
        (["1/2/2019", "7/1/2019", "3 Mar 2019"], "AC"),
    ],
)
def test_until_keeps_only_what_was_certainly_out(dates, kept):
    names = "ABCDEF"[: len(dates)]
    frame = songs(*((name, f"Zed;{name}") for name in names), release_date=dates)
    roster = pd.DataFrame({"name": list(names), "popularity": 1})
    graph = cg.read(frame, roster, until="2019-06")
    assert "".join(graph.artists.index) == kept + "Zed"
    assert graph.summary.until == "2019-06-30"
    skipped = sum(n for phrase, n in graph.summary.counts.items() if phrase.startswith("tracks"))
    assert skipped == len(dates) - len(kept)
