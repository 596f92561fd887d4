"""The papers' experiments give the published order and figures."""

import pytest

import bandits as bd
from bandits.experiments import instances


def summary(name, **options):
    return bd.reproduce(name, **options).summary()


def test_lsd_spike():
    result = bd.reproduce("lsd-spike", rounds=3600)
    rewards = result.totals.groupby("policy")["reward"].median()  # CombUCB1 has rare lucky runs.
    published = {"ISI-CombUCB1": 1064, "CS-best": 757, "CombUCB1": 588, "OracleGreedy": 542}
    published["CS-worst"] = 464
    assert rewards.drop("LookAhead").to_dict() == pytest.approx(published, rel=0.12)
    assert result.summary()["last_quarter"]["ISI-CombUCB1"] == pytest.approx(0.3125, abs=0.02)


def test_looking_ahead_passes_the_ceiling_of_isi():
    runs = bd.simulate(bd.LookAhead(), instances.lsd_spike(), rounds=50_000, runs=2)
    assert runs.per_round(after=0.5).item() > 0.45


def test_lsd_alternate():
    rewards = summary("lsd-alternate", rounds=3300, runs=3)["reward"].drop("LookAhead")
    published = {"CombUCB1": 1374, "ISI-CombUCB1": 1253, "OracleGreedy": 183}
    assert rewards.to_dict() == pytest.approx(published, rel=0.15)
    assert rewards["CombUCB1"] > rewards["ISI-CombUCB1"]


def test_memory_rotting():
    late = summary("memory-rotting", runs=2)["last_quarter"]
    assert late["O3M"] >= 0.5
    assert late[["Combiner gamma", "Combiner m"]].min() > late["OFUL"] > late["OracleGreedy"]
    assert late["OracleGreedy"] == pytest.approx(1 / 27)


def test_the_combiner_settles_on_well_fitting_parameters():
    policy = bd.BanditCombiner(memories=[0, 2, 3], gammas=[-3, 0], length=20)
    runs = bd.simulate(policy, instances.memory_rotting(), rounds=8000, runs=1, keep_learners=True)
    standings = policy.standings(*runs.learners.values())
    blocks = standings.set_index(["memory", "gamma"])["blocks"]
    assert blocks[2, -3] > 0.7 * blocks.sum()
    assert runs.per_round(after=0.75).item() > 0.5


def test_memory_rising():
    rates = summary("memory-rising", runs=2)["per_round"]
    assert rates.sort_values().index.tolist() == ["OracleGreedy", "O3M", "OFUL", "pi_2"]
    assert rates[["OracleGreedy", "pi_2"]].tolist() == pytest.approx([0.30, 1.99], abs=0.01)


def test_memory_regret():
    regrets = summary("memory-regret", rounds=4096, runs=2).set_index("rounds", append=True)[
        "regret"
    ]
    assert regrets["O3M"].index.tolist() == [16, 81, 256, 625, 1296, 2401, 4096]
    assert regrets["OM-Block"].index.tolist() == [32, 243, 1024, 3125]
    assert regrets["O3M", 4096] < regrets["OM-Block", 3125]


def test_rising():
    published = {"RC-BE": 1.0e5, "Rexp3": 1.5e5, "R-less-UCB": 7.3e5, "UCB1": 1.9e6}
    assert summary("rising", runs=1)["regret"].to_dict() == pytest.approx(published, rel=0.2)
