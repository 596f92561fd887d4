import json
from pathlib import Path

import pytest

import credits_graph as cg
from credits_graph.ingest import documents, walker

ARCS = {"Ann>Bo": 1, "Bo>Cy": 1}
SHAPES = {
    "array": lambda tracks: tracks,
    "batch": lambda tracks: {"tracks": [None, *tracks]},
    "page": lambda tracks: {"items": tracks, "next": None},
    "search": lambda tracks: {"tracks": {"items": tracks}, "artists": {"items": []}},
    "saved": lambda tracks: {"items": [{"added_at": "2020", "track": t} for t in tracks]},
    "playlist": lambda tracks: {
        "type": "playlist",
        "id": "p",
        "name": "Mine",
        "followers": {"total": 1},
        "tracks": {"items": [{"track": t, "added_by": {"id": "me"}} for t in tracks]},
    },
    "playlist of 2026": lambda tracks: {"items": {"items": [{"item": t} for t in tracks]}},
    "under both names": lambda tracks: [{"track": t, "item": t} for t in tracks],
    "by searched name": lambda tracks: {"Somebody": tracks},
    "by id": lambda tracks: {t["id"]: t for t in tracks},
    "with an artist": lambda tracks: [{"artist": "Ann", "name": "x", "top_tracks": tracks}],
    "one after another": lambda tracks: "".join(json.dumps(t, indent=1) for t in tracks),
    "lines": lambda tracks: "\ufeff" + "\r\n\r\n".join(map(json.dumps, tracks)),
    "types in capitals": lambda tracks: [{**t, "type": "Track "} for t in tracks],
    "album as text": lambda tracks: [{**t, "album": "Title"} for t in tracks],
    "flat records": lambda tracks: [
        {"title": t["name"], "artists": [a["name"] for a in t["artists"]]} for t in tracks
    ],
}


@pytest.fixture
def tracks(track):
    return [track("One", "Ann", "Bo", popularity=57.0), track("Two", "Bo", "Cy")]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_graph(shape, tracks, read, arcs):
    graph = read(SHAPES[shape](tracks), "dump.json")
    assert arcs(graph) == ARCS
    assert [entry["rows"] for entry in graph.summary.files] == [2]


def test_a_folder_of_one_file_per_object(tracks, write, tmp_path, arcs):
    ann = {"type": "artist", "id": "ann", "name": "Ann", "popularity": 9, "genres": ["dub"]}
    bo = {"type": "artist", "id": "bo", "name": "Bo"}
    for number, item in enumerate([*tracks, ann | {"followers": {"total": 5}}, bo, {"error": {}}]):
        write(f"objects/{number}.json", item)
    graph = cg.read(tmp_path)
    assert arcs(graph) == ARCS
    assert graph.artists.loc["ann"].tolist()[:4] == ["Ann", 9, 5, ("dub",)]
    assert graph.artists["popularity"].isna().tolist() == [False, True, True]
    assert [Path(entry["name"]).name for entry in graph.summary.skipped] == ["4.json"]


@pytest.mark.parametrize("last", ["bare", "wrapped"])
def test_streaming_a_large_file_equals_walking_it(last, tracks, track, read, monkeypatch):
    items = [*tracks, track("Memo", "", is_local=True), track("Three", "Cy", album=["Ann"])]
    items[-1] = items[-1] if last == "bare" else {"track": items[-1]}
    text = "\n".join(map(json.dumps, items))
    walked = read(text, "dump.jsonl")
    monkeypatch.setattr(documents, "DIRECT_BYTES", 0)
    if last == "bare":
        monkeypatch.delattr(walker.Walker, "walk")
    streamed = read(text, "dump.jsonl")
    assert streamed.n_arcs == 3
    assert streamed.arcs().equals(walked.arcs())
    assert streamed.summary == walked.summary


