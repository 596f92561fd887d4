"""The habits of each musical tradition in the demo catalogue. All the numbers are invented."""

from typing import NamedTuple


class Tradition(NamedTuple):
    share: float
    """Its relative number of artists."""
    sessions: float
    """How much its artists record with others, relative to other traditions."""
    covers: float
    """How much they credit an author whose work they perform, likewise."""
    canon: float
    """From 0 up to 1: how far those credits pile up on a few authors."""
    audience: float
    """Points added to its artists' popularity."""
    title: str
    """A word that opens some of its artists' names."""
    labels: str
    """Its genre labels, joined by commas. The first is the broadest."""


# fmt: off
CLASSICAL = Tradition(8, 1.7, 7.0, 0.82, -9, "Ensemble",
    "classical, classical performance, baroque, opera, early music, orchestra, classical piano")
TRADITIONS = (
    CLASSICAL,
    Tradition(11, 1.8, 0.6, 0.30, 13, "MC",
        "hip hop, rap, trap, southern hip hop, gangster rap, underground hip hop, uk drill"),
    Tradition(12, 0.8, 0.5, 0.50, 10, "Miss",
        "pop, dance pop, europop, teen pop, indie pop, swedish pop, electropop"),
    Tradition(12, 0.5, 0.3, 0.55, 5, "The",
        "rock, indie rock, classic rock, punk, alternative metal, post-grunge, shoegaze"),
    Tradition(12, 1.0, 1.0, 0.40, 3, "DJ",
        "electronic, deep house, techno, edm, trance, drum and bass, dubstep"),
    Tradition(8, 0.9, 0.6, 0.45, 7, "Grupo",
        "latin, reggaeton, salsa, cumbia, mpb, banda, tango"),
    Tradition(5, 1.0, 0.8, 0.50, -3, "Trio",
        "jazz, bebop, cool jazz, vocal jazz, contemporary post-bop, big band"),
    Tradition(4, 0.8, 0.8, 0.50, 4, "Sister",
        "soul, r&b, funk, motown, neo soul, quiet storm"),
    Tradition(4, 0.7, 0.2, 0.40, 2, "Studio",
        "filmi, desi, bhangra, enka, qawwali, dangdut"),
    Tradition(3, 0.6, 0.35, 0.45, -2, "Young",
        "folk, indie folk, traditional folk, celtic, nordic folk, singer-songwriter"),
    Tradition(3, 0.55, 0.7, 0.50, 3, "Cousin",
        "country, bluegrass, outlaw country, contemporary country, honky tonk"),
    Tradition(3, 0.9, 0.6, 0.45, 0, "Ras",
        "reggae, dancehall, roots reggae, soca, dub, calypso"),
    Tradition(2, 0.75, 0.1, 0.30, -2, "Chief",
        "afropop, afrobeats, highlife, soukous, kwaito, mbalax"),
    Tradition(2, 0.6, 1.8, 0.50, -3, "Big",
        "blues, chicago blues, delta blues, electric blues, modern blues"),
    Tradition(2, 0.6, 1.1, 0.50, 0, "Maestro",
        "easy listening, adult standards, lounge, exotica, space age pop"),
    Tradition(2, 0.7, 0.2, 0.30, -8, "Atelier",
        "avant-garde, experimental, drone, free improvisation, sound art"),
)
# fmt: on
