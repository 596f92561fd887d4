"""JSON of any shape -> JSON lines of bare Web API objects, and of flat records.

An object is known by its fields, wherever it sits. Any other object or array is opened, and an
album hands its artists down to the tracks inside it.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import orjson

from .columns import Layout, recognise
from .options import MAX_ARTISTS_ON_TRACK, MAX_JSON_DEPTH, option
from .sources import NotADump
from .workspace import Workspace

Node = dict[str, Any]

TOO_DEEP = f"the JSON is nested more than {MAX_JSON_DEPTH} levels deep, which is the limit."
NULLS = "null tracks or entries, skipped"
EPISODES = "podcast episodes, skipped"
BARE_ALBUMS = "albums listed without their tracks, skipped"
UNKNOWN = "JSON records that are neither tracks nor artists, skipped"

MAX_RECORD_FIELDS = 500
ALBUM_FIELDS = ("album_type", "total_tracks", "tracks")
ALBUM_CONTENTS = ("tracks", "items", "media", "medium-list")
ARTIST_CONTENTS = ("tracks", "top_tracks", "albums")
CONTENTS = ("tracks", "items", "albums", "playlists", "songs")
# Fields that never hold a track or an artist.
UNOPENED = {"available_markets", "images", "owner", "added_by", "context", "relations", "discs"}
# Responses of early 2026 carry the same content under an old and a new name.
RENAMED = {"track": "item", "tracks": "items"}


class Walker:
    def __init__(self, space: Workspace, stack: ExitStack) -> None:
        self.space, self.stack = space, stack
        self.spools: dict[Layout | None, IO[bytes]] = {}
        """A file for each layout of flat records and, under None, one for Web API objects."""
        self._layouts: dict[tuple[str, ...], tuple[Layout | None, list[str]]] = {}

    def walk(self, file: int, documents: Iterable[Any]) -> None:
        self.file, self.source, self.n_written = file, self.space.sources[file], 0
        self.skipped = dict.fromkeys([NULLS, EPISODES, BARE_ALBUMS, UNKNOWN], 0)
        self._visit_items(documents, None, 0)
        if self.n_written or self.skipped[NULLS] or self.skipped[EPISODES]:
            self.space.counts.update(self.skipped)
        if not self.n_written:
            if self.skipped[BARE_ALBUMS]:
                raise NotADump("it lists albums but not their tracks, which carry the credits")
            raise NotADump("it holds no tracks, artists or edges")

    def _visit_items(self, items: Iterable[Any], album: Node | None, depth: int) -> bool:
        """Like `_visit`. An item that yields nothing is counted once, whatever it holds."""
        found = False
        for item in items:
            unknown = self.skipped[UNKNOWN]
            if self._visit(item, album, depth):
                found = True
            elif isinstance(item, dict) or not depth:
                self.skipped[UNKNOWN] = unknown + 1
        return found

    def _visit(self, node: Any, album: Node | None, depth: int) -> bool:
        """Whether the value holds anything known, be it kept or skipped."""
        if depth >= MAX_JSON_DEPTH:
            raise self.source.error(TOO_DEEP)
        if node is None:
            return self._skip(NULLS)
        if isinstance(node, list):
            return self._visit_items(node, album, depth + 1)
        if not isinstance(node, dict):
            return False

        if "title" in node and "artists" not in node:
            node = _from_musicbrainz(node, album)
        if isinstance(node.get("type"), str):
            node["type"] = node["type"].strip().lower()
        kind = _kind(node)
        if kind == "track":
            node["album"] = node.get("album") or album
            return self._write(None, node)
        if kind == "artist":
            self._open(node, ARTIST_CONTENTS, None, depth)
            return self._write(None, node)
        if kind == "album":
            artists = node["artists"][: MAX_ARTISTS_ON_TRACK + 1] if _has_credits(node) else None
            album = {"artists": artists, "release_date": node.get("release_date")}
            return self._open(node, ALBUM_CONTENTS, album, depth) or self._skip(BARE_ALBUMS)
        if kind == "episode":
            return self._skip(EPISODES)
        if kind == "unknown":
            return self._open(node, ALBUM_CONTENTS, None, depth) or self._skip(UNKNOWN)
        if node.get("directed") is False and self.space.options.directed is None:
            needed = option("directed", "undirected")
            raise self.source.error(f"its graph is undirected, so {needed} must say so.")
        return (kind is None and self._write_record(node)) or self._open(node, node, album, depth)

    def _open(self, node: Node, keys: Iterable[str], album: Node | None, depth: int) -> bool:
        found = False
        for key in keys:
            value = node.get(key)
            is_twin = key in RENAMED and isinstance(node.get(RENAMED[key]), dict)
            is_empty = value is None and key not in ("track", "item")
            if not (key in UNOPENED or is_twin or is_empty):
                found |= self._visit(value, album, depth + 1)
        return found

    def _write_record(self, node: Node) -> bool:
        """Keep an object whose fields are a table's columns, as in a playlist slice."""
        if not 1 < len(node) <= MAX_RECORD_FIELDS:
            return False
        keys = tuple(node)
        if keys not in self._layouts:
            self._layouts[keys] = _record_layout(keys, self.space)
        layout, scalars = self._layouts[keys]
        if layout is None or any(isinstance(node[key], list | dict) for key in scalars):
            return False
        return self._write(layout, {f"c{n}": node[key] for n, key in enumerate(layout.header)})

    def _write(self, layout: Layout | None, row: Node) -> bool:
        if layout not in self.spools:
            path = Path(self.space.finder.scratch, f"spool-{len(self.spools)}")
            self.spools[layout] = self.stack.enter_context(path.open("wb", buffering=2**16))
        row["file"] = self.file
        row.pop("available_markets", None)  # Most of a track's bytes.
        try:
            self.spools[layout].write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
        except orjson.JSONEncodeError as error:
            raise self.source.error(f"the JSON cannot be read ({error}).") from None
        self.n_written += 1
        return True

    def _skip(self, phrase: str) -> bool:
        self.skipped[phrase] += 1
        return True


