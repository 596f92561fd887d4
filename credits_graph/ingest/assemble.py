"""The one piece of code that makes a graph from `tracks`, `artists` and the edge lists."""

import numpy as np

from ..adjacency import Ints
from ..errors import InputError
from . import dates, edges, identity, names
from .options import MAX_ARTISTS_ON_TRACK, option
from .workspace import Workspace

Arcs = tuple[Ints, Ints, Ints]
"""Sources, targets and tracks."""

OWNER_NOTES = {
    "album": "Each song belongs to its album's artists, who credit everyone listed on it.",
    "first": "Each song belongs to its first credited artist, who credits the others.",
    "mixed": "Each song belongs to its album's artists where the input names them, and otherwise "
    "to its first credited artist. They credit everyone listed on it.",
}


def prepare_tracks(space: Workspace) -> None:
    """Leave in `tracks` the rows that count, each with its complete lists."""
    if space.options.until:
        dates.keep_until(space, space.options.until)
    reason = """coalesce(skip, CASE
        WHEN coalesce(len(artist_ids), 0) + coalesce(len(artist_names), 0) = 0
        THEN 'tracks without artists' END)"""
    skipped = space.run(f"DELETE FROM tracks WHERE {reason} IS NOT NULL RETURNING {reason}").df()
    for why, number in skipped.iloc[:, 0].value_counts().sort_index().items():
        space.counts[f"{why}, skipped"] += number

    if found := space.row(
        f"""
        SELECT file, coalesce(title, id), greatest(
            len(artist_ids), len(artist_names), len(album_artist_ids), len(album_artist_names)
        ) AS n FROM tracks WHERE n > {MAX_ARTISTS_ON_TRACK} LIMIT 1
        """
    ):
        file, title, length = found
        raise space.sources[file].error(
            f"the track {title!r:.60} lists {length:,} artists; "
            f"the limit is {MAX_ARTISTS_ON_TRACK:,}."
        )
    names.mend_lists(space)
    names.add_guests(space)


def make_arcs(space: Workspace) -> tuple[Arcs, str | None]:
    """Number the artists. Return the arcs between them, and the owner rule that applied."""
    has_tracks = bool(space.row("SELECT 1 FROM tracks LIMIT 1"))
    _list_mentions(space)
    edge_arcs = _mention_ends(space) if space.edge_tables else None
    all_artists = space.options.all_artists
    if all_artists is None:
        all_artists = not has_tracks and not space.options.until
    identity.make_nodes(space, all_artists=all_artists)

    parts, owner = [], None
    if has_tracks:
        owner = _make_credits(space)
        space.note(OWNER_NOTES[owner])
        parts.append(_track_arcs(space))
    if edge_arcs:
        parts.append(_edge_arcs(space, edge_arcs))
    if not parts:
        space.note("The input lists artists but no tracks or edges, so the graph has no arcs.")
        return (np.empty(0, np.int32),) * 3, None
    sources, targets, tracks = map(np.concatenate, zip(*parts, strict=True))
    return (_distinct(space, (sources, targets, tracks)) if edge_arcs else parts[0]), owner


def is_directed(space: Workspace) -> bool:
    if space.options.directed is not None:
        return space.options.directed
    directions = set(space.edge_tables.values())
    if False in directions and (True in directions or space.row("SELECT 1 FROM tracks LIMIT 1")):
        raise InputError(
            "The input mixes an undirected edge list with directed credits. Read them apart, or "
            f"set {option('directed', 'undirected')} to false to drop every direction."
        )
    return False not in directions


def _list_mentions(space: Workspace) -> None:
    """Each distinct way in which the tracks name an artist. An album's artists have position 0."""
    on_album = """
        UNION ALL SELECT rowid, 0, unnest(album_artist_ids), unnest(album_artist_names) FROM tracks"""
    space.run(
        f"""
        CREATE TABLE billing AS
        SELECT rowid AS track,
            unnest(range(1, greatest(len(artist_ids), len(artist_names)) + 1))::SMALLINT AS position,
            unnest(artist_ids) AS id, unnest(artist_names) AS name
        FROM tracks {on_album if space.options.owner == "album" else ""};

        CREATE TABLE spellings AS SELECT id, name, count(*) AS uses FROM billing GROUP BY ALL;
        CREATE TABLE mentions AS
        SELECT rowid::INTEGER AS mention, clean_id(id) AS id, clean(name) AS name, uses FROM spellings
        """
    )
    space.count(
        "credits with neither id nor name, skipped",
        "SELECT sum(uses) FROM mentions WHERE id IS NULL AND name IS NULL",
    )


