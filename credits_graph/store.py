"""Saving a graph as one Parquet file, and opening it.

The file is the artist table with two more list columns:

    __links   Each linked pair, once, in the row of its later artist. An entry is 4 times the gap
              from the partner before, plus 1 if the row credits the partner, plus 2 if the
              partner credits the row.
    __tracks  The songs behind each of the row's own arcs, in order of target.
"""

import json
import os
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray
from scipy import sparse

from .adjacency import Adjacency
from .atomic import replacing
from .errors import InputError
from .graph import CreditGraph
from .groups import distinct_entries
from .summary import ImportSummary

FORMAT_VERSION = 1
SUFFIX = ".credits"
VERSION_KEY, HEADER_KEY, CHECKSUM_KEY = b"credits_graph.format", b"credits_graph", b"crc32"
LINKS, TRACKS = "__links", "__tracks"
LABEL_COLUMNS = ["genres", "super_genres"]
FORWARD, BACKWARD, DIRECTION_BITS = 1, 2, 2
ROWS_PER_GROUP = 1 << 17


def save(graph: CreditGraph, path: str | os.PathLike[str]) -> None:
    try:
        table = _artist_table(graph.artists)
    except (pa.ArrowException, ValueError) as error:
        raise InputError(f"The artist table cannot be saved: {error}") from None
    table = table.append_column(LINKS, _encode(graph.adjacency))
    table = table.append_column(
        TRACKS, pa.ListArray.from_arrays(graph.adjacency.indptr, graph.tracks)
    )
    header = {
        "columns": list(map(str, graph.artists.columns)),
        "n_artists": graph.n_artists,
        "directed": bool(graph.directed),
        "summary": graph.summary.to_dict(),
    }
    metadata = {**table.schema.metadata, HEADER_KEY: json.dumps(header).encode()}
    metadata |= {VERSION_KEY: b"%d" % FORMAT_VERSION, CHECKSUM_KEY: _checksum(metadata)}
    with replacing(path) as draft:
        pq.write_table(
            table.replace_schema_metadata(metadata),
            draft,
            compression="zstd",
            row_group_size=ROWS_PER_GROUP,
            use_dictionary=[f"{name}.list.element" for name in (*LABEL_COLUMNS, TRACKS)],
            column_encoding={f"{LINKS}.list.element": "BYTE_STREAM_SPLIT"},
            write_page_checksum=True,
        )


def is_saved_graph(path: str | os.PathLike[str]) -> bool:
    """Whether the file is a saved graph or, by its suffix, was one before it was damaged."""
    try:
        return Path(path).suffix == SUFFIX or VERSION_KEY in (pq.read_schema(path).metadata or {})
    except pa.ArrowException, OSError:
        return False


def load(path: str | os.PathLike[str]) -> CreditGraph:
    with Path(path).open("rb"):  # A missing or forbidden file is not a damaged one.
        pass
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            header = _checked_header(file.schema_arrow.metadata or {}, path)
            return _decode_graph(file.read(), header)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: this saved graph is damaged ({error}).") from None


def _checksum(metadata: dict[bytes, bytes]) -> bytes:
    """Parquet's own checksums cover the data, but not the footer."""
    return b"%d" % zlib.crc32(metadata[HEADER_KEY] + metadata[b"pandas"])


def _checked_header(metadata: dict[bytes, bytes], path: str | os.PathLike[str]) -> dict[str, Any]:
    if (version := int(metadata[VERSION_KEY])) > FORMAT_VERSION:
        raise InputError(
            f"{path}: this graph was saved in format {version} by a newer release, and this one "
            f"reads up to format {FORMAT_VERSION}. Upgrade credits-graph."
        )
    if metadata[CHECKSUM_KEY] != _checksum(metadata):
        raise ValueError("its header fails its checksum")
    return json.loads(metadata[HEADER_KEY])


def _artist_table(artists: pd.DataFrame) -> pa.Table:
    table = pa.Table.from_pandas(artists.drop(columns=LABEL_COLUMNS), preserve_index=True)
    for column in LABEL_COLUMNS:
        codes, entries = distinct_entries(artists[column])
        table = table.append_column(column, pa.array(entries, pa.list_(pa.string())).take(codes))
    return table


def _decode_graph(table: pa.Table, header: dict[str, Any]) -> CreditGraph:
    table.validate(full=True)
    artists = table.drop_columns([LINKS, TRACKS, *LABEL_COLUMNS]).to_pandas().rename(columns=str)
    for column in LABEL_COLUMNS:
        artists[column] = _tuples(table[column])
    if len(artists) != header["n_artists"] or artists.index.name != "id":
        raise ValueError("artists are missing")

    adjacency = _decode(table[LINKS].combine_chunks())
    tracks = table[TRACKS].combine_chunks()
    if not np.array_equal(tracks.offsets, adjacency.indptr):
        raise ValueError("its track counts do not match its arcs")
    summary = ImportSummary.from_dict(header["summary"])
    return CreditGraph(
        artists[header["columns"]], adjacency, tracks.values.to_numpy(), header["directed"], summary
    )


def _tuples(lists: pa.ChunkedArray) -> NDArray[np.object_]:
    """Python objects are made for the distinct lists alone, which are few."""
    joined = pc.binary_join(lists, "\x1f").combine_chunks().dictionary_encode()
    codes = joined.indices.to_numpy()
    example = np.empty(len(joined.dictionary), np.intp)
    example[codes] = np.arange(len(codes))
    return np.fromiter(map(tuple, lists.take(example).to_pylist()), object)[codes]


def _encode(adjacency: Adjacency) -> pa.ListArray:
    forward, backward = (
        rows.to_scipy(np.full(rows.n_arcs, direction, np.uint8))
        for rows, direction in ((adjacency, FORWARD), (adjacency.transposed, BACKWARD))
    )
    links = sparse.tril(forward + backward, format="csr")
    gaps = np.diff(links.indices, prepend=0)
    row_starts = links.indptr[:-1][np.diff(links.indptr) > 0]
    gaps[row_starts] = links.indices[row_starts]
    return pa.ListArray.from_arrays(
        links.indptr, (gaps.astype(np.uint32) << DIRECTION_BITS) | links.data
    )


def _decode(links: pa.ListArray) -> Adjacency:
    """`from_pairs` checks every row number, before any compiled code can index with it."""
    starts, entries = links.offsets.to_numpy(), links.values.to_numpy()
    lengths = np.diff(starts)
    totals = np.concatenate([[0], np.cumsum(entries >> DIRECTION_BITS, dtype=np.int64)])
    partners = totals[1:] - np.repeat(totals[starts[:-1]], lengths)
    rows = np.repeat(np.arange(len(links), dtype=np.int32), lengths)
    if (partners >= rows).any():
        raise ValueError("a link points to no earlier artist")
    partners = partners.astype(np.int32)
    forward, backward = (entries & FORWARD) > 0, (entries & BACKWARD) > 0
    sources = np.concatenate([rows[forward], partners[backward]])
    targets = np.concatenate([partners[forward], rows[backward]])
    return Adjacency.from_pairs(len(links), sources, targets)[0]
