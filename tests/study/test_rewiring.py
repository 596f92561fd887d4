import random
from collections import Counter
from itertools import combinations, permutations

import igraph
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import credits_graph as cg
from credits_graph.study import swaps


def arcs_of(wiring):
    return set(zip(wiring.sources.tolist(), wiring.targets.tolist(), strict=True))


def hub_heavy_arcs(seed, n_nodes=300, n_arcs=3000):
    return (n_nodes * np.random.default_rng(seed).random((2, n_arcs)) ** 2.5).astype(int)


@pytest.mark.parametrize("bitmap_bytes", [0, 100, 2**20])
def test_swaps_keep_the_degrees_and_make_no_loop_or_repeat(monkeypatch, bitmap_bytes):
    monkeypatch.setattr(swaps, "BITMAP_BYTES", bitmap_bytes)
    adjacency = cg.from_arcs(*hub_heavy_arcs(0)).adjacency
    wiring = swaps.wiring_of(adjacency)
    before = arcs_of(wiring)
    swaps.rewire(wiring, 5, np.random.default_rng(0))
    after = arcs_of(wiring)
    assert len(after) == len(before) > 4 * len(after & before)
    assert all(source != target for source, target in after)
    assert sorted(wiring.targets) == sorted(adjacency.indices)
    mutual = {(a, b) for a, b in after if a < b and (b, a) in after}
    assert set(map(tuple, swaps.mutual_pairs(wiring).tolist())) == mutual


def test_every_graph_with_the_same_degrees_is_equally_likely():
    sources, targets = [0, 0, 1, 2, 3, 4], [1, 2, 0, 3, 4, 0]
    possible = {
        frozenset(arcs)
        for arcs in combinations(permutations(range(5), 2), 6)
        if [a for a, _ in arcs] == sources and sorted(b for _, b in arcs) == sorted(targets)
    }
    wiring, rng = (
        swaps.wiring_of(cg.from_arcs(sources, targets).adjacency),
        np.random.default_rng(0),
    )
    seen = Counter()
    for _ in range(3000):
        swaps.rewire(wiring, 10, rng)
        seen[frozenset(arcs_of(wiring))] += 1
    assert set(seen) == possible
    assert stats.chisquare(list(seen.values())).pvalue > 0.01


def test_the_null_is_igraphs():
    graph = cg.from_arcs(*hub_heavy_arcs(1), artists=range(300))
    hubs = pd.Series("hubs", range(30))
    result = cg.rewiring_null(graph, groups=hubs).table.loc["hubs"]

    def statistics(graph):
        counts, arcs = cg.reciprocity_counts(graph)[:30], graph.arcs()
        pairs = len(arcs.query("mutual and source < target and source < 30"))
        return counts["reciprocity"][counts["defined"]].mean(), pairs

    random.seed(0)
    peer = igraph.Graph(300, graph.arcs()[["source", "target"]].to_numpy(), directed=True)
    samples = []
    for _ in range(60):
        peer.rewire(10 * graph.n_arcs)
        samples.append(statistics(cg.from_arcs(*np.transpose(peer.get_edgelist()))))
    expected, spread = np.mean(samples, axis=0), np.std(samples, axis=0)
    assert [result["observed"], result["mutual_pairs"]] == pytest.approx(statistics(graph))
    assert (abs(result[["expected", "expected_pairs"]] - expected) < 0.5 * spread).all()
    assert result["high"] - result["low"] == pytest.approx(3.92 * spread[0], rel=0.3)


def test_random_graphs_are_explained_by_their_degrees():
    groups = pd.Series(np.arange(300) // 30)
    verdicts = pd.concat(
        cg.rewiring_null(cg.from_arcs(*arcs), groups=groups, samples=50).table["verdict"]
        for arcs in np.random.default_rng(0).integers(300, size=(4, 2, 6000))
    )
    assert set(verdicts) <= {"explained", "undecided"}
    assert (verdicts == "explained").mean() > 0.8


@pytest.mark.parametrize("samples", [None, 10])
def test_planted_reciprocity_is_found_where_it_was_planted(samples):
    sources, targets = np.random.default_rng(0).integers(300, size=(2, 9000))
    returned = (sources < 100) & (targets < 100)
    one_way = (sources >= 200) | (targets >= 200)
    even = (sources + targets) % 2 == 0
    turn = one_way & ((sources < targets) == even)
    sources, targets = np.where(turn, targets, sources), np.where(turn, sources, targets)
    graph = cg.from_arcs(
        np.append(sources, targets[returned]),
        np.append(targets, sources[returned]),
        artists=range(301),
    )
    groups = pd.Series(
        ["returning"] * 90 + ["few"] * 10 + [None] * 100 + ["one-way"] * 100 + ["isolated"]
    )
    result = cg.rewiring_null(graph, groups=groups, samples=samples)
    assert result.table["verdict"].to_dict() == {
        "few": "undecided",
        "isolated": "undecided",
        "one-way": "lower",
        "returning": "higher",
    }
    assert result.overall["mutual_pairs"] == graph.arcs()["mutual"].sum() / 2


def test_a_mutual_star_is_explained_by_its_degrees():
    leaves = list(range(1, 50))
    overall = cg.rewiring_null(cg.from_arcs([0] * 49 + leaves, leaves + [0] * 49)).overall
    assert overall[["observed", "expected"]].tolist() == pytest.approx([1, 1])
    assert overall["verdict"] == "explained"


def test_no_direction_or_no_defined_reciprocity_means_no_null():
    with pytest.raises(cg.NotAvailable, match="undirected"):
        cg.rewiring_null(cg.from_arcs(list("ab"), list("bc"), directed=False))
    with pytest.raises(cg.NotAvailable, match="undefined"):
        cg.rewiring_null(cg.from_arcs(list("aa"), list("bc")))
