"""Edge lists: their checks, their direction, and their arcs."""

import numpy as np
import pandas as pd
import pyarrow as pa

from ..adjacency import Adjacency, Ints
from ..errors import InputError
from .columns import Layout, claims_direction
from .numbering import Numbering
from .options import option
from .workspace import Locator, Workspace

Arcs = tuple[Ints, Ints, Ints]
"""Sources, targets and tracks."""

# Hand-typed lists are often in alphabetical order; this many pairs seldom are.
MIN_SORTED_PAIRS = 20
BATCH_ROWS = 100_000


def load_edges(space: Workspace, layout: Layout, locate: Locator | None) -> None:
    """Keep `cells`, and record a query for its sources, targets and tracks."""
    if not space.exists("cells"):
        return
    source = space.sources[space.value("SELECT min(file) FROM cells")]
    if space.options.until:
        raise source.error(f"an edge list has no release dates, which {option('until')} needs.")
    for end in ("source", "target"):
        blank = f"{end} IS NULL OR ({end} < '!' AND trim({end}) = '')"
        space.check("cells", end, blank, "is empty, but an edge needs two ends", locate)
    if not any(layout.header):
        space.note(f"{source.short_name} has no header; its two columns were read as edges.")

    directed = space.options.directed
    if directed is None and (reason := _why_undirected(space, layout)):
        directed = False
        space.note(
            f"{source.short_name} was read as undirected, since {reason}. "
            f"If it is not, set {option('directed')}."
        )

    table = f"edges_{len(space.edge_lists)}"
    if weight := _weight_role(space, layout, locate):
        tracks = f"as_count({weight})::INTEGER FROM {table}"
    elif "title" in layout.roles or "track_id" in layout.roles:
        song = "song_title(title)" if "title" in layout.roles else "track_id"
        tracks = f"greatest(count(DISTINCT {song}), 1)::INTEGER FROM {table} GROUP BY ALL"
    else:
        tracks = f"1 FROM {table}"
    space.run(f"ALTER TABLE cells RENAME TO {table}")
    space.edge_lists[f"SELECT source, target, {tracks}"] = directed is not False


def _weight_role(space: Workspace, layout: Layout, locate: Locator | None) -> str | None:
    not_a_count = "NOT coalesce(as_count({0}) BETWEEN 1 AND 1e9 AND as_count({0}) % 1 = 0, false)"
    if "tracks" in layout.roles:
        problem = "is not a number of songs, from 1 up"
        space.check("cells", "tracks", not_a_count.format("tracks"), problem, locate)
        return "tracks"
    if "weight" in layout.roles:
        if not space.exists(f"cells WHERE {not_a_count.format('weight')}"):
            return "weight"
        space.note("An edge list's weights are not all counts of songs, so they were left out.")
    return None


def _why_undirected(space: Workspace, layout: Layout) -> str | None:
    def always(condition: str) -> bool:
        return not space.exists(f"cells WHERE ({condition}) IS NOT true")

    if "direction" in layout.roles:
        for stated, reason in [("undirected", "its type column says so"), ("directed", None)]:
            if always(f"lower(trim(direction)) = '{stated}'"):
                return reason
    if "mutual" in layout.roles:
        # This package's arc tables leave `mutual` empty where the graph has no direction.
        return "it marks no arc as mutual or one-way" if always("present(mutual) IS NULL") else None
    if not claims_direction(layout):
        returned = "cells a SEMI JOIN cells b ON a.source = b.target AND a.target = b.source"
        if space.exists(f"{returned} WHERE a.source <> a.target"):
            return None
        return "its headers name no direction and no pair is returned"

    orders = ("trim({})", "lower(trim({}))", "try_cast({} AS DOUBLE)")
    if not any(always(f"{key.format('source')} <= {key.format('target')}") for key in orders):
        return None
    pairs, nodes = space.row(
        """
        WITH pairs AS (SELECT DISTINCT source, target FROM cells WHERE source <> target),
            nodes AS (SELECT source FROM pairs UNION SELECT target FROM pairs)
        SELECT count(*), (SELECT count(*) FROM nodes) FROM pairs
        """
    )
    # A chain, a star or any other tree is naturally numbered from its root.
    if pairs >= MIN_SORTED_PAIRS and pairs != nodes - 1:
        return f"each of its {pairs:,} pairs has the smaller id first"
    return None