def test_a_large_array_cut_between_two_tracks_is_refused(tracks, read, monkeypatch):
    monkeypatch.setattr(documents, "DIRECT_BYTES", 0)
    assert read(tracks, "dump.json").n_arcs == 2
    with pytest.raises(cg.InputError, match="cut short"):
        read(json.dumps(tracks)[:-1] + ",\n", "dump.json")


def test_a_record_of_unknown_type_is_counted(tracks, track, read):
    graph = read([*tracks, track("Clip", "Dee", "Ann") | {"type": "video"}], "dump.json")
    assert (graph.n_arcs, graph.summary.counts[walker.UNKNOWN]) == (2, 1)


def test_an_album_hands_its_artists_to_its_tracks(tracks, track, read, arcs):
    album = track("LP", "Dee") | {"type": "album", "tracks": {"items": tracks}}
    dump = {"items": [{"album": album}]}
    assert arcs(read(dump, "dump.json")) == {"Dee>Ann": 1, "Dee>Bo": 2, "Dee>Cy": 1}
    assert arcs(read(dump, "dump.json", owner="first")) == ARCS


def test_all_that_is_not_a_song_is_counted(tracks, track, read):
    nobody = [{"id": None, "name": ""}]
    others = [track(title, is_local=True) | {"artists": nobody} for title in ("Memo", "Demo")]
    others += [None, {"type": "episode", "name": "Talk"}, track("Talk", "Show", uri="s:episode:1")]
    others += [{"type": "track", "id": "x", "name": "Stub", "popularity": 3}, {"note": [{}, {}]}]
    others += [track("LP", "Dee") | {"type": "album"}]
    graph = read([{"track": item} for item in tracks + others], "dump.json")
    assert list(graph.artists["name"]) == ["Ann", "Bo", "Cy"]
    assert graph.summary.counts == {
        "local files, skipped": 2,
        "null tracks or entries, skipped": 1,
        "podcast episodes, skipped": 2,
        "tracks without artists, skipped": 1,
        "JSON records that are neither tracks nor artists, skipped": 1,
        "albums listed without their tracks, skipped": 1,
    }


def test_a_list_of_related_artists_is_no_track(read):
    related = [{"type": "artist", "id": c, "name": c, "followers": {"total": 1}} for c in "ab"]
    graph = read({"id": "x", "name": "X", "artists": related}, "related.json")
    assert (graph.n_artists, graph.n_arcs) == (2, 0)


def test_a_playlist_slice_takes_guests_from_titles(read, arcs):
    rows = [
        {"artist_name": name, "artist_uri": f"spotify:artist:{name[0]}", "track_name": title}
        for name, title in [("Ann", "One (feat. Bo)"), ("Bo", "Two - feat. Cy")]
    ]
    playlist = {"name": "Mine", "num_artists": 2, "num_followers": 1, "tracks": rows}
    graph = read({"info": {"slice": "0-999"}, "playlists": [playlist]}, "slice.json")
    assert arcs(graph) == ARCS
    assert list(graph.artists.index) == ["A", "B", "Cy"]


def test_musicbrainz(read, arcs):
    def credit(*names):
        return [{"name": "alias", "artist": {"id": name.lower(), "name": name}} for name in names]

    recording = {"id": "r", "title": "Two", "artist-credit": credit("Bo", "Cy")}
    tracks = [
        {"title": "One", "recording": {"id": "q"}, "artist-credit": credit("Ann", "Bo")},
        {"title": "Two", "recording": recording},
        {"title": "Interlude", "recording": {"id": "s", "title": "Interlude"}},
    ]
    release = {"title": "LP", "artist-credit": credit("Ann"), "media": [{"tracks": tracks}]}
    assert arcs(read({"recordings": [recording]}, "search.json")) == {"Bo>Cy": 1}
    assert arcs(read(release, "release.json")) == {"Ann>Bo": 2, "Ann>Cy": 1}
    assert arcs(read(release, "release.json", owner="first")) == ARCS
