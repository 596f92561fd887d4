"""The online interface, as a service would call it."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import bandits as bd
from bandits import snapshots

GENRES = ["jazz", "rock", "folk"]
TABLE = pd.DataFrame({"loud": [0.1, 0.9, 0.2], "slow": [0.8, 0.1, 0.5]}, GENRES)


def contents(agent):
    arrays, _ = snapshots.take(agent.learner)
    return copy.deepcopy([arrays, agent.rounds, agent.arms, agent._rng.bit_generator.state])


def play(agent, rounds, **context):
    arms = []
    for t in range(rounds):
        arms.append(agent.select(**context))
        agent.update(arms[-1], float(t % 3 == 0), **context)
    return arms


@pytest.mark.parametrize(
    ("policy", "arms"), [(bd.UCB1(), GENRES), (bd.Thompson(), GENRES), (bd.LinUCB(), TABLE)]
)
def test_a_compiled_agent_resumes_and_equals_a_plain_one(policy, arms, tmp_path, request):
    agent = bd.Agent(policy, arms, seed=5)
    played = play(agent, 30)
    agent.save(tmp_path / "agent.npz")
    played += play(bd.Agent.load(tmp_path / "agent.npz"), 30)
    request.getfixturevalue("uncompiled_agents")
    assert played == play(bd.Agent(policy, arms, seed=5), 60)


def test_ties_are_broken_at_random_and_by_the_seed():
    def choices(seed):
        agent = bd.Agent(bd.UCB1(), GENRES, seed=seed)
        return [agent.select() for _ in range(900)]

    assert pd.Series(choices(0)).value_counts().between(250, 350).all()
    assert choices(0) == choices(0) != choices(1)


def test_top_ranks_by_score_among_the_available():
    agent = bd.Agent(bd.UCB1(), GENRES)
    for genre, reward in zip(GENRES, [0.2, 0.9, 0.5], strict=True):
        agent.update(genre, reward)
    assert agent.top(2) == ["rock", "folk"]
    assert agent.top(5, available={"jazz", "folk"}) == ["folk", "jazz"]
    assert agent.select(available=["jazz", "folk", "jazz"]) == "folk"


@pytest.mark.usefixtures("uncompiled_agents")
def test_looking_at_scores_changes_nothing():
    agent = bd.Agent(bd.Thompson(), GENRES)
    before = contents(agent)
    assert agent.scores().index.tolist() == GENRES
    np.testing.assert_equal(contents(agent), before)


def test_a_new_arm_is_tried_and_the_old_are_remembered():
    agent = bd.Agent(bd.UCB1(), GENRES)
    play(agent, 20)
    before = agent.scores()
    agent.add_arms(["ska"])
    assert agent.select() == "ska"
    pd.testing.assert_series_equal(agent.scores()[GENRES], before)


def test_new_arms_share_the_model_whatever_the_order_of_their_columns():
    grown, whole = bd.Agent(bd.LinUCB(), TABLE[:1]), bd.Agent(bd.LinUCB(), TABLE)
    for agent in grown, whole:
        agent.update("jazz", 1.0)
    grown.add_arms(TABLE[1:][["slow", "loud"]])
    pd.testing.assert_series_equal(grown.scores(), whole.scores())


def test_a_late_reward_can_carry_the_features_it_was_earned_with():
    late, prompt = bd.Agent(bd.LinUCB(), TABLE), bd.Agent(bd.LinUCB(), TABLE)
    prompt.update("rock", 1.0)
    for agent in late, prompt:
        agent.set_features({"rock": [0.0, 1.0]})
    late.update("rock", 1.0, features=TABLE.loc["rock"])
    pd.testing.assert_series_equal(late.scores(), prompt.scores())


@pytest.mark.parametrize("arms", [["jazz", "rock"], TABLE[:2]], ids=["labels", "features"])
def test_the_best_arm_depends_on_the_context(arms):
    agent = bd.Agent(bd.LinUCB(), arms, context=["night", "rain"])
    for t in range(200):
        context = {"rain": 0, "night": t % 2}
        arm = agent.select(context=context)
        agent.update(arm, float((arm == "jazz") == t % 2), context=context)
    assert [agent.select(context=[night, 0]) for night in (1, 0)] == ["jazz", "rock"]


def test_thousands_of_arms_share_one_model():
    rng = np.random.default_rng(0)
    features, theta = rng.normal(size=(5000, 8)), rng.normal(size=8)
    agent = bd.Agent(bd.LinUCB(), features)
    for _ in range(60):
        arm = agent.select()
        agent.update(arm, features[arm] @ theta)
    assert agent.select() in np.argsort(features @ theta)[-5:]


def test_the_callers_table_is_copied():
    features = np.eye(2)
    agent = bd.Agent(bd.LinUCB(), features)
    features[:] = np.nan
    assert agent.scores().tolist() == [1, 1]


def test_threads_lose_no_reward():
    agent = bd.Agent(bd.UCB1(), GENRES)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: play(agent, 500), range(4)))
    assert agent.rounds == agent.learner.tally.pulls.sum() == 2000


def test_an_agent_can_be_sent_to_another_process():
    agent = bd.Agent(bd.Thompson(), GENRES)
    play(agent, 10)
    assert play(pickle.loads(pickle.dumps(agent)), 20) == play(agent, 20)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda agent: agent.update("polka", 1.0), "unknown arm 'polka'"),
        (lambda agent: agent.update(["jazz"], 1.0), "unknown arm"),
        (lambda agent: agent.update("jazz", float("nan")), "finite number"),
        (lambda agent: agent.update("jazz", None), "finite number"),
        (lambda agent: agent.update("jazz", "1"), "finite number"),
        (lambda agent: agent.update("jazz", 10**400), "finite number"),
        (lambda agent: agent.update("jazz", 1.5), "from 0 to 1, not 1.5.*noise="),
        (lambda agent: agent.update("jazz", -0.1), "from 0 to 1"),
        (lambda agent: agent.select(["jazz", "polka"]), "unknown arm 'polka'"),
        (lambda agent: agent.select([]), "no arm is available"),
        (lambda agent: agent.select("jazz"), "list of arms"),
        (lambda agent: agent.select(context=[1]), "takes no context"),
        (lambda agent: agent.top(0), "k must be"),
        (lambda agent: agent.add_arms(["ska", "jazz"]), "already an arm 'jazz'"),
        (lambda agent: agent.add_arms(TABLE), "labels alone"),
    ],
)
def test_a_bad_call_is_refused_and_changes_nothing(call, cause):
    assert_refused(bd.Agent(bd.UCB1(), GENRES), call, cause)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda agent: agent.select(), "needs a context of 2"),
        (lambda agent: agent.select(context=[1, 2, 3]), "must have 2 numbers, not 3"),
        (lambda agent: agent.update("jazz", 1, context=[1]), "must have 2 numbers, not 1"),
        (lambda agent: agent.update("jazz", 1, context=[1, np.nan]), r"missing.*\[1\]"),
        (lambda agent: agent.update("jazz", 1, context=[1, 1e200]), "huge"),
        (lambda agent: agent.update("jazz", 1e300, context=[1, 1]), "takes rewards from"),
        (lambda agent: agent.select(context={"night": 1, "sun": 0}), "'night', 'rain'"),
        (lambda agent: agent.add_arms({"ska": [1, 2, 3]}), "2 features, not 3"),
        (lambda agent: agent.set_features({"jazz": [0, 0], "ska": [1, 2]}), "unknown arm"),
    ],
)
def test_a_bad_context_or_feature_is_refused_and_changes_nothing(call, cause):
    agent = bd.Agent(bd.LinUCB(), TABLE, context=["night", "rain"])
    scores = agent.scores(context=[1, 1])
    assert_refused(agent, call, cause)
    pd.testing.assert_series_equal(agent.scores(context=[1, 1]), scores)


def assert_refused(agent, call, cause):
    before = contents(agent)
    with pytest.raises(bd.InputError, match=cause):
        call(agent)
    np.testing.assert_equal(contents(agent), before)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: bd.Agent(bd.UCB1, GENRES), r"write UCB1\(\)"),
        (lambda: bd.Agent(bd.UCB1(), []), "at least one arm"),
        (lambda: bd.Agent(bd.UCB1(), "abc"), "list of labels"),
        (lambda: bd.Agent(bd.LinUCB(), TABLE.assign(name=GENRES)), "feature 'name'"),
        (lambda: bd.Agent(bd.LinUCB(), TABLE.assign(slow=np.nan)), "feature 'slow' has a missing"),
        (lambda: bd.Agent(bd.Rexp3(), GENRES), "batch=, or the agent horizon="),
        (lambda: bd.Agent(bd.UCB1(), GENRES, context=2), "would ignore a context"),
        (lambda: bd.Agent(bd.UCB1(), bd.UnitBall(2)), "cannot play on the unit ball"),
        (lambda: bd.Agent(bd.OracleGreedy(), GENRES), "only in simulate"),
        (lambda: bd.Agent(bd.O3M(memory=1, gamma=1, length=2), GENRES), "needs arms with features"),
        (lambda: bd.EpsilonGreedy(epsilon=2), "epsilon must be a number from 0 to 1"),
        (lambda: bd.SlidingWindowUCB(window=2.5), "window must be a whole number"),
        (lambda: bd.LookAhead(solver="guess"), "solver must be one of"),
    ],
)
def test_a_bad_setup_names_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
