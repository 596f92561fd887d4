"""The report and the other commands, as a user runs them: small and large, cold and warm.

`build` is timed with the readers, in `ingest`.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import credits_graph as cg

from .harness import (
    Timing,
    best_seconds,
    python_command,
    real_data,
    thesis_graph,
    timed_command,
    unit,
)


def run() -> Iterator[Timing]:
    for module in "credits_graph", "credits_graph.report":
        seconds = best_seconds(python_command("-m", module, "--help"), repeats=5)
        yield Timing(f"`python -m {module} --help`", seconds)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        report = ["report", "--out", folder / "report"]
        own_cache = {"NUMBA_CACHE_DIR": str(folder / "compiled")}
        yield timed_command("`report`, demo, first run", report, environment=own_cache)
        yield timed_command("`report`, demo", report, environment=own_cache)

        demo = cg.demo()
        seconds = best_seconds(lambda: cg.write_report(demo, folder / "report"), repeats=1)
        yield Timing("`write_report`, demo, first call in a process", seconds)
        if dumps := real_data():
            inputs = [dumps / "webapi_rappers_2016", dumps / "artists_2024"]
            yield timed_command("`report`, a real Web API dump", [*report, *inputs])
        yield from _other_commands("demo", demo, folder, {})
        yield timed_command("`features`, demo", ["features", "--out", folder / "features"])

        yardstick = unit()
        yield from _other_commands("thesis size", thesis_graph(), folder, yardstick)
        large = timed_command(
            "`report`, thesis size", [*report, folder / "graph.credits"], yardstick
        )
        page_size = (folder / "report" / "index.html").stat().st_size
        note = f"{large.note}; page {page_size / 1e6:.1f} MB"
        yield Timing(large.job, large.seconds, large.peers, note)


def _other_commands(
    size: str, graph: cg.CreditGraph, folder: Path, peers: dict[str, float]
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
        yield timed_command(f"`{name}`, {size}", [name, *arguments], peers)
