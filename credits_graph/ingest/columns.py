"""The table of column names, and what kind of table a header describes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..errors import InputError
from .options import COLUMNS_OPTION
from .sources import NotADump

# Each role's headers, best first, in lower case without spaces or punctuation.
HEADERS = {
    "artists": "artistindividual artistnames artistsnames artistsname artists trackartists "
    "artistname artist trackartist trackartistname trackartistnames performers performer "
    "artistcredit mastermetadataalbumartistname primaryartist mainartist",
    "artist_ids": "artistids artistsids artistsid idartists artisturis artistsuris artistid "
    "idartist artisturi trackartistids trackartistid spotifyartistid artistspotifyid artistmbid",
    "album_artists": "albumartistnames albumartists trackalbumartists albumartistname albumartist",
    "album_artist_ids": "albumartistids albumartisturis albumartistid albumartisturi",
    "artist_count": "artistcount numartists nartists",
    "title": "trackname tracktitle songname songtitle title track song mastermetadatatrackname",
    "track_id": "trackid trackuri songid spotifytrackid spotifytrackuri idtrack trackurl",
    "isrc": "isrc externalidsisrc trackexternalidsisrc",
    "released": "releasedate albumreleasedate trackalbumreleasedate trackreleasedate released",
    "year": "releasedyear releaseyear year",
    "month": "releasedmonth releasemonth",
    "day": "releasedday releaseday",
    "popularity": "trackpopularity songpopularity popularity spotifypopularity",
    "genres": "trackgenres trackgenre genres genre playlistgenre",
    "artist_popularity": "artistpopularity artistpop",
    "artist_genres": "artistgenres artistgenre artistsgenres",
    "followers": "artistfollowers followers followerstotal totalfollowers followercount",
    "is_local": "islocal trackislocal",
    "id": "id spotifyid uri spotifyuri url",
    "name": "name label",
    "tracks": "tracks ntracks numtracks trackcount songs",
    "weight": "weight count",
    "direction": "type",
    "mutual": "mutual",
}
# An edge list's two ends. Only the first kind of header claims a direction.
ARROWS = [
    (start + tail, end + tail)
    for start, end in [("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest")]
    for tail in ("id", "artistid", "nodeid", "", "artist", "node", "name")
] + [("source", "destination")]
PAIRS = [
    (stem + first + tail, stem + second + tail)
    for stem in ("id", "artistid", "artist", "node", "name", "")
    for first, second in ("01", "12", "ab", "uv")
    for tail in ("id", "")
    if stem or first == "u"
]
ROLES = [*HEADERS, "source", "target"]
# These betray a table of tracks, albums or playlists, whatever else it lacks.
NOT_ABOUT_ARTISTS = {"album", "albumid", "albumname", "albumtype", "tracknumber", "explicit"}
NOT_ABOUT_ARTISTS |= {"isrc", "releasedate", "owner", "collaborative"}
ABOUT_ALBUMS = {"albumtype", "totaltracks"}
ABOUT_TRACKS = {"trackid", "tracknumber", "durationms", "albumid", "albumname", "album"}

# Exportify translates its headers, but keeps their order.
EXPORTIFY = {"track_id": 0, "title": 1, "artist_ids": 2, "artists": 3, "album_artist_ids": 6}
EXPORTIFY |= {"album_artists": 7, "released": 8, "popularity": 15, "isrc": 16}
EXPORTIFY_WIDTH = 19

Kind = Literal["track table", "artist table", "edge list"]
Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    kind: Kind
    header: tuple[str, ...]
    positions: tuple[tuple[str, int], ...]

    @property
    def roles(self) -> dict[str, int]:
        return dict(self.positions)

    def heading(self, role: str) -> str:
        """The normalised header of a role's column, or nothing."""
        return normalised(self.header[self.roles[role]]) if role in self.roles else ""


def check_roles(named: Mapping[str, str | None]) -> None:
    if unknown := sorted(set(named) - set(ROLES)):
        raise InputError(
            f"{unknown[0]!r} is not a role. The roles of {COLUMNS_OPTION} are {', '.join(ROLES)}."
        )


