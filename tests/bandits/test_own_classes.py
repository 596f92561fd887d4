"""A user's plain Python policies and environments."""

import numpy as np
import pytest

import bandits as bd


class StayOnWin(bd.Policy):
    def start(self, problem):
        self.favourite, self.wins = None, np.zeros(problem.n_arms)
        return self

    def select(self, arms, vectors, rng):
        return self.favourite if self.favourite in arms else rng.choice(arms)

    def update(self, arm, vector, reward):
        self.favourite = arm if reward else None
        self.wins[arm] += reward


class Seasons(bd.Environment):
    n_arms = 2

    def mean(self, arm, vector, t):
        return float(arm == t // 100 % 2)

    def optimum(self, t):
        return 1.0


def test_an_own_policy_runs_beside_built_in_ones_and_is_not_changed():
    policy = StayOnWin()
    runs = bd.simulate([policy, bd.UCB1()], bd.Bernoulli([0, 1]), rounds=200, runs=3)
    assert (runs.per_round(after=0.5) > 0.95).tolist() == [True, True]
    assert vars(policy) == {}


@pytest.mark.parametrize(("policy", "most"), [(StayOnWin(), 40), (bd.UCB1(), 150)])
def test_an_own_environment_takes_any_policy(policy, most):
    totals = bd.simulate(policy, Seasons(), rounds=400, runs=2).totals
    assert totals["regret"].between(1, most).all()
    assert (totals["reward"] + totals["regret"] == 400).all()


def test_an_own_policy_is_served_saved_and_resumed(tmp_path):
    def play(agent):
        for t in range(30):
            yield (arm := agent.select())
            agent.update(arm, t % 4 == 1)

    agent = bd.Agent(StayOnWin(), ["a", "b", "c"])
    assert len(set(play(agent))) == len(agent.top(3)) == 3
    agent.save(tmp_path / "own.npz")
    with pytest.raises(bd.InputError, match=r"pass policy=StayOnWin\(...\)"):
        bd.Agent.load(tmp_path / "own.npz")
    resumed = bd.Agent.load(tmp_path / "own.npz", policy=StayOnWin())
    assert list(play(resumed)) == list(play(agent))
    assert resumed.learner.wins.tolist() == agent.learner.wins.tolist()


def test_an_own_policy_takes_new_arms_if_it_has_the_method():
    class Growing(StayOnWin):
        def add_arms(self, number):
            self.wins = np.pad(self.wins, (0, number))

    with pytest.raises(bd.Unsupported, match="cannot take new arms"):
        bd.Agent(StayOnWin(), ["a"]).add_arms(["b"])
    agent = bd.Agent(Growing(), ["a"])
    agent.add_arms(["b", "c"])
    agent.update("c", 1.0)
    assert agent.learner.wins.tolist() == [0, 0, 1]


@pytest.mark.parametrize("value", [{1: 2}, {1, 2}, (1, 2), [(1, 2)], len])
def test_state_that_would_not_come_back_the_same_is_not_saved(value, tmp_path):
    agent = bd.Agent(StayOnWin(), ["a"])
    agent.learner.extra = value
    with pytest.raises(bd.Unsupported, match=r"cannot save learner\.extra"):
        agent.save(tmp_path / "own.npz")


@pytest.mark.parametrize("choice", [2, -1, 0.0, None])
def test_a_choice_that_is_not_on_offer_is_refused(choice):
    class Stray(StayOnWin):
        def select(self, arms, vectors, rng):
            return choice

    with pytest.raises(bd.InputError, match="not an arm on offer"):
        bd.simulate(Stray(), Seasons(), rounds=1)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"mean": lambda *_: np.nan}, "the mean nan"),
        ({"mean": lambda *_: 3.0}, "set its noise"),
        ({"offer": lambda *_: np.ones((1, 1))}, r"shape \(1, 1\)"),
        ({"n_arms": 0}, "n_arms"),
    ],
)
def test_an_unsound_environment_is_refused(members, cause):
    with pytest.raises(bd.InputError, match=cause):
        bd.simulate(bd.UCB1(), type("Unsound", (Seasons,), members)(), rounds=1)
