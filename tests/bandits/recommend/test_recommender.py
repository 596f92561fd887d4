from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bandits.recommend as br
from bandits import InputError
from bandits.recommend import model, taste
from bandits.recommend.context import Pool
from bandits.recommend.satiation import FIRST_WEIGHTS, Satiation

FIXTURES = Path(__file__).parents[2] / "fixtures"


def fan_of(catalogue, *artists, **options):
    recommender = br.Recommender(catalogue, **options)
    recommender.like(*artists)
    return recommender


def test_mutual_credits_beat_one_way_credits_which_beat_none(village):
    slate = fan_of(village, "Ann", exploration=0).slate(5)
    assert slate.index.tolist() == ["bo", "cy", "di", "ed", "flo"]


def test_each_reason_states_the_true_tie(village):
    reasons = fan_of(village, "Ann", exploration=0).slate(6)["reason"].str.lower()
    assert "trades credits with ann" in reasons["bo"]
    assert "credited by ann" in reasons["cy"]
    assert "; credits ann" in reasons["di"]
    assert "linked to ann through bo" in reasons["ed"]
    assert reasons["flo"] == "filed under bebop, like ann"
    assert reasons.iloc[5] == "among the best known artists left"


def test_no_artist_comes_twice_and_the_catalogue_can_run_out(village):
    recommender = fan_of(village, "Ann")
    playlists = [recommender.playlist(7).index.tolist() for _ in range(3)]
    assert list(map(len, playlists)) == [7, 3, 0]
    assert {*playlists[0], *playlists[1], "ann"} == set(village.ids)


def test_a_long_playlist_is_filled(town):
    assert fan_of(town, "t000").playlist(299).index.nunique() == 299


def test_a_genre_limits_the_picks(town):
    recommender = fan_of(town, "t000")
    assert recommender.playlist(genre="Rock").index.to_series().between("t120", "t179").all()
    with pytest.raises(InputError, match="has: folk, jazz, latin, pop, rock"):
        recommender.playlist(genre="polka")


@pytest.mark.parametrize(
    "typed",
    [
        " zoe o'quill ",
        "ZOË O’QUILL",
        "spotify:artist:zoe",
        "https://open.spotify.com/intl-de/artist/zoe?si=1",
    ],
)
def test_artists_are_found_as_people_type_them(village, typed):
    assert br.Recommender(village).find(typed).index.tolist() == ["zoe"]


def test_an_unknown_name_gets_close_matches(village):
    with pytest.raises(InputError, match="Close matches: Tyro, The Maker"):
        fan_of(village, "Tiro the Maker")


def test_namesakes_are_listed_unless_one_was_just_offered(village):
    recommender = fan_of(village, "Ann")
    with pytest.raises(InputError, match=r"echo1  Echo, grunge\n  echo2  Echo, cumbia"):
        recommender.like("Echo")
    recommender.playlist(genre="latin")
    assert recommender.find("Echo").index.tolist() == ["echo2"]


@pytest.mark.parametrize("rewards", [{"Bo": 1, "Nobody": 1}, {"Bo": 2}, {"Bo": np.nan}, ["Bo"]])
def test_bad_feedback_changes_nothing(village, rewards):
    recommender, untouched = fan_of(village, "Ann"), fan_of(village, "Ann")
    for each in (recommender, untouched):
        each.playlist(3)
    with pytest.raises(InputError):
        recommender.feedback(rewards)
    assert recommender.listeners == untouched.listeners
    assert recommender.weights.equals(untouched.weights)


def test_feedback_moves_one_listener_to_another_genre(town):
    recommender = fan_of(town, "t000")
    recommender.like("t000", listener="other")
    recommender.feedback(dict.fromkeys(recommender.slate().index, False) | {"t120": True})
    assert set(recommender.slate()["genre"]) == {"rock"}
    assert set(recommender.slate(listener="other")["genre"]) == {"jazz"}


def test_the_weights_are_ridge_regression_around_the_first_weights(town):
    recommender = fan_of(town, "t000", "t070")
    first, picks = recommender.weights.to_numpy(), recommender.playlist(12).index
    contexts = np.array([recommender.listeners["me"].pending[artist] for artist in picks])
    rewards = np.arange(12) % 3 / 2
    recommender.playlist()
    for _ in range(2):  # Late feedback counts, and repeated feedback counts once.
        recommender.feedback(pd.Series(rewards, picks))
    gram = contexts.T @ contexts + model.PENALTY * np.eye(len(first))
    expected = first + np.linalg.solve(gram, contexts.T @ (rewards - contexts @ first))
    np.testing.assert_allclose(recommender.weights, expected, atol=1e-9)