def _mention_ends(space: Workspace) -> Arcs:
    """Add the edges' ends to `mentions`, and return the edges between mentions."""
    sources, targets, tracks = edges.number_ends(space)
    first = space.value("SELECT count(*) FROM mentions")
    # The ends are ids if they are numbers or any is a known id. Otherwise they may be names.
    are_numbers = not space.row(
        r"FROM ends WHERE NOT regexp_full_match(text, ' *\d+(\.0+)? *') LIMIT 1"
    )
    text = r"regexp_extract(text, '\d+')" if are_numbers else "clean_id(text)"
    space.run(f"CREATE TABLE cleaned AS SELECT code, {text} AS text FROM ends")
    are_ids = are_numbers or space.row(
        """
        FROM cleaned
        SEMI JOIN (SELECT id FROM mentions UNION ALL SELECT clean_id(id) FROM artists) ON id = text
        LIMIT 1
        """
    )
    space.run(
        f"INSERT INTO mentions (mention, {'id' if are_ids else 'name'}, uses) "
        f"SELECT code + {first}, text, 0 FROM cleaned"
    )
    return sources + first, targets + first, tracks


def _make_credits(space: Workspace) -> str:
    """Make `credits(track, position, node)` and `owners(track, node)`; name the rule that applied."""
    space.run(
        """
        CREATE TABLE credits AS
        SELECT track, position, node
        FROM billing b
        JOIN spellings s ON b.id IS NOT DISTINCT FROM s.id AND b.name IS NOT DISTINCT FROM s.name
        JOIN node_of ON mention = s.rowid;
        DROP TABLE billing;

        CREATE TABLE spans AS
        SELECT track, min(position) AS owner_position, min(node) <> max(node) AS is_shared
        FROM credits GROUP BY track
        """
    )
    space.count(
        "repeated tracks, counted once", "SELECT count(id) - count(DISTINCT id) FROM tracks"
    )
    by_album, by_first = space.row(
        "SELECT bool_or(owner_position = 0), bool_or(owner_position > 0) FROM spans"
    )
    return "first" if not by_album else "mixed" if by_first else "album"


def _track_arcs(space: Workspace) -> Arcs:
    """An arc's weight counts songs. Tracks that share an ISRC, an id or a title are one song."""
    arcs = space.run(
        """
        WITH shared AS (
            SELECT track, owner_position, id, upper(isrc) AS isrc, song_title(title) AS title
            FROM spans JOIN tracks ON tracks.rowid = track WHERE is_shared
        ), songs AS MATERIALIZED (
            SELECT track, owner_position, coalesce(
                min(hash(title)) FILTER (title IS NOT NULL)
                    OVER (PARTITION BY hash(coalesce(isrc, id, title))),
                hash(coalesce(isrc, id))
            ) AS song
            FROM shared
        )
        SELECT owner.node AS source, guest.node AS target, count(DISTINCT song)::INTEGER AS tracks
        FROM songs
        JOIN credits owner ON owner.track = songs.track AND owner.position = owner_position
        JOIN credits guest ON guest.track = songs.track AND guest.position > 0
        WHERE owner.node <> guest.node
        GROUP BY ALL
        """
    ).fetchnumpy()
    return arcs["source"], arcs["target"], arcs["tracks"]


def _edge_arcs(space: Workspace, arcs: Arcs) -> Arcs:
    known = space.run("FROM node_of").fetchnumpy()
    node_of = np.full(space.value("SELECT count(*) FROM mentions"), -1, np.int32)
    node_of[known["mention"]] = known["node"]
    sources, targets, tracks = node_of[arcs[0]], node_of[arcs[1]], arcs[2]
    real = (sources >= 0) & (targets >= 0)
    keep = real & (sources != targets)
    space.counts["credits to placeholders, dropped"] += int((~real).sum())
    space.counts["edges from an artist to itself, dropped"] += int(real.sum() - keep.sum())
    return sources[keep], targets[keep], tracks[keep]


def _distinct(space: Workspace, arcs: Arcs) -> Arcs:
    """Each pair once, with its largest count: a repeated row adds nothing."""
    sources, targets, tracks = arcs
    pairs = sources.astype(np.int64) << 32 | targets
    if (tracks == 1).all():
        pairs.sort()
    else:
        order = np.argsort(pairs)
        pairs, tracks = pairs[order], tracks[order]
    firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
    space.counts["repeated edges, counted once"] += len(pairs) - len(firsts)
    pairs = pairs[firsts]
    return (
        (pairs >> 32).astype(np.int32),
        pairs.astype(np.int32),
        np.maximum.reduceat(tracks, firsts),
    )
