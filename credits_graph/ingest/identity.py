"""Who is who: mentions of artists -> nodes, and what is known about each node."""

from typing import Literal

import numpy as np
import pandas as pd

from .workspace import Workspace

# Spotify's Various Artists, in any language; then MusicBrainz's, with its [unknown],
# [traditional], [anonymous] and [no artist].
PLACEHOLDER_IDS = [
    "0LyfQWJT6nXafLPZqxe9Of",
    "89ad4ac3-39f7-470e-963a-56509c546377",
    "125ec42a-7229-4250-afc5-e057484327fe",
    "9be7f096-97ec-4615-8957-8d40b5dcbc41",
    "f731ccc4-e22a-43af-a747-64213329e088",
    "eec63d3c-3b81-4ad4-b1e4-7c147d4d2b61",
]
PLACEHOLDER_NAMES = ["various artists", "unknown artist", "traditional", "anonymous"]
PLACEHOLDER_NAMES += ["[unknown]", "[traditional]", "[anonymous]"]
# Among namesakes, the most followed wins.
FAME = "followers DESC NULLS LAST, popularity DESC NULLS LAST"

Level = Literal["artist", "track"] | None


def make_nodes(space: Workspace, *, all_artists: bool) -> None:
    """From `mentions(id, name, uses)`, make `nodes` and `node_of(mention, node)`.

    Nodes are numbered in the order of their ids. A placeholder gets no number.
    """
    _make_profiles(space)
    _match_names(space)
    space.run(
        f"""
        CREATE TABLE resolved AS
        SELECT mention, coalesce(m.id, matched.id, m.name) AS id, m.name, m.uses,
            m.id IS NOT NULL AS has_id
        FROM mentions m LEFT JOIN matched ON m.id IS NULL AND m.name = matched.name
        WHERE coalesce(m.id, m.name) IS NOT NULL;

        CREATE TABLE people AS
        SELECT id, coalesce(profiles.name, credited.name, id) AS name, coalesce(uses, 0) AS uses,
            popularity, followers, genres
        FROM (
            SELECT id, sum(uses) AS uses,
                first(name ORDER BY has_id DESC, uses DESC, name) FILTER (name IS NOT NULL) AS name
            FROM resolved GROUP BY id
        ) AS credited
        {"FULL" if all_artists else "LEFT"} JOIN (FROM profiles WHERE id IS NOT NULL) AS profiles
            USING (id)
        WHERE uses IS NOT NULL OR is_roster
        """
    )
    _annotate_by_name(space, all_artists)
    space.count(
        "artists in artist tables but in no credit, left out",
        """
        SELECT count(*) FROM profiles WHERE is_roster AND CASE
            WHEN id IS NULL THEN lower(name) NOT IN (SELECT lower(name) FROM people)
            ELSE id NOT IN (SELECT id FROM people)
        END
        """,
    )
    if not space.options.keep_placeholders:
        placeholder = f"id IN {PLACEHOLDER_IDS} OR lower(name) IN {PLACEHOLDER_NAMES}"
        dropped = space.run(f"DELETE FROM people WHERE {placeholder} RETURNING uses").fetchall()
        space.counts["placeholder artists such as Various Artists, dropped"] += len(dropped)
        space.counts["credits to placeholders, dropped"] += int(sum(uses for (uses,) in dropped))
    space.run(
        """
        CREATE TABLE sorted AS FROM people ORDER BY id;
        CREATE VIEW nodes AS SELECT rowid::INTEGER AS node, * FROM sorted;
        CREATE TABLE node_of AS SELECT mention, node FROM resolved JOIN nodes USING (id)
        """
    )


def _make_profiles(space: Workspace) -> None:
    """One row for each id in the artist tables, and for each name that comes without one."""
    space.count(
        "artist rows with neither id nor name, skipped",
        "DELETE FROM artists WHERE trimmed(id) IS NULL AND trimmed(name) IS NULL",
    )
    space.run(
        f"""
        CREATE TABLE profiles AS
        WITH rows AS (
            SELECT row_number() OVER (
                    PARTITION BY id, if(id IS NULL, name, NULL) ORDER BY {FAME}, name, genres
                ) AS rank, *
            FROM (SELECT * REPLACE (clean_id(id) AS id, clean(name) AS name) FROM artists)
        )
        SELECT id, arg_min(name, rank) AS name, bool_or(is_roster) AS is_roster,
            count(*) AS n_rows, arg_min(popularity, rank) AS popularity,
            max(followers) AS followers,
            arg_min(nullif(array_to_string(genres, chr(31)), ''), rank) AS genres
        FROM rows GROUP BY id, if(id IS NULL, name, NULL)
        """
    )
    space.count(
        "repeated artist rows, merged", "SELECT sum(n_rows - 1) FROM profiles WHERE is_roster"
    )


