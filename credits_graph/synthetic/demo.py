"""A synthetic catalogue, shaped like the graph of Clerici and Tiraboschi (2023).

Arcs come from two acts. In a session, two artists record together, mostly within their scene,
and usually each is credited by the other. In a cover, a performer credits an author, who does
not answer. Traditions differ only in how much they do of each, and in their audience: which
genre is central or reciprocal is not set anywhere, but follows from those habits.
"""

import numpy as np

from ..adjacency import Floats, Ints
from ..errors import InputError
from ..graph import CreditGraph, from_positions
from ..inputs import require_count
from ..summary import ImportSummary
from .population import Population, artist_table, draw_population
from .traditions import TRADITIONS

CREDITS_PER_ARTIST = 6.02
"""Some of these repeat a pair, which leaves about 5.9 arcs per artist."""
COVERS_PER_ARTIST = 0.8
MOST_RETURNED = 0.8
WITHIN_SCENE, WITHIN_TRADITION = 0.5, 0.88
"""The chances that a session stays in the scene, and that it stays in the tradition."""

NOTES = [
    "This catalogue is synthetic: its artists, names, ids and credits are all invented.",
    "Its arcs come from simulated recording sessions, which are mostly credited both ways, and "
    "from covers, which credit an author one way.",
]


def demo(artists: int = 20_000, *, seed: int = 0, returned: float = 0.76) -> CreditGraph:
    """A catalogue of exactly `artists` invented artists, with about 5.9 arcs for each.

    Half have a popularity. At 1.25 million artists 5% have a genre, and more in smaller catalogues.

    Args:
        returned: The share of arcs that are returned by design, from 0 to 0.8; chance returns up
            to 0.07 more. The default is like a full crawl, and 0 like a sample of playlists.

    >>> demo(1_000).n_artists
    1000
    """
    require_count(0, artists=artists)
    if not 0 <= returned <= MOST_RETURNED:
        raise InputError(f"`returned` must be from 0 to {MOST_RETURNED}, not {returned!r}.")

    rng = np.random.default_rng(seed)
    people = draw_population(artists, rng)
    # In a real dump, row order says nothing about who works with whom.
    row_of = rng.permutation(artists).astype(np.int32)
    sources, targets, tracks = _credits(people, row_of, returned, rng)
    table = artist_table(people, row_of, rng)
    summary = ImportSummary(notes=list(NOTES), synthetic=True)
    return from_positions(table, sources, targets, tracks=tracks, summary=summary)


def _credits(
    people: Population, row_of: Ints, returned: float, rng: np.random.Generator
) -> tuple[Ints, Ints, Ints]:
    """Sources and targets as rows of the artist table, and the songs behind each."""
    answered_per_artist = CREDITS_PER_ARTIST * returned / 2
    sessions_per_artist = CREDITS_PER_ARTIST - COVERS_PER_ARTIST - answered_per_artist
    hosts, guests = _as_rows(*_sessions(people, sessions_per_artist, rng), row_of)
    performers, authors = _as_rows(*_covers(people, rng), row_of)

    answered = rng.random(len(hosts), np.float32) < answered_per_artist / sessions_per_artist
    joint_songs = _songs(len(hosts), rng)
    return (
        np.concatenate([hosts, guests[answered], performers]),
        np.concatenate([guests, hosts[answered], authors]),
        np.concatenate([joint_songs, joint_songs[answered], _songs(len(authors), rng)]),
    )


def _sessions(people: Population, per_artist: float, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Hosts and guests. As in a crawl, nearly everybody is credited by somebody."""
    guests = _repeated(people.activity * people.habit("sessions"), per_artist, rng, at_least=1)
    # Hosts are drawn from a stretch of the list of guests, and so in proportion to activity.
    hosts = np.empty_like(guests)
    reach = rng.random(len(guests), np.float32)
    for circle, chosen in (
        (people.scene, reach < WITHIN_SCENE),
        (people.tradition, (reach >= WITHIN_SCENE) & (reach < WITHIN_TRADITION)),
        (np.zeros_like(people.tradition), reach >= WITHIN_TRADITION),
    ):
        circle_of_guest = circle[guests]
        counts = np.bincount(circle_of_guest).astype(np.int32)
        starts = np.cumsum(counts, dtype=np.int32) - counts
        own = circle_of_guest[chosen]
        hosts[chosen] = guests[starts[own] + rng.integers(counts[own], dtype=np.int32)]
    return hosts, guests


def _covers(people: Population, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Performers and authors. An author's share of their tradition's covers follows Zipf's law."""
    performers = _repeated(people.activity**0.3 * people.habit("covers"), COVERS_PER_ARTIST, rng)
    authors = np.empty_like(performers)
    tradition_of_cover = people.tradition[performers]
    for number, tradition in enumerate(TRADITIONS):
        members = np.flatnonzero(people.tradition == number)
        by_renown = members[np.argsort(-people.renown[members], kind="stable")]
        covers = np.flatnonzero(tradition_of_cover == number)
        power = 1 - tradition.canon
        ranks = rng.uniform(1, (len(members) + 1) ** power, len(covers)) ** (1 / power) - 1
        authors[covers] = by_renown.take(ranks.astype(np.intp), mode="clip")
    return performers, authors


def _repeated(weights: Floats, mean: float, rng: np.random.Generator, *, at_least: int = 0) -> Ints:
    """Each artist's number, in order, `mean` times on average and more often by weight."""
    expected = (mean - at_least) * len(weights) * (weights / weights.sum())
    counts = at_least + (expected + rng.random(len(weights))).astype(np.int32)
    return np.repeat(np.arange(len(weights), dtype=np.int32), counts)


def _as_rows(sources: Ints, targets: Ints, row_of: Ints) -> tuple[Ints, Ints]:
    distinct = sources != targets
    return row_of[sources[distinct]], row_of[targets[distinct]]


def _songs(count: int, rng: np.random.Generator) -> Ints:
    """Mostly one song, sometimes an album or several."""
    return np.exp(0.7 * rng.standard_exponential(count, np.float32)).clip(max=500).astype(np.int32)
