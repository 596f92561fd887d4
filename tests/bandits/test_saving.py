"""Saved agents: their format, and what happens when a file is not what it should be."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bandits as bd

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "agent_format_1.npz"

pytestmark = pytest.mark.usefixtures("uncompiled_agents")


def fixture_agent():
    """The agent that the fixture was saved from."""
    table = pd.DataFrame({"loud": [0.1, 0.9, 0.2], "slow": [0.8, 0.1, 0.5]}, ["Björk", 7, "坂本"])
    agent = bd.Agent(bd.LinearThompson(scale=0.5), table, context=["night"], seed=11)
    for t in range(12):
        agent.update(table.index[t % 3], t / 12, context=[t % 2])
    return agent


@pytest.fixture
def saved(tmp_path):
    agent = bd.Agent(bd.SlidingWindowUCB(window=4), ["a", "b"])
    agent.update("a", 1.0)
    agent.save(tmp_path / "agent.npz")
    return tmp_path / "agent.npz"


def rewrite(path, header=(), arrays=()):
    with np.load(path) as archive:
        members = dict(archive) | dict(arrays)
    text = json.dumps(json.loads(members["header"].tobytes()) | dict(header))
    members["header"] = np.frombuffer(text.encode(), np.uint8)
    np.savez(path, **{name: array for name, array in members.items() if array is not None})


def test_format_1_still_loads_and_resumes():
    old, new = bd.Agent.load(FORMAT_1), fixture_agent()
    assert (old.policy, old.arms, old.rounds) == (new.policy, ["Björk", 7, "坂本"], 12)
    pd.testing.assert_series_equal(old.scores(context={"night": 1}), new.scores(context=[1]))


def test_labels_keep_their_types(tmp_path):
    labels = ["1", 1, 2.5, ("a", 1), None]
    bd.Agent(bd.UCB1(), labels).save(tmp_path / "no suffix")
    assert repr(bd.Agent.load(tmp_path / "no suffix").arms) == repr(labels)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"header": {"format": 2}}, "format 2.*upgrade"),
        ({"header": {"kind": "recipe"}}, "not a saved agent"),
        ({"header": {"policy": "simulate"}}, "no policy 'simulate'"),
        ({"header": {"settings": {"window": -1}}}, "window must be"),
        ({"header": {"awaited": 9}}, "damaged"),
        ({"arrays": {"learner.clock": None}}, "learner.clock is missing"),
        ({"arrays": {"learner.rewards": np.zeros(3)}}, r"shape \(3,\)"),
        ({"arrays": {"learner.rewards": np.full(4, np.nan)}}, "NaN"),
        ({"arrays": {"learner.arms": np.full(4, 99)}}, "out of range"),
        ({"arrays": {"features": np.array([{}, {}])}}, "allow_pickle=False"),
    ],
)
def test_an_altered_file_is_refused(saved, changes, cause):
    rewrite(saved, **changes)
    with pytest.raises(bd.InputError, match=f"cannot load .*agent.npz.*{cause}"):
        bd.Agent.load(saved)


def test_a_file_cut_short_is_refused(saved):
    whole = saved.read_bytes()
    for size in range(0, len(whole), 97):
        saved.write_bytes(whole[:size])
        with pytest.raises(bd.InputError, match="cut short"):
            bd.Agent.load(saved)


def test_a_flipped_byte_is_refused_or_harmless(saved):
    whole, scores, refused = saved.read_bytes(), bd.Agent.load(saved).scores().tolist(), 0
    for place in range(0, len(whole), 11):
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert bd.Agent.load(saved).scores().tolist() == scores
        except bd.InputError:
            refused += 1
    assert refused > 50


def test_a_failed_save_leaves_the_earlier_file(saved, monkeypatch):
    def fill_the_disk(file, **arrays):
        file.write(b"half")
        raise OSError("No space left on device")

    agent, before = bd.Agent.load(saved), saved.read_bytes()
    monkeypatch.setattr(np, "savez_compressed", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        agent.save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_label_that_would_need_pickle_is_refused(tmp_path):
    with pytest.raises(bd.Unsupported, match="cannot save the label"):
        bd.Agent(bd.UCB1(), [pd.Timestamp("2020-01-01")]).save(tmp_path / "agent.npz")


def test_another_policy_than_the_saved_one_is_refused(saved):
    with pytest.raises(bd.InputError, match=r"holds SlidingWindowUCB\(window=4\), not UCB1"):
        bd.Agent.load(saved, policy=bd.UCB1())
