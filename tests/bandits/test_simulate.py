"""`simulate`, its results, and the environments' own arithmetic."""

import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest

import bandits as bd

COINS = bd.Bernoulli([0.2, 0.5])


def plain(policy, environment, rounds):
    return bd.simulate(policy, environment, rounds=rounds, runs=1, compiled=False)


def increments(runs, measure):
    return np.diff(runs.curves[measure], prepend=0)


def test_curves_are_tidy_running_totals():
    runs = bd.simulate(
        {"ucb": bd.UCB1(), "ts": bd.Thompson()}, COINS, rounds=1001, runs=3, points=4
    )
    assert list(runs.curves) == ["policy", "run", "round", "reward", "expected_reward", "regret"]
    assert runs.curves["round"].tolist() == [250, 500, 750, 1001] * 6
    assert list(runs.totals) == ["policy", "run", "rounds", "reward", "regret"]
    np.testing.assert_allclose(runs.totals["regret"], 0.3 * runs.pulls[0])
    assert runs.summary().index.tolist() == ["ucb", "ts"]


def test_a_run_depends_on_its_seed_and_number_alone(monkeypatch):
    def rewards(policies=(), **options):
        totals = bd.simulate([*policies, bd.Thompson()], COINS, rounds=5000, **options).totals
        return totals.query("policy == 'Thompson'")["reward"].tolist()

    first = rewards(runs=4)
    assert len(set(first)) == 4
    assert rewards(runs=4, seed=1) != first
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", 1)
    assert rewards([bd.UCB1()], runs=2, points=7) == first[:2]


def test_memory_does_not_grow_with_the_horizon():
    def peak(rounds):
        tracemalloc.start()
        bd.simulate(bd.UCB1(), COINS, rounds=rounds, runs=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    bd.simulate(bd.UCB1(), COINS, rounds=1)
    assert peak(300_000) < peak(1000) + 100_000


def test_rewards_have_the_stated_law():
    gaussian = bd.simulate(bd.UCB1(), bd.Gaussian([3], noise=2), rounds=4000, runs=1, points=4000)
    draws = increments(gaussian, "reward")
    assert (draws.mean(), draws.std()) == pytest.approx((3, 2), abs=0.1)
    coins = bd.simulate(bd.UCB1(), bd.Bernoulli([0.3]), rounds=10_000, runs=1)
    assert coins.totals["reward"].item() == pytest.approx(3000, abs=150)


@pytest.mark.parametrize(
    ("environment", "means", "best"),
    [
        (bd.Switching([[0.1, 0.5], [0.7, 0.2]], changes=[2]), [0.1, 0.1, 0.7], [0.5, 0.5, 0.7]),
        (bd.Rising([[0, 0.3], [0.8, 0.3]], times=[0, 2]), [0, 0.4, 0.8, 0.8], [0.3, 0.4, 0.8, 0.8]),
        (bd.RisingConcave([0.8, 1], rates=[np.log(2), 0]), [0.4, 0.6, 0.7], [0.4, 0.6, 0.7]),
        (bd.RestedRotting([0.8, 0.3], rates=[np.log(2), 0]), [0.4, 0.2, 0.1], [0.4, 0.3, 0.3]),
        (bd.SwitchingLinear([[1, 2], [3, 0]], changes=[1], arms=np.eye(2)), [1, 3], [2, 3]),
    ],
)
def test_means_and_optima_by_hand(environment, means, best):
    runs = plain(bd.Cycle([0]), environment, len(means))
    np.testing.assert_allclose(increments(runs, "expected_reward"), means, atol=1e-12)
    np.testing.assert_allclose(increments(runs, "regret"), np.subtract(best, means), atol=1e-12)


@pytest.mark.parametrize("kind", [bd.RestedRising, bd.RestedRotting])
@pytest.mark.parametrize("rounds", [2, 7])
def test_rested_optima_equal_the_best_split_of_pulls(kind, rounds):
    environment = kind([0.5, 0.9], rates=[2.0, 0.3])
    regrets = [
        plain(bd.Cycle([0] * first + [1] * (rounds - first)), environment, rounds).totals["regret"]
        for first in range(rounds + 1)
    ]
    assert np.min(regrets) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("policy", "environment"),
    [
        *product(
            [bd.LinUCB(), bd.LinearThompson(scale=0.3)],
            [bd.Linear([0.6, 0.8]), bd.Linear([0.6, 0.8], arms=5), bd.Contextual(np.eye(2))],
        ),
        (bd.SlidingWindowLinUCB(), bd.Linear([0.6, 0.8])),
        (bd.DiscountedLinUCB(), bd.Linear([0.6, 0.8])),
    ],
)
def test_linear_policies_learn_on_every_kind_of_action_set(policy, environment):
    regrets = increments(plain(policy, environment, 200), "regret")
    assert regrets.min() >= -1e-9
    assert regrets[100:].mean() < 0.05


def test_an_unknown_optimum_leaves_regret_empty():
    runs = plain(bd.Cycle([0]), bd.LastSwitch(rested=[[1]], repeated=[[0]]), 5)
    assert runs.totals["regret"].isna().all()
    assert runs.plot().axes[0].get_ylabel() == "Cumulative reward"
    with pytest.raises(bd.InputError, match="optimum is unknown"):
        runs.plot("regret")


def test_the_plot_shows_each_policys_mean_under_its_own_name():
    names = ["_first", r"$\broken{$"]
    runs = bd.simulate(dict.fromkeys(names, bd.UCB1()), COINS, rounds=100, runs=3)
    figure = runs.plot()
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert [text.get_text() for text in figure.axes[0].get_legend().texts] == names
    assert figure.axes[0].lines[0].get_ydata()[-1] == pytest.approx(runs.totals["regret"].mean())


def test_per_round_by_hand():
    runs = plain(bd.Cycle([0]), bd.Switching([[0.2], [0.6]], changes=[6]), 8)
    wanted = pd.Series({"per_round": 0.3, "last_quarter": 0.6})
    np.testing.assert_allclose(runs.summary()[wanted.index].iloc[0], wanted)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: bd.simulate([], COINS, rounds=9), "no policy"),
        (lambda: bd.simulate([bd.UCB1(), bd.UCB1()], COINS, rounds=9), "name them in a dict"),
        (lambda: bd.simulate(bd.UCB1(), [0.2, 0.5], rounds=9), "bandits.Environment"),
        (lambda: bd.simulate(bd.UCB1(), COINS, rounds=0), "rounds must be"),
        (lambda: bd.simulate(bd.KLUCB(), bd.Gaussian([0]), rounds=9), r"rewards in \[0, 1\]"),
        (lambda: bd.simulate(bd.Cycle([2]), COINS, rounds=9), "from 0 to 1"),
        (lambda: bd.Bernoulli([0.5, 1.2]), "Bernoulli means"),
        (lambda: bd.Switching([[0.5], [0.2]], changes=[5, 9]), "needs 3 rows"),
        (lambda: bd.Rising([[0.5], [0.2]], times=[0, 9]), "cannot fall"),
        (lambda: bd.Linear([1, 0], arms=np.eye(3)), "3 features, but theta has 2"),
        (lambda: bd.LastSwitch(rested=[[1], [0]], repeated=[[0]]), "a row for each arm"),
    ],
)
def test_a_bad_setup_names_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
