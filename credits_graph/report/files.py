"""The tables and the summary that are written beside the page."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import NotAvailable
from ..export.features import write_table
from ..export.folder import check_folder
from ..structure.reciprocity import graph_reciprocity
from ..study.verdicts import PAIR_COLUMNS
from .analysis import Analysis
from .blocks import Section
from .sections import reciprocity, source

PRODUCT = "report"
FORMAT = 1
"""Raised when a field or column is removed or changes its meaning, but not when one is added."""
PAGE, SUMMARY, FIGURES = "index.html", "summary.json", "figures"
SWEEP_COLUMNS = ["threshold", "group", "measure", "n", "mean", "sd", "low", "high"]


def _artists(analysis: Analysis) -> pd.DataFrame:
    artists = analysis.artists
    if not analysis.graph.directed:
        unknown = {"mutual": "Int64", "reciprocity": "float64", "reciprocity_defined": "boolean"}
        return artists.assign(**dict.fromkeys(unknown)).astype(unknown)
    values = artists["reciprocity"]
    return artists.assign(reciprocity=values.fillna(0), reciprocity_defined=values.notna())


# A table that the data cannot support is still written, with its columns and no rows.
TABLES: dict[str, tuple[Callable[[Analysis], pd.DataFrame], list[str]]] = {
    "artists.parquet": (_artists, []),
    "sweep.csv": (lambda analysis: analysis.sweep.table, SWEEP_COLUMNS),
    "comparisons.csv": (lambda analysis: analysis.comparisons.pairs, ["measure", *PAIR_COLUMNS]),
}
# The small results behind the page. In the summary, one that the data cannot support is null.
RESULTS: dict[str, Callable[[Analysis], Any]] = {
    "graph_reciprocity": lambda analysis: graph_reciprocity(analysis.graph),
    "returned_share": lambda analysis: analysis.returned_share,
    "reciprocity_by_genre": reciprocity.quartiles,
    "rewiring": lambda analysis: analysis.rewiring.table,
    "transitions": lambda analysis: analysis.sweep.transitions,
    "sweep_unfiltered": lambda analysis: analysis.sweep.unfiltered,
    "sweep_sizes": lambda analysis: analysis.sweep.sizes,
    "model_agreement": lambda analysis: analysis.model.agreement,
    "mutual_pairs": lambda analysis: analysis.mixing.mutual,
    "one_way_credits": lambda analysis: analysis.mixing.one_way,
    "collaboration_shares": lambda analysis: analysis.mixing.shares,
    "modularity": lambda analysis: analysis.communities.modularity,
    "pairs_by_distance": lambda analysis: analysis.distances.to_frame(),
}


def check_report_folder(folder: str | os.PathLike[str]) -> None:
    """Refuse a folder that cannot take a report, before any long work is done."""
    check_folder(folder, PRODUCT, [PAGE, SUMMARY, *TABLES, f"{FIGURES}/distances.svg"])


def write_data(analysis: Analysis, sections: list[Section], folder: Path) -> None:
    for name, (make, columns) in TABLES.items():
        write_table(_or_else(make, analysis, pd.DataFrame(columns=columns)), folder / name)

    graph, accuracy = analysis.graph, analysis.scores.attrs
    summary = {
        "format": FORMAT,
        "version": version("credits-graph"),
        "seed": int(analysis.seed),
        "n_artists": graph.n_artists,
        "n_arcs": graph.n_arcs,
        "directed": graph.directed,
        "synthetic": graph.summary.synthetic,
        "distances": {key: accuracy[key] for key in ("exact", "method", "error")},
        "caveats": source.caveats(analysis),
        "findings": {each.id: asdict(each.finding) for each in sections if each.finding},
        "left_out": {each.id: each.left_out for each in sections if each.left_out},
        "input": graph.summary.to_dict(),
        **{name: _plain(_or_else(make, analysis, None)) for name, make in RESULTS.items()},
    }
    text = json.dumps(summary, indent=1, ensure_ascii=False, allow_nan=False)
    (folder / SUMMARY).write_text(text + "\n", encoding="utf-8")


def _or_else(make: Callable[[Analysis], Any], analysis: Analysis, otherwise: Any) -> Any:
    try:
        return make(analysis)
    except NotAvailable:
        return otherwise


def _plain(result: pd.DataFrame | float | None) -> Any:
    """As JSON has it: a table is a list of rows, and NaN is null."""
    if not isinstance(result, pd.DataFrame):
        return None if pd.isna(result) else result
    table = result.reset_index(drop=result.index.name is None).astype(object)
    return table.where(table.notna(), None).to_dict("records")