def is_directed(space: Workspace) -> bool:
    if space.options.directed is not None:
        return space.options.directed
    directions = set(space.edge_lists.values())
    if False in directions and (True in directions or space.exists("tracks")):
        raise InputError(
            f"{', '.join(space.finder.origins)}: the input mixes an undirected edge list with "
            "directed credits. Read them apart, or drop every direction with directed=False "
            "(--undirected)."
        )
    return False not in directions


def mention_ends(space: Workspace) -> list[Arcs]:
    """Add the edges' ends to `mentions`, and return batches of edges between those.

    End k is mention -1 - k, apart from the mentions on tracks.
    """
    numbering = Numbering()
    edges = space.db.sql(" UNION ALL ".join(space.edge_lists)).to_arrow_reader(BATCH_ROWS)
    batches = [
        (numbering.codes(batch[0]), numbering.codes(batch[1]), batch[2].to_numpy())
        for batch in edges
    ]
    texts = pa.chunked_array(numbering.texts)
    space.db.register("ends", pa.table({"code": np.arange(len(texts)), "text": texts}))
    ends = "clean_id(text), NULL" if _ends_are_ids(space) else "NULL, bare(clean(text))"
    space.run(f"INSERT INTO mentions SELECT -1 - code, {ends}, 0, false FROM ends")
    return batches


def _ends_are_ids(space: Workspace) -> bool:
    def n_known(column: str, cleaned: str) -> int:
        known = f"SELECT {column} FROM mentions UNION ALL SELECT {cleaned}({column}) FROM artists"
        return space.value(f"SELECT count(*) FROM ends WHERE {cleaned}(text) IN ({known})")

    if space.exists("mentions") or space.exists("artists"):
        as_ids, as_names = n_known("id", "clean_id"), n_known("name", "clean")
        if as_ids != as_names:
            return as_ids > as_names
    return not space.exists(r"ends WHERE NOT regexp_full_match(text, ' *[\w:/.]+ *')")


def add_edges(
    space: Workspace, n_nodes: int, batches: list[Arcs], track_arcs: Arcs
) -> tuple[Adjacency, Ints]:
    """Each arc once, with its largest count of songs: a repeated row adds nothing."""
    known = space.run("SELECT -1 - mention AS code, node FROM node_of WHERE code >= 0").fetchnumpy()
    node_of = np.full(space.value("SELECT count(*) FROM ends"), -1, np.int32)
    node_of[known["code"]] = known["node"]
    for batch in batches:
        for ends in batch[:2]:
            node_of.take(ends, out=ends)
    sources, targets, tracks = map(np.concatenate, zip(track_arcs, *batches, strict=True))
    real = (sources >= 0) & (targets >= 0)
    if not real.all():
        space.counts["credits to placeholders, dropped"] += int((~real).sum())
        sources, targets, tracks = sources[real], targets[real], tracks[real]

    n_loops = int((sources == targets).sum())
    adjacency, sums = Adjacency.from_pairs(n_nodes, sources, targets, tracks)
    n_repeats = len(sources) - n_loops - adjacency.n_arcs
    space.counts["edges from an artist to itself, dropped"] += n_loops
    space.counts["repeated edges, counted once"] += n_repeats
    if n_repeats and (tracks > 1).any():
        arcs = pd.DataFrame({"source": sources, "target": targets, "tracks": tracks})
        sums = arcs[sources != targets].groupby(["source", "target"])["tracks"].max().to_numpy()
    elif n_repeats:
        sums.fill(1)
    return adjacency, sums.astype(np.int32, copy=False)
