"""Who is who: mentions of artists -> nodes."""

from .profiles import FAME, make_profiles
from .workspace import Workspace

PLACEHOLDERS = "placeholder artists such as Various Artists, dropped"
NAMESAKES = "names shared by several artists, joined to the most followed"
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


def make_nodes(space: Workspace, *, all_artists: bool) -> None:
    """From `mentions(mention, id, name, uses)`, make `nodes` and the view `node_of(mention, node)`.

    A node is its row number, in the order of the ids. A placeholder gets none.
    """
    make_profiles(space)
    _match_names(space)
    space.run(
        f"""
        CREATE TABLE people AS
        SELECT id, coalesce(profiles.name, spelling.name, id) AS name, coalesce(uses, 0) AS uses,
            popularity, followers, genres
        FROM (SELECT id, sum(uses)::BIGINT AS uses FROM mentions GROUP BY id) AS credited
        LEFT JOIN (
            SELECT DISTINCT ON (id) id, name FROM mentions WHERE name IS NOT NULL
            ORDER BY is_guessed, uses DESC, name
        ) AS spelling USING (id)
        {"FULL" if all_artists else "LEFT"} JOIN (FROM profiles WHERE id IS NOT NULL) AS profiles
            USING (id)
        WHERE uses IS NOT NULL OR is_roster
        """
    )
    _annotate_by_name(space, all_artists)
    if space.exists("profiles WHERE is_roster"):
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
        space.counts[PLACEHOLDERS] += len(dropped)
        space.counts["credits to placeholders, dropped"] += sum(uses for (uses,) in dropped)
    space.run(
        """
        CREATE TABLE nodes AS FROM people ORDER BY id;
        CREATE VIEW node_of AS
        SELECT mention, nodes.rowid::INTEGER AS node FROM mentions JOIN nodes USING (id)
        """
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
    space.counts[NAMESAKES] += namesakes or 0


def _match_names(space: Workspace) -> None:
    """Give each id-less name the id that an artist table, or else another credit, has for it.

    Failing that, the name is the id.
    """
    if not space.exists("mentions WHERE id IS NULL"):
        return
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
    space.run(
        """
        UPDATE mentions SET id = matched.id, is_guessed = true
        FROM matched WHERE mentions.id IS NULL AND mentions.name = matched.name;
        UPDATE mentions SET id = name WHERE id IS NULL
        """
    )


def _annotate_by_name(space: Workspace, all_artists: bool) -> None:
    """Fill the gaps in `people` from the artist rows that have no id."""
    if not space.exists("profiles WHERE id IS NULL"):
        return
    _best_matches(
        space,
        "annotations",
        "SELECT DISTINCT name FROM people",
        "SELECT *, 0 AS uses FROM profiles WHERE id IS NULL",
    )
    space.count(
        NAMESAKES,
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
