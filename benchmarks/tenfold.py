"""Ten times the thesis's size. It needs 16 GB of memory and 10 GB of temporary disk."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import duckdb

import credits_graph as cg

from .harness import THESIS_ARTISTS, Timing, timed_command


def run() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as scratch:
        saved, edges = Path(scratch, "graph.credits"), Path(scratch, "edges.csv")
        for artists in THESIS_ARTISTS, 10 * THESIS_ARTISTS:
            # A process of its own gives back all the memory that making the graph takes.
            with ProcessPoolExecutor(1, get_context("spawn")) as maker:
                maker.submit(_write_inputs, artists, saved, edges).result()
            report = ["report", saved, "--out", Path(scratch, "report")]
            yield timed_command(f"`report`, {artists:,} artists", report)
        job = f"`build --memory-limit 2GB`, an edge CSV of {edges.stat().st_size / 1e9:.1f} GB"
        yield timed_command(job, ["build", edges, "--out", saved, "--memory-limit", "2GB"])


def _write_inputs(artists: int, saved: Path, edges: Path) -> None:
    graph = cg.demo(artists=artists, seed=1)
    graph.save(saved)
    duckdb.execute("SET enable_progress_bar = false")  # It would print among the results.
    duckdb.from_df(graph.arcs()[["source", "target"]]).write_csv(str(edges))
