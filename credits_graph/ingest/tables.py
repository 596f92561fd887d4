"""CSV files, Parquet files and DataFrames -> the table `cells`, with one text column per role."""

import json
from collections import defaultdict
from numbers import Integral
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from . import delimited
from .cells import load_cells, stage_cells
from .columns import Layout, not_recognised, recognise
from .delimited import Dialect
from .sources import Source
from .workspace import Workspace, exact_path, first_line

SAMPLE_ROWS = 40


def read_delimited(space: Workspace, files: list[int]) -> None:
    """Files with the same header are read as one table."""
    groups: dict[tuple[Dialect, Layout], list[int]] = defaultdict(list)
    for file in files:
        with space.finder.examining(space.sources[file]):
            dialect, layout = delimited.find_header(space.sources[file], space.options.columns)
            groups[dialect, layout].append(file)
            space.counts["title rows above a header, skipped"] += dialect.titles
    for (dialect, layout), group in groups.items():
        _read_group(space, group, dialect, layout)


def _read_group(space: Workspace, files: list[int], dialect: Dialect, layout: Layout) -> None:
    def stage(paths: list[Path], dialect: Dialect) -> None:
        file = f"{files}[file_index::INTEGER + 1]" if len(files) > 1 else files[0]
        rows = f"(SELECT {file} AS file, * FROM {dialect.scan(len(layout.header))})"
        stage_cells(space, layout, rows, [exact_path(path) for path in paths])

    def locate(source: Source, role: str, value: str) -> int | None:
        return delimited.line_of(source, dialect, layout.roles[role], value)

    sources = [space.sources[file] for file in files]
    try:
        stage([source.path for source in sources], dialect)
        # Two stray quotes, rows apart, pass for one cell that holds all between them.
        is_sound = dialect.delimiter != "\t" or not space.exists(
            "cells WHERE " + " OR ".join(f"""contains("{role}", e'\\t')""" for role in layout.roles)
        )
    except duckdb.InvalidInputException, duckdb.IOException:
        is_sound = False
    if not is_sound:
        copies = []
        for source in sources:
            with space.finder.examining(source):
                copies.append(delimited.tidied(source, dialect, layout, space.finder.scratch))
        stage(copies, Dialect(",", 0))

    if any(layout.header):
        # Joining files end to end leaves their headers among the rows.
        last_two = sorted(layout.positions, key=lambda position: position[1])[-2:]
        space.count(
            "repeated header rows, skipped",
            "DELETE FROM cells WHERE " + " AND ".join(f'"{role}" = ?' for role, _ in last_two),
            *(layout.header[column] for _, column in last_two),
        )
    load_cells(space, layout, locate)


def read_parquet(space: Workspace, files: list[int]) -> None:
    scan = "read_parquet($1, hive_partitioning = false)"
    as_text = """CASE
        WHEN regexp_matches(typeof(COLUMNS(*)), '[\\])]$') THEN to_json(COLUMNS(*))::TEXT
        ELSE COLUMNS(*)::TEXT
    END"""
    for file in files:
        source = space.sources[file]
        with space.finder.examining(source):
            try:
                path = exact_path(source.path)
                layout = _layout(space, space.run(f"FROM {scan} LIMIT {SAMPLE_ROWS}", path).df())
                names = ", ".join(f"c{column}" for column in range(len(layout.header)))
                rows = f"(SELECT {file}, {as_text} FROM {scan}) AS renamed(file, {names})"
                stage_cells(space, layout, rows, path)
            except duckdb.OutOfMemoryException:
                raise
            except duckdb.Error as error:
                problem = f"the Parquet file is truncated or damaged ({first_line(error)})."
                raise source.error(problem) from None
            load_cells(space, layout)


def read_frames(space: Workspace, files: list[int]) -> None:
    for file in files:
        with space.finder.examining(space.sources[file]):
            read_frame(space, file, space.sources[file].frame)


def read_frame(space: Workspace, file: int, frame: pd.DataFrame) -> None:
    if any(name is not None and name not in frame for name in frame.index.names):
        frame = frame.reset_index()
    layout = _layout(space, frame.head(SAMPLE_ROWS))
    used = {f"c{column}": _text(frame.iloc[:, column]) for _, column in layout.positions}
    space.db.register("frame", pa.table(used))
    stage_cells(space, layout, f"(SELECT {file} AS file, * FROM frame)")
    load_cells(space, layout)


def _layout(space: Workspace, sample: pd.DataFrame) -> Layout:
    header = [str(name) for name in sample.columns]
    rows = sample.astype(object).where(sample.notna(), "").map(_cell).to_numpy().tolist()
    layout = recognise(header, rows, space.options.columns)
    if layout is None:
        raise not_recognised(header)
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
    if isinstance(value, list | tuple | np.ndarray):
        value = [str(item) if isinstance(item, Integral) else item for item in value]
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=_plain)
    return str(value)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
