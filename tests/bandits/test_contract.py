"""What every built-in policy promises, each in the environment that it is meant for."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import bandits as bd
from bandits.compiled import is_compilable
from bandits.experiments import instances
from bandits.learners import start_learner

STEADY = bd.Bernoulli([0.2, 0.8, 0.5])
SWITCHING = bd.Switching([[0.5, 0.1, 0.1], [0.1, 0.1, 0.9]], changes=[3000])
ROTTING = bd.RestedRotting([1.0, 0.4], rates=[0.002, 0.0], noise=0.1)
RESTED_RISING = bd.RestedRising([0.3, 0.9], rates=[1.0, 0.01], noise=0.01)
RESTLESS_RISING = bd.RisingConcave([0.3, 0.9], rates=[1.0, 0.001], noise=0.01)
COMPASS = [[1, 0], [0, 1], [-1, 0], [0, -1], [0.6, 0.8]]
LINEAR = bd.Linear([0.6, 0.8], arms=COMPASS)
TURNING = bd.SwitchingLinear([[0.6, 0.8], [0, -1]], changes=[3000], arms=COMPASS)
SPIKE, ALTERNATE = instances.lsd_spike(), instances.lsd_alternate()
BALL = instances.memory_rotting()
AXES = bd.LinearMemory([0.7, 0.7, 0.1], memory=1, gamma=-3, arms=np.eye(3))


class Case(NamedTuple):
    policy: bd.Policy
    environment: bd.Environment
    least: float  # The reward a round to pass, over the last quarter.
    rounds: int = 4800


CASES = [
    Case(bd.ExploreThenCommit(pulls=20), STEADY, 0.78),
    Case(bd.Elimination(), STEADY, 0.78),
    Case(bd.EpsilonGreedy(), STEADY, 0.75),
    Case(bd.UCB1(), STEADY, 0.78),
    Case(bd.KLUCB(), STEADY, 0.78),
    Case(bd.Thompson(), STEADY, 0.78),
    Case(bd.Thompson(noise=0.5), bd.Gaussian([-3, -1, -2]), -1.05),
    Case(bd.Exp3(), STEADY, 0.77),
    Case(bd.Exp3IX(), STEADY, 0.77),
    Case(bd.Rexp3(batch=1000), SWITCHING, 0.65),
    Case(bd.DiscountedUCB(discount=0.995), SWITCHING, 0.85),
    Case(bd.SlidingWindowUCB(window=30), SWITCHING, 0.75),
    Case(bd.CusumUCB(), SWITCHING, 0.85),
    Case(bd.GLRklUCB(), SWITCHING, 0.85),
    Case(bd.RAWUCB(), ROTTING, 0.39),
    Case(bd.RedUCB(), RESTED_RISING, 0.8),
    Case(bd.RlessUCB(), RESTLESS_RISING, 0.8),
    Case(bd.RCBE(), RESTLESS_RISING, 0.8),
    Case(bd.LinUCB(), LINEAR, 0.98),
    Case(bd.OFUL(), LINEAR, 0.98),
    Case(bd.LinearThompson(), LINEAR, 0.98),
    Case(bd.SlidingWindowLinUCB(window=30, alpha=0.5), TURNING, 0.9),
    Case(bd.DiscountedLinUCB(discount=0.98, alpha=0.5), TURNING, 0.9),
    Case(bd.ISICombUCB1(streak=1), SPIKE, 0.3),
    Case(bd.CombUCB1(), ALTERNATE, 0.45),
    Case(bd.CalibrationSequence(block=3, streak=1, order=[4, 3, 2, 1, 0]), SPIKE, 0.21),
    Case(bd.LookAhead(), SPIKE, 0.4),
    Case(bd.OracleGreedy(), SPIKE, 0.15),
    Case(bd.Cycle([0, 1]), ALTERNATE, 0.49),
    # Greedy earns 0.037 on the ball, and the best single arm 0.09 on the axes.
    Case(bd.O3M(memory=2, gamma=-3, length=7, steps=20), BALL, 0.45, 900),
    Case(bd.OM(memory=2, gamma=-3, length=7, steps=20), BALL, 0.45, 900),
    Case(bd.OMBlock(memory=2, gamma=-3, length=4, steps=20), BALL, 0.35, 3000),
    Case(bd.BanditCombiner(memories=[2], gammas=[-3, 0], length=7, steps=20), BALL, 0.4, 1800),
    Case(bd.O3M(memory=1, gamma=-3, length=7), AXES, 0.6, 900),
]
every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.policy.name)
online_cases = pytest.mark.parametrize(
    "case",
    [case for case in CASES if not isinstance(case.policy, bd.OracleGreedy)],
    ids=lambda case: case.policy.name,
)


def agent_for(case):
    environment = case.environment
    if environment.ball:
        return bd.Agent(case.policy, bd.UnitBall(environment.dim), seed=3)
    arms = np.array(environment.arms) if environment.has_features else range(environment.n_arms)
    return bd.Agent(case.policy, arms, seed=3)


def short(case):
    """Enough rounds to pass a few blocks or windows, in plain Python."""
    return 20 if case.environment.ball else 200


def test_every_policy_has_a_case():
    public = [getattr(bd, name) for name in bd.__all__]
    policies = {cls for cls in public if isinstance(cls, type) and issubclass(cls, bd.Policy)}
    assert policies - {bd.Policy} == {type(case.policy) for case in CASES}


@every_case
def test_it_learns_its_environment(case):
    runs = bd.simulate(case.policy, case.environment, rounds=case.rounds, runs=3)
    assert runs.per_round(after=0.75).item() > case.least


@every_case
def test_compiled_equals_interpreted(case):
    assert is_compilable(start_learner(case.policy, case.environment.problem(100)))
    compiled, interpreted = (
        bd.simulate(case.policy, case.environment, rounds=short(case), runs=1, compiled=way)
        for way in (True, False)
    )
    pd.testing.assert_frame_equal(compiled.pulls, interpreted.pulls)
    pd.testing.assert_frame_equal(compiled.curves, interpreted.curves, atol=1e-6)


@online_cases
@pytest.mark.usefixtures("uncompiled_agents")
def test_resumed_equals_unbroken(case, tmp_path):
    def play(stops):
        agent, actions = agent_for(case), []
        world, rng = case.environment.start(1000), np.random.default_rng(0)
        for t in range(short(case)):
            action = agent.select()
            if t in stops:  # Between a choice and its reward, and in the middle of a block.
                agent.save(tmp_path / "agent.npz")
                agent = bd.Agent.load(tmp_path / "agent.npz")
            arm = 0 if case.environment.ball else action
            vector = action if case.environment.ball else world.offer(t, rng)[arm]
            agent.update(action, float(np.clip(world.draw(world.mean(arm, vector, t), rng), 0, 1)))
            world.advance(arm, vector, t)
            actions.append(action)
        agent.save(tmp_path / "end.npz")
        with np.load(tmp_path / "end.npz") as end:
            return actions, dict(end)

    np.testing.assert_equal(play(stops={0, 13, 101}), play(stops=()))


@online_cases
@pytest.mark.usefixtures("uncompiled_agents")
def test_it_serves_each_online_request_or_says_it_cannot(case):
    def subsets(agent):
        assert agent.select(available=[1]) == 1

    def top(agent):
        assert sorted(agent.top(2, available=[0, 1])) == [0, 1]

    def late_rewards(agent):
        for arm in [agent.select(), agent.select()]:
            agent.update(arm, 1.0)
        assert agent.rounds == 3

    def new_arms(agent):
        environment = case.environment
        agent.add_arms({"new": np.eye(environment.dim)[0]} if environment.has_features else ["new"])
        assert agent.select() in agent.arms
        assert agent.arms[-1] == "new"

    policy, on_arms = case.policy, not case.environment.ball
    promises = {
        subsets: policy.takes_subsets and on_arms,
        top: policy.takes_subsets and policy.takes_late_rewards and on_arms,
        late_rewards: policy.takes_late_rewards,
        new_arms: policy.takes_new_arms and on_arms,
    }
    for request, promised in promises.items():
        agent = agent_for(case)
        agent.update(agent.select(), 1.0)
        if promised:
            request(agent)
        else:
            with pytest.raises(bd.Unsupported, match=type(policy).__name__):
                request(agent)
