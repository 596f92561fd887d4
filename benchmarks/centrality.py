"""The centralities and the saved graph, beside igraph, graph-tool, NetworKit and WebGraph."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

import credits_graph as cg
from credits_graph import store
from credits_graph.centrality.counters import SOURCES_PER_BATCH
from credits_graph.centrality.search import Search

from .harness import (
    THESIS_ARTISTS,
    Timing,
    best_seconds,
    real_data,
    thesis_graph,
    to_igraph,
    unit,
)
from .peers import graph_peers
from .peers.accuracy import Truth
from .peers.webgraph import hyperball_peer

EXACT_SHARE_TIMED = 0.02
REAL_DUMPS = ["webapi_rappers_2016", "spotify_tracks_114k", "playlist_archive_2021"]


def run() -> Iterator[Timing]:
    yield from _beside_peers("1,000 artists", cg.demo(artists=1000, seed=2))
    yield from _beside_peers("20,000 artists", cg.demo(seed=2))
    if folder := real_data():
        joined = cg.read(*(folder / dump for dump in REAL_DUMPS))
        yield from _beside_peers(f"three real dumps, {joined.n_artists:,} artists", joined)
        yield from _estimates("three real dumps", joined, ["sampled", "hyperball"])
    yield from _at_thesis_size()
    yield from _odd_shapes()


def _beside_peers(name: str, graph: cg.CreditGraph) -> Iterator[Timing]:
    jobs = {
        "harmonic": lambda: cg.geometric(graph, method="exact"),
        "pagerank": lambda: cg.pagerank(graph),
        "eigenvector": lambda: cg.eigenvector(graph),
    }
    for measure, peers in graph_peers.seconds(graph, jobs).items():
        yield Timing(f"Exact {measure}, {name}", best_seconds(jobs[measure], repeats=5), peers)


def _at_thesis_size() -> Iterator[Timing]:
    graph = thesis_graph()
    yield from _estimates("thesis size", graph, ["auto", "hyperball"], unit())
    weak = cg.demo(artists=THESIS_ARTISTS, seed=2, returned=0.05)
    weak_unit = {"one unit": best_seconds(to_igraph(weak).pagerank, repeats=2)}
    yield from _estimates("5% of arcs returned", weak, ["auto", "hyperball"], weak_unit)
    yield Timing("PageRank, 5% returned", best_seconds(lambda: cg.pagerank(weak)), weak_unit)

    jobs = {"pagerank": lambda: cg.pagerank(graph), "eigenvector": lambda: cg.eigenvector(graph)}
    for measure, peers in graph_peers.seconds(graph, jobs).items():
        yield Timing(f"{measure}, thesis size", best_seconds(jobs[measure]), unit() | peers)
    yield Timing("Reciprocity, thesis size", best_seconds(lambda: cg.reciprocity(graph)), unit())

    sources = np.flatnonzero(graph.adjacency.out_degree).astype(np.int32)
    batches = np.split(sources, range(SOURCES_PER_BATCH, len(sources), SOURCES_PER_BATCH))
    timed = batches[:: round(1 / EXACT_SHARE_TIMED)]
    seconds = best_seconds(lambda: Search(graph.adjacency).from_batches(timed), repeats=1)
    note = f"projected from {len(timed)} of {len(batches):,} batches"
    yield Timing("Exact, thesis size", seconds * len(batches) / len(timed), unit(), note)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.credits")
        seconds = best_seconds(lambda: graph.save(path))
        note = f"structure: {8 * _structure_bytes(path) / graph.n_arcs:.1f} bits an arc"
        yield Timing("Save, thesis size", seconds, unit(), note)
        yield Timing("Open, thesis size", best_seconds(lambda: cg.read(path)), unit())


def _estimates(
    name: str, graph: cg.CreditGraph, methods: list[str], yardstick: dict[str, float] | None = None
) -> Iterator[Timing]:
    truth = Truth(graph)
    peers = dict(yardstick or {})
    if webgraph := hyperball_peer(graph):
        peers["WebGraph"], harmonic = webgraph
        yield Timing(f"WebGraph's HyperBall, {name}", peers["WebGraph"], {}, truth.errors(harmonic))
    for method in methods:
        result = cg.geometric(graph, method=method)
        seconds = best_seconds(lambda method=method: cg.geometric(graph, method=method))
        note = f"{result.attrs['method']}; {truth.errors(result)}"
        yield Timing(f"Geometric, {method}, {name}", seconds, peers, note)


def _odd_shapes() -> Iterator[Timing]:
    nodes = np.arange(1, 1_000_000)
    hub = np.zeros_like(nodes)
    shapes = {
        "path of 100,000": cg.from_arcs(nodes[:99_999] - 1, nodes[:99_999]),
        "two-way star of 1,000,000": cg.from_arcs(np.append(nodes, hub), np.append(hub, nodes)),
    }
    for name, graph in shapes.items():
        result = cg.geometric(graph)
        note = f"{result.attrs['method']}; {Truth(graph).errors(result)}"
        seconds = best_seconds(lambda graph=graph: cg.geometric(graph), repeats=1)
        yield Timing(f"Geometric, auto, {name}", seconds, {}, note)
        seconds = best_seconds(lambda graph=graph: cg.pagerank(graph))
        yield Timing(
            f"PageRank, {name}", seconds, graph_peers.seconds(graph, ["pagerank"])["pagerank"]
        )


def _structure_bytes(path: Path) -> int:
    file = pq.read_metadata(path)
    groups = map(file.row_group, range(file.num_row_groups))
    chunks = (group.column(index) for group in groups for index in range(file.num_columns))
    return sum(c.total_compressed_size for c in chunks if c.path_in_schema.startswith(store.LINKS))
