"""Each baseline's index or rule, against its formula written out plainly."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import rel_entr

import bandits as bd
from bandits.policies.history import History
from bandits.policies.parts import kl_bound
from bandits.policies.ridge import Ridge

pytestmark = pytest.mark.usefixtures("uncompiled_agents")

ROUNDS = 90
_rng = np.random.default_rng(0)
PULLS, REWARDS = _rng.integers(3, size=ROUNDS), _rng.random(ROUNDS)
FEATURES = _rng.normal(size=(3, 4))
AGES = np.arange(ROUNDS)[::-1]


def taught(policy, arms=range(3), **options):
    agent = bd.Agent(policy, arms, **options)
    for arm, reward in zip(PULLS, REWARDS, strict=True):
        agent.update(arm, reward)
    return agent


def kl_root(mean, radius):
    def excess(q):
        return rel_entr(mean, q) + rel_entr(1 - mean, 1 - q) - radius

    return brentq(excess, mean, 1 - 1e-15) if excess(1 - 1e-15) > 0 else 1.0


@pytest.mark.parametrize(
    ("policy", "weights", "scale"),
    [
        (bd.UCB1(), np.ones(ROUNDS), 2),
        (bd.UCB1(noise=0.1, exploration=4), np.ones(ROUNDS), 0.04),
        (bd.SlidingWindowUCB(window=25), AGES < 25, 0.6),
        (bd.DiscountedUCB(discount=0.9), 0.9**AGES, 0.6),
    ],
)
def test_upper_confidence_bounds(policy, weights, scale):
    pulls, sums = np.bincount(PULLS, weights), np.bincount(PULLS, weights * REWARDS)
    wanted = sums / pulls + np.sqrt(scale * np.log(pulls.sum()) / pulls)
    np.testing.assert_allclose(taught(policy).scores(), wanted)


def test_kl_ucb():
    level = math.log(1 + (ROUNDS + 1) * math.log(ROUNDS + 1) ** 2)
    own = [REWARDS[arm == PULLS] for arm in range(3)]
    wanted = [kl_root(rewards.mean(), level / len(rewards)) for rewards in own]
    np.testing.assert_allclose(taught(bd.KLUCB()).scores(), wanted, atol=1e-8)


@pytest.mark.parametrize("mean", [0, 1e-4, 0.3, 0.99])
@pytest.mark.parametrize("radius", [1e-7, 0.01, 1, 40])
def test_the_kl_bound_at_the_extremes(mean, radius):
    assert kl_bound(mean, radius) == pytest.approx(kl_root(mean, radius), abs=1e-7)


def test_thompson_draws_from_the_beta_posterior():
    agent = bd.Agent(bd.Thompson(), ["one win", "untried"])
    agent.update("one win", 1)
    share = np.mean([agent.select() == "one win" for _ in range(3000)])
    assert share == pytest.approx(2 / 3, abs=0.03)  # P(Beta(2, 1) > Beta(1, 1))


@pytest.mark.parametrize(
    ("policy", "weights", "spread"),
    [
        (bd.LinUCB(alpha=0.5, penalty=2), np.ones(ROUNDS), np.ones(ROUNDS)),
        (bd.SlidingWindowLinUCB(alpha=0.5, penalty=2, window=25), AGES < 25, AGES < 25),
        (bd.DiscountedLinUCB(alpha=0.5, penalty=2, discount=0.9), 0.9**AGES, 0.81**AGES),
    ],
)
def test_shared_linear_bounds(policy, weights, spread):
    seen = FEATURES[PULLS]
    inverse = np.linalg.inv(2 * np.eye(4) + (seen.T * weights) @ seen)
    covariance = inverse @ (2 * np.eye(4) + (seen.T * spread) @ seen) @ inverse
    means = FEATURES @ inverse @ seen.T @ (weights * REWARDS)
    wanted = means + 0.5 * np.sqrt(np.diag(FEATURES @ covariance @ FEATURES.T))
    np.testing.assert_allclose(taught(policy, FEATURES).scores(), wanted)


def test_oful_is_linucb_with_the_self_normalised_radius():
    volume = np.linalg.slogdet(np.eye(4) + FEATURES[PULLS].T @ FEATURES[PULLS])[1]
    radius = 0.2 * math.sqrt(2 * math.log(100) + volume) + 1
    wanted = taught(bd.LinUCB(alpha=radius), FEATURES).scores()
    np.testing.assert_allclose(taught(bd.OFUL(noise=0.2), FEATURES).scores(), wanted)


def test_per_arm_linear_bounds_in_a_context():
    contexts = np.random.default_rng(1).normal(size=(ROUNDS, 2))
    agent = bd.Agent(bd.LinUCB(), range(3), context=2)
    for arm, reward, context in zip(PULLS, REWARDS, contexts, strict=True):
        agent.update(arm, reward, context=context)
    now, vectors = np.array([1, 0.3, -2]), np.column_stack([np.ones(ROUNDS), contexts])
    for arm, score in agent.scores(context=now[1:]).items():
        seen = vectors[arm == PULLS]
        inverse = np.linalg.inv(np.eye(3) + seen.T @ seen)
        mean = now @ inverse @ seen.T @ REWARDS[arm == PULLS]
        assert score == pytest.approx(mean + math.sqrt(now @ inverse @ now))


def test_linear_thompson_draws_have_the_ridge_covariance():
    ridge, rng = taught(bd.LinearThompson(), FEATURES).learner.ridge, np.random.default_rng(0)
    draws = np.array([ridge.sample(0, 2.0, rng) for _ in range(4000)])
    wanted = 4 * np.linalg.inv(np.eye(4) + FEATURES[PULLS].T @ FEATURES[PULLS])
    np.testing.assert_allclose(np.cov(draws.T), wanted, atol=0.2)


def test_the_best_action_on_the_ball_equals_a_fine_grid():
    rng, angles = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 1000)
    for _ in range(5):
        ridge = Ridge.empty(2)
        for _ in range(4):
            ridge.learn(0, rng.normal(size=2), rng.normal(), 1.0)
        grid = max(
            ridge.bound(0, x, 1.0) for x in np.column_stack([np.cos(angles), np.sin(angles)])
        )
        assert ridge.bound(0, ridge.best_on_ball(1.0, rng), 1.0) >= grid - 1e-6


def test_ridge_survives_features_of_very_different_scales():
    rng, ridge = np.random.default_rng(0), Ridge.empty(3)
    samples, theta = rng.random((500, 3)) * [1e8, 1, 100], np.array([1e-8, 0.5, 0.01])
    for sample in samples:
        ridge.learn(0, sample, sample @ theta, 1.0)
    wanted = np.linalg.lstsq(np.vstack([samples, np.eye(3)]), [*samples @ theta, 0, 0, 0])[0]
    np.testing.assert_allclose(ridge.theta[0], wanted, rtol=1e-5)


@pytest.mark.parametrize(
    ("policy", "implicit"), [(bd.Exp3(rate=0.1), 0), (bd.Exp3IX(rate=0.1), 0.05)]
)
def test_exponential_weights(policy, implicit):
    agent, losses = bd.Agent(policy, range(3)), np.zeros(3)
    for reward in REWARDS:
        chances = np.exp(-0.1 * losses) / np.exp(-0.1 * losses).sum()
        arm = agent.select()
        agent.update(arm, reward)
        losses[arm] += (1 - reward) / (chances[arm] + implicit)
    np.testing.assert_allclose(agent.learner.estimates, -losses)


def test_rexp3_takes_the_posters_batch():
    batch = math.ceil((5 * math.log(5)) ** (1 / 3) * (5_000_000 / 5) ** (2 / 3))
    assert bd.Agent(bd.Rexp3(), range(5), horizon=5_000_000).learner.batch == batch


def test_raw_ucb_is_close_above_the_tightest_bound_over_all_windows():
    for arm, score in taught(bd.RAWUCB()).scores().items():
        latest_first = REWARDS[arm == PULLS][::-1]
        sizes = np.arange(1, len(latest_first) + 1)
        bounds = latest_first.cumsum() / sizes + np.sqrt(0.7 * math.log(ROUNDS + 1) / sizes)
        assert np.isclose(bounds, score).any()
        assert score < bounds.min() + 0.05


def rising_index(rewards, t):
    """Eq. 3.30, with its bonus at noise 0.5."""
    n, d = len(rewards), len(rewards) // 4
    pulls = np.arange(n - d + 1, n + 1)
    estimate = np.mean(rewards[-d:] + (t - pulls) * (rewards[-d:] - rewards[-2 * d : -d]) / d)
    return estimate + 0.5 * (t - n + d - 1) * math.sqrt(10 * 2.1 * math.log(t) / d**3)


def test_the_rising_index():
    wanted = [rising_index(REWARDS[arm == PULLS], ROUNDS + 1) for arm in range(3)]
    np.testing.assert_allclose(taught(bd.RlessUCB()).scores(), wanted)


def test_the_rising_index_stays_close_once_its_windows_are_rounded():
    agent, rewards = bd.Agent(bd.RlessUCB(), [0]), 1 - np.exp(-np.arange(5003) / 2000)
    for reward in rewards:
        agent.update(0, reward)
    assert agent.scores().item() == pytest.approx(rising_index(rewards, 5004), rel=0.01)


def test_history_windows_are_exact_sums_of_nearly_the_length_asked_for():
    history, rewards = History.empty(1), np.random.default_rng(0).random(5003)
    for reward in rewards:
        history.append(0, reward)
    for wanted in range(1, 5004, 7):
        size, total = history.last(0, wanted)
        assert wanted <= size <= (wanted if wanted <= 126 else 1.02 * wanted)
        assert total == pytest.approx(rewards[-size:].sum())


def test_rc_be_follows_the_posters_algorithm():
    means, noise, wanted = np.array([0.1, 0.9, 0.7]), 0.02, []
    for window in range(1, 8):
        length = math.ceil(window ** (8 / 3))
        margin = 2 * (1 + 2 * noise * math.sqrt(length * math.log(2 * 3 * length)))
        alive, sums, pulls = [0, 1, 2], np.zeros(3), []
        while len(pulls) < length:
            pulls += alive
            sums[alive] += means[alive]
            alive = [arm for arm in alive if sums[arm] + margin >= sums[alive].max()]
        wanted += pulls[:length]
    agent, played = bd.Agent(bd.RCBE(noise=noise), range(3)), []
    for _ in wanted:
        played.append(agent.select())
        agent.update(played[-1], means[played[-1]])
    assert played == wanted
    assert played[-20:] == [1] * 20


@pytest.mark.parametrize("policy", [bd.CusumUCB(), bd.GLRklUCB()])
def test_detectors_restart_an_arm_after_a_change_and_not_before(policy):
    agent, rng = bd.Agent(policy, [0]), np.random.default_rng(0)
    for _ in range(400):
        agent.update(0, rng.random() < 0.8)
    assert agent.learner.tally.pulls[0] == 400
    for _ in range(60):
        agent.update(0, rng.random() < 0.1)
    assert agent.learner.tally.pulls[0] < 60


def test_explore_then_commit_does_not_change_its_mind():
    agent, played = bd.Agent(bd.ExploreThenCommit(pulls=2), range(3)), []
    for t in range(20):
        played.append(agent.select())
        agent.update(played[-1], played[-1] if t < 6 else -9)
    assert sorted(played[:6]) == [0, 0, 1, 1, 2, 2]
    assert set(played[6:]) == {2}
