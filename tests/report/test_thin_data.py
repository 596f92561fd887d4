"""Whatever the graph lacks, the report is written, and each missing part gives its reason."""

import json
import re
from itertools import permutations

import pandas as pd
import pytest

import credits_graph as cg


def graph(arcs, artists="", directed=True, **columns):
    ids = sorted({*artists, *"".join(arcs)})
    table = pd.DataFrame({name: [value] * len(ids) for name, value in columns.items()}, index=ids)
    sources, targets = [arc[0] for arc in arcs], [arc[1] for arc in arcs]
    return cg.from_arcs(sources, targets, artists=table, directed=directed)


EVERY_ARC = ["".join(pair) for pair in permutations("abcdef", 2)]
CASES = {
    "empty": (graph([]), {"artists": "no artists", "top": "No artist credits"}),
    "no credits": (graph([], "ab", genres="rock", popularity=5), {"sweep": "No artist credits"}),
    "no genres": (graph(["ab", "ba", "bc"], popularity=5), {"centrality": "No artist has a genre"}),
    "one credit": (
        graph(["ab"], genres="rock"),
        {"sweep": "popularity", "rewiring": "undefined", "comparisons": "Fewer than two"},
    ),
    "undirected": (
        graph(["ab", "bc"], directed=False),
        dict.fromkeys(["degrees", "reciprocity", "rewiring", "citation"], "undirected"),
    ),
    "all alike": (
        graph(EVERY_ARC, genres="rock", popularity=1),
        {"rewiring": "undefined", "sweep": "Fewer than two"},
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("thin", "reasons"), CASES.values(), ids=CASES)
def test_missing_parts_give_their_reason(thin, reasons, tmp_path):
    page = cg.write_report(thin, tmp_path).read_text(encoding="utf-8")
    left_out = json.loads((tmp_path / "summary.json").read_bytes())["left_out"]
    for section, reason in reasons.items():
        assert reason in left_out[section]
        assert left_out[section] in page
    prose = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL)
    assert not re.findall(r"\b(?:nan|NaN|None|inf)\b", prose)

    artists = pd.read_parquet(tmp_path / "artists.parquet")
    assert len(artists) == thin.n_artists
    assert artists["reciprocity"].count() == thin.n_artists * thin.directed
    assert "threshold" in pd.read_csv(tmp_path / "sweep.csv")
    assert "verdict" in pd.read_csv(tmp_path / "comparisons.csv")
