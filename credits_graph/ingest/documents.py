"""JSON of any shape -> rows of `tracks` and `artists`.

Documents are peeled a level at a time. An object is known by its fields, wherever it sits; any
other object or array is opened, and an album hands its artists down to the tracks inside it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

import duckdb

from .cells import load_cells
from .columns import Layout, recognise
from .options import MAX_JSON_DEPTH
from .sources import Source, reading
from .tables import file_column, stage_cells
from .workspace import Workspace, exact_paths, first_line, literal

BATCH_BYTES = 64_000_000
LINE_BYTES = 2**24
MAX_RECORD_FIELDS = 500
TOO_DEEP = f"the JSON is nested more than {MAX_JSON_DEPTH} levels deep, which is the limit."
NOT_SPACE = re.compile(r"\S")
MALFORMED = (duckdb.InvalidInputException, duckdb.IOException, duckdb.ConversionException)

ARTISTS = [{"id": "TEXT", "name": "TEXT"}]
SPOTIFY = {
    **dict.fromkeys(["type", "id", "uri", "name", "popularity", "release_date"], "TEXT"),
    **dict.fromkeys(["album_type", "followers", "genres", "tracks"], "TEXT"),
    "is_local": "BOOLEAN",
    "artists": ARTISTS,
    "album": {"artists": ARTISTS, "release_date": "TEXT"},
    "external_ids": {"isrc": "TEXT"},
}
ARTIST_CREDIT = [{"name": "TEXT", "artist": ARTISTS[0]}]
MUSICBRAINZ = {
    **dict.fromkeys(["title", "date", "first-release-date", "status", "primary-type"], "TEXT"),
    "video": "BOOLEAN",
    "media": [{"format": "TEXT"}],
    "artist-credit": ARTIST_CREDIT,
    "recording": {"id": "TEXT", "first-release-date": "TEXT", "artist-credit": ARTIST_CREDIT},
}
# Fields that never hold a track or an artist.
UNOPENED = ["available_markets", "images", "external_urls", "owner", "added_by", "context", "error"]

SPOTIFY_KIND = """
    WHEN node.type IN ('episode', 'show', 'chapter', 'audiobook') THEN 'episode'
    WHEN node.type = 'album' OR node.album_type IS NOT NULL THEN 'album'
    WHEN node.type = 'artist' AND node.tracks IS NULL THEN 'artist'
    WHEN coalesce(node.id, node.uri, node.name) IS NOT NULL AND lists_artists(node.artists)
    THEN if(node.tracks IS NULL, 'track', 'album')"""
MUSICBRAINZ_KIND = """
    WHEN node.title IS NULL THEN NULL
    WHEN lists_artists(node.artists) THEN 'track'
    WHEN node.recording.id IS NOT NULL OR node.video IS NOT NULL THEN 'track'
    WHEN node.media IS NOT NULL THEN 'album'
    WHEN node."artist-credit" IS NOT NULL
    THEN if(coalesce(node.status, node."primary-type") IS NULL, 'track', 'album')"""


def read_documents(space: Workspace, files: list[int]) -> None:
    for batch in _batches(space, files):
        sources = [space.sources[file] for file in batch]
        try:
            if not _read_plain(space, batch):
                _read_nested(space, batch)
        except MALFORMED as error:
            named = [source for source in sources if source.path in str(error)]
            for source in named or sources:
                _diagnose(source)
            problem = f"the JSON cannot be read ({first_line(error).rpartition(': ')[2]})."
            raise (named or sources)[0].error(problem) from None


def _batches(space: Workspace, files: list[int]) -> Iterator[list[int]]:
    """Files that one reader can take together, few enough that their levels stay small."""
    groups: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for file in files:
        groups[space.sources[file].format, space.sources[file].gzipped].append(file)
    for group in groups.values():
        batch: list[int] = []
        size = 0
        for file in group:
            if size > BATCH_BYTES and len(batch) > 1:
                yield batch
                batch, size = [], 0
            batch.append(file)
            size += space.sources[file].size
        yield batch


def _reader_options(sources: list[Source], layout: str, *, streamed: bool) -> str:
    largest = LINE_BYTES if streamed else min(max(source.size for source in sources), 2**32 - 2)
    return f"""
        format = '{layout}', compression = '{"gzip" if sources[0].gzipped else "uncompressed"}',
        maximum_object_size = {max(largest + 1, LINE_BYTES)}, hive_partitioning = false"""


def _read_plain(space: Workspace, files: list[int]) -> bool:
    """Read files of bare Web API tracks and artists in one parse, or give up at anything else."""
    sources = [space.sources[file] for file in files]
    shape = space.value("SELECT typeof(json_transform('{}', ?))", json.dumps(SPOTIFY))
    try:
        space.run(
            f"""
            CREATE OR REPLACE TABLE level AS
            SELECT {file_column(files)}, node, CASE {SPOTIFY_KIND} END AS kind
            FROM read_json($1, records = false, columns = {{node: {literal(shape)}}},
                {_reader_options(sources, sources[0].format, streamed=True)})
            WHERE kind IN ('track', 'artist', 'episode') OR error('nested')
            """,
            exact_paths(sources),
        )
    except MALFORMED:
        return False
    _load_objects(space)
    return True


def _read_nested(space: Workspace, files: list[int]) -> None:
    sources = [space.sources[file] for file in files]

    def open_roots(layout: str, *, streamed: bool) -> None:
        options = _reader_options(sources, layout, streamed=streamed)
        roots = f"""
            SELECT {file_column(files)}, json AS doc, true AS listed, -1 AS parent,
                NULL::STRUCT(artists STRUCT(id TEXT, name TEXT)[], release_date TEXT) AS album
            FROM read_json_objects($1, {options})"""
        _classify(space, roots, exact_paths(sources))

    try:
        open_roots(sources[0].format, streamed=sources[0].format != "unstructured")
    except MALFORMED:  # Several arrays in one file, or one item larger than a line may be.
        open_roots("unstructured", streamed=False)
    for _ in range(MAX_JSON_DEPTH):
        _load_objects(space)
        _load_records(space)
        if not _descend(space):
            return
    raise space.sources[space.value("SELECT min(file) FROM level")].error(TOO_DEEP)


def _classify(space: Workspace, documents: str, *parameters: object) -> None:
    """Make `level`. Its nodes are all in the Web API's terms."""
    credit = 'coalesce(node."artist-credit", node.recording."artist-credit")'
    space.run(
        f"""
        CREATE OR REPLACE TABLE level AS
        WITH parsed AS (
            SELECT *, json_transform(doc, {literal(json.dumps(SPOTIFY | MUSICBRAINZ))}) AS node
            FROM ({documents})
        ), named AS (
            SELECT *, CASE WHEN doc = 'null' THEN 'null' {SPOTIFY_KIND} {MUSICBRAINZ_KIND} END AS kind
            FROM parsed
        )
        SELECT file, kind, listed, parent,
            CASE WHEN kind IS NULL OR kind = 'album' THEN doc END AS doc,
            CASE WHEN kind IS NULL OR kind = 'album' THEN json_keys(doc) END AS keys,
            struct_update(
                node,
                id := coalesce(node.recording.id, node.id),
                name := coalesce(node.name, node.title),
                release_date := coalesce(
                    node.release_date, node."first-release-date",
                    node.recording."first-release-date", node.date
                ),
                artists := coalesce(
                    node.artists,
                    [{{id: c.artist.id, name: coalesce(c.artist.name, c.name)}} FOR c IN {credit}],
                    if(node.recording.id IS NULL, NULL, album.artists)
                ),
                album := coalesce(node.album, album),
                tracks := NULL::TEXT
            ) AS node
        FROM named
        """,
        *parameters,
    )


