"""Linear bandits with memory and their planners, against the definitions of chapter 5."""

import math
from itertools import product

import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power

import bandits as bd
from bandits.planning.block_beam import Beam
from bandits.planning.block_bound import BlockBound
from bandits.planning.memory_matrix import MemoryMatrix, memory_matrix
from bandits.policies.combiner import DROPPED, Referee
from bandits.policies.ridge import Ridge

DIM, COUNTED, RADIUS = 3, 3, 0.7
POOLINGS = ["each", "sum", "joined"]  # O3M, OM and OM-Block.


def trained_bound(pooling, memory, gamma, base, rng):
    """A bound, and the same written straight from eq. 5.13, 5.17 and 5.18."""
    size = DIM * COUNTED if pooling == "joined" else DIM
    samples, rewards, ridge = rng.normal(size=(8, size)), rng.normal(size=8), Ridge.empty(size)
    for sample, reward in zip(samples, rewards, strict=True):
        ridge.learn(0, sample, reward, 1.0)
    inverse = np.linalg.inv(np.eye(size) + samples.T @ samples)
    theta = inverse @ samples.T @ rewards

    def by_formula(block):
        felt = [
            memory_matrix(block[j : j + memory], gamma, base=base) @ block[j + memory]
            for j in range(COUNTED)
        ]
        pooled = {"each": felt, "sum": [sum(felt)], "joined": [np.concatenate(felt)]}[pooling]
        return sum(theta @ b + RADIUS * math.sqrt(b @ inverse @ b) for b in pooled)

    stride = 0 if pooling == "sum" else DIM
    return BlockBound(ridge, 0, RADIUS, base, memory, gamma, stride), by_formula


def random_base(rng):
    factor = rng.normal(size=(DIM, DIM))
    return factor @ factor.T / DIM + 0.5 * np.eye(DIM)


def per_round(policy, environment, rounds=60):
    runs = bd.simulate(policy, environment, rounds=rounds, runs=1, compiled=False)
    return runs.per_round(after=0.5).item()


@pytest.mark.parametrize("gamma", [-3, -0.5, 0, 1, 2.5])
def test_means_follow_eq_5_2(gamma):
    rng = np.random.default_rng(0)
    base, theta, actions = random_base(rng), rng.normal(size=DIM), rng.normal(size=(8, DIM)) / 2
    world = bd.LinearMemory(theta, memory=2, gamma=gamma, base=base).start(8)
    for t, action in enumerate(actions):
        recent = actions[max(t - 2, 0) : t]
        matrix = fractional_matrix_power(base + recent.T @ recent, gamma).real
        assert world.mean(0, action, t) == pytest.approx(action @ matrix @ theta)
        world.advance(0, action, t)


@pytest.mark.parametrize("pooling", POOLINGS)
@pytest.mark.parametrize(
    ("memory", "gamma", "base"),
    [(2, -3.0, None), (1, 2.0, np.eye(DIM)), (0, -1.5, None), (2, 1.0, np.diag([1.0, 0, 0]))],
    ids=["rotting", "repeated eigenvalues", "no memory", "singular base"],
)
def test_bounds_follow_the_formula_and_gradients_equal_finite_differences(
    pooling, memory, gamma, base
):
    rng = np.random.default_rng(1)
    base = random_base(rng) if base is None else base
    bound, by_formula = trained_bound(pooling, memory, gamma, base, rng)
    block = rng.normal(size=(memory + COUNTED, DIM)) / 2
    gradient = np.zeros_like(block)
    assert bound.with_gradient(block, gradient) == pytest.approx(by_formula(block))
    nudges = 1e-6 * np.eye(block.size).reshape(-1, *block.shape)
    slopes = [(by_formula(block + nudge) - by_formula(block - nudge)) / 2e-6 for nudge in nudges]
    np.testing.assert_allclose(gradient.ravel(), slopes, rtol=1e-5, atol=1e-6)


def test_the_ascent_stays_in_the_ball_and_beats_random_search():
    rng = np.random.default_rng(2)
    bound, by_formula = trained_bound("each", 1, -2.0, np.eye(DIM), rng)
    block = np.zeros((1 + COUNTED, DIM))
    bound.improve(block, 2, 40, rng)
    guesses = rng.normal(size=(300, *block.shape))
    guesses /= np.linalg.norm(guesses, axis=2, keepdims=True)
    assert np.linalg.norm(block, axis=1).max() <= 1 + 1e-12
    assert by_formula(block) > max(map(by_formula, guesses))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("pooling", "memory", "width"),
    [("each", 2, 9), ("each", 0, 1), ("sum", 1, 81), ("joined", 1, 81)],
)
def test_beam_search_equals_brute_force_at_the_promised_width(pooling, memory, width, seed):
    rng = np.random.default_rng(seed)
    base, vectors = random_base(rng), rng.normal(size=(3, DIM)) / 2
    bound, by_formula = trained_bound(pooling, memory, -2.0, base, rng)
    played, plan = np.zeros((0, DIM)), np.zeros(memory + COUNTED, dtype=np.int64)
    beam = Beam(bound, np.arange(3), vectors, played, pooling == "each", MemoryMatrix.over(base))
    beam.search(np.zeros(bound.ridge.theta.shape[1]), plan, width, rng)
    best = max(by_formula(vectors[list(arms)]) for arms in product(range(3), repeat=len(plan)))
    assert by_formula(vectors[plan]) == pytest.approx(best)


