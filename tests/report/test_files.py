import json
import re
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

import credits_graph as cg

COMPARED = {"in_degree", "closeness", "lin", "harmonic", "pagerank", "reciprocity"}


@pytest.fixture(scope="module")
def summary(report):
    return json.loads((report / "summary.json").read_bytes())


@pytest.fixture(scope="module")
def network(catalogue):
    network = nx.from_pandas_edgelist(catalogue.arcs(), create_using=nx.DiGraph)
    network.add_nodes_from(catalogue.artists.index)
    return network


def test_the_summary_agrees_with_networkx(summary, network):
    assert (summary["n_artists"], summary["n_arcs"]) == (len(network), network.size())
    assert summary["returned_share"] == pytest.approx(nx.overall_reciprocity(network))
    assert summary["pairs_by_distance"][0] == {"distance": 1, "pairs": network.size()}
    assert summary["synthetic"] and summary["distances"]["exact"] and not summary["left_out"]


def test_format_1_keeps_its_fields_and_columns(report, summary):
    assert summary["format"] == 1
    fields = """version seed n_artists n_arcs directed synthetic distances caveats findings left_out
        input graph_reciprocity returned_share reciprocity_by_genre rewiring transitions
        sweep_unfiltered sweep_sizes model_agreement mutual_pairs one_way_credits
        collaboration_shares modularity pairs_by_distance"""
    assert set(fields.split()) <= set(summary)
    columns = """id name popularity followers genres super_genres in_degree closeness lin harmonic
        pagerank coreachable eigenvector out_degree mutual reciprocity reciprocity_defined"""
    assert set(columns.split()) <= set(pd.read_parquet(report / "artists.parquet"))


def test_every_artist_is_in_the_table_with_their_own_measures(report, catalogue, network):
    artists = pd.read_parquet(report / "artists.parquet").set_index("id")
    assert artists["name"].to_dict() == catalogue.artists["name"].to_dict()
    assert artists["in_degree"].to_dict() == dict(network.in_degree)
    assert artists["out_degree"].to_dict() == dict(network.out_degree)
    for artist in artists.index[:10]:
        distances = nx.shortest_path_length(network, target=artist).values()
        assert artists["harmonic"][artist] == pytest.approx(sum(1 / d for d in distances if d))
    assert artists["reciprocity"].tolist() == cg.reciprocity(catalogue).tolist()


def test_genre_medians_leave_out_undefined_reciprocity(report, summary):
    artists = pd.read_parquet(report / "artists.parquet")
    pop = artists[["pop" in genres for genres in artists["super_genres"]]]
    defined = pop.query("in_degree > 0 and out_degree > 0")
    (row,) = [row for row in summary["reciprocity_by_genre"] if row["group"] == "pop"]
    assert (row["n"], row["undefined"]) == (len(defined), len(pop) - len(defined))
    assert row["median"] == defined["reciprocity"].median()


def test_the_study_covers_every_threshold_and_measure(report):
    sweep, pairs = (pd.read_csv(report / name) for name in ("sweep.csv", "comparisons.csv"))
    assert sorted(set(sweep["threshold"])) == list(range(81))
    assert set(sweep["measure"]) == COMPARED - {"reciprocity"} | {"eigenvector"}
    assert set(pairs["measure"]) == COMPARED
    figures = {path.stem for path in (report / "figures").iterdir()}
    for kind in "genres", "verdicts", "effects":
        assert {f"{kind}_{measure}" for measure in COMPARED} <= figures
    for kind in "sweep", "model":
        assert {f"{kind}_{measure}" for measure in sweep["measure"]} <= figures


def test_every_figure_is_valid_is_on_the_page_and_says_that_it_is_synthetic(report):
    page = (report / "index.html").read_text(encoding="utf-8")
    shown = re.findall(r'<figure id="figure-(\w+)"', page)
    assert sorted(shown) == sorted(path.stem for path in (report / "figures").iterdir())
    for name in shown:
        assert "synthetic" in ElementTree.parse(report / f"figures/{name}.svg").getroot().itertext()
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))


def test_a_path_in_place_of_the_graph_is_explained(tmp_path):
    with pytest.raises(cg.InputError, match="takes a graph"):
        cg.write_report("tracks.csv", tmp_path)