@lru_cache(4096)
def normalised(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def recognise(header: Row, sample: Sequence[Row], named: Mapping[str, str | None]) -> Layout | None:
    """The layout of a table, from its header and, where that leaves doubt, its first rows."""
    headings = [normalised(heading) for heading in header]
    roles = _find_roles(headings, named)
    if not (named or {"artists", "artist_ids", "title"} <= set(roles)) and _is_exportify(
        header, sample
    ):
        roles = {role: column for role, column in EXPORTIFY.items() if column < len(header)}
        # Its optional extras have 1 (artist genres, first), 12 and 3 columns.
        if len(header) > EXPORTIFY_WIDTH and (len(header) - EXPORTIFY_WIDTH) % 3 == 1:
            roles["artist_genres"] = EXPORTIFY_WIDTH
    if {"id", "artist_ids"} <= set(roles) and "artists" not in roles and _repeats_id(roles, sample):
        del roles["artist_ids"]

    kind: Kind
    if "source" in roles and "target" in roles:
        kind = "edge list"
        kept = {"source", "target", "tracks", "weight", "direction", "mutual", "title", "track_id"}
        roles = {role: column for role, column in roles.items() if role in kept}
    elif _lists_tracks(roles, headings, sample):
        kind = "track table"
        _fall_back(roles, title="name", track_id="id")
    elif _lists_artists(roles, headings):
        kind = "artist table"
        _fall_back(roles, artists="name", artist_ids="id")
        _fall_back(roles, artist_popularity="popularity", artist_genres="genres")
    else:
        return None
    return Layout(kind, tuple(header), tuple(roles.items()))


def claims_direction(layout: Layout) -> bool:
    return (layout.heading("source"), layout.heading("target")) not in PAIRS


def not_recognised(header: Row) -> NotADump:
    shown = ", ".join(repr(heading[:30]) for heading in header[:8]) + ", ..." * (len(header) > 8)
    return NotADump(
        f"its columns ({shown}) are not those of tracks with their artists, of artists or of "
        f"edges. If they are, name them with {COLUMNS_OPTION}, as in artists=HEADER, "
        "title=HEADER, or source=HEADER, target=HEADER"
    )


def _find_roles(headings: list[str], named: Mapping[str, str | None]) -> dict[str, int]:
    free = {heading: column for column, heading in reversed(list(enumerate(headings)))}
    roles = {
        role: free.pop(normalised(heading))
        for role, heading in named.items()
        if heading and normalised(heading) in free
    }
    for role, known in HEADERS.items():
        found = [free[heading] for heading in known.split() if heading in free]
        if found and (role not in named or named[role]):
            roles.setdefault(role, found[0])
    # Beside an artist, `from` and `to` are dates; beside artist_3, artist_1 and _2 are no pair.
    if not {"artists", "artist_ids"} & set(roles):
        for start, end in ARROWS + PAIRS:
            if start in free and end in free and not ("2" in end and end.replace("2", "3") in free):
                return {"source": free[start], "target": free[end]} | roles
    return roles


def _fall_back(roles: dict[str, int], **generic_roles: str) -> None:
    for role, generic in generic_roles.items():
        if generic in roles:
            roles.setdefault(role, roles.pop(generic))


def _is_exportify(header: Row, sample: Sequence[Row]) -> bool:
    uris = re.compile("spotify:track:.*\0.*\0spotify:artist:.*\0.*\0spotify:album:")
    is_data = len(header) <= EXPORTIFY["released"] or header[0].startswith("spotify:")
    return not is_data and any(uris.match("\0".join(row[:5])) for row in sample)


def _repeats_id(roles: dict[str, int], sample: Sequence[Row]) -> bool:
    """A join can leave an artist table with `artist_id`, whole or in part, beside its `id`."""
    own, joined = roles["id"], roles["artist_ids"]
    rows = [row for row in sample if len(row) > max(own, joined)]
    return bool(rows) and all(row[own] and row[joined] in ("", row[own]) for row in rows)


def _lists_tracks(roles: dict[str, int], headings: list[str], sample: Sequence[Row]) -> bool:
    columns = [roles[role] for role in ("artists", "artist_ids") if role in roles]
    if not columns:
        return False
    if ABOUT_ALBUMS & set(headings) and not ("title" in roles or ABOUT_TRACKS & set(headings)):
        return False
    has_name = "name" in roles and headings[roles["name"]] == "name"
    if {"title", "track_id"} & set(roles) or NOT_ABOUT_ARTISTS & set(headings):
        return True
    if has_name and ("artists" in roles or ("id" in roles and headings[roles["id"]] == "id")):
        return True
    cells = [row[columns[0]] for row in sample if len(row) > columns[0]]
    lists = sum(bool(re.search(r"""^\[['"{]|[;|]""", cell)) for cell in cells)
    return len(headings) == 1 if not lists else lists * 10 >= len(cells)


def _lists_artists(roles: dict[str, int], headings: list[str]) -> bool:
    if {"title", "track_id"} & set(roles) or NOT_ABOUT_ARTISTS & set(headings):
        return False
    says_artist = "artists" in roles or "artist_ids" in roles
    if not says_artist and "durationms" in headings:
        return False
    has_name, has_id = {"artists", "name"} & set(roles), {"artist_ids", "id"} & set(roles)
    facts = {"popularity", "artist_popularity", "followers", "genres", "artist_genres"} & set(roles)
    return bool(has_name) + bool(has_id) + bool(facts) >= 2
