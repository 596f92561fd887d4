import numpy as np
import pandas as pd
import pytest

import credits_graph as cg

FLIPPING = ["in_degree", "harmonic", "pagerank", "eigenvector"]
NEAR_THE_CUTOFF = {"thresholds": range(36, 61), "measures": FLIPPING}


@pytest.fixture(scope="module")
def sample():
    return cg.sgc(seed=7)


def verdicts(swept, **options):
    return cg.sgc_null(swept, samples=1, **options).agreement["verdict"].tolist()


def test_leaders_give_way_to_celebrities_between_45_and_52(sample):
    swept = cg.sweep(sample, measures=FLIPPING)
    model = cg.sgc_null(swept, samples=2)
    for transitions in (
        swept.transitions,
        *dict(list(model.transitions.groupby("sample"))).values(),
    ):
        assert transitions["measure"].tolist() == FLIPPING
        assert set(transitions["before"] + " " + transitions["after"]) == {"leaders celebrities"}
        assert transitions["threshold"].between(45, 52).all()
    assert model.agreement["verdict"].tolist() == ["agree"] * 4

    band = model.table.query("threshold == 0 and group == 'leaders' and measure == 'in_degree'")
    low, mean, high = band[["low", "mean", "high"]].iloc[0] * 10_032
    assert 900 < low < mean < high < 970


def test_a_graph_with_no_planted_transition_reports_none_and_disagrees():
    swept = cg.sweep(cg.sgc(celebrity_probability=0.01, cutoff=100), **NEAR_THE_CUTOFF)
    assert swept.transitions.empty
    assert verdicts(swept) == ["disagree"] * 4
    assert verdicts(swept, cutoff=100) == ["agree"] * 4


def test_random_groups_have_no_transition():
    graph = cg.demo(artists=3000)
    groups = pd.Series(np.random.default_rng(0).integers(8, size=3000), graph.artists.index)
    swept = cg.sweep(graph, groups=groups)
    leaders = swept.table.dropna().sort_values("mean").groupby(["measure", "threshold"]).last()
    assert (leaders.groupby("measure")["group"].nunique() > 1).all()
    assert swept.transitions.empty


def test_a_transition_far_from_the_models_disagrees():
    swept = cg.sweep(cg.sgc(cutoff=30), thresholds=range(20, 61, 2), measures="in_degree")
    agreement = cg.sgc_null(swept, samples=1).agreement.iloc[0]
    assert agreement["verdict"] == "disagree"
    assert agreement["real_threshold"] < 33 < 45 < agreement["model_threshold"]


def test_one_group_cannot_settle_it(sample):
    groups = sample.artists["group"][:10_000]
    assert verdicts(cg.sweep(sample, groups=groups, **NEAR_THE_CUTOFF)) == ["undecided"] * 4
