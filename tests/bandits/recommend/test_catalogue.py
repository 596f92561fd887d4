import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bandits.recommend as br
import credits_graph as cg
from bandits import InputError
from bandits.recommend.links import Relation

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "features_format_1"


def partners(catalogue, artist):
    places, _ = catalogue.links.entries(catalogue.rows([artist]))
    ids = catalogue.ids[catalogue.links.columns[places]]
    return dict(zip(ids, catalogue.links.relations[places], strict=True))


def test_links_keep_their_direction(village):
    assert partners(village, "ann") == {
        "bo": Relation.MUTUAL,
        "cy": Relation.GUEST,
        "di": Relation.HOST,
    }
    assert partners(village, "flo") == {}


def test_format_1_tables_still_open():
    catalogue = br.Catalogue.open(FORMAT_1)
    [row] = catalogue.rows(["a07"])
    assert (len(catalogue), catalogue.names[row]) == (24, "MC Tallowick")
    assert catalogue.popularity[row] == pytest.approx(0.84)
    assert catalogue.labels.of(row) == ["east coast hip hop", "hip hop"]
    assert partners(catalogue, "a04")["a01"] == Relation.GUEST
    assert np.linalg.norm(catalogue.embedding[row]) == pytest.approx(1)


@pytest.mark.parametrize("format", ["parquet", "csv"])
@pytest.mark.parametrize("directed", [True, False])
def test_an_export_reads_back_whatever_the_names(tmp_path, format, directed):
    names = ["=1+1", "-M-", "N/A", "007", 'Two\nlines, "quoted"', "ノエリ"]
    artists = pd.DataFrame({"genres": [("trap", "rap")] + [()] * 5}, index=names)
    graph = cg.from_arcs(names[:-1], names[1:], artists=artists, directed=directed)
    cg.write_features(graph, tmp_path, format=format, dimensions=2)
    catalogue = br.Catalogue.open(tmp_path)
    assert catalogue.ids.tolist() == catalogue.names.tolist() == names
    assert catalogue.labels.of(0) == ["rap", "trap"]
    assert np.isnan(catalogue.popularity).all()
    assert partners(catalogue, "=1+1") == {"-M-": Relation.GUEST if directed else Relation.LINKED}


def test_a_table_saved_again_by_a_european_spreadsheet_reads_the_same(village_tables, folder_of):
    folder = folder_of(village_tables)
    artists = village_tables[0].assign(popularity=12.5).rename(columns=str.title)
    artists.to_csv(folder / "artists.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    catalogue = br.Catalogue.open(folder)
    assert catalogue.names.tolist() == artists["Name"].tolist()
    assert set(catalogue.popularity) == {0.125}


def test_ids_alone_are_enough():
    arcs = pd.DataFrame(columns=["source", "target"])
    recommender = br.Recommender(br.Catalogue.from_frames(pd.DataFrame({"id": [1, 2]}), arcs))
    recommender.like(1)
    assert recommender.playlist()["name"].tolist() == ["2"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda artists: artists.iloc[1:], "names 'ann', who is not in"),
        (lambda artists: pd.concat([artists, artists]), "distinct id"),
        (lambda artists: artists.iloc[:0], "no artists"),
        (lambda artists: artists.assign(popularity=101), "from 0 to 100"),
        (lambda artists: artists.assign(popularity="high"), "`popularity` cannot be read"),
        (lambda artists: artists.drop(columns="id"), "needs a header with `id`"),
    ],
)
def test_faulty_tables_are_refused(village_tables, folder_of, change, message):
    artists, arcs = village_tables
    with pytest.raises(InputError, match=message):
        br.Catalogue.open(folder_of([change(artists), arcs]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("features.json", json.dumps({"format": 2}), "format 2"),
        ("features.json", "{", "damaged"),
        ("features.json", json.dumps({"format": 1, "rows": {"artists.parquet": 9}}), "24 rows"),
        ("arcs.parquet", "cut short", "damaged"),
    ],
)
def test_newer_or_damaged_exports_are_refused(tmp_path, name, content, message):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        br.Catalogue.open(tmp_path)


def test_a_folder_without_tables_says_how_to_make_them(tmp_path):
    with pytest.raises(InputError, match="credits-graph features"):
        br.Catalogue.open(tmp_path)
