from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest

import credits_graph as cg
from credits_graph import plots
from credits_graph.plots.labels import LogScale
from credits_graph.plots.style import panel

NAMES = ["Ty Dolla $ign", "$uicideboy$", "宇多田ヒカル", "방탄소년단", "Молчат Дома", "<b>&amp;"]


def words(figure):
    return set(ElementTree.fromstring(plots.to_svg(figure)).itertext())


def row_labels(figure):
    return [label.get_text() for label in figure.axes[0].get_yticklabels()]


@pytest.fixture(scope="module")
def star():
    """Each of the names credits the hub, which credits the first of them back."""
    return cg.from_arcs([*NAMES, "hub"], ["hub"] * len(NAMES) + NAMES[:1])


@pytest.mark.filterwarnings("error")
def test_names_are_drawn_literally_in_any_script(star):
    assert set(NAMES) <= words(plots.neighbourhood(star, "hub"))
    assert "$uicideboy$" in words(plots.degree_map(star, named=["$uicideboy$"]))
    labelled = plots.violins(pd.Series(range(len(NAMES))), pd.Series(NAMES))
    assert {f"{name} (1)" for name in NAMES} <= words(labelled)


def test_a_control_code_in_a_name_does_not_break_the_file(star):
    renamed = replace(star, artists=star.artists.assign(name="bell\x07\nboy"))
    assert "bell  boy" in words(plots.neighbourhood(renamed, "hub"))


def test_violins_fall_by_median_with_small_groups_last():
    values = pd.Series([*range(21), *range(100, 121), 1000, np.nan])
    groups = pd.Series(["low"] * 21 + ["high"] * 21 + ["tiny", "high"])
    figure = plots.violins(values, groups)
    assert row_labels(figure) == ["high (21)", "low (21)", "tiny (1)"]
    assert figure.axes[0].lines[0].get_xdata().tolist() == [110, 10, 1000]


def test_the_degree_map_counts_every_artist_once():
    graph = cg.demo(500)
    assert plots.degree_map(graph).axes[0].collections[0].get_array().sum() == 500


def test_verdicts_and_effects_are_drawn_the_right_way_round():
    values = pd.Series(np.r_[np.arange(100) % 4, np.arange(100) % 4 + 2, 9])
    comparison = cg.compare(values, pd.Series(["low"] * 100 + ["high"] * 100 + ["tiny"]))

    matrix = plots.verdict_matrix(comparison)
    assert row_labels(matrix) == ["high", "low"]
    (higher,) = [line for line in matrix.axes[0].lines if line.get_marker() == "^"]
    assert higher.get_xydata().tolist() == [[1, 0]]

    forest = plots.forest(comparison)
    assert row_labels(forest) == ["low (100)"] and "lower" in words(forest)
    ((effect, _),) = forest.axes[0].collections[-1].get_offsets()
    assert effect == pytest.approx(-2 / np.std(range(4)), abs=0.05)


def test_one_way_credits_run_from_row_to_column():
    artists = pd.DataFrame({"genres": ["jazz", "rock"]}, index=["a", "b"])
    matrix = cg.genre_matrix(cg.from_arcs(["a"], ["b"], artists=artists))
    figure = plots.credit_matrix(matrix, mutual=False)
    assert row_labels(figure) == ["jazz", "rock"]
    assert figure.axes[0].collections[0].get_array().tolist() == [[None, 1], [None, None]]


@pytest.mark.parametrize("values", [[0, 3, 4000], [1.1e-7, 1.3e-7], [2e-5, 0.4], [7, 8]])
def test_a_log_axis_has_ticks_that_say_where_they_stand(values):
    scale = LogScale.fitting(values)
    _, axes = panel(1)
    axes.set_xlim(*scale([min(values), max(values)]))
    scale.mark(axes.xaxis)
    powers = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", ",")
    labels = [label.get_text() for label in axes.get_xticklabels()]
    read = [float(t.replace("×10", "e").replace("10⁻", "1e⁻").translate(powers)) for t in labels]
    assert len(read) >= 2
    assert scale(read) == pytest.approx(axes.get_xticks())


def test_drawing_is_repeatable_and_changes_no_global_style(star):
    before = dict(matplotlib.rcParams)
    assert len({plots.to_svg(plots.degree_map(star)) for _ in range(2)}) == 1
    assert dict(matplotlib.rcParams) == before


def test_nothing_to_draw_gives_the_reason():
    with pytest.raises(cg.NotAvailable, match="no credits"):
        plots.degree_map(cg.from_arcs([], [], artists=["a"]))
