"""The page's sections, in order. Each is a function that yields its blocks and its finding."""

from collections.abc import Callable

from ...errors import NotAvailable
from ..analysis import Analysis
from ..blocks import Absent, Finding, Parts, Section
from . import (
    artist_table,
    centrality,
    comparisons,
    degrees,
    leaders,
    mixing,
    reciprocity,
    source,
    structure,
    sweep,
)

SECTIONS: dict[str, tuple[str, Callable[[Analysis], Parts]]] = {
    "source": ("What was read", source.what_was_read),
    "centrality": ("Centrality by genre", centrality.by_genre),
    "degrees": ("Credits received and given", degrees.heat_map),
    "reciprocity": ("Reciprocity", reciprocity.by_genre),
    "rewiring": ("Reciprocity against chance", reciprocity.against_chance),
    "comparisons": ("Which differences hold up", comparisons.verdicts),
    "top": ("Top artists", leaders.top_artists),
    "citation": ("Cited or collaborative", leaders.cited_or_collaborative),
    "sweep": ("Removing the less popular", sweep.beside_the_model),
    "mixing": ("Between genres", mixing.between_genres),
    "communities": ("Communities", structure.communities),
    "distances": ("Distances", structure.distances),
    "artists": ("Look up an artist", artist_table.look_up),
}


def section(name: str, analysis: Analysis) -> Section:
    """Where the data gives out, the section ends with the reason."""
    title, write = SECTIONS[name]
    made = Section(name, title)
    try:
        for part in write(analysis):
            if isinstance(part, Finding):
                made.finding = part
            else:
                made.blocks.append(part)
    except NotAvailable as reason:
        made.blocks.append(Absent(str(reason)))
    return made