def test_proposition_5_1_greedy_fails_when_rotting():
    rotting = bd.LinearMemory([1, 0, 0], memory=2, gamma=-3)
    assert per_round(bd.OracleGreedy(), rotting) == pytest.approx(1 / 3**3)
    assert per_round(bd.Cycle(np.eye(3)), rotting) == pytest.approx(1 / 3)


def test_proposition_5_1_greedy_fails_when_rising():
    memory, epsilon = 3, 0.1
    rising = bd.LinearMemory([epsilon, 1], memory=memory, gamma=1, base=[[1, 0], [0, 0]])
    assert per_round(bd.OracleGreedy(), rising) == pytest.approx((memory + 1) * epsilon)
    assert per_round(bd.Cycle([[0, 1]]), rising) == pytest.approx(memory)


@pytest.mark.parametrize(("memory", "length"), [(1, 2), (2, 3)])
def test_proposition_5_3_a_best_block_can_lose_its_first_m_rounds(memory, length):
    dim = memory + 1
    most, idle = 1 / math.sqrt(dim), dim
    arms = np.vstack([np.eye(dim), np.zeros(dim)])
    environment = bd.LinearMemory([most] * dim, memory=memory, gamma=-1, arms=arms)

    def counted_reward(block):
        world, means = environment.start(len(block)), []
        for t, arm in enumerate(block):
            means.append(world.mean(arm, arms[arm], t))
            world.advance(arm, arms[arm], t)
        return sum(means[memory:])

    block = [idle] * memory + [step % dim for step in range(length)]
    best = max(map(counted_reward, product(range(dim + 1), repeat=memory + length)))
    assert counted_reward(block) == pytest.approx(best)
    optimum = per_round(bd.Cycle(range(dim)), environment)
    assert optimum == pytest.approx(most)
    loss = optimum - per_round(bd.Cycle(block), environment)
    assert loss == pytest.approx(memory * most / (memory + length))


def test_greedy_has_no_regret_when_rising_from_the_identity():
    rising = bd.LinearMemory([0.6, 0, 0.8], memory=2, gamma=2)
    runs = bd.simulate(bd.OracleGreedy(), rising, rounds=10, runs=1, compiled=False)
    assert runs.curves["expected_reward"].iloc[-1] == pytest.approx(1 + 4 + 8 * 9)
    assert runs.totals["regret"].item() == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("memory", "horizon", "length"), [(3, 10_000, 7), (3, 16, 1), (0, 99, 1)])
def test_the_default_length(memory, horizon, length):
    agent = bd.Agent(bd.O3M(memory=memory, gamma=-1), bd.UnitBall(3), horizon=horizon)
    assert agent.learner.counted == length


def test_o3m_regresses_on_the_felt_actions_of_counted_rounds():
    rng, policy = np.random.default_rng(0), bd.O3M(memory=1, gamma=2, length=3, noise=0.1)
    learner = bd.Agent(policy, bd.UnitBall(DIM)).learner
    actions, rewards = rng.normal(size=(8, DIM)) / 2, rng.normal(size=8)
    for action, reward in zip(actions, rewards, strict=True):
        learner.update(0, action, reward)
    counted = [1, 2, 3, 5, 6, 7]
    felt = np.array([memory_matrix(actions[t - 1 : t], 2) @ actions[t] for t in counted])
    theta = np.linalg.solve(np.eye(DIM) + felt.T @ felt, felt.T @ rewards[counted])
    np.testing.assert_allclose(learner.ridge.theta[0], theta)
    beta = 0.1 * math.sqrt(2 * math.log(100) + DIM * math.log(1 + 6 * 2**4 / DIM)) + 1
    assert learner.block_bound().radius == pytest.approx(beta)


def test_the_combiner_drops_a_candidate_that_stops_paying_but_never_the_last():
    referee = Referee.over(2, slack=0.1, margin=0.0)
    for candidate in (0, 1):
        for reward in [1.0] * 5 + [0.0] * 5:
            referee.judge(candidate, reward)
    assert referee.records[:, DROPPED].tolist() == [1, 0]
    assert referee.choose() == 1


@pytest.mark.usefixtures("uncompiled_agents")
def test_a_plan_gives_way_to_the_arms_available_now():
    agent = bd.Agent(bd.O3M(memory=1, gamma=-1, length=4), np.eye(4))
    rng = np.random.default_rng(0)
    for _ in range(30):
        available = rng.choice(4, 2, replace=False).tolist()
        arm = agent.select(available)
        assert arm in available
        agent.update(arm, 0.5)


def test_per_round_action_sets_are_learnt():
    environment = bd.LinearMemory([0.6, 0.8], memory=1, gamma=-1, arms=6)
    assert per_round(bd.O3M(memory=1, gamma=-1, length=5), environment, rounds=120) > 0.35


@pytest.mark.parametrize(
    ("base", "gamma", "cause"),
    [
        ([[1, 0], [0, 0]], -1, "positive definite"),
        ([[1, 0], [0, -1]], 1, "semi-definite"),
        ([[1, 1], [0, 1]], 1, "symmetric"),
        (np.eye(3), 1, "2 by 2"),
    ],
)
def test_an_unsound_base_is_refused(base, gamma, cause):
    with pytest.raises(bd.InputError, match=cause):
        bd.LinearMemory([1, 0], memory=1, gamma=gamma, base=base)
