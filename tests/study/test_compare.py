import numpy as np
import pandas as pd
import pytest
from scipy import stats

import credits_graph as cg
from credits_graph.study.bayes import student_t


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def compared(samples, **options):
    values = pd.Series(np.concatenate(list(samples.values())))
    groups = pd.Series(np.repeat(list(samples), [len(sample) for sample in samples.values()]))
    return cg.compare(values, groups, **options)


def pair(a, b, **options):
    return compared({"a": a, "b": b}, **options).pairs.iloc[0]


def cohens_d(a, b):
    return (a.mean() - b.mean()) / np.sqrt((a.var() + b.var()) / 2)


def zero_laden(rng, zeros, n):
    return (rng.random(n) > zeros) * rng.uniform(1, 2, n)


def test_all_four_verdicts_on_continuous_data(rng):
    samples = {
        "a": rng.normal(0, 1, 6000),
        "b": rng.normal(0.5, 2, 6000),
        "c": rng.normal(0, 1, 6000),
        "d": stats.norm.ppf(np.linspace(0.01, 0.99, 30)),
    }
    result = compared(samples)
    verdicts = result.matrix()
    assert verdicts.loc["a", ["b", "c", "d"]].tolist() == ["lower", "equivalent", "undecided"]
    assert verdicts.loc["b", "c"] == verdicts.loc["b", "a"] == "higher"
    assert (result.pairs["model"] == "student-t").all()
    assert result.pairs.filter(like="p_").sum(axis=1).tolist() == pytest.approx([1] * 6)

    first = result.pairs.iloc[0]
    assert first["effect"] == pytest.approx(cohens_d(samples["a"], samples["b"]), abs=0.01)
    assert first["high"] - first["low"] == pytest.approx(2 * 1.96 * np.sqrt(2 / 6000), rel=0.1)
    turned = result.against("a").iloc[0]
    assert (turned["a"], turned["low"], turned["p_higher"]) == ("b", -first["high"], 1)

    import arviz

    posterior = result.to_arviz()
    assert posterior.posterior["effect"].sel(pair="a - b").mean() == pytest.approx(first["effect"])
    assert posterior.posterior["sigma"].sel(group="b").mean() == pytest.approx(2, abs=0.07)
    assert arviz.rhat(posterior)["effect"].max() < 1.01


def test_95_percent_intervals_cover_the_truth(rng):
    means = rng.normal(0, 0.3, 50)
    for model, draw in {
        "student-t": lambda mean: mean + rng.standard_t(6, 150),
        "bootstrap": lambda mean: np.round(2 * rng.normal(mean, np.sqrt(1 - 1 / 48), 150)) / 2,
    }.items():
        pairs = compared(dict(enumerate(map(draw, means))), draws=250).pairs
        truth = means[pairs["a"]] - means[pairs["b"]]
        assert (pairs["model"] == model).all()
        assert 0.89 < ((pairs["low"] < truth) & (truth < pairs["high"])).mean() < 0.995


@pytest.mark.parametrize("jitter", [0, 1e-9])
def test_ties_get_the_bootstrap_and_cohens_d(rng, jitter):
    a, b = (zero_laden(rng, zeros, 3000) + rng.normal(0, jitter, 3000) for zeros in (0.55, 0.9))
    result = pair(a, b)
    assert (result["model"], result["verdict"]) == ("bootstrap", "higher")
    assert result["effect"] == pytest.approx(cohens_d(a, b), abs=0.01)
    assert result["superiority"] == pytest.approx(stats.mannwhitneyu(a, b).statistic / 3000**2)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, n: zero_laden(rng, 0.97, n),
        lambda rng, n: np.log10(rng.zipf(1.8, n)),
        lambda rng, n: np.where(rng.random(n) < 0.01, 1e6, rng.poisson(0.5, n)),
    ],
    ids=["zeros", "heavy-tailed counts", "counts with outliers"],
)
def test_groups_drawn_alike_rarely_differ_at_any_size(rng, draw):
    samples = {k: draw(rng, n) for k, n in enumerate([20, 50, 300, 3000] * 15)}
    pairs = compared(samples, draws=100).pairs
    assert pairs["effect"].notna().mean() > 0.9
    assert pairs["verdict"].isin(["higher", "lower"]).mean() < 0.05


def test_one_tied_group_leaves_the_other_pairs_their_model(rng):
    result = compared({"a": rng.normal(size=50), "b": rng.normal(size=50), "c": np.zeros(50)})
    assert result.pairs["model"].tolist() == ["student-t", "bootstrap", "bootstrap"]


@pytest.mark.parametrize(("outlier", "digits"), [(1e4, 0), (-1e12, 0), (1e4, 9), (1e12, 9)])
def test_an_outlier_does_not_hide_an_effect(rng, outlier, digits):
    a, b = rng.normal([[0], [1]], 1, (2, 2000)).round(digits)
    result = pair(np.append(a, outlier), b)
    assert result["verdict"] == "lower"
    # Heavy tails take in the outlier, and a Student-t's sigma is then less than its sd.
    assert 0.95 < result["effect"] / cohens_d(a, b) < 1.15


