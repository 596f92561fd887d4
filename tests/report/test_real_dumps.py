import json

import pandas as pd
import pytest
from click.testing import CliRunner

from credits_graph.cli import report

DUMPS = {
    "webapi_rappers_2016 artists_2024": (
        (12_167, 27_968, 4_092),
        {
            "harmonic": ("Snoop Dogg", 2410.15),
            "pagerank": ("E-40", 0.0073152),
            "in_degree": ("E-40", 346),
        },
    ),
    "spotify_tracks_114k kaggle_160k_artists": (
        (29_855, 22_072, 702),
        {"harmonic": ("J Balvin", 298.194)},
    ),
    "webapi_crawl_2022": ((4_827, 9_594, 1_182), {}),
}


@pytest.mark.parametrize("names", DUMPS)
def test_the_report_on_a_real_dump(names, real_data, tmp_path):
    inputs = [str(real_data / name) for name in names.split()]
    run = CliRunner().invoke(report, [*inputs, "--owner", "first", "--out", str(tmp_path)])
    assert run.exit_code == 0, run.output

    counts, tops = DUMPS[names]
    summary = json.loads((tmp_path / "summary.json").read_bytes())
    artists = pd.read_parquet(tmp_path / "artists.parquet")
    assert (summary["n_artists"], summary["n_arcs"], artists["mutual"].sum()) == counts
    for measure, (name, value) in tops.items():
        top = artists.loc[artists[measure].idxmax()]
        assert (top["name"], top[measure]) == (name, pytest.approx(value, rel=1e-5))
    assert not summary["left_out"]

    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "looks like a sample" in page and "first credited artist" in page
    pairs = pd.read_csv(tmp_path / "comparisons.csv")
    assert (pairs["effect"].notna() | pairs["reason"].notna()).all()
