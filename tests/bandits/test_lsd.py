"""Last Switch Dependent arms and their block solvers, against the definitions of chapter 4."""

from itertools import product

import numpy as np
import pytest

import bandits as bd
from bandits.experiments import instances
from bandits.planning.block_search import BlockRules, planner_for


def state_in(history, arm, start=1):
    """Eq. 4.2, step by step."""
    state = start
    for pulled in history:
        if_pulled, if_rested = (state - 1, 1) if state < 0 else (-1, state + 1)
        state = if_pulled if pulled == arm else if_rested
    return state


def block_value(block, table, starts, rules):
    negative, positive = table[:, : rules.streak][:, ::-1], table[:, rules.streak :]
    total = 0.0
    for step, arm in enumerate(block):
        if rules.first_pulls or arm in block[:step]:
            state = state_in(block[:step], arm, starts[arm])
            row = (positive if state > 0 else negative)[arm]
            total += rules.discount**step * row[min(abs(state), len(row)) - 1]
    return total


def random_problem(seed):
    rng = np.random.default_rng(seed)
    n_arms, length, streak = rng.integers(2, 5), rng.integers(2, 6), int(rng.integers(1, 4))
    table = rng.uniform(-0.3, 1, (n_arms, streak + rng.integers(1, 5)))
    past = rng.integers(n_arms, size=5).tolist()
    starts = np.array([state_in(past, arm) for arm in range(n_arms)])
    rules = BlockRules.of(streak, first_pulls=seed % 2, discount=0.9 if seed % 3 == 0 else 1.0)
    blocks = [
        block
        for block in product(range(n_arms), repeat=length)
        if not (rules.must_switch and block[0] == block[1])
    ]
    return table, starts, rules, {b: block_value(b, table, starts, rules) for b in blocks}


def shortfall(solver, seed):
    table, starts, rules, values = random_problem(seed)
    block = np.zeros(len(next(iter(values))), dtype=np.int64)
    planner = planner_for(solver, rules, len(table), len(block))
    planner.plan(table, starts, np.arange(len(table)), block)
    return max(values.values()) - values[tuple(block)]


def expected_total(policy, environment, rounds):
    runs = bd.simulate(policy, environment, rounds=rounds, runs=1)
    return runs.curves["expected_reward"].iloc[-1]


@pytest.mark.parametrize(("solver", "problems"), [("search", 200), ("ilp", 60)])
def test_exact_solvers_equal_brute_force(solver, problems):
    assert max(shortfall(solver, seed) for seed in range(problems)) < 1e-9


def test_the_search_equals_the_integer_program_beyond_brute_force():
    rng = np.random.default_rng(0)
    table, starts, arms = rng.random((12, 8)), np.ones(12, dtype=np.int64), np.arange(12)
    rules, blocks = BlockRules.of(2, first_pulls=False), np.zeros((2, 7), dtype=np.int64)
    for solver, block in zip(["search", "ilp"], blocks, strict=True):
        planner_for(solver, rules, 12, 7).plan(table, starts, arms, block)
    searched, programmed = (block_value(block, table, starts, rules) for block in blocks)
    assert searched == pytest.approx(programmed)


def test_lp_rounding_gives_a_valid_block_and_usually_the_best():
    assert np.mean([shortfall("lp", seed) < 1e-9 for seed in range(30)]) >= 0.8


def test_means_follow_the_states():
    rested, repeated = np.arange(12).reshape(3, 4) / 20, 0.6 + np.arange(9).reshape(3, 3) / 30
    world = bd.LastSwitch(rested=rested, repeated=repeated).start(1)
    pulls = np.random.default_rng(0).choice(3, 300, p=[0.7, 0.2, 0.1]).tolist()
    for t, arm in enumerate(pulls):
        state = state_in(pulls[:t], arm)
        wanted = rested[arm, min(state, 4) - 1] if state > 0 else repeated[arm, min(-state, 3) - 1]
        assert world.mean(arm, None, t) == wanted
        world.advance(arm, None, t)


def test_example_4_1_greedy_is_arbitrarily_bad():
    epsilon, rounds = 0.01, 100
    arms = bd.LastSwitch(rested=[[1], [0]], repeated=[[epsilon], [0]])
    greedy = expected_total(bd.OracleGreedy(), arms, rounds)
    assert greedy == pytest.approx(1 + (rounds - 1) * epsilon)
    assert expected_total(bd.Cycle([0, 1]), arms, rounds) == rounds / 2


@pytest.mark.parametrize("k", [3, 5])
def test_example_4_2_the_cyclic_approximation_is_tight(k):
    arms = bd.LastSwitch(rested=[[0] * (k - 2) + [1]] * k, repeated=[[0]] * k)

    def steady_average(block):
        first, second = (expected_total(bd.Cycle(block), arms, n * len(block)) for n in (1, 2))
        return (second - first) / len(block)

    assert steady_average([*range(k)]) == 1
    assert steady_average([*range(k), *range(k - 1)]) == pytest.approx(k / (2 * k - 1))


@pytest.mark.parametrize("solver", ["search", "ilp", "lp"])
def test_the_best_block_on_the_spike_waits_for_it(solver):
    first, *between, last = instances.lsd_spike().best_block(4, solver=solver)
    assert (first, last) == (0, 0)
    assert between[0] == between[1] >= 2


@pytest.mark.parametrize("instance", [instances.lsd_spike(), instances.lsd_alternate()])
def test_the_stated_optimum_is_the_best_long_run_average(instance):
    """By value iteration over the states of the first two arms. The others never change."""
    rest, n_arms = len(instance.rested[0]), min(instance.n_arms, 3)
    states = list(product([-1, *range(1, rest + 1)], repeat=2))

    def pull(state, arm):
        own = state[arm] if arm < 2 else 1
        mean = instance.rested[arm][own - 1] if own > 0 else instance.repeated[arm][0]
        return mean, tuple(np.clip([state_in([arm], a, state[a]) for a in (0, 1)], -1, rest))

    moves = {state: [pull(state, arm) for arm in range(n_arms)] for state in states}
    values, totals = dict.fromkeys(states, 0.0), []
    for _ in range(180):
        values = {s: max(mean + values[after] for mean, after in moves[s]) for s in states}
        totals.append(values[1, 1])
    assert (totals[179] - totals[89]) / 90 == pytest.approx(instance.best)


def test_isi_learns_from_no_first_pull():
    runs = bd.simulate(
        bd.ISICombUCB1(block=4), instances.lsd_spike(), rounds=4, runs=1, keep_learners=True
    )
    (learner,) = runs.learners.values()
    assert learner.tally.total[0] == 4 - np.count_nonzero(runs.pulls)


def test_a_policy_on_the_integer_program_learns_too():
    policy = bd.CombUCB1(block=4, streak=1, exploration=0.1, solver="ilp")
    runs = bd.simulate(policy, instances.lsd_alternate(), rounds=200, runs=1)
    assert runs.per_round(after=0.5).item() > 0.4
