import codecs
import csv

import numpy as np
import pandas as pd
import pytest

from credits_graph.export import spreadsheet
from credits_graph.export.spreadsheet import write_csv


def written(frame, folder):
    write_csv(frame, folder / "table.csv")
    with (folder / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("dtype", ["str", object, "category"])
@pytest.mark.parametrize("text", ["=SUM(1)", "+44", "-M-", "@home", "\tx", " =1"])
def test_formulas_stay_text_in_cells_headers_and_the_index(tmp_path, text, dtype):
    frame = pd.DataFrame({text: [text]}, index=pd.Index([text], name="id"), dtype=dtype)
    assert written(frame, tmp_path) == [["id", f"'{text}"], [f"'{text}"] * 2]


def test_other_names_are_unchanged(tmp_path):
    names = ["NA", "007", "Earth, Wind & Fire", "Royce Da 5'9\"", "Jay-Z", "米津玄師", "a\nb"]
    assert written(pd.DataFrame({"name": names}), tmp_path)[1:] == [[name] for name in names]


def test_numbers_lists_and_gaps(tmp_path):
    frame = pd.DataFrame({"effect": [-0.5, np.nan], "genres": [("=a", "b"), None], "n": [-1, 2]})
    assert written(frame, tmp_path)[1:] == [["-0.5", "'=a; b", "-1"], ["", "", "2"]]


def test_a_table_with_no_rows_keeps_its_header(tmp_path):
    assert written(pd.DataFrame(columns=["a", "b"]), tmp_path) == [["a", "b"]]


@pytest.mark.parametrize(("name", "marked"), [("Bjork", False), ("Björk", True)])
def test_the_byte_order_mark_comes_only_where_excel_needs_it(tmp_path, name, marked):
    write_csv(pd.DataFrame({"name": [name]}), tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_bytes().startswith(codecs.BOM_UTF8) == marked


def test_a_failed_write_leaves_the_earlier_file(tmp_path, monkeypatch):
    def fill_the_disk(table, file):
        file.write(b"half")
        raise OSError("No space left on device")

    (tmp_path / "table.csv").write_text("earlier")
    monkeypatch.setattr(spreadsheet.csv, "write_csv", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        write_csv(pd.DataFrame({"a": [1]}), tmp_path / "table.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
