"""The same measures in igraph, NetworKit and graph-tool. Building their graphs is not timed.

graph-tool is not on PyPI, so it runs in the Python that GRAPH_TOOL_PYTHON names, if any.
"""

import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import networkit as nk
import numpy as np

import credits_graph as cg

from ..harness import best_seconds, to_igraph

Jobs = dict[str, Callable[[], object]]

# Each peer stops where its L1 error is near ours, 1e-8.
LAST_CHANGE = 1e-9
ARCS_TO_TIME_ONCE = 20_000

warnings.filterwarnings("ignore", "Some eigenvector centralities are nearly zero")


def seconds(graph: cg.CreditGraph, measures: Iterable[str]) -> dict[str, dict[str, float]]:
    """Seconds by measure and library. Measures are "harmonic", "pagerank" and "eigenvector"."""
    libraries = {"igraph": _igraph_jobs(graph), "NetworKit": _networkit_jobs(graph)}
    found = {}
    for measure in measures:
        slow = graph.n_arcs > ARCS_TO_TIME_ONCE * (1 if measure == "harmonic" else 100)
        repeats = 1 if slow else 3
        found[measure] = {
            name: best_seconds(jobs[measure], repeats=repeats) for name, jobs in libraries.items()
        }
        if python := os.environ.get("GRAPH_TOOL_PYTHON"):
            found[measure]["graph-tool"] = _graph_tool_seconds(python, graph, measure, repeats)
    return found


def _igraph_jobs(graph: cg.CreditGraph) -> Jobs:
    directed = to_igraph(graph)
    return {
        "harmonic": lambda: directed.harmonic_centrality(mode="in"),
        "pagerank": directed.pagerank,
        "eigenvector": directed.as_undirected().eigenvector_centrality,
    }


def _networkit_jobs(graph: cg.CreditGraph) -> Jobs:
    ends = graph.adjacency.sources.astype(np.uint64), graph.adjacency.indices.astype(np.uint64)
    directed = nk.GraphFromCoo(ends, graph.n_artists, directed=True)
    back = nk.graphtools.transpose(directed)
    once = ~graph.adjacency.mutual | (ends[0] < ends[1])
    undirected = nk.GraphFromCoo((ends[0][once], ends[1][once]), graph.n_artists)
    sinks = nk.centrality.SinkHandling.DistributeSinks
    pagerank = nk.centrality.PageRank(directed, tol=LAST_CHANGE, distributeSinks=sinks)
    pagerank.norm = nk.centrality.Norm.L1_NORM
    return {
        "harmonic": nk.centrality.HarmonicCloseness(back).run,
        "pagerank": pagerank.run,
        "eigenvector": nk.centrality.EigenvectorCentrality(undirected).run,
    }


def _graph_tool_seconds(python: str, graph: cg.CreditGraph, measure: str, repeats: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        arcs = Path(folder, "arcs.npy")
        np.save(arcs, np.column_stack([graph.adjacency.sources, graph.adjacency.indices]))
        script = Path(__file__).with_name("time_graph_tool.py")
        arguments = [script, arcs, graph.n_artists, measure, repeats, LAST_CHANGE]
        return json.loads(subprocess.check_output([python, *map(str, arguments)]))
