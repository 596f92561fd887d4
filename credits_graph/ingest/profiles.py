"""What is known about each node: from the artist tables or, failing those, from its tracks."""

import unicodedata

import numpy as np
import pandas as pd

from .workspace import Workspace

# Among namesakes, the most followed wins.
FAME = "followers DESC NULLS LAST, popularity DESC NULLS LAST"
# Genres travel as one text, so that Python objects are made only for the distinct lists.
GLUE = "\x1f"
STAND_INS = {
    "popularity": ("max(popularity)", "their most popular track's"),
    "genres": (
        f"array_to_string(list_sort(list_distinct(flatten(list(DISTINCT genres)))), '{GLUE}')",
        "those of their tracks",
    ),
}


def make_profiles(space: Workspace) -> None:
    """Make `profiles`: a row for each id in the artist tables, and each name that has none."""
    space.count(
        "artist rows with neither id nor name, skipped",
        "DELETE FROM artists WHERE trimmed(id) IS NULL AND trimmed(name) IS NULL",
    )
    space.run(
        f"""
        CREATE TABLE profiles AS
        WITH ranked AS (
            SELECT *, row_number() OVER (
                PARTITION BY id, if(id IS NULL, name, NULL)
                ORDER BY is_roster DESC, {FAME}, name, genres
            ) AS rank
            FROM (SELECT * REPLACE (clean_id(id) AS id, clean(name) AS name) FROM artists)
        )
        SELECT id, arg_min(name, rank) AS name, bool_or(is_roster) AS is_roster,
            count(*) FILTER (is_roster) AS n_rows, arg_min(popularity, rank) AS popularity,
            arg_min(followers, rank) AS followers,
            arg_min(nullif(array_to_string(genres, '{GLUE}'), ''), rank) AS genres
        FROM ranked GROUP BY id, if(id IS NULL, name, NULL)
        """
    )
    repeats = "SELECT sum(n_rows - 1) FROM profiles WHERE is_roster"
    space.count("repeated artist rows, merged", repeats)


def artist_table(space: Workspace) -> tuple[pd.DataFrame, dict[str, str | None]]:
    """The nodes' table, and whether its popularity and genres are the artists' or their tracks'."""
    nodes = space.db.sql("SELECT id, name, popularity, followers, genres FROM nodes")
    frame = nodes.to_arrow_table().to_pandas().set_index("id")
    levels: dict[str, str | None] = {}
    for column, (stand_in, words) in STAND_INS.items():
        levels[column] = "artist" if frame[column].notna().any() else None
        if levels[column] or not space.exists(f"tracks WHERE {column} IS NOT NULL"):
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
        frame["genres"] = np.fromiter([*map(_labels, joined), ()], object)[codes]
    else:
        del frame["genres"]
    return frame, levels


def _labels(joined: str) -> tuple[str, ...]:
    labels = map(str.strip, unicodedata.normalize("NFC", joined).split(GLUE))
    return tuple(dict.fromkeys(filter(None, labels)))