def test_two_clusters_are_not_taken_for_one_with_outliers(rng):
    a, b = (100 * (rng.random(2000) < share) + rng.normal(size=2000) for share in (0.4, 0.6))
    result = pair(a, b)
    assert result["model"] == "bootstrap"
    assert result["effect"] == pytest.approx(cohens_d(a, b), abs=0.01)


def test_constant_groups():
    same = pair(np.full(100, 0.1), np.full(100, 0.3 - 0.2))
    assert (same["verdict"], same["model"]) == ("undecided", "none")
    assert "same value" in same["reason"]
    assert pair(np.zeros(100), np.ones(100))["verdict"] == "lower"


def test_a_few_zeros_do_not_prove_a_group_is_always_zero(rng):
    assert pair(np.zeros(20), zero_laden(rng, 0.9, 5000))["verdict"] == "undecided"
    assert pair(np.zeros(500), zero_laden(rng, 0.9, 5000))["verdict"] == "lower"


def test_a_verdict_that_the_ranks_contradict_is_withheld():
    result = pair(np.append(np.zeros(5000), 1e9), np.ones(5000))
    assert result["p_equivalent"] > 0.95
    assert (result["verdict"], "ranks" in result["reason"]) == ("undecided", True)


@pytest.mark.parametrize("size", [1, 2, 19])
def test_tiny_groups_get_no_verdict(rng, size):
    result = pair(rng.normal(10, 1, size), rng.normal(size=500))
    assert (result["verdict"], result["superiority"]) == ("undecided", 1)
    assert result["reason"] == f"a is too small (n = {size})"


def test_a_fit_that_has_not_converged_gives_no_verdict(rng, monkeypatch):
    monkeypatch.setattr(student_t, "MAX_TREE_DEPTH", 1)
    result = pair(rng.normal(5, 1, 500), rng.normal(size=500), draws=100)
    assert (result["verdict"], "converged" in result["reason"]) == ("undecided", True)


def test_overlapping_groups_count_each_member_in_each(rng):
    values = pd.Series(rng.poisson(3, 4000))
    groups = pd.Series([["a", "b"]] * 3000 + [["a"]] * 500 + ["b"] * 400 + [[]] * 50 + [None] * 50)
    result = cg.compare(values, groups).pairs.iloc[0]
    assert result[["n_a", "n_b", "shared", "overlap"]].tolist() == [3500, 3400, 3000, 3000 / 3400]
    assert result["verdict"] == "equivalent"


@pytest.mark.parametrize("digits", [0, 9])
def test_order_and_units_do_not_matter_but_the_seed_does(rng, digits):
    values = pd.Series(rng.normal(size=400).round(digits), [f"id{k}" for k in range(400)])
    groups = pd.Series([["a"], ["b"], ["a", "b"], ["b"]] * 100, values.index)
    pairs = cg.compare(values, groups).pairs
    assert pairs.equals(cg.compare(values[::-1], groups.explode()).pairs)
    assert not pairs.equals(cg.compare(values, groups, seed=1).pairs)
    rescaled = cg.compare(1e-6 + values * 1e-9, groups).pairs
    assert rescaled["effect"][0] == pytest.approx(pairs["effect"][0], abs=0.01)


def test_missing_values_are_left_out_and_counted():
    values = pd.Series([1, 2, None, 4, None], dtype="Int64")
    table = cg.compare(values, pd.Series(list("aaabc"))).groups
    assert table[["n", "missing", "mean"]].T.to_dict("list") == {"b": [1, 0, 4], "a": [2, 1, 1.5]}


def test_labels_stay_text_in_a_notebook():
    html = compared({"<i>": np.zeros(30), "b": np.ones(30)})._repr_html_()
    assert "&lt;i&gt;" in html
    assert "<i>" not in html


@pytest.mark.parametrize(
    ("values", "groups", "error", "message"),
    [
        (pd.Series([1, -np.inf]), pd.Series(["a", "b"]), cg.InputError, "log1p"),
        (pd.Series(["x", "y"]), pd.Series(["a", "b"]), cg.InputError, "must hold numbers"),
        (pd.Series([1, 2], ["p", "q"]), pd.Series(["a", "b"]), cg.InputError, "indexed by"),
        ([1, 2], ["a", "b"], cg.InputError, "Series"),
        (pd.Series([1, 2]), pd.Series(["a", "a"]), cg.NotAvailable, "Fewer than two"),
        (pd.Series(range(300)), pd.Series(range(300)), cg.NotAvailable, "too many"),
    ],
)
def test_unusable_input_names_its_cause(values, groups, error, message):
    with pytest.raises(error, match=message):
        cg.compare(values, groups)
