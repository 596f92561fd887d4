import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bandits.recommend as br
from bandits import InputError
from bandits.recommend.evaluation import tuning_half


@pytest.fixture(scope="module")
def listening(town, town_plays):
    return br.read_listening(town, town_plays)


@pytest.fixture(scope="module")
def replay(town, listening):
    return br.evaluate(town, listening)


def test_only_held_out_listeners_are_reported(replay, listening):
    tuning = tuning_half(listening.listeners, seed=0)
    assert set(replay.listeners.index) == set(listening.listeners) - set(tuning)
    assert replay.n_tuning == len(tuning) == 24


def test_held_out_plays_reach_no_policy(town, town_plays, replay):
    """Half of the held-out listeners change all their artists, and nobody else's result moves."""
    changed = replay.listeners.index[::2]
    plays = town_plays.copy()
    rows = plays["listener"].isin(changed)
    plays.loc[rows, "artist"] = np.resize([f"t{n:03}" for n in range(8, 20)], rows.sum())
    again = br.evaluate(town, br.read_listening(town, plays))
    pd.testing.assert_frame_equal(again.listeners.drop(changed), replay.listeners.drop(changed))
    assert not again.listeners.equals(replay.listeners)


def test_a_policy_sees_three_favourites_and_its_hits_are_counted(town, town_plays, listening):
    first_sessions = []

    def lowest_rows(catalogue, plays, pool):
        def scorer(sessions):
            first_sessions.append(sessions)
            return np.tile(-pool, (len(sessions), 1))

        return scorer

    replay = br.evaluate(town, listening, others={"lowest": lowest_rows})
    pool = sorted(set(town_plays.query("listener not in @replay.listeners.index")["artist"]))
    for (listener, rate), session in zip(
        replay.listeners["lowest"].items(), first_sessions[0], strict=True
    ):
        own = town_plays.loc[town_plays["listener"] == listener, "artist"].tolist()
        offered = [artist for artist in pool if artist not in own[:3]][:20]
        assert town.ids[session.rows].tolist() == own[:3]
        assert rate == len(set(offered) & set(own)) / 20


def test_intervals_are_students_over_listeners(replay):
    rates = replay.listeners
    one = stats.ttest_1samp(rates["random"], 0).confidence_interval()
    paired = stats.ttest_rel(rates["graph"], rates["random"]).confidence_interval()
    assert replay.table.loc[0, ["low", "high"]].tolist() == pytest.approx(one)
    assert replay.gains.loc[0, ["low", "high"]].tolist() == pytest.approx(paired)


def test_tastes_are_learnt(replay):
    gains = replay.gains.set_index(["policy", "over"])["low"]
    assert gains["graph", "random"] > 0.1
    assert gains["graph", "most-popular"] > 0.1


def test_too_few_listeners_are_refused(town, town_plays):
    with pytest.raises(InputError, match="Too few listeners"):
        br.evaluate(town, br.read_listening(town, town_plays.head(24)))


def test_satiation_pays_only_where_listeners_tire(town):
    table = br.simulate_satiation(town, listeners=8).set_index(["policy", "tiring"])
    aware = table.loc["satiation-aware"]
    assert (aware.loc[["last-switch", "memory"], "gain_low"] > 0).all()
    assert aware.loc["never", "gain_low"] <= 0


def test_estimates_worked_by_hand():
    table = br.estimate([1, 0, 1, 1], [1, 1, 0, 0.5], [0.5, 0.25, 0.5, 0.25]).set_index("estimator")
    # The weights are 2, 4, 0 and 2.
    assert table.loc["ips", "reward"] == 4 / 4
    assert table.loc["snips", "reward"] == 4 / 8
    assert table.loc["snips", "events"] == pytest.approx(64 / 24)


def test_intervals_cover_the_truth_under_a_biased_logger():
    rng, means, logger = np.random.default_rng(0), np.array([0.8, 0.2]), np.array([0.2, 0.8])
    target, covered = np.array([0.75, 0.25]), []
    for seed in range(200):
        arms = rng.choice(2, 400, p=logger)
        table = br.estimate(rng.random(400) < means[arms], target[arms], logger[arms], seed=seed)
        covered.append((table["low"] < target @ means) & (target @ means < table["high"]))
    np.testing.assert_allclose(np.mean(covered, axis=0), 0.95, atol=0.04)


def test_a_log_with_no_event_in_common_says_nothing():
    assert br.estimate([1, 0], [0, 0], [0.5, 0.5])["reward"].isna().all()


def test_a_log_ranks_the_policies(town):
    rng, artists = np.random.default_rng(0), town.ids[[0, 1, 2, 3, 60, 61, 62, 63]]
    log = pd.DataFrame(
        [
            (listener, artists[arm], arm // 4 == listener % 2, 1 / (8 - step))
            for listener in range(80)
            for step, arm in enumerate(rng.permutation(8)[:4])
        ],
        columns=["listener", "artist", "reward", "propensity"],
    )
    snips = br.evaluate_log(town, log).query("estimator == 'snips'").set_index("policy")
    assert snips.loc["random", "reward"] == pytest.approx(0.5, abs=0.1)
    assert snips.loc["graph", "low"] > snips.loc["random", "high"]
    with pytest.raises(InputError, match="no `propensity` column"):
        br.evaluate_log(town, log.drop(columns="propensity"))
    with pytest.raises(InputError, match="row 1: `propensity` should be above 0"):
        br.evaluate_log(town, log.assign(propensity=0))
