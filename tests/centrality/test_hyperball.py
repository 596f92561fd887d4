from types import SimpleNamespace

import numpy as np
import pytest

import credits_graph as cg
from credits_graph.centrality import balls as engine
from credits_graph.centrality.counters import hashed_registers, register_counter
from credits_graph.centrality.hyperball import grow_from_all

REGISTERS = 256
STANDARD_ERROR = 1.04 / REGISTERS**0.5


def with_a_tail(graph, length):
    """A tail makes the late rounds narrow, so that both pulling and pushing take part."""
    tail = graph.n_artists + np.arange(length)
    hub = graph.adjacency.in_degree.argmax()
    return cg.from_arcs(
        [*graph.adjacency.sources, hub, *tail[:-1]], [*graph.adjacency.indices, *tail]
    ).adjacency


@pytest.mark.parametrize("widest_push", [0, engine.WIDEST_PUSH, 1])
@pytest.mark.parametrize("registers", [16, REGISTERS])
def test_registers_equal_a_naive_loop_after_every_round(registers, widest_push, monkeypatch):
    monkeypatch.setattr(engine, "ROUNDS_PER_PUSH", 1)
    monkeypatch.setattr(engine, "STEPS_PER_CHUNK", 700)
    monkeypatch.setattr(engine, "WIDEST_PUSH", widest_push)
    graph = with_a_tail(cg.demo(artists=600, seed=2), 25)
    naive = np.zeros((graph.n_nodes, registers), np.uint8)
    cells, ranks = hashed_registers(graph.n_nodes, registers, seed=5)
    naive[np.arange(graph.n_nodes), cells] = ranks

    def next_round(counters):
        grown = counters.copy()
        for source, target in zip(graph.sources, graph.indices, strict=True):
            grown[target] = np.maximum(grown[target], counters[source])
        return grown

    balls = engine.Balls(graph, register_counter(registers))
    for _ in grow_from_all(balls, seed=5):
        naive = next_round(naive)
        np.testing.assert_array_equal(balls.current, naive)
    assert len(balls.gains) > 25
    np.testing.assert_array_equal(next_round(naive), naive)


def test_error_over_many_seeds_is_within_theory_at_every_size():
    # Each fan's sources reach a sink through a middle node. The sizes span the range where plain
    # HyperLogLog switches formula, near 2.5 times the registers.
    sizes = np.array([2, 10, 50, 250, 640, 1200, 5000])
    middles = np.arange(len(sizes))
    sinks = len(sizes) + middles
    leaves = 2 * len(sizes) + np.arange(sizes.sum())
    graph = cg.from_arcs([*leaves, *middles], [*np.repeat(middles, sizes), *sinks])

    seeds = range(150)
    counts = np.array(
        [cg.geometric(graph, method="hyperball", seed=s)["coreachable"][sinks] for s in seeds]
    )
    errors = (counts + 1) / (sizes + 2) - 1
    assert (errors.std(axis=0) < 1.2 * STANDARD_ERROR).all()
    assert (np.abs(errors.mean(axis=0)) < 3 * STANDARD_ERROR / len(seeds) ** 0.5).all()
    assert errors[:, -1].std() > 0.7 * STANDARD_ERROR


def test_the_unreached_stay_zero_and_the_rest_follow_exact_values():
    graph = cg.demo(artists=3000, seed=6)
    exact = cg.geometric(graph, method="exact")
    estimate = cg.geometric(graph, method="hyperball", seed=1)
    reached = exact["coreachable"] > 0
    assert not estimate[~reached].to_numpy().any()
    assert (estimate / exact - 1)[reached].abs().median().max() < 3 * STANDARD_ERROR


def test_counters_that_cannot_fit_are_refused_before_allocating(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**6))
    with pytest.raises(cg.InputError, match="fewer registers"):
        cg.geometric(cg.demo(artists=3000), method="hyperball", registers=4096)
