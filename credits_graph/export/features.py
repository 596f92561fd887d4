"""The feature tables: what a recommender needs to know about a graph, in a versioned schema."""

import json
import os
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ..atomic import replacing
from ..centrality.measures import centralities
from ..centrality.methods import Method
from ..errors import InputError
from ..graph import ARTIST_COLUMNS, CreditGraph
from ..groups import distinct_entries
from ..inputs import require_count
from ..structure.communities import communities
from ..structure.reciprocity import reciprocity_counts
from ..workers import map_tasks
from .embedding import embed
from .folder import check_folder, replacing_files
from .matrix import feature_matrix
from .spreadsheet import write_csv

FORMAT = 1
"""It goes up when a column is removed or changes its meaning, but not when one is added."""
MANIFEST = "features.json"
TABLES = ["artists", "arcs", "matrix"]
MEASURES = ["closeness", "lin", "harmonic", "coreachable", "pagerank", "eigenvector"]
LABEL_COLUMNS = ["genres", "super_genres"]


def features(
    graph: CreditGraph,
    *,
    dimensions: int = 32,
    keep_undated: bool = False,
    method: Method = "auto",
    seed: int = 0,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """One row per artist id: metadata, centralities, reciprocity, community and embedding.

    What is unknown or undefined is missing, never 0. docs/features.md describes each column.

    Args:
        dimensions: The length of the embedding.
        keep_undated: Popularity, followers and an artist table's genres describe the day of the
            dump, so they are withheld from a graph that was read with `until`. Set this to keep
            them.
        method: As in `geometric`, like `executor`.
    """
    require_count(1, dimensions=dimensions)
    table = graph.artists[ARTIST_COLUMNS]
    withheld = [] if keep_undated else _undated_columns(graph)
    for column in withheld:
        table[column] = [()] * len(table) if column in LABEL_COLUMNS else np.nan

    has_credits = graph.adjacency.in_degree + graph.adjacency.out_degree > 0
    measures = centralities(graph, measures=MEASURES, method=method, seed=seed, executor=executor)
    community = communities(graph, seed=seed).membership.astype("Int64").where(has_credits)
    embedding = pd.DataFrame(embed(graph, dimensions=dimensions, seed=seed), index=table.index)
    parts = [table, _reciprocity(graph), measures, community, embedding.add_prefix("embedding_")]
    table = pd.concat(parts, axis=1)
    table.attrs = {"format": FORMAT, "exact": bool(measures.attrs["exact"]), "withheld": withheld}
    return table


def write_features(
    graph: CreditGraph,
    folder: str | os.PathLike[str],
    *,
    format: Literal["parquet", "csv"] = "parquet",
    seed: int = 0,
    **options: Any,
) -> list[Path]:
    """Write the `artists`, `arcs` and `matrix` tables and their manifest, and return the paths.

    The files replace an earlier export all together, and never replace anything else. The other
    options are those of `features`.
    """
    if format not in ("parquet", "csv"):
        raise InputError(f"`format` must be 'parquet' or 'csv', not {format!r}.")
    names = [f"{table}.{format}" for table in TABLES]
    check_folder(folder, "features", [*names, MANIFEST])

    artists = features(graph, seed=seed, **options)
    tables = dict(zip(names, [artists, arc_table(graph), feature_matrix(artists)], strict=True))
    manifest = {
        **artists.attrs,
        "rows": {name: len(table) for name, table in tables.items()},
        "directed": graph.directed,
        "synthetic": graph.summary.synthetic,
        "until": graph.summary.until,
        "seed": int(seed),
    }
    with replacing_files(folder, "features") as draft:
        list(map_tasks(lambda _, name: write_table(tables[name], draft / name), None, names))
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    return [Path(folder).expanduser() / name for name in [*names, MANIFEST]]


def arc_table(graph: CreditGraph) -> pd.DataFrame:
    """`graph.arcs()`, with `mutual` missing if the input had no direction."""
    arcs = graph.arcs()
    if not graph.directed:
        arcs["mutual"] = pd.Series(index=arcs.index, dtype="boolean")
    return arcs


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write CSV or Parquet, by the suffix, atomically. The index is a column if it has a name."""
    if path.suffix.lower() == ".csv":
        write_csv(table, path)
        return
    if table.index.name:
        table = table.reset_index()
    labelled = [column for column in table if column in LABEL_COLUMNS]
    arrow = pa.Table.from_pandas(table.drop(columns=labelled), preserve_index=False)
    for column in labelled:
        # The explicit type keeps the schema the same when no artist has a genre.
        codes, entries = distinct_entries(table[column])
        lists = pa.array([list(map(str, entry)) for entry in entries], pa.list_(pa.string()))
        arrow = arrow.add_column(table.columns.get_loc(column), column, lists.take(codes))
    with replacing(path) as draft:
        pq.write_table(arrow, draft, use_dictionary=False, write_page_checksum=True)


def _undated_columns(graph: CreditGraph) -> list[str]:
    """What may tell of the time after `until`. Genres taken from admitted tracks cannot."""
    if not graph.summary.until:
        return []
    return ["popularity", "followers", *(LABEL_COLUMNS if graph.summary.genres != "track" else [])]


def _reciprocity(graph: CreditGraph) -> pd.DataFrame:
    if graph.directed:
        counts = reciprocity_counts(graph)
        counts["reciprocity"] = counts["reciprocity"].where(counts["defined"])
    else:
        degree = graph.adjacency.in_degree.astype(np.int64)
        counts = pd.DataFrame({"in_degree": degree, "out_degree": degree}, graph.artists.index)
    columns = ["in_degree", "out_degree", "mutual", "reciprocity"]
    return counts.reindex(columns=columns).astype({"mutual": "Int64"})
