"""The report and the other commands, as a user runs them: small and large, cold and warm.

`build` is timed with the readers, in `ingest`.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

import credits_graph as cg

from .harness import Timing, best_seconds, python_command, real_data, thesis_graph, unit

POLL_SECONDS = 0.02


def run() -> Iterator[Timing]:
    for module in "credits_graph", "credits_graph.report":
        seconds = best_seconds(python_command("-m", module, "--help"), repeats=5)
        yield Timing(f"`python -m {module} --help`", seconds)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        report = ["report", "--out", folder / "report"]
        own_cache = {"NUMBA_CACHE_DIR": str(folder / "compiled")}
        yield _timed("`report`, demo, first run", report, environment=own_cache)
        yield _timed("`report`, demo", report, environment=own_cache)

        demo = cg.demo()
        seconds = best_seconds(lambda: cg.write_report(demo, folder / "report"), repeats=1)
        yield Timing("`write_report`, demo, first call in a process", seconds)
        if dumps := real_data():
            inputs = [dumps / "webapi_rappers_2016", dumps / "artists_2024"]
            yield _timed("`report`, a real Web API dump", [*report, *inputs])
        yield from _other_commands("demo", demo, folder, {})
        yield _timed("`features`, demo", ["features", "--out", folder / "features"])

        yardstick = unit()
        yield from _other_commands("thesis size", thesis_graph(), folder, yardstick)
        large = _timed("`report`, thesis size", [*report, folder / "graph.credits"], yardstick)
        page_size = (folder / "report" / "index.html").stat().st_size
        note = f"{large.note}; page {page_size / 1e6:.1f} MB"
        yield Timing(large.job, large.seconds, large.peers, note)


def _other_commands(
    size: str, graph: "cg.CreditGraph", folder: Path, peers: dict[str, float]
) -> Iterator[Timing]:
    saved, arcs = folder / "graph.credits", folder / "arcs.parquet"
    graph.save(saved)
    first, second = graph.artists.index[graph.adjacency.in_degree.argsort()[-2:]]
    commands: dict[str, list[str | Path]] = {
        "artist": [first, saved],
        "path": [first, second, saved],
        "export": [saved, "--out", arcs, "--force"],
    }
    for name, arguments in commands.items():
        yield _timed(f"`{name}`, {size}", [name, *arguments], peers)


def _timed(
    job: str,
    arguments: list[str | Path],
    peers: dict[str, float] | None = None,
    *,
    environment: dict[str, str] | None = None,
) -> Timing:
    """Memory is polled, as the peak that the system reports for a child includes its parent's."""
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
