"""One small catalogue, in every layout of a table."""

import gzip
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import credits_graph as cg

EXAMPLES = Path(__file__).parents[2] / "data"
ARCS = {"Ann>Bo": 2, "Bo>Ann": 1, "Ann>Ash, Oak & Thorn": 1}
NAMES = ["Ann", "Ash, Oak & Thorn", "Bo", "Solo"]
FRAME = pd.DataFrame(
    {
        "track_name": ["One", "Two", "Three", "Four"],
        "artists": [["Ann", "Bo"], ["Ann", "Bo", "Ash, Oak & Thorn"], ["Bo", "Ann"], ["Solo"]],
        "popularity": [57, 3, 100, 0],
    }
)
CLEAN = """track_name,artists,popularity
One,Ann;Bo,57
Two,"Ann;Bo;Ash, Oak & Thorn",3
Three,Bo;Ann,100
Four,Solo,0
"""
EXPORTIFY_ROWS = "".join(
    f'spotify:track:{title},{title},"{ids}","{names}",spotify:album:x,X,"{owner}",,2020,,1,1,9,,'
    "false,50,,,\n"
    for title, names, ids, owner in [
        ("One", "Ann, Bo", "@a, @b", "@a"),
        ("Two", r"Ann, Bo, Ash\, Oak & Thorn", "@a, @b, @c", "@a"),
        ("Three", "Bo, Ann", "@b, @a", "@b"),
        ("Four", "Solo", "@s", "@s"),
    ]
).replace("@", "spotify:artist:")
LAYOUTS = {
    "Python lists": """id,name,artists,id_artists
1,One,"['Ann', 'Bo']","['a', 'b']"
2,Two,"['Ann', 'Bo', 'Ash, Oak & Thorn']","['a', 'b', 'c']"
3,Three,"['Bo', 'Ann']","['b', 'a']"
4,Four,['Solo'],['s']
""",
    "lists under singular headers": """song_id\tsong_name\tartist_id\tartist_name
1\tOne\t['a', 'b']\t['Ann', 'Bo']
2\tTwo\t['a', 'b', 'c']\t['Ann', 'Bo', 'Ash, Oak & Thorn']
3\tThree\t['b', 'a']\t['Bo', 'Ann']
4\tFour\t['s']\t['Solo']
""",
    "JSON ids beside bare commas": """,id,name,artists,artist_ids
0,1,One,"Ann, Bo","[""a"", ""b""]"
1,2,Two,"Ann, Bo, Ash, Oak & Thorn","[""a"", ""b"", ""c""]"
2,3,Three,"Bo, Ann","[""b"", ""a""]"
3,4,Four,Solo,"[""s""]"
""",
    "printed Web API objects": FRAME.assign(
        artists=[[{"id": n.lower(), "name": n} for n in names] for names in FRAME["artists"]]
    ).to_csv(),
    "Python 2 and R": """title\tartists
One\t[u'Ann', u'Bo']
Two\tc("Ann", "Bo", "Ash, Oak & Thorn")
Three\t(u'Bo', u'\\x41nn')
Four\t[u"Solo"]
""",
    "NumPy lists": FRAME.assign(artists=FRAME["artists"].map(np.array)).to_csv(),
    "unquoted lists": FRAME.assign(artists="[" + FRAME["artists"].map(", ".join) + "]").to_csv(),
    "tight commas": FRAME.assign(artists=FRAME["artists"].map(",".join)).to_csv(),
    "a chart": FRAME.assign(artists=FRAME["artists"].map(", ".join)).to_csv(
        header=["track_name", "artist_names", "rank"]
    ),
    "a row per credit, week after week": pd.concat([FRAME.explode("artists")] * 300).to_csv(
        header=["track_name", "artist", "rank"], index_label="track_id"
    ),
    "Exportify": "Track URI,Track Name,Artist URI(s),Artist Name(s),Album URI,Album Name,"
    "Album Artist URI(s),Album Artist Name(s),Album Release Date,Image,Disc,Number,Duration,"
    f"Preview,Explicit,Popularity,ISRC,Added By,Added At\n{EXPORTIFY_ROWS}",
    "Exportify, translated": ",".join(f"列{n}" for n in range(19)) + f"\n{EXPORTIFY_ROWS}",
}
RESAVED = {
    "semicolons": 'track_name;artists;popularity\nOne;"Ann;Bo";57,0\n'
    'Two;"Ann;Bo;Ash, Oak & Thorn";3\nThree;"Bo;Ann";100\nFour;Solo;0',
    "header case and spacing": CLEAN.replace("track_name,artists", " Track Name , ARTISTS"),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n", 3),
    "title rows": 'My songs,,\n\n"Exported, with care"\n' + CLEAN,
    "floats": CLEAN.replace("57", "57.0"),
    "padded cells": CLEAN.replace("Ann;Bo,", " Ann ; Bo , ").replace(',"', ', "'),
    "joined end to end": CLEAN + CLEAN,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_graph(layout, read, arcs):
    graph = read(LAYOUTS[layout])
    assert arcs(graph) == ARCS
    assert sorted(graph.artists["name"]) == NAMES


@pytest.mark.parametrize("change", RESAVED)
def test_a_resaved_file_gives_the_same_graph(change, read, arcs):
    graph = read(RESAVED[change])
    assert arcs(graph) == ARCS
    assert graph.artists["popularity"].to_dict() == dict(zip(NAMES, [100, 3, 100, 0], strict=True))


def test_containers(tmp_path, write, arcs):
    FRAME.to_parquet(tmp_path / "a[1].parquet")
    with zipfile.ZipFile(tmp_path / "dump.zip", "w") as archive:
        archive.writestr("inner/a.csv.gz", gzip.compress(CLEAN.encode()))
        archive.writestr("__MACOSX/inner/._a.csv", b"\0\5")
    sources = [
        FRAME,
        FRAME.set_index("track_name"),
        write("it's.gz", gzip.compress(CLEAN.encode())),
    ]
    for source in [*sources, tmp_path / "a[1].parquet", tmp_path / "dump.zip"]:
        assert arcs(cg.read(source)) == ARCS


def test_options_name_the_columns_and_the_separator(read, arcs):
    graph = read(
        "Stück,Wer,Nummern\nOne,Ann / AC/DC,1 / 2\n".encode("cp1252"),
        columns={"title": "Stück", "artists": "Wer", "artist_ids": "Nummern"},
        separator=" / ",
        encoding="cp1252",
    )
    assert arcs(graph) == {"Ann>AC/DC": 1}
    assert list(graph.artists.index) == ["1", "2"]


def test_an_encoding_can_be_for_some_files_alone(write, tmp_path):
    write("old.csv", "title,artists\nOne,Zoë;Bo\n".encode("latin-1"))
    write("new.csv", "title,artists\nTwo,Zoë;Ann\n")
    assert list(cg.read(tmp_path, encoding="old*=latin-1").artists.index) == ["Ann", "Bo", "Zoë"]


def test_stray_quotes_between_tabs_swallow_no_rows(read):
    graph = read('id\tname\n1\t"Big Ann\n2\tBo\n3\tTwelve 12"\n')
    assert list(graph.artists["name"]) == ['"Big Ann', "Bo", 'Twelve 12"']


def test_local_files_without_ids_are_skipped_and_never_merged(read):
    graph = read(
        "id,name,artists,id_artists\n,A,['Me'],[None]\n,B,['You'],[None]\n1,C,['Bo'],['b']"
    )
    assert list(graph.artists.index) == ["b"]
    assert graph.summary.counts == {"local files, skipped": 2}


def test_row_numbers_in_two_files_are_not_one_track(write, tmp_path):
    write("a.csv", "id,title,artist\n1,One,Ann\n")
    write("b.csv", "id,title,artist\n1,Two,Bo\n")
    graph = cg.read(tmp_path)
    assert (graph.n_artists, graph.n_arcs) == (2, 0)


@pytest.mark.parametrize(
    "table",
    [
        "id,followers,genres,name,popularity\na,\"1,200\",\"['pop', 'dub']\",Ann,57\n",
        ",id,name,popularity,followers,genres,artist_id\n0,a,Ann,57,1200.0,['pop' 'dub'],\n",
        "artists,duration_ms,popularity,followers,genres\nAnn,9,57,1200,pop; dub\n",
    ],
)
def test_artist_tables(table, write):
    graph = cg.read(write("artists.csv", table), FRAME)
    ann = graph.artists.set_index("name").loc["Ann"]
    assert (ann["popularity"], ann["followers"], ann["genres"]) == (57, 1200, ("pop", "dub"))
    assert graph.n_artists == 4


def test_the_example_files_agree(arcs):
    graph = cg.read(EXAMPLES / "tracks.csv", EXAMPLES / "artists.csv")
    assert graph.n_artists == 24
    assert arcs(graph)["Orchestra of the Salt Coast>Teodrin Maskalev"] == 1
    assert arcs(cg.read(EXAMPLES / "chart.csv")).keys() < arcs(graph).keys()
    assert list(cg.read(EXAMPLES).artists.index) == list(graph.artists.index)