def _load_objects(space: Workspace) -> None:
    found = space.run("SELECT file, kind, count(*) FROM level GROUP BY ALL").fetchall()
    for file, kind, number in found:
        if kind in ("track", "episode", "artist"):
            space.rows[file, "JSON artists" if kind == "artist" else "JSON tracks"] += number
        elif kind == "null":
            space.counts["null tracks or entries, skipped"] += number
    kinds = {kind for _, kind, _ in found}
    if not kinds & {"track", "episode", "artist"}:
        return
    space.run(
        """
        CREATE OR REPLACE VIEW objects AS
        SELECT file, kind, unnest(node) FROM level WHERE kind IN ('track', 'episode', 'artist')
        """
    )
    space.check_number("objects", "popularity", _line_of)
    if "artist" in kinds:
        space.check_number("objects", "followers", _line_of)
        space.run(
            """
            INSERT INTO artists
            SELECT file, coalesce(id, uri), name, as_number(popularity),
                as_count(present(total(followers))), labels(genres, 'name'), true
            FROM objects WHERE kind = 'artist'
            """
        )
    space.run(
        """
        INSERT INTO tracks BY NAME
        SELECT file, coalesce(id, bare(uri)) AS id, name AS title, external_ids.isrc AS isrc,
            CASE
                WHEN kind = 'episode' THEN 'podcast episodes'
                WHEN is_local OR uri ^@ 'spotify:local:' THEN 'local files'
            END AS skip,
            coalesce(album.release_date, release_date) AS released,
            try_cast(popularity AS DOUBLE) AS popularity,
            CASE WHEN genres IS NOT NULL THEN labels(genres, 'name') END AS genres,
            [artist.id FOR artist IN artists] AS artist_ids,
            [artist.name FOR artist IN artists] AS artist_names,
            [artist.id FOR artist IN album.artists] AS album_artist_ids,
            [artist.name FOR artist IN album.artists] AS album_artist_names
        FROM objects WHERE kind <> 'artist'
        """
    )


