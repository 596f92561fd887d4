"""The table `cells` -> rows of `tracks` and `artists`, or an edge list."""

import re
from typing import Any

from .billing import find_billing
from .columns import HEADERS, Layout, normalised
from .edges import load_edges
from .workspace import Locator, Workspace, literal

NOWHERE = "a^"  # A pattern that never matches.
# The last three columns of `artists`.
ARTIST_FACTS = """
    as_number(present(artist_popularity)), as_count(present(total(followers))),
    labels(artist_genres, 'name')"""


def stage_cells(space: Workspace, layout: Layout, rows: str, *parameters: Any) -> None:
    """Make `cells` from rows with a `file`, and text columns named c0, c1, ..."""
    roles = ", ".join(f'c{column} AS "{role}"' for role, column in layout.positions)
    space.run(f"CREATE OR REPLACE TABLE cells AS SELECT file, {roles} FROM {rows}", *parameters)


def load_cells(space: Workspace, layout: Layout, locate: Locator | None = None) -> None:
    roles = layout.roles
    space.headings.update(map(normalised, layout.header))
    empty = " AND ".join(f"""("{role}" IS NULL OR "{role}" IN ('', ' '))""" for role in roles)
    space.count("empty rows, skipped", f"DELETE FROM cells WHERE {empty}")
    space.count_rows(layout.kind, "cells")
    if layout.kind == "edge list":
        load_edges(space, layout, locate)
        return

    for role in roles:
        if role in ("popularity", "artist_popularity", "followers"):
            space.check_number("cells", role, locate)
        elif role.endswith(("artists", "artist_ids", "genres")):
            cut_short = f"""regexp_matches({role}, '(?s)^\\[[{{''"].*[^\\]\\s]\\s*$')"""
            space.check("cells", role, cut_short, "is a list that is cut short", locate)
    absent = "".join(f', NULL::TEXT AS "{role}"' for role in HEADERS if role not in roles)
    space.run(f"CREATE OR REPLACE VIEW filled AS SELECT *, rowid AS line{absent} FROM cells")
    if layout.kind == "track table":
        _load_tracks(space, layout)
    else:
        # A table that lists each artist again and again is a ranking or a log, not a roster.
        space.run(
            f"""
            INSERT INTO artists
            SELECT file, present(artist_ids), artists, {ARTIST_FACTS},
                (SELECT count(*) <= 3 * count(DISTINCT (file, artist_ids, artists)) FROM filled)
            FROM filled
            """
        )


def _load_tracks(space: Workspace, layout: Layout) -> None:
    roles, billing = layout.roles, find_billing(space, layout)
    rows, guests_in_title = "filled", billing.one_per_track
    if billing.one_per_track and _has_row_per_credit(space, layout):
        rows, guests_in_title = _rows_by_track(), False
        space.note("Rows that share a track id were read as one track's artists, in their order.")

    columns = _lists("artist", roles, billing.separator)
    columns += _lists("album_artist", roles, billing.separator)
    if "genres" in roles:
        columns += "labels(genres, 'name') AS genres,"
    if space.options.until:
        parts = ", ".join(f'try_cast("{part}" AS INTEGER)' for part in ("year", "month", "day"))
        columns += f"coalesce(present(released), concat_ws('-', {parts})) AS released,"
    is_local = "is_local"
    if {"track_id", "artist_ids"} <= set(roles) and space.exists("filled WHERE track_id <> ''"):
        # Older exports show a local file only by its lack of any id.
        has_no_id = (
            "present(track_id) IS NULL AND coalesce(list_count(labels(artist_ids, 'id')), 0) = 0"
        )
        is_local = f"if({has_no_id}, 'true', is_local)"
    space.run(
        f"""
        INSERT INTO tracks BY NAME
        SELECT file, title, present(isrc) AS isrc, bare(present(track_id)) AS id, {columns}
            not_a_song(track_id, {is_local}) AS skip,
            as_number(present(popularity)) AS popularity,
            try_cast(artist_count AS INTEGER) AS artist_count,
            ? AS separator, ? AS has_every_id, ? AS has_bare_commas, ? AS guests_in_title
        FROM {rows}
        """,
        billing.separator or ", ",
        billing.has_every_id,
        billing.has_bare_commas,
        guests_in_title,
    )
    if {"artist_popularity", "artist_genres", "followers"} & set(roles):
        # Beside several artists, such a figure could be the first one's, a sum or a mean.
        space.run(
            f"""
            INSERT INTO artists
            SELECT file, artist_ids[1], if(len(artist_names) = 1, artist_names[1], NULL),
                {ARTIST_FACTS}, false
            FROM (
                SELECT DISTINCT {_lists("artist", roles, billing.separator)}
                    file, artist_popularity, followers, artist_genres
                FROM filled
            )
            WHERE coalesce(nullif(len(artist_ids), 0), len(artist_names)) = 1
            """
        )


def _lists(side: str, roles: dict[str, int], separator: str | None) -> str:
    """SQL for the ids and the names of a track's artists, or of its album's."""
    names, ids = f"{side}s", f"{side}_ids"
    if names not in roles and ids not in roles:
        return ""
    joined = f"replace({ids}, {literal(separator)}, ',')" if separator else ids
    id_list = f"labels({joined}, 'id')"
    if ids not in roles:
        id_list = f"CASE WHEN has_objects({names}) THEN literal_items({names}, 'id') END"
    pattern = literal(re.escape(separator) if separator else NOWHERE)
    return f"{id_list} AS {side}_ids, items({names}, 'name', {pattern}) AS {side}_names,"


def _has_row_per_credit(space: Workspace, layout: Layout) -> bool:
    """A renamed artist gives a track two names now and then; a table of credits does so often."""
    return "track_id" in layout.roles and space.value(
        """
        SELECT count(*) FILTER (n_artists > 1) * 50 > count(*)
        FROM (
            SELECT count(DISTINCT coalesce(artist_ids, lower(artists))) AS n_artists
            FROM filled WHERE present(track_id) IS NOT NULL GROUP BY track_id, title
        )
        """
    )


def _rows_by_track() -> str:
    """One row per track. The title is part of the key, since an `id` may be a mere row number."""
    merged = ", ".join(
        f'to_json(list("{role}" ORDER BY line))::TEXT AS "{role}"'
        if role in ("artists", "artist_ids")
        else f'min("{role}") AS "{role}"'
        for role in HEADERS
    )
    return f"""(
        SELECT min(file) AS file, {merged}
        FROM (
            SELECT DISTINCT ON (track, title, artists, artist_ids)
                coalesce(present(track_id), 'line ' || line) AS track, *
            FROM filled ORDER BY line
        ) AS credit
        GROUP BY track, credit.title)"""