def test_reciprocity_decides_whom_to_explore():
    artists = pd.DataFrame({"id": ["liked", "cited", "returned"], "reciprocity": [0, 0, 1]})
    arcs = pd.DataFrame({"source": ["liked"] * 2, "target": ["cited", "returned"]})
    slate = fan_of(br.Catalogue.from_frames(artists, arcs), "liked").slate()
    assert slate.index.tolist() == ["returned", "cited"]
    assert slate["score"].nunique() == 1
    assert slate.loc["returned", "bonus"] > 1.25 * slate.loc["cited", "bonus"]


def test_satiation_features_follow_the_two_models(town):
    jazz, pop, rock = 0, 60, 120
    heard = np.array([pop, jazz + 1, jazz + 2])
    features = Satiation(town, np.array([jazz, pop, rock]), heard).features()
    table = pd.DataFrame(features, columns=list(FIRST_WEIGHTS))
    states = table.drop(columns="style_worn")
    assert [list(states.columns[row > 0]) for row in states.to_numpy()] == [
        ["genre_played_2"],
        ["genre_rested_2"],
        [],
    ]
    # With gamma = -1, n plays of one style leave 1 / (1 + n) of it.
    np.testing.assert_allclose(table["style_worn"], [2 / 3, 1 / 2, 0], atol=0.04)


def test_satiation_mixes_a_playlist(town):
    def switches(satiation):
        genres = fan_of(town, "t000", "t001", "t060", satiation=satiation).playlist(8)["genre"]
        return (genres != genres.shift()).sum() - 1

    assert switches(satiation=True) >= switches(satiation=False) + 2


def test_a_few_candidates_hold_the_best_of_the_whole_catalogue(town, monkeypatch):
    monkeypatch.setattr(taste, "CANDIDATES_PER_SOURCE", 15)
    recommender = fan_of(town, "t003", "t100")
    liking, seen = recommender.listeners["me"].taste(town, None)
    everyone = np.setdiff1d(np.arange(len(town)), seen)
    scores = recommender.model.index(Pool(town, None, everyone).contexts(liking))
    assert len(liking.candidates(seen, 5)) < len(town) / 4
    assert recommender.slate(5).index.equals(town.ids[everyone[np.argsort(-scores)[:5]]])


def test_other_listeners_reveal_a_scene_without_any_credits(town, town_plays):
    bare = town.without_graph()
    recommender = fan_of(bare, "t000").fit(br.read_listening(bare, town_plays))
    slate = recommender.slate(10)
    assert slate.index.max() < "t015"
    assert slate["reason"].str.lower().str.contains("shares listeners with artist 0").all()


def test_a_saved_recommender_resumes_exactly_and_names_no_other_listener(
    town, town_plays, tmp_path
):
    recommender = fan_of(town, "t000", "t070").fit(br.read_listening(town, town_plays))
    picks = recommender.playlist().index
    recommender.feedback({picks[0]: 1})
    recommender.save(tmp_path / "saved.npz")
    resumed = br.Recommender.load(tmp_path / "saved.npz", town)
    for each in (recommender, resumed):
        each.feedback({picks[1]: 0, picks[2]: 1})
    pd.testing.assert_frame_equal(resumed.playlist(), recommender.playlist(), check_exact=True)
    with np.load(tmp_path / "saved.npz") as archive:
        assert b"person" not in b"".join(array.tobytes() for array in archive.values())


def test_a_session_outlives_a_rebuilt_catalogue(village, village_tables, town, tmp_path):
    fan_of(village, "Ann", "Flo").save(tmp_path / "saved.npz")
    artists, arcs = village_tables
    rebuilt = br.Catalogue.from_frames(artists.query("id != 'flo'").iloc[::-1], arcs)
    assert br.Recommender.load(tmp_path / "saved.npz", rebuilt).slate(1).index[0] == "bo"
    with pytest.raises(InputError, match="none of its artists"):
        br.Recommender.load(tmp_path / "saved.npz", town)


def test_a_format_1_session_still_resumes():
    catalogue = br.Catalogue.open(FIXTURES / "features_format_1")
    recommender = br.Recommender.load(FIXTURES / "recommender_format_1.npz", catalogue)
    assert recommender.latest() == ["a08", "a10", "a09"]
    assert recommender.weights["mutual"] == pytest.approx(0.3811, abs=1e-4)
    recommender.feedback({recommender.latest()[-1]: 1})
    assert recommender.playlist(2).index.tolist() == ["a12", "a14"]
