"""The counts come from a separate script, except where a comment gives the difference."""

from functools import cache

import pytest

import credits_graph as cg

COUNTS = {
    "webapi_rappers_2016": (12_167, 27_968, 4_092),
    "spotify_tracks_114k": (29_855, 22_072, 702),
    "webapi_crawl_2022": (4_827, 9_594, 1_182),
    # That script keeps two placeholders: "Anonymous" with a space, and a nameless Various Artists.
    "playlist_archive_2021": (32_586 - 2, 21_471 - 2, 748),
    "mgd_jai2021": (625, 625, 48),
    "kaggle_600k_excerpts": (239, 131, 2),
    "kaggle_1m2_excerpts": (809, 610, 4),
    "exportify/app_en_a.csv": (712, 350, 10),
    # It also keeps Various Artists under its German name.
    "exportify/app_de.csv": (1_008 - 1, 228, 0),
    "exportify/net_b.csv": (1_691, 862, 20),
}


@pytest.fixture(scope="module")
def dump(real_data):
    return cache(lambda name, **options: cg.read(real_data / name, owner="first", **options))


@pytest.mark.parametrize("name", COUNTS)
def test_counts(name, dump):
    graph = dump(name)
    assert (graph.n_artists, graph.n_arcs, graph.arcs()["mutual"].sum()) == COUNTS[name]


@pytest.mark.parametrize(
    ("name", "measure", "artist", "value"),
    [
        ("webapi_rappers_2016", "harmonic", "Snoop Dogg", 2410.15),
        ("webapi_rappers_2016", "pagerank", "E-40", 0.0073152),
        ("webapi_rappers_2016", "in_degree", "E-40", 346),
        ("spotify_tracks_114k", "harmonic", "J Balvin", 298.194),
    ],
)
def test_top_values(name, measure, artist, value, dump):
    graph = dump(name)
    scores = cg.centralities(graph)[measure]
    assert graph.artists["name"][scores.idxmax()] == artist
    assert scores.max() == pytest.approx(value, rel=1e-5)


def test_charts(dump, arcs):
    weekly = arcs(dump("charts/regional-global-weekly-2024-09-12.csv"))
    assert "Tyler, The Creator>Kali Uchis" in weekly
    assert "DaBaby>Lil Baby" in arcs(dump("charts/old_us_weekly_2019-12-20.csv"))
    with pytest.raises(cg.InputError, match=r"2023\.csv, line \d+: .*--encoding"):
        dump("charts")
    assert "Latto>Jung Kook" in arcs(dump("charts", encoding="*2023.csv=latin-1"))


def test_undirected_edge_lists(dump):
    core = dump("south_core", keep_placeholders=True)
    assert (core.n_artists, core.n_arcs, core.directed) == (288, 2 * 4_837, False)
    network = dump("feature_network", keep_placeholders=True)
    assert (network.n_artists, network.n_arcs, network.directed) == (31_283, 2 * 11_778, False)


def test_numpy_printed_genres_stay_apart(dump):
    artists = dump("music_mining").artists
    assert artists.loc["1Yfe3ONJlioHys7jwHdfVm", "genres"] == ("french hip hop", "rap conscient")


@pytest.mark.parametrize(
    ("name", "rows", "n_skipped"),
    [
        ("tidytuesday", 32_833, 0),
        ("mpd", 1_448, 0),
        ("musicbrainz", 13, 0),
        ("webapi_responses", 838, 1),
        ("hetrec_lastfm", 17_632, 1),
        ("artists_2024", 12_349, 0),
        ("kaggle_160k_artists", 32_539, 0),
    ],
)
def test_every_row_is_read(name, rows, n_skipped, dump):
    summary = dump(name).summary
    assert (sum(entry["rows"] for entry in summary.files), len(summary.skipped)) == (
        rows,
        n_skipped,
    )
