"""What the benchmark areas share. An area is a module whose `run()` yields `Timing` rows."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import igraph
import numpy as np
import psutil

import credits_graph as cg

THESIS_ARTISTS = 1_250_000
POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Timing:
    """One job's seconds, with its peers' seconds for the same job in the same run."""

    job: str
    seconds: float
    peers: dict[str, float] = field(default_factory=dict)
    note: str = ""


def best_seconds(job: Callable[[], object], *, repeats: int = 3) -> float:
    """The least wall time of some runs, which leaves out compilation and most noise."""
    seconds = []
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def python_command(
    *arguments: str | Path, env: dict[str, str] | None = None
) -> Callable[[], object]:
    """A job that runs `python ARGUMENTS` in a fresh process."""
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(command, check=True, capture_output=True, env=env)


def timed_command(
    job: str,
    arguments: list[str | Path],
    peers: dict[str, float] | None = None,
    *,
    environment: dict[str, str] | None = None,
) -> Timing:
    """Run `credits-graph ARGUMENTS`.

    Memory is polled, as the peak that the system reports for a child includes its parent's.
    """
    command = [sys.executable, "-m", "credits_graph", *map(str, arguments)]
    with tempfile.TemporaryFile() as output:
        start, cpu_before, peak = time.perf_counter(), _children_cpu(), 0
        process = psutil.Popen(
            command, stdout=output, stderr=output, env=os.environ | (environment or {})
        )
        while process.poll() is None:
            time.sleep(POLL_SECONDS)
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
        seconds = time.perf_counter() - start
        if process.returncode:
            output.seek(0)
            raise subprocess.SubprocessError(output.read().decode())
    return Timing(
        job,
        seconds,
        peers or {},
        f"peak {peak / 1e9:.2f} GB; {_children_cpu() - cpu_before:.1f} CPU s",
    )


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def real_data() -> Path | None:
    """The folder of real dumps that CREDITS_GRAPH_DATA names, if it is set."""
    folder = os.environ.get("CREDITS_GRAPH_DATA")
    return Path(folder) if folder else None


@cache
def thesis_graph() -> cg.CreditGraph:
    """A synthetic graph of the thesis's size."""
    return cg.demo(artists=THESIS_ARTISTS, seed=1)


def to_igraph(graph: cg.CreditGraph) -> igraph.Graph:
    arcs = np.column_stack([graph.adjacency.sources, graph.adjacency.indices])
    return igraph.Graph(graph.n_artists, arcs, directed=True)


@cache
def unit() -> dict[str, float]:
    """The yardstick for large jobs, as a peer: igraph's PageRank on `thesis_graph`."""
    return {"one unit": best_seconds(to_igraph(thesis_graph()).pagerank, repeats=2)}