def _best_matches(space: Workspace, table: str, wanted: str, candidates: str) -> None:
    """For each wanted name, the best candidate: of the same name, else of it in another case."""
    space.run(
        f"""
        CREATE TABLE {table} AS
        SELECT w.name, c.* EXCLUDE (name), w.name = c.name AS exact,
            count(*) OVER (PARTITION BY w.name, exact) > 1 AS has_namesakes
        FROM ({wanted}) w JOIN ({candidates}) c ON lower(w.name) = lower(c.name)
        QUALIFY 1 = row_number() OVER (
            PARTITION BY w.name ORDER BY exact DESC, {FAME}, c.uses DESC, c.id, c.name
        )
        """
    )
    joined, inexact, namesakes = space.row(
        f"SELECT count(*), count_if(NOT exact), count_if(has_namesakes) FROM {table}"
    )
    space.counts["artists joined by name"] += joined
    space.counts["names joined only by ignoring case"] += inexact or 0
    space.counts["names shared by several artists, joined to the most followed"] += namesakes or 0


def _match_names(space: Workspace) -> None:
    """Give each id-less name the id that an artist table, or else another credit, has for it."""
    _best_matches(
        space,
        "matched",
        "SELECT DISTINCT name FROM mentions WHERE id IS NULL",
        """
        SELECT id, named.name, uses, popularity, followers
        FROM (
            SELECT id, name, sum(uses) AS uses FROM (
                SELECT id, name, uses FROM mentions UNION ALL SELECT id, name, 0 FROM profiles
            ) WHERE id IS NOT NULL AND name IS NOT NULL GROUP BY ALL
        ) AS named LEFT JOIN profiles USING (id)
        """,
    )


def _annotate_by_name(space: Workspace, all_artists: bool) -> None:
    """Fill the gaps in `people` from the artist rows that have no id."""
    if not space.row("FROM profiles WHERE id IS NULL LIMIT 1"):
        return
    _best_matches(
        space,
        "annotations",
        "SELECT DISTINCT name FROM people",
        "SELECT *, 0 AS uses FROM profiles WHERE id IS NULL",
    )
    space.count(
        "names shared by several artists, joined to the most followed",
        """
        SELECT count(*) FROM (
            SELECT name FROM people SEMI JOIN annotations USING (name)
            GROUP BY name HAVING count(*) > 1
        )
        """,
    )
    space.run(
        f"""
        UPDATE people SET popularity = coalesce(people.popularity, a.popularity),
            followers = coalesce(people.followers, a.followers),
            genres = coalesce(people.genres, a.genres)
        FROM annotations a
        WHERE a.name = people.name AND people.id IN (
            SELECT first(id ORDER BY {FAME}, uses DESC, id) FROM people GROUP BY name
        )
        """
    )
    if all_artists:
        space.run(
            """
            INSERT INTO people
            SELECT name, name, 0, popularity, followers, genres FROM profiles
            WHERE id IS NULL AND is_roster AND name NOT IN (SELECT id FROM people)
                AND lower(name) NOT IN (SELECT lower(name) FROM people)
            """
        )


def artist_table(space: Workspace) -> tuple[pd.DataFrame, dict[str, Level]]:
    """The nodes' table, and whether its popularity and genres are the artists' or their tracks'."""
    table = space.db.sql(
        "SELECT id, name, popularity, followers, genres FROM sorted"
    ).to_arrow_table()
    frame = table.to_pandas().set_index("id")
    levels: dict[str, Level] = {}
    for column, stand_in, words in [
        ("popularity", "max(popularity)", "their most popular track's"),
        (
            "genres",
            "array_to_string(list_sort(list_distinct(flatten(list(DISTINCT genres)))), chr(31))",
            "those of their tracks",
        ),
    ]:
        levels[column] = "artist" if frame[column].notna().any() else None
        if levels[column] or not space.row(f"FROM tracks WHERE {column} IS NOT NULL LIMIT 1"):
            continue
        found = space.run(
            f"""
            SELECT node, {stand_in} AS value FROM credits JOIN tracks ON tracks.rowid = track
            WHERE position > 0 AND {column} IS NOT NULL GROUP BY node
            """
        ).df()
        frame[column] = found.set_index("node")["value"].reindex(range(len(frame))).array
        levels[column] = "track"
        space.note(f"The input gives no artist's {column}, so each has {words} instead.")

    if levels["genres"]:
        codes, joined = pd.factorize(frame["genres"])
        labels = [tuple(filter(None, map(str.strip, text.split("\x1f")))) for text in joined]
        frame["genres"] = np.fromiter([*labels, ()], object)[codes]
    else:
        del frame["genres"]
    return frame, levels
