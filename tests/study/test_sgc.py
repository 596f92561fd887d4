import networkx as nx
import numpy as np
import pytest

import credits_graph as cg


def arcs_with_classes(graph):
    artists, arcs = graph.artists, graph.arcs()
    return arcs.assign(
        source_class=arcs["source"].map(artists["group"]),
        target_class=arcs["target"].map(artists["group"]),
        source_popularity=arcs["source"].map(artists["popularity"]),
    )


def credits_of_elites(graph):
    return arcs_with_classes(graph).query("source_class == 'masses' and target_class != 'masses'")


def test_the_default_sample_has_the_expected_size_and_popularity():
    graph = cg.sgc(seed=0)
    by_class = graph.artists.assign(in_degree=graph.adjacency.in_degree).groupby("group")
    assert by_class.size().to_dict() == {"celebrities": 16, "leaders": 16, "masses": 10_000}
    assert graph.n_arcs == pytest.approx(270_000, rel=0.01)
    assert by_class["in_degree"].mean()["leaders"] == pytest.approx(933, rel=0.03)
    assert by_class["popularity"].mean().tolist() == pytest.approx([100, 100, 19.87], abs=0.6)
    assert graph.artists["popularity"].max() == 100
    assert graph.adjacency.mutual.all()
    assert graph.summary.synthetic


def test_the_masses_have_the_degrees_of_networkx_barabasi_albert():
    graph = cg.sgc(masses=5000, attachments=3, celebrities=0, leaders=0)
    reference = nx.barabasi_albert_graph(5000, 3, seed=0)
    assert graph.n_arcs == 2 * reference.number_of_edges()
    degrees = np.array([degree for _, degree in reference.degree])
    for least in (4, 6, 10, 30):
        share = np.mean(graph.adjacency.in_degree >= least)
        assert share == pytest.approx(np.mean(degrees >= least), rel=0.1, abs=0.004)


def test_each_elite_is_a_clique_credited_from_its_own_side_of_the_cutoff():
    graph = cg.sgc(masses=2000, celebrities=5, leaders=7, cutoff=30, celebrity_probability=1)
    among = arcs_with_classes(graph).query("source_class != 'masses' and target_class != 'masses'")
    assert among.groupby(["source_class", "target_class"]).size().to_dict() == {
        ("celebrities", "celebrities"): 5 * 4,
        ("leaders", "leaders"): 7 * 6,
    }
    credits = credits_of_elites(graph)
    to_celebrity = credits["target_class"] == "celebrities"
    assert (to_celebrity == (credits["source_popularity"] > 30)).all()
    assert to_celebrity.sum() == 5 * (graph.artists["popularity"][:2000] > 30).sum()


@pytest.mark.parametrize("probability", [0, 0.05, 0.5])
def test_credits_are_returned_at_the_return_probability(probability):
    credits = credits_of_elites(cg.sgc(return_probability=probability, celebrity_probability=0.2))
    returned = credits.groupby("target_class")["mutual"].mean()
    assert returned.tolist() == pytest.approx([probability] * 2, abs=0.025)


def test_the_seed_fixes_the_sample():
    first, again, other = (cg.sgc(masses=200, seed=seed).arcs() for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize(
    "wrong", [{"masses": 12}, {"leaders": 1.5}, {"return_probability": 50}, {"cutoff": np.nan}]
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(cg.InputError, match=next(iter(wrong))):
        cg.sgc(**wrong)
