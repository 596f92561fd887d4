import pytest

import credits_graph as cg


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("bey", "bey"),
        ("Beyoncé", "bey"),
        (" Beyonce\u0301 ", "bey"),
        ("BEYONCE", "bey"),
        ("jay z", "jay"),
        ("!!!", "chk"),
        ("spotify:artist:nova2", "nova2"),
        ("https://open.spotify.com/artist/jay?si=0a1b", "jay"),
        ("open.spotify.com/intl-de/artist/piaf/", "piaf"),
        ("https://musicbrainz.org/artist/piaf", "piaf"),
    ],
)
def test_found(scene, query, expected):
    assert cg.find_artist(scene, query) == expected


@pytest.mark.parametrize(
    ("name", "typed"),
    [("A$AP Rocky", "asap rocky"), ("MØ", "mo"), ("Sam & Dave", "sam and dave"), ("Ａ１", "a1")],
)
def test_plain_keys_find_a_styled_name(name, typed):
    assert cg.find_artist(cg.from_arcs([name], ["other"]), typed) == name


def test_marks_matter_where_they_make_another_word():
    with pytest.raises(cg.InputError, match="no artist"):
        cg.find_artist(cg.from_arcs(["काम"], ["other"]), "कम")


def test_an_exact_name_wins_over_another_spelling():
    graph = cg.from_arcs(["SZA"], ["Sza"])
    assert cg.find_artist(graph, "SZA") == "SZA"
    with pytest.raises(cg.InputError, match="2 artists"):
        cg.find_artist(graph, "sza")


def test_namesakes_are_listed_and_never_guessed(scene):
    with pytest.raises(cg.InputError, match=r"(?s)Choose one by id.*nova2.*nova1.*10 followers"):
        cg.find_artist(scene, "Nova")


@pytest.mark.parametrize(("query", "hint"), [("Beyonse", "Beyoncé"), ("edith", "Édith Piaf")])
def test_a_miss_suggests(scene, query, hint):
    with pytest.raises(cg.InputError, match=f"Did you mean:\n  {hint}"):
        cg.find_artist(scene, query)


@pytest.mark.parametrize("query", ["", "???", "qqqq", "spotify:artist:zzz", 7, None])
def test_a_plain_miss(scene, query):
    with pytest.raises(cg.InputError, match=r"has no artist .*\.$"):
        cg.find_artist(scene, query)


def test_numeric_ids_as_numbers_or_text():
    assert cg.find_artist(cg.from_arcs([311], [112]), "311") == 311
    assert cg.find_artist(cg.from_arcs(["311"], ["112"]), 311) == "311"


def test_search_puts_the_surest_first():
    graph = cg.from_arcs(["Drakes", "Nick Drake", "Brake"], ["DRAKE", "Drake", "Adele"])
    found = cg.search_artists(graph, "Drake")
    assert found.index.tolist() == ["Drake", "DRAKE", "Drakes", "Nick Drake", "Brake"]
    assert found["match"].tolist() == ["id", "spelling", "part", "part", "close"]
    assert len(cg.search_artists(graph, "Drake", limit=2)) == 2
    assert cg.search_artists(graph, "qqqq").empty
    assert cg.search_artists(cg.from_arcs([], []), "Drake").empty
