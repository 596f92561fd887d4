import gzip
import json
import zipfile

import numpy as np
import pytest

import bandits.recommend as br
from bandits import InputError


def plays(catalogue, *paths):
    return br.read_history(catalogue, *paths).artists["plays"].to_dict()


def test_the_summary_says_how_much_was_matched(village, history_file):
    history = br.read_history(village, history_file("Bo", "ANN", "Ann", "Echo", "Stranger", None))
    assert list(history.artists["plays"].items()) == [("ann", 2), ("bo", 1)]
    assert str(history) == (
        "Matched 2 of the history's 5 artists, and 3 of its 5 plays (60%). "
        "Left out, as several artists share the name: Echo."
    )


def test_skips_and_private_sessions_do_not_count(village, history_file):
    skipped = history_file("Bo", name="skipped.json", ms_played=29_999)
    private = history_file("Cy", name="private.json", incognito_mode=True)
    assert plays(village, history_file("Ann"), skipped, private) == {"ann": 1}


def test_a_play_in_both_kinds_of_export_counts_once(village, history_file, tmp_path):
    basic = [
        {"endTime": f"2024-08-02 {time}", "artistName": "Ann", "msPlayed": 200_000}
        for time in ("11:00", "23:00")
    ]
    (path := tmp_path / "StreamingHistory0.json.gz").write_bytes(
        gzip.compress(json.dumps(basic).encode("utf-8-sig"))
    )
    assert plays(village, path, history_file("Ann")) == {"ann": 2}


def test_only_the_histories_of_a_folder_or_zip_are_read(village, history_file, tmp_path):
    (tmp_path / "Payments.json").write_text("not even JSON")
    history_file("Ann")
    history_file("Bo", name="Streaming_History_Video_2024.json")
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for path in tmp_path.glob("*.json"):
            archive.write(path, f"Spotify Account Data/{path.name}")
    assert plays(village, tmp_path) == plays(village, tmp_path / "export.zip") == {"ann": 1}


def test_no_artist_of_the_history_is_recommended_back(village, history_file):
    recommender = br.Recommender(village)
    recommender.feedback({"Bo": 0})
    recommender.add_history(br.read_history(village, history_file("Ann", "Bo", "Echo")))
    assert not {"Ann", "Bo", "Echo"} & set(recommender.playlist(20)["name"])
    assert recommender.listeners["me"].opinions["bo"] == -1


def test_only_matched_artists_are_stored(village, history_file, tmp_path):
    history = br.read_history(village, history_file("Ann", "private-artist"))
    recommender = br.Recommender(village)
    recommender.add_history(history)
    recommender.save(tmp_path / "session.npz")
    with np.load(tmp_path / "session.npz") as archive:
        stored = b"".join(array.tobytes() for array in archive.values())
    assert b'"ann"' in stored
    for secret in ("private", "2024"):
        assert secret.encode() not in stored
        assert secret not in repr(vars(history))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"artistName": "private", "msPlayed": 99999}]', "None of the history's 1 artists"),
        ('[{"artistName": "private", "msPlayed": 99', "not valid JSON"),
        ('[{"artistName": "Ann", "msPlayed": "private"}]', "not a Spotify streaming history"),
        ('{"email": "private"}', "not a Spotify streaming history"),
        ('["privaté"]', "not UTF-8"),
        ("[]", "no song"),
    ],
)
def test_errors_name_the_cause_and_quote_nothing(village, tmp_path, content, message):
    (path := tmp_path / "history.json").write_bytes(content.encode("latin-1"))
    with pytest.raises(InputError, match=message) as caught:
        br.read_history(village, path)
    assert "privat" not in str(caught.value).replace(str(path), "")


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD])
def test_a_damaged_zip_is_refused_whatever_its_compression(village, history_file, tmp_path, method):
    path, history = tmp_path / "export.zip", history_file("Ann")
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.write(history, history.name)
    assert plays(village, path) == {"ann": 1}
    whole = path.read_bytes()
    start = whole.index(history.name.encode()) + len(history.name) + 4
    path.write_bytes(whole[:start] + b"\xff" * 8 + whole[start + 8 :])
    with pytest.raises(InputError, match="not a sound Spotify export"):
        plays(village, path)
