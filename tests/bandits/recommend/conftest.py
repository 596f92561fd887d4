import json

import numpy as np
import pandas as pd
import pytest

import bandits.recommend as br

GENRES = ["jazz", "pop", "rock", "latin", "folk"]


@pytest.fixture(scope="session")
def village_tables():
    """Ann and Bo credit each other, Ann credits Cy, Di credits Ann, and Bo credits Ed."""
    rows = [
        ("ann", "Ann", "bebop", "jazz"),
        ("bo", "Bo", "bebop", "jazz"),
        ("cy", "Cy", "bebop", "jazz"),
        ("di", "Di", "bebop", "jazz"),
        ("ed", "Ed", "bebop", "jazz"),
        ("flo", "Flo", "bebop", "jazz"),
        ("zoe", "Zoë O’Quill", "synthpop", "pop"),
        ("n112", "112", "synthpop", "pop"),
        ("tyro", "Tyro, The Maker", "synthpop", "pop"),
        ("echo1", "Echo", "grunge", "rock"),
        ("echo2", "Echo", "cumbia", "latin"),
    ]
    artists = pd.DataFrame(rows, columns=["id", "name", "genres", "super_genres"])
    pairs = [("ann", "bo"), ("bo", "ann"), ("ann", "cy"), ("di", "ann"), ("bo", "ed")]
    return artists.assign(popularity=50), pd.DataFrame(pairs, columns=["source", "target"])


@pytest.fixture(scope="session")
def village(village_tables):
    return br.Catalogue.from_frames(*village_tables)


@pytest.fixture(scope="session")
def town_tables():
    """Five genres of four scenes of 15. Only the credits, which stay in a scene, tell scenes."""
    rng, number = np.random.default_rng(0), np.arange(300)
    ids = np.array([f"t{n:03}" for n in number])
    genres = np.array(GENRES)[number // 60]
    columns = {"id": ids, "name": [f"Artist {n}" for n in number], "genres": genres}
    artists = pd.DataFrame(columns).assign(super_genres=genres, popularity=rng.uniform(30, 80, 300))
    sources = np.repeat(number, 4)
    targets = sources // 15 * 15 + rng.integers(15, size=len(sources))
    return artists, pd.DataFrame({"source": ids[sources], "target": ids[targets]})


@pytest.fixture(scope="session")
def town(town_tables):
    return br.Catalogue.from_frames(*town_tables)


@pytest.fixture(scope="session")
def town_plays():
    """Each of 48 listeners plays 12 artists of one scene."""
    rng = np.random.default_rng(1)
    rows = [
        (f"person-{listener:02}", f"t{listener % 4 * 60 + member:03}", 100 - rank)
        for listener in range(48)
        for rank, member in enumerate(rng.permutation(15)[:12])
    ]
    return pd.DataFrame(rows, columns=["listener", "artist", "plays"])


@pytest.fixture
def folder_of(tmp_path):
    def write(tables, name="features"):
        (folder := tmp_path / name).mkdir()
        for stem, table in zip(["artists", "arcs"], tables, strict=True):
            table.to_csv(folder / f"{stem}.csv", index=False)
        return folder

    return write


@pytest.fixture
def history_file(tmp_path):
    """Writes an extended export of these artists, in which all else is marked as private."""

    def write(*artists, name="Streaming_History_Audio_2024.json", **fields):
        records = [
            {
                "ts": f"2024-08-02T11:{minute:02}:55Z",
                "ms_played": 200_000,
                "ip_addr": "private-address",
                "platform": "private-device",
                "master_metadata_track_name": "private-track",
                "master_metadata_album_artist_name": artist,
                **fields,
            }
            for minute, artist in enumerate(artists)
        ]
        (path := tmp_path / name).write_text(json.dumps(records), encoding="utf-8")
        return path

    return write
