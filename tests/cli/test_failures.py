"""A command that fails says why in one message, and loses nothing."""

from pathlib import Path

import pytest


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("report absent.csv --out r", "absent.csv"),
        ("report empty.csv --out r", "empty.csv"),
        ("report tracks.csv --out tracks.csv/r", "not a folder"),
        ("report tracks.csv --out mine", "would be overwritten"),
        ("build tracks.csv --out tracks.csv", "--force"),
        ("export tracks.csv --out tracks.csv", "--force"),
        ("export tracks.csv --out g.xlsx", ".graphml"),
        ("artist Anne tracks.csv", "Ann"),
        ("artist Ann tracks.csv --draw ann.txt", ".svg"),
        ("path Ann Cy tracks.csv --follow credits", "No chain"),
    ],
)
def test_one_message_and_no_change(run, line, cause):
    Path("empty.csv").touch()
    Path("mine").mkdir()
    Path("mine/index.html").write_text("my own page")
    before = contents()
    (message,) = run(line, status=1).stderr.split("Error: ")[1:]
    assert cause in message
    assert contents() == before


@pytest.mark.parametrize("line", ["report --owner first", "report tracks.csv --column artists"])
def test_misused_options_show_the_usage(run, line):
    assert "Usage:" in run(line, status=2).stderr


def test_build_replaces_a_saved_graph_but_not_by_the_demo(run):
    run("build tracks.csv --out g.credits")
    assert "Saved 2 artists" in run("build tracks.csv --until 2020 --out g.credits").stdout
    assert "--force" in run("build --out g.credits", status=1).stderr


def test_a_report_that_cannot_be_written_leaves_the_earlier_one_whole(run):
    resource = pytest.importorskip("resource")
    run("report tracks.csv --out r")
    Path("r/notes.txt").write_text("mine")
    before = contents("r")

    # As on a disk that fills, the small files are written and then the page fails.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before[Path("r/index.html")]) - 99, limits[1]))
    try:
        result = run("report tracks.csv --out r --seed 1", status=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "Error: Cannot write into r: File too large" in result.stderr
    assert contents("r") == before

    run("report tracks.csv --out r --title Again")
    assert "Again" in Path("r/index.html").read_text(encoding="utf-8")
    assert Path("r/notes.txt").read_text() == "mine"


def test_a_report_kept_among_the_dumps_is_not_read_as_one(run):
    run("report . --out r")
    artists = Path("r/artists.parquet").read_bytes()
    assert "artist table" not in run("build . --out g.credits").stdout
    assert Path("r/artists.parquet").read_bytes() == artists
