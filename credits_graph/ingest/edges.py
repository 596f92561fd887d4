"""Edge lists: their checks, their direction, and their arcs as numbers."""


from ..adjacency import Ints
from .columns import Layout, claims_direction
from .options import option
from .workspace import Locator, Workspace

# Hand-typed lists are often in alphabetical order; this many pairs seldom are.
MIN_SORTED_PAIRS = 30


def load_edges(space: Workspace, layout: Layout, locate: Locator | None) -> None:
    """Keep `cells` as a table of source, target and, if it says so, tracks."""
    roles = layout.roles
    first_file = space.value("SELECT min(file) FROM cells")
    if first_file is None:
        return
    source = space.sources[first_file]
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
    table = f"edges_{len(space.edge_tables)}"
    space.edge_tables[table] = directed is not False

    if weight := _weight_role(space, layout, locate):
        columns = f"as_count({weight})::INTEGER AS tracks FROM cells"
    elif song := ("song_title(title)" if "title" in roles else "track_id" * ("track_id" in roles)):
        columns = f"greatest(count(DISTINCT {song}), 1)::INTEGER AS tracks FROM cells GROUP BY ALL"
    else:
        space.run(f"ALTER TABLE cells RENAME TO {table}")
        space.run(f"ALTER TABLE {table} ADD COLUMN tracks INTEGER DEFAULT 1")
        return
    space.run(f"CREATE TABLE {table} AS SELECT source, target, {columns}")


def _weight_role(space: Workspace, layout: Layout, locate: Locator | None) -> str | None:
    not_a_count = "NOT coalesce(as_count({0}) BETWEEN 1 AND 1e9 AND as_count({0}) % 1 = 0, false)"
    if "tracks" in layout.roles:
        problem = "is not a number of songs, from 1 up"
        space.check("cells", "tracks", not_a_count.format("tracks"), problem, locate)
        return "tracks"
    if "weight" in layout.roles:
        if not space.row(f"FROM cells WHERE {not_a_count.format('weight')} LIMIT 1"):
            return "weight"
        space.note("An edge list's weights are not all counts of songs, so they were left out.")
    return None


def _why_undirected(space: Workspace, layout: Layout) -> str | None:
    def never(condition: str) -> bool:
        return not space.row(f"FROM cells WHERE {condition} LIMIT 1")

    if "direction" in layout.roles:
        for stated, reason in [("undirected", "its type column says so"), ("directed", None)]:
            if never(f"lower(trim(direction)) IS DISTINCT FROM '{stated}'"):
                return reason
    if "mutual" in layout.roles:
        # This package's arc tables leave `mutual` empty where the graph has no direction.
        return "it marks no arc as mutual or one-way" if never("mutual <> ''") else None
    if not claims_direction(layout):
        returned = "source < target AND (target, source) IN (SELECT (source, target) FROM cells)"
        return "its headers name no direction and no pair is returned" if never(returned) else None

    orders = ("trim({})", "lower(trim({}))", "try_cast({} AS DOUBLE)")
    ascending = [f"{order.format('source')} <= {order.format('target')}" for order in orders]
    if not any(never(f"({test}) IS NOT true") for test in ascending):
        return None
    pairs, nodes = space.row(
        """
        WITH pairs AS (SELECT DISTINCT source, target FROM cells WHERE source <> target)
        SELECT count(*), (SELECT count(*) FROM (SELECT source FROM pairs UNION SELECT target FROM pairs))
        FROM pairs
        """
    )
    # A chain, a star or any other tree is naturally numbered from its root.
    if pairs >= MIN_SORTED_PAIRS and pairs != nodes - 1:
        return f"each of its {pairs:,} pairs has the smaller id first"
    return None


def number_ends(space: Workspace) -> tuple[Ints, Ints, Ints]:
    """Make `ends(code, text)`, and return every edge's source code, target code and tracks."""
    edges = " UNION ALL ".join(f"SELECT source, target, tracks FROM {t}" for t in space.edge_tables)
    space.run(
        f"""
        CREATE VIEW edges AS {edges};
        CREATE TABLE texts AS SELECT source AS text FROM edges UNION SELECT target FROM edges;
        CREATE VIEW ends AS SELECT rowid::INTEGER AS code, text FROM texts
        """
    )
    arcs = space.run(
        """
        SELECT a.code AS source, b.code AS target, tracks
        FROM edges JOIN ends a ON a.text = source JOIN ends b ON b.text = target
        """
    ).fetchnumpy()
    return arcs["source"], arcs["target"], arcs["tracks"]
