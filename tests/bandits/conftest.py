import pytest

from bandits.learners import CheckedCalls


@pytest.fixture
def uncompiled_agents(monkeypatch):
    """Agents run their policy as plain Python, which saves seconds of compiling for each."""
    monkeypatch.setattr("bandits.agent.for_python", CheckedCalls)
