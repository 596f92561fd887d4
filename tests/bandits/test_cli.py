"""`python -m bandits reproduce`, and the folder that it writes."""

import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import LocalCluster

from bandits.cli import main
from bandits.folder import RECORD, writing_files

FILES = [RECORD, "lsd-spike.png", "results.csv"]


def reproduce(out, *options):
    arguments = ["reproduce", "lsd-spike", "--rounds", "200", "--runs", "2", "--out", out, *options]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_it_writes_the_table_and_the_figure(tmp_path):
    assert "ISI-CombUCB1" in reproduce(tmp_path / "new" / "out").output
    files = files_in(tmp_path / "new" / "out")
    assert sorted(files) == FILES
    assert files["lsd-spike.png"].startswith(b"\x89PNG")
    table = pd.read_csv(tmp_path / "new" / "out" / "results.csv")
    assert list(table) == ["policy", "run", "rounds", "reward", "regret"]
    assert (len(table), set(table["rounds"])) == (12, {200})


def test_a_second_run_replaces_only_its_own_unedited_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    reproduce(tmp_path)
    first = files_in(tmp_path)
    assert reproduce(tmp_path, "--seed", 1).exit_code == 0
    assert files_in(tmp_path)["results.csv"] != first["results.csv"]
    assert files_in(tmp_path)["notes.txt"] == b"mine"

    with (tmp_path / "results.csv").open("a") as table:
        table.write("my own row\n")
    edited = files_in(tmp_path)
    assert "edited since" in reproduce(tmp_path).output
    assert files_in(tmp_path) == edited


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_the_users_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    result = reproduce(tmp_path)
    assert result.exit_code == 1
    assert name in result.output
    assert files_in(tmp_path) == {name: b"mine"}


def test_a_link_is_not_written_through(tmp_path):
    (tmp_path / "results.csv").symlink_to(tmp_path / "elsewhere.csv")
    assert reproduce(tmp_path).exit_code == 1
    assert not (tmp_path / "elsewhere.csv").exists()


def test_a_failure_while_writing_leaves_the_earlier_files(tmp_path):
    with writing_files(tmp_path) as drafts:
        (drafts / "results.csv").write_text("first")
    before = files_in(tmp_path)
    with pytest.raises(OSError, match="No space"), writing_files(tmp_path) as drafts:
        (drafts / "results.csv").write_text("second")
        raise OSError("No space left on device")
    assert files_in(tmp_path) == before


def test_bad_options_give_one_line_and_write_nothing(tmp_path):
    (tmp_path / "file").touch()
    assert "not a writable folder" in reproduce(tmp_path / "file" / "out").output
    assert "cannot reach" in reproduce(tmp_path / "out", "--scheduler", "nonsense://x").output
    assert "lsd-alternate" in CliRunner().invoke(main, ["reproduce", "lsd"]).output
    assert files_in(tmp_path) == {"file": b""}


def test_a_dask_cluster_gives_the_local_results(tmp_path):
    reproduce(tmp_path / "local")
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        assert reproduce(tmp_path / "dask", "--scheduler", cluster.scheduler_address).exit_code == 0
        assert cluster.scheduler.n_tasks >= 12
    assert files_in(tmp_path / "dask")["results.csv"] == files_in(tmp_path / "local")["results.csv"]


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "bandits", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in result.stdout for name in ("reproduce", "recommend", "evaluate"))
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert loaded & {"click", "numpy", "numba", "pandas", "matplotlib"} == {"click"}
