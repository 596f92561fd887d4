import os
import signal
import subprocess
import sys
import time

import pytest

from credits_graph.errors import InputError
from credits_graph.export.folder import check_folder, replacing_files
from credits_graph.export.swap import rename_all

EARLIER = {"index.html": "old", "figures/a.svg": "old", "figures/b.svg": "old"}
LATER = {"index.html": "new", "figures/a.svg": "new", "sweep.csv": "new"}


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def publish(folder, files, product="report"):
    with replacing_files(folder, product) as draft:
        fill(draft, files)


def visible(folder):
    names = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    return {name: (folder / name).read_text() for name in names if not name.startswith(".")}


def test_a_second_run_replaces_its_own_files_and_keeps_the_rest(tmp_path):
    mine = {"notes.txt": "mine", "figures/sketch.svg": "mine"}
    publish(tmp_path, EARLIER)
    fill(tmp_path, mine)
    publish(tmp_path, LATER)
    assert visible(tmp_path) == LATER | mine


@pytest.mark.parametrize("name", ["sweep.csv", "index.html"], ids=["foreign", "edited"])
def test_someone_elses_file_is_never_overwritten(tmp_path, name):
    publish(tmp_path, EARLIER)
    fill(tmp_path, {name: "mine"})
    with pytest.raises(InputError, match=name):
        publish(tmp_path, LATER)
    assert visible(tmp_path) == EARLIER | {name: "mine"}


def test_an_edited_file_that_is_no_longer_needed_stays(tmp_path):
    publish(tmp_path, EARLIER)
    fill(tmp_path, {"figures/b.svg": "retouched"})
    publish(tmp_path, LATER)
    assert visible(tmp_path) == LATER | {"figures/b.svg": "retouched"}


def test_one_product_does_not_overwrite_another(tmp_path):
    publish(tmp_path, EARLIER)
    with pytest.raises(InputError, match="features"):
        publish(tmp_path, LATER, "features")


def test_a_file_in_the_place_of_the_folder_is_refused(tmp_path):
    fill(tmp_path, {"out": "mine"})
    with pytest.raises(InputError, match="not a folder"):
        check_folder(tmp_path / "out", "report", ["index.html"])


def test_a_full_disk_leaves_the_earlier_files_and_no_draft(tmp_path):
    publish(tmp_path, EARLIER)
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(OSError, match="No space"), replacing_files(tmp_path, "report") as draft:
        fill(draft, LATER)
        raise OSError("No space left on device")
    assert (visible(tmp_path), sorted(tmp_path.rglob("*"))) == (EARLIER, before)


def test_a_rename_that_fails_undoes_the_others(tmp_path):
    fill(tmp_path, {"a": "a"})
    with pytest.raises(FileNotFoundError):
        rename_all([(tmp_path / "a", tmp_path / "b"), (tmp_path / "absent", tmp_path / "c")])
    assert visible(tmp_path) == {"a": "a"}


def run_until_killed(folder, *, setup="", last_step=""):
    script = f"""
import os, signal, subprocess, sys
from credits_graph.export.folder import replacing_files
def die(*_):
    os.killpg(0, signal.SIGKILL)
{setup}
with replacing_files(sys.argv[1], "report") as draft:
    (draft / "index.html").write_text("new")
    {last_step}
"""
    run = subprocess.run([sys.executable, "-c", script, folder], start_new_session=True)
    assert run.returncode == -signal.SIGKILL


@pytest.mark.skipif(os.name != "posix", reason="kills a process group")
def test_a_run_killed_while_writing_leaves_the_earlier_files(tmp_path):
    publish(tmp_path, EARLIER)
    run_until_killed(tmp_path, last_step="die()")
    assert visible(tmp_path) == EARLIER

    (draft,) = tmp_path.glob(".credits-graph-draft-*")
    os.utime(draft, (0, 0))
    publish(tmp_path, LATER)
    assert not draft.exists()


@pytest.mark.skipif(os.name != "posix", reason="kills a process group")
def test_a_run_killed_while_renaming_leaves_the_new_files(tmp_path):
    publish(tmp_path, EARLIER)
    run_until_killed(tmp_path, setup="subprocess.Popen.communicate = die")
    for _ in range(600):
        if any(tmp_path.glob("*/old/index.html")) and (tmp_path / "index.html").exists():
            break
        time.sleep(0.05)
    assert visible(tmp_path) == {"index.html": "new"}