def _has_credits(node: Node) -> bool:
    artists = node.get("artists")
    return isinstance(artists, list) and (not artists or isinstance(artists[0], dict))


def _kind(node: Node) -> str | None:
    stated = node.get("type")
    if stated in ("episode", "show", "chapter", "audiobook"):
        return "episode"
    if stated in ("artist", "album"):
        return stated
    if not (_has_credits(node) and ("id" in node or "uri" in node or "name" in node)):
        return stated if stated == "track" and not any("artist" in key for key in node) else None
    if stated is None and any(node.get(field) is not None for field in ALBUM_FIELDS):
        return "album"
    # Only a list of artists, such as those related to another, gives each one's followers.
    if stated is None and node["artists"] and "followers" in node["artists"][0]:
        return "container"
    return "track" if stated in (None, "track") else "unknown"


def _from_musicbrainz(node: Node, release: Node | None) -> Node:
    """A MusicBrainz release, track or recording in the Web API's terms. Other objects pass."""
    recording = node["recording"] if isinstance(node.get("recording"), dict) else node
    credit = node.get("artist-credit") or recording.get("artist-credit")
    if not isinstance(credit, list) and recording is node and "video" not in node:
        return node
    artists = [
        {"name": part.get("name"), **part["artist"]}
        for part in (credit if isinstance(credit, list) else [])
        if isinstance(part, dict) and isinstance(part.get("artist"), dict)
    ]
    is_release = not node.keys().isdisjoint(("media", "medium-list", "status", "primary-type"))
    released = recording.get("first-release-date") or node.get("date")
    return {
        **{key: node.get(key) for key in ALBUM_CONTENTS},
        "type": "album" if is_release else "track",
        "id": recording.get("id"),
        "name": node["title"],
        "genres": recording.get("genres"),
        "artists": artists or (release and release["artists"]) or [],
        "release_date": released,
        "album": release and {**release, "release_date": released or release["release_date"]},
    }


def _record_layout(keys: tuple[str, ...], space: Workspace) -> tuple[Layout | None, list[str]]:
    """A layout of the useful fields alone, and the keys that must hold no container."""
    layout = recognise(keys, [], space.options.columns)
    # An id with a name could be anything: a label, a place, a user.
    if layout is None or (
        layout.kind == "artist table"
        and layout.roles.keys().isdisjoint(("artist_popularity", "artist_genres"))
    ):
        return None, []
    lists = ("genres", "followers", *(("artists", "ids") * (layout.kind == "track table")))
    scalars = [keys[column] for role, column in layout.positions if not role.endswith(lists)]
    scalars += [key for key in keys if key.endswith(CONTENTS)]
    header = tuple(keys[column] for _, column in layout.positions)
    roles = tuple((role, n) for n, role in enumerate(layout.roles))
    return Layout(layout.kind, header, roles), scalars
