"""The one piece of code that makes a graph from `tracks`, `artists` and the edge lists."""

import numpy as np

from ..adjacency import Adjacency, Ints
from . import dates, edges, identity, names
from .edges import Arcs
from .options import MAX_ARTISTS_ON_TRACK, option
from .workspace import Workspace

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
    skipped = f"tracks WHERE {reason} IS NOT NULL"
    tally = f"SELECT {reason}, count(*) FROM {skipped} GROUP BY 1 ORDER BY 1"
    for why, number in space.run(tally).fetchall():
        space.counts[f"{why}, skipped"] += number
    space.run(f"DELETE FROM {skipped}")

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


def make_arcs(space: Workspace) -> tuple[tuple[Adjacency, Ints], str | None]:
    """Number the artists. Return their arcs with weights, and the owner rule that applied."""
    has_tracks = any("track" in kind for _, kind in space.rows)
    _list_mentions(space)
    listed = edges.mention_ends(space) if space.edge_lists else None
    if not (has_tracks or listed):
        space.run("UPDATE artists SET is_roster = true WHERE NOT is_roster")
    all_artists = space.options.all_artists
    identity.make_nodes(space, all_artists=not has_tracks if all_artists is None else all_artists)

    arcs: Arcs = (np.empty(0, np.int32),) * 3
    owner = None
    if has_tracks:
        owner = _make_credits(space)
        space.note(OWNER_NOTES[owner])
        arcs = _track_arcs(space)
    n_nodes = space.value("SELECT count(*) FROM nodes")
    if listed:
        return edges.add_edges(space, n_nodes, listed, arcs), owner
    if not has_tracks:
        space.note("The input lists artists but no tracks or edges, so the graph has no arcs.")
    elif not len(arcs[0]):
        space.note(
            "No track credits two artists, so the graph has no arcs. "
            f"If some cells list several, set {option('separator')}."
        )
    return Adjacency.from_pairs(n_nodes, *arcs), owner


def _list_mentions(space: Workspace) -> None:
    """Each distinct way in which the tracks name an artist. An album's artists have position 0."""
    on_album = """
        UNION ALL SELECT rowid, 0, unnest(album_artist_ids), unnest(album_artist_names)
        FROM tracks"""
    space.run(
        f"""
        CREATE VIEW billing AS
        SELECT rowid AS track,
            unnest(range(1, greatest(len(artist_ids), len(artist_names)) + 1)) AS position,
            unnest(artist_ids) AS id, unnest(artist_names) AS name
        FROM tracks {on_album if space.options.owner == "album" else ""};

        CREATE TABLE spellings AS SELECT id, name, count(*) AS uses FROM billing GROUP BY ALL;
        CREATE TABLE mentions AS
        SELECT rowid AS mention, clean_id(id) AS id, clean(name) AS name, uses, false AS is_guessed
        FROM spellings
        """
    )
    nameless = "mentions WHERE id IS NULL AND name IS NULL"
    space.count("credits with neither id nor name, skipped", f"SELECT sum(uses) FROM {nameless}")
    space.run(f"DELETE FROM {nameless}")


def _make_credits(space: Workspace) -> str:
    """Make `credits(track, position, node)` and `spans`, and name the owner rule that applied."""
    space.run(
        """
        CREATE TABLE credits AS
        SELECT track, position::SMALLINT AS position, node
        FROM billing b
        JOIN spellings s ON b.id IS NOT DISTINCT FROM s.id AND b.name IS NOT DISTINCT FROM s.name
        JOIN node_of ON mention = s.rowid;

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
