import ast
import json

import numpy as np
import pandas as pd
import pytest

import credits_graph as cg
from credits_graph.genres import classify
from credits_graph.genres.rules import load_rules


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("deep southern trap", {"hip-hop"}),
        ("k-pop", {"asian", "pop"}),
        ("jazz rap", {"jazz", "hip-hop"}),
        ("lovers rock", {"caribbean"}),
        ("funk carioca", {"latin"}),
        ("cello", {"classical"}),
        ("jazz cello", {"jazz"}),
        ("chamber pop", {"pop"}),
        ("classic rock", {"rock"}),
        ("nigerian hip hop", {"african", "hip-hop"}),
        ("moonstep", {"electronic"}),
        ("therapy", set()),
        ("original score", set()),
        ("white noise", set()),
        ("indian stand-up comedy", set()),
        ("comedy rap", {"hip-hop"}),
        ("", set()),
    ],
)
def test_labels(label, expected):
    assert cg.super_genres(label) == expected


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("  Hip-Hop ", "hip hop"),
        ("NORTEÑO", "norteno"),
        ("Drum & Bass", "drum and bass"),
        ("Rock’n’Roll", "rock"),
        ("R&B/Soul", "soul"),
        ("deep_house", "house"),
    ],
)
def test_spelling_does_not_matter(typed, clean):
    assert cg.super_genres(typed) == cg.super_genres(clean) != set()


def test_the_rules_name_just_the_sixteen_and_each_is_its_own():
    meanings = set().union(*load_rules(None).meanings.values())
    assert {name for section, name in meanings if section != "outside"} == set(cg.SUPER_GENRES)
    assert [cg.super_genres(name) for name in cg.SUPER_GENRES] == [{n} for n in cg.SUPER_GENRES]


def test_an_artist_has_the_union_of_their_labels():
    genres = pd.Series([["rap", "bebop"], np.array(["salsa", "rain"]), "punk", (), None, np.nan])
    expected = [("hip-hop", "jazz"), ("latin",), ("rock",), (), (), ()]
    assert classify(genres).tolist() == expected
    assert genres.map(cg.super_genres).tolist() == [set(each) for each in expected]


def test_own_rules_replace_the_built_in_ones_and_edits_take_effect(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_bytes(b'\xef\xbb\xbf[styles]\r\nloud = ["Metal", "*core"]\r\n')
    assert cg.super_genres("doom metal", rules=rules) == {"loud"}
    assert cg.super_genres("grindcore", rules=rules) == {"loud"}
    assert cg.super_genres("jazz", rules=rules) == set()
    rules.write_text('[styles]\nheavy = ["metal"]')
    assert cg.super_genres("doom metal", rules=rules) == {"heavy"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no terms"),
        ("[styles]\nrock = [punk]", "line 2"),
        ('rock = ["punk"]', "not one of the sections"),
        ('[styles]\nrock = "punk"', "must be a list"),
        ('[styles]\nrock = ["p*nk"]', "neither a phrase"),
        ('[styles]\nrock = ["hard *"]', "neither a phrase"),
        ('[styles]\nrock = ["*hard rock"]', "neither a phrase"),
        (None, "No such file"),
    ],
)
def test_bad_rules_name_the_cause(tmp_path, text, cause):
    rules = tmp_path / "rules.toml"
    if text is not None:
        rules.write_text(text)
    with pytest.raises(cg.InputError, match=cause):
        cg.super_genres("punk", rules=rules)


def test_nearly_every_labelled_artist_gets_a_super_genre(real_data):
    artists = pd.read_csv(real_data / "artists_2024/artists.csv.gz").drop_duplicates("artist_id")
    labels = artists["artist_genres"].dropna().map(ast.literal_eval)
    assert classify(labels[labels.map(bool)]).map(bool).mean() >= 0.95


def test_the_rules_mostly_agree_with_the_papers_map(real_data):
    theirs = json.loads((real_data / "genres/paper_genre_map_sample.json").read_bytes())
    placed = {label: set(names) & set(cg.SUPER_GENRES) for label, names in theirs.items()}
    pairs = [(cg.super_genres(label), names) for label, names in placed.items() if names]
    assert np.mean([bool(ours & names) for ours, names in pairs]) >= 0.85
    # Giving every label every super-genre would agree too.
    assert np.mean([len(ours) for ours, _ in pairs]) < 1.5
