"""CSV files, Parquet files and DataFrames -> the table `cells`, with one text column per role."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from . import delimited
from .cells import load_cells
from .columns import Layout, not_recognised, recognise
from .delimited import Dialect
from .sources import NotADump, Source
from .workspace import Workspace, exact_paths, first_line

SAMPLE_ROWS = 40


def read_delimited(space: Workspace, files: list[int]) -> None:
    """Files with the same header are read as one table."""
    groups: dict[tuple[Dialect, Layout, bool], list[int]] = defaultdict(list)
    for file in files:
        source = space.sources[file]
        try:
            dialect, layout = delimited.find_header(source, space.options.columns)
        except NotADump as reason:
            space.finder.reject(source, str(reason))
        else:
            groups[dialect, layout, source.gzipped].append(file)
            space.counts["title rows above a header, skipped"] += dialect.titles
    for (dialect, layout, _), group in groups.items():
        _read_group(space, group, dialect, layout)


def _read_group(space: Workspace, files: list[int], dialect: Dialect, layout: Layout) -> None:
    def stage(sources: list[Source], dialect: Dialect) -> None:
        scan = dialect.scan(len(layout.header), sources[0].gzipped)
        rows = f"(SELECT {file_column(files)}, * FROM {scan})"
        stage_cells(space, layout, rows, exact_paths(sources))

    sources = [space.sources[file] for file in files]
    try:
        stage(sources, dialect)
    except (duckdb.InvalidInputException, duckdb.IOException):
        scratch = space.finder.scratch
        stage([delimited.tidied(one, dialect, layout, scratch) for one in sources], Dialect(",", 0))

    if any(layout.header):
        # Joining files end to end leaves their headers among the rows.
        last_two = sorted(layout.positions, key=lambda position: position[1])[-2:]
        space.count(
            "repeated header rows, skipped",
            "DELETE FROM cells WHERE " + " AND ".join(f'"{role}" = ?' for role, _ in last_two),
            *(layout.header[column] for _, column in last_two),
        )
    load_cells(
        space,
        layout,
        lambda source, role, value: delimited.line_of(source, dialect, layout.roles[role], value),
    )


def read_parquet(space: Workspace, files: list[int]) -> None:
    for file in files:
        source = space.sources[file]
        scan = "read_parquet($1, hive_partitioning = false)"
        try:
            sample = space.run(f"FROM {scan} LIMIT {SAMPLE_ROWS}", exact_paths([source])).df()
            if not (layout := _layout(space, source, sample)):
                continue
            names = ", ".join(f"c{column}" for column in range(len(layout.header)))
            rows = f"""(
                SELECT {file} AS file, CASE
                    WHEN regexp_matches(typeof(COLUMNS(*)), '[\\])]$') THEN to_json(COLUMNS(*))::TEXT
                    ELSE COLUMNS(*)::TEXT
                END
                FROM {scan}) AS renamed(file, {names})"""
            stage_cells(space, layout, rows, exact_paths([source]))
        except duckdb.OutOfMemoryException:
            raise
        except duckdb.Error as error:
            problem = f"the Parquet file is truncated or damaged ({first_line(error)})."
            raise source.error(problem) from None
        load_cells(space, layout)


def read_frames(space: Workspace, files: list[int]) -> None:
    for file in files:
        read_frame(space, file, space.sources[file].frame)


def read_frame(space: Workspace, file: int, frame: pd.DataFrame) -> None:
    if any(name is not None and name not in frame for name in frame.index.names):
        frame = frame.reset_index()
    if layout := _layout(space, space.sources[file], frame.head(SAMPLE_ROWS)):
        used = {f"c{column}": _text(frame.iloc[:, column]) for _, column in layout.positions}
        space.db.register("frame", pa.table(used))
        stage_cells(space, layout, f"(SELECT {file} AS file, * FROM frame)")
        load_cells(space, layout)


def stage_cells(space: Workspace, layout: Layout, rows: str, *parameters: Any) -> None:
    """Make `cells` from rows whose text columns are named c0, c1, ..."""
    roles = ", ".join(f'c{column} AS "{role}"' for role, column in layout.positions)
    space.run(f"CREATE OR REPLACE TABLE cells AS SELECT file, {roles} FROM {rows}", *parameters)


def file_column(files: Iterable[int]) -> str:
    """The position among all sources of the file that a DuckDB reader is on."""
    return f"{list(files)}[file_index::INTEGER + 1] AS file"


def _layout(space: Workspace, source: Source, sample: pd.DataFrame) -> Layout | None:
    header = [str(name) for name in sample.columns]
    rows = [[_cell(cell) for cell in row] for row in sample.itertuples(index=False)]
    layout = recognise(header, rows, space.options.columns)
    if layout is None:
        space.finder.reject(source, not_recognised(header))
    return layout


def _text(column: pd.Series) -> pa.Array:
    if column.dtype == object or isinstance(column.dtype, pd.ArrowDtype):
        column = column.map(_cell, na_action="ignore")
    elif pd.api.types.is_integer_dtype(column):
        return pa.array(column).cast(pa.string())
    return pa.array(column.astype("str"), pa.large_string())


def _cell(value: Any) -> str:
    if isinstance(value, set | frozenset):
        value = sorted(value)
    if isinstance(value, list | tuple | dict | np.ndarray):
        return json.dumps(value, ensure_ascii=False, default=_plain)
    return str(value)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
