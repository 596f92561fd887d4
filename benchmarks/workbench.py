"""Each exploring feature beside a direct call to its library, alone and with the conversion."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import igraph
import networkx
import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process
from scipy import stats
from scipy.sparse import csgraph

import credits_graph as cg
from credits_graph.adjacency import Adjacency
from credits_graph.genres import classify
from credits_graph.structure.igraphs import as_igraph, edges, undirected
from credits_graph.text import folded

from .harness import Timing, best_seconds, python_command, thesis_graph

SMALL = 20_000
SOURCES = 128
Job = Callable[[Any], object]


class Bench:
    """Times jobs on one graph. On a large one, each runs once."""

    def __init__(self, graph: cg.CreditGraph) -> None:
        self.graph = graph
        self.repeats = 3 if graph.n_artists <= SMALL else 1
        self.star = graph.artists.index[graph.adjacency.in_degree.argmax()]
        self.other = cg.components(graph, strong=True).idxmin()
        self.converted: dict[Job, tuple[Any, float]] = {}

    def seconds(self, job: Job) -> float:
        """On a copy that has cached nothing yet."""
        rows = self.graph.adjacency.indptr, self.graph.adjacency.indices
        return best_seconds(
            lambda: job(replace(self.graph, adjacency=Adjacency(*rows))), repeats=self.repeats
        )

    def timing(self, name: str, ours: Job, peers: dict[str, float], note: str = "") -> Timing:
        return Timing(f"{name}, {self.graph.n_artists:,} artists", self.seconds(ours), peers, note)

    def direct(self, library: str, convert: Job, call: Job) -> dict[str, float]:
        """The call on a ready graph, and that plus the quickest conversion that we know."""
        if convert not in self.converted:
            self.converted[convert] = convert(self.graph), self.seconds(convert)
        theirs, conversion = self.converted[convert]
        seconds = self.seconds(lambda _: call(theirs))
        return {library: seconds, "with conversion": seconds + conversion}


def matrix(graph: cg.CreditGraph) -> Any:
    return graph.adjacency.to_scipy()


def directed(graph: cg.CreditGraph) -> igraph.Graph:
    return as_igraph(graph.n_artists, *edges(graph)[:2], directed=True)


def names(graph: cg.CreditGraph) -> list[str]:
    return [folded(name) for name in graph.artists["name"].tolist()]


def structure(bench: Bench) -> Iterator[Timing]:
    peers = bench.direct("scipy", matrix, csgraph.connected_components)
    yield bench.timing("components", cg.components, peers)
    peers = bench.direct("igraph", undirected, igraph.Graph.transitivity_local_undirected)
    yield bench.timing("clustering", cg.clustering, peers)
    yield bench.timing("cores", cg.cores, bench.direct("igraph", undirected, igraph.Graph.coreness))

    found: list[igraph.VertexClustering] = []
    random.seed(0)
    peers = bench.direct(
        "igraph", undirected, lambda network: found.append(network.community_leiden("modularity"))
    )
    ours = cg.communities(bench.graph).modularity
    note = f"modularity {ours:.4f}; igraph {found[0].modularity:.4f}"
    yield bench.timing("communities, described", cg.communities, peers, note)

    scores = cg.centralities(bench.graph, measures=["in_degree", "pagerank"])
    scores["out_degree"] = bench.graph.adjacency.out_degree
    pairs = list(combinations(scores.to_numpy().T.copy(), 2))
    peers = {"scipy, tau alone": bench.seconds(lambda _: [stats.kendalltau(*p) for p in pairs])}
    yield bench.timing("rank agreement of 3 measures", lambda _: cg.rank_agreement(scores), peers)

    def labelled(graph: cg.CreditGraph) -> tuple[igraph.Graph, list[int]]:
        part = graph.subgraph(graph.artists["super_genres"].map(bool))
        return directed(part), pd.factorize(part.artists["super_genres"])[0].tolist()

    peers = bench.direct("igraph", labelled, lambda pair: pair[0].assortativity_nominal(pair[1]))
    note = "igraph allows one label for each artist"
    yield bench.timing("genre assortativity", cg.genre_assortativity, peers, note)


def betweenness(bench: Bench) -> Timing:
    rng = np.random.default_rng(0)
    sources = rng.permutation(np.flatnonzero(bench.graph.adjacency.out_degree))[:SOURCES].tolist()
    return bench.timing(
        f"betweenness from {SOURCES} sources",
        lambda graph: cg.betweenness(graph, samples=SOURCES),
        bench.direct("igraph", directed, lambda network: network.betweenness(sources=sources)),
    )


def artists(bench: Bench) -> Iterator[Timing]:
    star, other = bench.graph.positions([bench.star, bench.other]).tolist()
    typo = bench.graph.artists["name"].iloc[star][1:].lower()
    yield bench.timing(
        "search for a misspelt name",
        lambda graph: cg.search_artists(graph, typo),
        bench.direct(
            "rapidfuzz", names, lambda texts: process.extract(typo, texts, scorer=fuzz.ratio)
        ),
    )
    yield bench.timing(
        "credit path",
        lambda graph: cg.credit_path(graph, bench.other, bench.star),
        bench.direct("scipy", matrix, lambda arcs: csgraph.breadth_first_order(arcs, other, False)),
    )
    yield bench.timing(
        "neighbourhood",
        lambda graph: cg.neighbourhood(graph, bench.star),
        bench.direct("igraph", directed, lambda net: net.subgraph(net.neighborhood(star))),
    )
    yield bench.timing("super-genres", lambda graph: classify(graph.artists["genres"]), {})
    yield bench.timing("demo catalogue", lambda graph: cg.demo(graph.n_artists), {})


def exchange(bench: Bench, folder: Path) -> Iterator[Timing]:
    def with_plain_columns(graph: cg.CreditGraph) -> cg.CreditGraph:
        lists = {name: graph.artists[name].map("; ".join) for name in ("genres", "super_genres")}
        return replace(graph, artists=graph.artists.assign(**lists))

    writers = {"graphml": ("igraph", cg.to_igraph, igraph.Graph.write_graphml)}
    libraries = ["scipy", "igraph"]
    if bench.graph.n_artists <= SMALL:
        writers["gexf"] = "networkx", cg.to_networkx, networkx.write_gexf
        libraries.append("networkx")
    for library in libraries:
        there, back = getattr(cg, f"to_{library}"), getattr(cg, f"from_{library}")
        theirs = there(bench.graph)
        yield bench.timing(f"to {library}", there, {})
        yield bench.timing(f"from {library}", lambda _, back=back, net=theirs: back(net), {})
    for suffix, (library, there, write) in writers.items():
        path, theirs = str(folder / f"graph.{suffix}"), there(with_plain_columns(bench.graph))
        peers = {library: bench.seconds(lambda _, w=write, net=theirs, to=path: w(net, to))}
        yield bench.timing(f"write {suffix}", lambda g, to=path: cg.write_graph(g, to), peers)


def commands(bench: Bench, folder: Path) -> Iterator[Timing]:
    saved = folder / "graph.credits"
    bench.graph.save(saved)
    for name, *arguments in (("artist", bench.star), ("path", bench.other, bench.star)):
        command = python_command("-m", "credits_graph", name, *arguments, saved)
        seconds = best_seconds(command, repeats=min(2, bench.repeats))
        yield Timing(f"credits-graph {name}, {bench.graph.n_artists:,} artists", seconds)


def run() -> Iterator[Timing]:
    for graph in (cg.demo(SMALL), thesis_graph()):
        bench = Bench(graph)
        yield from structure(bench)
        # igraph needs minutes for these sources at the thesis's size.
        yield betweenness(bench if graph.n_artists <= SMALL else Bench(cg.demo(5 * SMALL)))
        yield from artists(bench)
        with TemporaryDirectory() as folder:
            yield from exchange(bench, Path(folder))
            yield from commands(bench, Path(folder))
