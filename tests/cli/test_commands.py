import inspect
import json
import subprocess
import sys
from pathlib import Path
from typing import get_args

import networkx as nx
import numba
import pandas as pd
import pytest

import credits_graph as cg
from credits_graph.centrality.methods import Method
from credits_graph.cli import compiling
from credits_graph.cli.command import MEASURING_OPTIONS, READING_OPTIONS


@pytest.mark.parametrize("module", ["credits_graph", "credits_graph.report"])
def test_help_loads_no_heavy_library(module):
    command = [sys.executable, "-X", "importtime", "-m", module, "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Usage:" in shown.stdout
    imported = {line.split("|")[-1].strip() for line in shown.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "pandas", "numba", "duckdb", "matplotlib", "jinja2"}


def test_the_options_keep_up_with_the_library():
    keywords = {
        p.name for p in inspect.signature(cg.read).parameters.values() if p.kind == p.KEYWORD_ONLY
    }
    assert {option.name for option in READING_OPTIONS} == keywords
    assert tuple(MEASURING_OPTIONS[0].type.choices) == get_args(Method)


def test_build_then_report(run):
    assert "Saved 4 artists and 4 arcs" in run("build tracks.csv --out g.credits").stdout
    assert run("report g.credits --out r --seed 3").stdout.strip() == str(Path("r/index.html"))
    summary = json.loads(Path("r/summary.json").read_bytes())
    assert (summary["n_artists"], summary["n_arcs"], summary["seed"]) == (4, 4, 3)


def test_reading_options_reach_the_reader(run):
    Path("odd.csv").write_text("Song,Who\nOne,Renée / Bo\n", encoding="cp1252")
    run("build odd.csv --column artists=Who --separator / --encoding cp1252 --out g.credits")
    assert set(cg.read("g.credits").artists["name"]) == {"Renée", "Bo"}


def test_features_up_to_a_date(run):
    result = run("features tracks.csv --until 2020 --dimensions 2 --out f")
    assert "withheld" in result.stderr
    assert sorted(pd.read_parquet("f/artists.parquet")["name"]) == ["Ann", "Bo"]
    assert len(pd.read_parquet("f/arcs.parquet")) == 2


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<svg"), ("png", b"\x89PNG")])
def test_artist_tells_collaborators_from_citers(run, suffix, start):
    shown = run(f"artist bo tracks.csv --draw bo.{suffix}").stdout
    collaborators, citers = shown.split("Collaborators")[1].split("Cited by")
    assert "Ann" in collaborators and "Cy" not in collaborators and "Cy" in citers
    assert Path(f"bo.{suffix}").read_bytes().startswith(start)


def test_path(run):
    shown = run("path Cy Ann tracks.csv").stdout
    assert shown.index("Cy credits Bo") < shown.index("Bo collaborates with Ann")


def test_export(run):
    run("export tracks.csv --out g.graphml --measures")
    network = nx.read_graphml("g.graphml")
    assert network.size() == 4 and network.nodes["Bo"]["in_degree"] == 2
    run("export tracks.csv --out arcs.csv")
    assert set(pd.read_csv("arcs.csv")["source"]) == {"Ann", "Bo", "Cy", "'=SUM(1)"}


def test_the_demo_stands_in_and_says_so(run):
    assert "synthetic" in run("build --out demo.credits").stderr
    assert cg.read("demo.credits").summary.synthetic


def test_a_report_on_a_dask_cluster_equals_the_local_one(run):
    distributed = pytest.importorskip("distributed")
    run("report tracks.csv --out local")
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        run(f"report tracks.csv --out remote --scheduler {cluster.scheduler_address}")
        assert cluster.scheduler.n_tasks > 0
    assert Path("remote/index.html").read_bytes() == Path("local/index.html").read_bytes()


def test_compiling_is_announced_once_and_only_when_it_happens(caplog):
    def ours(number):
        return number + 1

    ours.__module__ = "credits_graph.example"
    kernel = numba.njit(ours)
    with caplog.at_level("INFO", "credits_graph"):
        with compiling.announced():
            kernel(1), kernel(1.0)
        with compiling.announced():
            kernel(2)
    assert caplog.text.count("Compiling") == 1
