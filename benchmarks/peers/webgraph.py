"""Java WebGraph's HyperBall, where WEBGRAPH_CLASSPATH names the user's own copy of it."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import credits_graph as cg

from ..harness import best_seconds

PACKAGE = "it.unimi.dsi.webgraph"
LOG2_REGISTERS = 8


def hyperball_peer(graph: cg.CreditGraph) -> tuple[float, pd.DataFrame] | None:
    """The seconds of its command, starting Java and loading included, and its harmonic values."""
    if not (classpath := os.environ.get("WEBGRAPH_CLASSPATH")):
        return None

    def java(tool: str, *arguments: object) -> None:
        command = ["java", "-Xmx8g", "-cp", classpath, f"{PACKAGE}.{tool}", *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as folder:
        forward, back, harmonic = (Path(folder, name) for name in ("forward", "back", "harmonic"))
        for base, rows in (forward, graph.adjacency), (back, graph.adjacency.transposed):
            lines = (" ".join(map(str, rows.neighbours(node))) for node in range(rows.n_nodes))
            base.with_suffix(".graph-txt").write_text("\n".join([str(rows.n_nodes), *lines, ""]))
            java("BVGraph", "-g", "ASCIIGraph", base, base)
        options = "-l", LOG2_REGISTERS, "-h", harmonic, "-c", f"{back}.c", "-L", f"{back}.l"
        seconds = best_seconds(lambda: java("algo.HyperBall", *options, back, forward), repeats=1)
        return seconds, pd.DataFrame({"harmonic": np.fromfile(harmonic, ">f4").astype(float)})
