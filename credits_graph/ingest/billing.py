"""How a table lists a track's artists, judged from its cells."""

from dataclasses import dataclass

from .columns import Layout
from .options import option
from .workspace import Workspace


@dataclass(frozen=True)
class Billing:
    separator: str | None
    one_per_track: bool
    has_every_id: bool
    """False where an id column can only hold the first artist's."""
    has_bare_commas: bool
    """Whether a comma that separates looks the same as one inside a name."""


def find_billing(space: Workspace, layout: Layout) -> Billing:
    """Judge by the distinct cells, so that one prolific artist cannot sway the outcome."""
    cells, literals, bracketed, semicolons, bars, commas, tight, after_an_artist, escapes = (
        space.row(
            r"""
            WITH names AS (SELECT DISTINCT artists AS cell FROM filled WHERE artists IS NOT NULL)
            SELECT count(*), count(*) FILTER (is_literal(cell)), count(*) FILTER (cell LIKE '[%]'),
                count(*) FILTER (cell LIKE '%;%'), count(*) FILTER (cell LIKE '%|%'),
                count(*) FILTER (cell LIKE '%,%'), count(*) FILTER (regexp_matches(cell, ',\pL')),
                count(*) FILTER (cell LIKE '%,%' AND split_part(cell, ',', 1) IN (FROM names)),
                count(*) FILTER (contains(cell, '\,'))
            FROM names
            """
        )
    )
    id_lists = space.exists(r"filled WHERE regexp_matches(artist_ids, '[\[,;|]')")
    are_literals = literals * 2 > cells
    are_bracketed = not are_literals and bracketed == cells > 1
    if are_bracketed:  # Spark and Java print lists with no quotes.
        space.run("UPDATE cells SET artists = artists[2:-2] WHERE NOT is_literal(artists)")
    plural_ids = layout.heading("artist_ids").endswith("s")
    heading = layout.heading("artists")
    plural = heading.endswith("s") or "artists" in heading or "artist_count" in layout.roles
    plural = plural or id_lists or plural_ids or are_bracketed
    # Where a column holds single names, under 1 in 100 has a comma, and fewer a semicolon or bar.
    many_commas = commas > max(5, cells / 10) or (
        commas > cells / 50 and after_an_artist * 3 > commas
    )

    if separator := space.options.separator:
        separator = "," if separator.strip() == "," else separator
        id_lists = id_lists or space.exists("filled WHERE contains(artist_ids, ?)", separator)
    elif are_literals:
        separator = None
    elif max(semicolons, bars) >= max(1, commas / 10, 0 if plural else cells / 20):
        separator = ";" if semicolons >= bars else "|"
    elif heading == "artistnames" and "Record Label" in layout.header and not (tight or plural_ids):
        separator = ";"  # An export of exportify.net in which no track has two artists.
    elif commas and (plural or many_commas):
        separator = ","
    elif "artist_ids" not in layout.roles:
        space.counts["names with a comma, each read as one artist"] += commas

    if separator == "," and tight * 2 > commas and not id_lists:
        # Where the commas between names have no space after them, the others are inside names.
        space.run(r"UPDATE cells SET artists = replace(artists, ', ', '\, ')")
    if separator and not (space.options.separator or id_lists):
        name = space.sources[space.value("SELECT min(file) FROM cells")].short_name
        space.note(
            f"Artists in {name}, and in any file of its layout, were split at {separator!r}. "
            f"If that is wrong, set {option('separator')}."
        )
    return Billing(
        separator,
        one_per_track=not (separator or are_literals or id_lists or plural_ids),
        has_every_id=id_lists or (plural_ids and separator == ","),
        has_bare_commas=separator == "," and not escapes,
    )