def _load_records(space: Workspace) -> None:
    """Take out the flat records whose fields are a table's columns, as in a playlist slice."""
    candidates = (
        "kind IS NULL AND coalesce(node.type, 'track') IN ('track', 'Directed', 'Undirected')"
    )
    key_lists = space.run(
        f"""
        SELECT DISTINCT keys FROM level
        WHERE {candidates} AND len(keys) BETWEEN 2 AND {MAX_RECORD_FIELDS} ORDER BY keys
        """
    ).fetchall()
    groups: dict[Layout, list[list[str]]] = defaultdict(list)
    for (keys,) in key_lists:
        if layout := _record_layout(space, keys):
            groups[layout].append(keys)
    for layout, group in groups.items():
        pointers = ["/" + key.replace("~", "~0").replace("/", "~1") for key in layout.header]
        cells = ", ".join(f"row[{n + 1}] AS c{n}" for n in range(len(pointers)))
        chosen = f"{candidates} AND keys IN (SELECT unnest($1::TEXT[][]))"
        rows = f"""(
            SELECT file, {cells}
            FROM (SELECT file, json_extract_string(doc, $2) AS row FROM level WHERE {chosen}))"""
        stage_cells(space, layout, rows, group, pointers)
        load_cells(space, layout, _line_of)
        space.run(f"DELETE FROM level WHERE {chosen}", group)


def _record_layout(space: Workspace, keys: list[str]) -> Layout | None:
    """The layout of a record's useful fields alone, so that records that differ little agree."""
    layout = recognise(keys, [], space.options.columns)
    if layout is None:
        return None
    roles = layout.roles
    if layout.kind != "edge list" and {"tracks", "items", "albums", "playlists"} & set(keys):
        return None
    # An id with a name could be anything: a label, a place, a user.
    if layout.kind == "artist table" and not {"artist_popularity", "artist_genres"} & set(roles):
        return None
    header = tuple(keys[column] for column in roles.values())
    return Layout(layout.kind, header, tuple((role, n) for n, role in enumerate(roles)))


def _descend(space: Workspace) -> bool:
    """Replace `level` with what its containers hold, and say whether there was anything."""
    space.run("DELETE FROM level WHERE doc IS NULL")
    if not space.value("SELECT count(*) FROM level"):
        return False
    space.run("DROP TABLE IF EXISTS parents; ALTER TABLE level RENAME TO parents")
    _classify(
        space,
        f"""
        WITH fields AS (
            SELECT file, rowid AS parent, kind, node.type AS type,
                'item' IN keys AS has_item, 'items' IN keys AS has_items,
                if(kind = 'album', {{artists: node.artists, release_date: node.release_date}},
                    node.album) AS album,
                unnest(keys) AS key,
                unnest(if(doc ^@ '[', [doc], json_extract(doc, '$.*'))) AS field
            FROM parents
        ), opened AS (
            SELECT file, parent, album, field ^@ '[' AS listed,
                unnest(if(field ^@ '[', json_extract(field, '$[*]'), [field])) AS doc
            FROM fields
            WHERE (field ^@ '[' OR field ^@ '{{' OR key IN ('track', 'item'))
                AND coalesce(key, '') NOT IN {UNOPENED} AND type IS DISTINCT FROM 'track'
                AND (kind IS NULL OR key IN ('tracks', 'items', 'media'))
                -- Responses of early 2026 carry the same content under an old and a new name.
                AND NOT coalesce(key = 'track' AND has_item, false)
                AND NOT coalesce(key = 'tracks' AND has_items AND type = 'playlist', false)
        )
        FROM opened WHERE doc ^@ '[' OR doc ^@ '{{' OR doc = 'null'
        """,
    )
    for file, is_album, number in space.run(
        """
        SELECT file, kind IS NOT NULL, count(*) FROM parents
        WHERE (listed OR kind = 'album') AND rowid NOT IN (SELECT parent FROM level) GROUP BY ALL
        """
    ).fetchall():
        if is_album:
            space.counts["albums listed without their tracks, skipped"] += number
            space.causes[file] = "it lists albums but not their tracks, which carry the credits"
        else:
            space.unknown_records[file] += number
    return True


def _line_of(source: Source, role: str, value: str) -> int | None:
    """The first line that holds a field with this role's name, followed by this value."""
    field = re.compile(rf'(?i){role.rpartition("_")[2]}":\s*"?{re.escape(value)}(?![\w.])')
    with source.text("replace") as lines:
        return next((n for n, line in enumerate(lines, 1) if field.search(line)), None)


def _diagnose(source: Source) -> None:
    """Raise the error that says where a file stops being JSON, if Python finds one."""
    decoder = json.JSONDecoder()
    with reading(source), source.text() as file:
        by_line = source.format == "newline_delimited"
        for line, text in enumerate(file if by_line else [file.read()], 1):
            text, position = text.rstrip(), 0
            try:
                while found := NOT_SPACE.search(text, position):
                    position = decoder.raw_decode(text, found.start())[1]
            except RecursionError:
                raise source.error(TOO_DEEP, line) from None
            except json.JSONDecodeError as error:
                cut = error.pos >= len(text) or error.msg.startswith("Unterminated")
                problem = "is cut short" if cut else f"is broken at column {error.colno}"
                raise source.error(f"the JSON {problem}.", line + error.lineno - 1) from None
