from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import credits_graph as cg
from credits_graph import study

AWKWARD_NAMES = [
    "Ty Dolla $ign",
    "$uicideboy$",
    "宇多田ヒカル",
    "방탄소년단",
    "Молчат Дома",
    "<b>Bold</b> & </script> Co",
    "=SUM(1)",
    "007",
    "Beyoncé",
]


@pytest.fixture(scope="package", autouse=True)
def small_model():
    """The SGC model at full size has tests of its own, and costs more than the rest of a report."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(study, "sgc_null", partial(study.sgc_null, samples=1, masses=600))
        yield


@pytest.fixture(scope="package")
def awkward_names():
    return AWKWARD_NAMES


@pytest.fixture(scope="package")
def catalogue():
    """A small demo whose most credited artists have the names above, in that order."""
    graph = cg.demo(1_500)
    names = graph.artists["name"].copy()
    most_credited = np.argsort(-graph.adjacency.in_degree, kind="stable")
    names.iloc[most_credited[: len(AWKWARD_NAMES)]] = AWKWARD_NAMES
    return replace(graph, artists=graph.artists.assign(name=names))


@pytest.fixture(scope="package")
def report(catalogue, small_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    assert cg.write_report(catalogue, folder, title="R&B <now>") == folder / "index.html"
    return folder
