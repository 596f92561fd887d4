"""Bad input gets one message, with the file and the line; and folders skip what is no dump."""

import gzip
import json
import pickle
import zipfile

import pandas as pd
import pytest

import credits_graph as cg
from credits_graph.export.folder import replacing_files

GOOD = "title,artists,popularity\nOne,Ann;Bo,5\n"
LINE = '{"id": "1", "name": "One", "artists": [{"id": "a", "name": "Ann"}], "popularity": 5}\n'
ZIPPED = gzip.compress(GOOD.encode())
BAD_FILES = [
    ("a.csv", "", "a.csv: the file is empty"),
    ("a.csv", "title,artists\n", "a.csv: it has no rows"),
    ("a.csv", "x,y\n1,b\n", r"a.csv: its columns \('x', 'y'\).*--column"),
    ("a.csv", "id,name,album_type,artists\n1,LP,album,A;B\n", "a.csv: its columns"),
    ("a.csv", GOOD + "Two,Ann", "a.csv, line 3: the header has 3 cells, but this row has 2"),
    ("a.csv", GOOD + "Two,Ash, Elm,5\n", "a.csv, line 3: .* this row has 4"),
    ("a.csv", GOOD + 'Two,"Ann,5\nThree,Bo,6\n', "a.csv, line 3: .*not closed"),
    ("a.csv", GOOD + '"Two\nlines",Bo,1\nX,Bo,101\n', "a.csv, line 5: popularity '101'"),
    ("a.csv", GOOD + "Two,Bo,-1\n", "a.csv, line 3: popularity '-1'"),
    ("a.csv", "id,name,followers\na,Ann,many\n", "a.csv, line 2: followers 'many'"),
    ("a.csv", "title,artists\nOne,\"['Ann', 'B\"\n", "a.csv, line 2: .*list that is cut short"),
    ("a.csv", "source,target\na,b\nc,\n", "a.csv, line 3: target '' is empty"),
    ("a.csv", "title,artists\nOne,Various Artists\n", "a.csv: no credited artist is left"),
    ("a.csv", (GOOD + "Two,Zoë,1\n").encode("cp1252"), "a.csv, line 3: .*--encoding"),
    ("a.csv", GOOD.encode("utf-16"), "a.csv, line 1: .*--encoding"),
    ("a.csv.gz", ZIPPED[:-9], "a.csv.gz: the archive is truncated"),
    ("a.csv.gz", ZIPPED[:-8] + bytes(8), "a.csv.gz: the archive is truncated or damaged"),
    ("a.zip", b"PK\3\4 and no more", "a.zip: the archive is truncated"),
    ("a.parquet", b"PAR1 and no more", "a.parquet: the Parquet file is truncated"),
    ("a.pkl", pickle.dumps({"a": ["b"]})[:-3], "a.pkl: the pickle is truncated"),
    ("a.pkl", pickle.dumps([1, 2]), "a.pkl: the pickle is neither"),
    ("a.png", b"\x89PNG\0\0", "a.png: its format is not one of"),
    ("a.jsonl", LINE + LINE[:30] + "\n" + LINE, "a.jsonl, line 2: the JSON is cut short"),
    ("a.jsonl", LINE + LINE.replace("5", "250"), "a.jsonl, line 2: popularity '250'"),
    ("a.json", f"[\n{LINE},\n{{oops}}]", "a.json, line 4: the JSON is broken"),
    ("a.json", LINE.replace("Ann", "Zoë").encode("cp1252"), "a.json, line 1: .*--encoding"),
    ("a.json", {"title": ["One", "Two"], "artist": ["Ann", "Bo"]}, "a.json: it holds no tracks"),
    ("a.json", {"items": [{"type": "album", "artists": []}]}, "albums but not their tracks"),
    ("a.json", {"directed": False, "links": [{"source": 2, "target": 1}]}, "--undirected"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD_FILES, ids=range(len(BAD_FILES)))
def test_a_bad_file_is_refused_with_its_cause(name, content, message, read):
    with pytest.raises(cg.InputError, match=message):
        read(content, name)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"owner": "last"}, "'album' or 'first'"),
        ({"encoding": "klingon"}, "no known encoding"),
        ({"columns": {"singer": "x"}}, "not a role"),
        ({"columns": {"artists": "Who"}}, "No table has the column 'Who'"),
        ({"until": "last year"}, "a date such as"),
        ({"until": 2020}, "no track has a release date"),
        ({"memory_limit": "lots"}, "a size such as"),
    ],
)
def test_a_bad_option_is_refused(options, message, read):
    with pytest.raises(cg.InputError, match=message):
        read(GOOD, **options)


def test_a_missing_file_and_an_empty_folder(tmp_path):
    with pytest.raises(cg.InputError, match=r"absent\.csv: No such file"):
        cg.read(tmp_path / "absent.csv")
    with pytest.raises(cg.InputError, match="There is no dump in"):
        cg.read(tmp_path)


def test_directed_and_undirected_input_do_not_mix(write):
    with pytest.raises(cg.InputError, match="mixes an undirected"):
        cg.read(write("a.csv", GOOD), write("b.csv", "id_0,id_1\na,b\n"))


def test_a_saved_graph_cannot_be_read_another_way(read, tmp_path):
    read(GOOD).save(tmp_path / "graph.credits")
    with pytest.raises(cg.InputError, match="--until"):
        cg.read(tmp_path / "graph.credits", until=2020)
    with pytest.raises(cg.InputError, match="on its own"):
        cg.read(tmp_path / "graph.credits", tmp_path / "dump.csv")


def test_a_folder_names_what_it_skips_but_refuses_a_broken_dump(write, tmp_path):
    others = {".git/a.csv": GOOD, "README.md": GOOD, "empty.csv": "", "sub/plays.csv": "x,y\n1,b"}
    for name, content in {"a.csv": GOOD, "settings.json": json.dumps({"x": 1}), **others}.items():
        write(name, content)
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    summary = cg.read(tmp_path).summary
    skipped = {entry["name"].removeprefix(f"{tmp_path.name}/") for entry in summary.skipped}
    assert skipped == {
        ".git",
        "README.md",
        "empty.csv",
        "sub/plays.csv",
        "settings.json",
        "sub/loop",
    }
    assert "README.md: in a folder" in repr(summary)
    write("sub/b.csv", GOOD + "Two")
    with pytest.raises(cg.InputError, match=r"sub/b\.csv, line 3"):
        cg.read(tmp_path)


@pytest.mark.parametrize("out", ["out", "."])
def test_earlier_output_in_an_input_folder_is_skipped(out, write, tmp_path):
    write("a.csv", GOOD)
    with replacing_files(tmp_path / out, "features") as draft:
        pd.DataFrame({"source": ["x"], "target": ["y"]}).to_parquet(draft / "arcs.parquet")
    assert list(cg.read(tmp_path).artists.index) == ["Ann", "Bo"]
    if out != ".":
        assert list(cg.read(tmp_path / out).artists.index) == ["x", "y"]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD])
def test_a_damaged_zip_member_is_named_whatever_its_compression(tmp_path, method):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr("a.csv", GOOD)
    assert cg.read(path).n_arcs == 1
    whole = path.read_bytes()
    start = whole.index(b"a.csv") + len("a.csv") + 4
    path.write_bytes(whole[:start] + b"\xff" * 8 + whole[start + 8 :])
    with pytest.raises(cg.InputError, match=r"a\.zip/a\.csv: the archive is truncated or damaged"):
        cg.read(path)
