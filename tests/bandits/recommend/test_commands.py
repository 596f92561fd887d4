import re
from functools import partial

import pandas as pd
import pytest
from click.testing import CliRunner

import bandits.recommend as br
import credits_graph as cg
from bandits.cli import main
from bandits.recommend import simulation


def run(*words, status=0):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def names_in(output):
    return re.findall(r"^ +\d+\. (.+?)(?: \(\S+\))?$", output, re.MULTILINE)


@pytest.fixture
def recommend(village_tables, folder_of):
    return partial(run, "recommend", "--features", folder_of(village_tables))


def test_a_session_goes_on_with_feedback(recommend, village, tmp_path):
    session = tmp_path / "me.npz"
    first = names_in(recommend("ann", "--length", 3, "--session", session))
    output = recommend("--session", session, "--like", "1,3", "Tyro, The Maker", "--dislike", 2)
    assert f"Liked: {first[0]}; {first[2]}; Tyro, The Maker\nDisliked: {first[1]}\n" in output
    assert len(names_in(output)) == 6
    heard = br.Recommender.load(session, village).listeners["me"].heard
    assert village.named(village.rows(heard)).tolist() == first


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--like", 1, "--dislike", 1], 2, "both liked and disliked"),
        (["--like", 9], 1, "No artist is called '9'"),
        (["Echo"], 1, "2 artists are called 'Echo'"),
        (["--genre", "polka"], 1, "No artist is in the genre"),
    ],
)
def test_a_mistake_leaves_the_session_as_it_was(recommend, tmp_path, words, status, message):
    recommend("Ann", "--length", 2, "--session", session := tmp_path / "me.npz")
    before = session.read_bytes()
    assert message in recommend("--session", session, *words, status=status)
    assert session.read_bytes() == before


def test_another_file_is_never_taken_for_a_session(recommend, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    assert "not a saved recommender" in recommend("Ann", "--session", notes, status=1)
    assert notes.read_text() == "mine"


def test_histories_are_summed_up_and_never_quoted(recommend, history_file):
    files = history_file("Ann", "private-artist"), history_file("Bo", name="second.json")
    output = recommend("--history", *files)
    assert "Matched 2 of the history's 3 artists" in output
    assert "private" not in output


def test_a_start_is_asked_for(recommend):
    assert "Name some artists" in recommend(status=2)


def test_evaluate_writes_its_tables_and_figures(town_tables, town_plays, folder_of, tmp_path):
    features, out = folder_of(town_tables), tmp_path / "out"
    files = [tmp_path / name for name in ("first.csv", "second.parquet", "log.csv")]
    town_plays[:100].to_csv(files[0], index=False)
    town_plays[100:200].to_parquet(files[1])
    town_plays[:48].assign(reward=1).to_csv(files[2], index=False)
    command = ["evaluate", "--features", features, "--listening", *files[:2], "--out", out]
    assert "of 17 listeners" in run(*command, "--log", files[2], "--uniform")
    results = pd.read_csv(out / "results.csv")
    assert results.columns.tolist() == ["policy", "hit_rate", "low", "high"]
    assert {"random", "most-popular", "no-graph", "graph"} <= set(results["policy"])
    assert set(pd.read_csv(out / "estimates.csv")["estimator"]) == {"replay", "ips", "snips"}
    assert {path.stem for path in out.glob("*.png")} == {"results", "estimates"}

    (out / "results.csv").write_text("my edits")
    assert "has been edited" in run(*command, status=1)


def test_simulated_results_say_so(town_tables, folder_of, tmp_path, monkeypatch):
    monkeypatch.setattr(simulation, "PLAYLISTS", 1)
    monkeypatch.setattr(br, "simulate_satiation", partial(br.simulate_satiation, listeners=2))
    output = run("evaluate", "--features", folder_of(town_tables), "--simulate", "--out", tmp_path)
    assert output.startswith("Simulated listeners")
    assert len(pd.read_csv(tmp_path / "satiation.csv")) == 6


def test_real_dumps_lead_to_playlists_for_real_histories(real_data, tmp_path):
    dumps = [real_data / "playlist_archive_2021", real_data / "artists_2024"]
    cg.write_features(cg.read(*dumps), tmp_path)
    histories = sorted((real_data / "streaming_history").iterdir())
    for history, genre in zip(histories, ["latin", "pop"], strict=True):
        output = run("recommend", "--features", tmp_path, "--history", history)
        assert len(names_in(output)) == 10
        assert output.count(f"({genre})") >= 5

    listening = br.read_listening(
        br.Catalogue.open(tmp_path), *(real_data / "hetrec_lastfm").iterdir()
    )
    assert (len(listening.listeners), listening.n_artists) == (1_892, 17_632)
