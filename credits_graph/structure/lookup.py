"""Finding an artist by name, id, Spotify URI or link."""

import re
import unicodedata
from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from rapidfuzz import fuzz, process

from ..errors import InputError
from ..graph import CreditGraph
from ..inputs import require_count
from ..text import folded, printable

Rows = NDArray[np.intp]

LINK = re.compile(
    r"(?:spotify:|(?:spotify\.com|musicbrainz\.org)/(?:[\w-]+/)*?)artists?[:/]([\w-]+)"
)
CERTAIN = ("id", "name", "spelling")
"""The kinds of match that `find_artist` accepts. The others are only suggested."""
LEAST_SIMILARITY = 70
LISTED = 8


def search_artists(graph: CreditGraph, text: Hashable, *, limit: int = 10) -> pd.DataFrame:
    """The artists that `text` may mean, best first, and the most credited first among equals.

    `match` says how each was found: by `id` (or a URI or link), by exact `name`, by a `spelling`
    that differs in case, accents or punctuation, as `part` of the name, or as a `close` one.
    """
    require_count(1, limit=limit)
    found: dict[int, str] = {}
    for match, rows in _matches(graph, text, limit):
        found |= {row: match for row in rows[:limit].tolist() if row not in found}
        if len(found) >= limit:
            break
    rows = np.array(list(found), np.intp)
    table = graph.artists.iloc[rows].assign(
        match=list(found.values()), in_degree=graph.adjacency.in_degree[rows]
    )
    return table[["name", "match", "in_degree", "followers", "popularity", "genres"]].head(limit)


def find_artist(graph: CreditGraph, artist: Hashable) -> Hashable:
    """The id of the one artist with this id, link or name, in any case and with any accents.

    It never guesses: for a miss or a shared name, the `InputError` lists the candidates.

    >>> from credits_graph import from_arcs
    >>> find_artist(from_arcs(["Beyoncé"], ["JAY-Z"]), "beyonce")
    'Beyoncé'
    """
    return graph.artists.index[[row_of(graph, artist)]].item()


def row_of(graph: CreditGraph, artist: Hashable) -> int:
    """As `find_artist`, but the artist's row number."""
    suggested: list[int] = []
    for match, rows in _matches(graph, artist, LISTED):
        if match not in CERTAIN:
            suggested += rows[:LISTED].tolist()
        elif len(rows) == 1:
            return int(rows[0])
        elif len(rows):
            heading = f"{len(rows):,} artists are called {artist!r}. Choose one by id:"
            raise InputError(heading + _listing(graph, rows.tolist()))
    hint = " Did you mean:" + _listing(graph, list(dict.fromkeys(suggested))) if suggested else ""
    raise InputError(f"This graph has no artist {artist!r}.{hint}")


def _matches(graph: CreditGraph, query: Hashable, n_close: int) -> Iterator[tuple[str, Rows]]:
    """Each kind of match and its rows. Lazy, because each costs more than the one before."""
    ids, names = graph.artists.index, graph.artists["name"]
    yield "id", _rows_with_id(ids, query)
    text = unicodedata.normalize("NFC", str(query).strip())
    link = LINK.search(text)
    yield "id", _rows_with_id(ids, link[1] if link else text)
    if link or not text:
        return
    yield "name", _most_credited_first(graph, names == text)

    spelling = folded(text)
    if not spelling:  # All punctuation, as in the band "!!!".
        return
    spellings = [folded(name) for name in names.tolist()]
    yield "spelling", _most_credited_first(graph, [each == spelling for each in spellings])
    word = f" {spelling}"
    yield "part", _most_credited_first(graph, [word in f" {each}" for each in spellings])

    [similarity] = process.cdist(
        [spelling], spellings, scorer=fuzz.ratio, score_cutoff=LEAST_SIMILARITY
    )
    close = _most_credited_first(graph, similarity > 0)
    yield "close", close[np.argsort(-similarity[close], kind="stable")[:n_close]]


def _rows_with_id(ids: pd.Index, wanted: Hashable) -> Rows:
    # A command line gives every id as text, and Python code may give a numeric one as a number.
    if pd.api.types.is_integer_dtype(ids):
        if not re.fullmatch(r"-?\d+", str(wanted)):
            return np.empty(0, np.intp)
        wanted = int(str(wanted))
    return np.flatnonzero(ids == wanted)


def _most_credited_first(graph: CreditGraph, flags: ArrayLike) -> Rows:
    rows = np.flatnonzero(flags)
    if len(rows) < 2:
        return rows
    return rows[np.argsort(-graph.adjacency.in_degree[rows], kind="stable")]


def _listing(graph: CreditGraph, rows: list[int]) -> str:
    lines, in_degree = [""], graph.adjacency.in_degree
    for row in rows[:LISTED]:
        artist = graph.artists.iloc[row]
        facts = [f"id {artist.name}"] if artist.name != artist["name"] else []
        facts.append(f"credited by {in_degree[row]:,}")
        if pd.notna(artist["followers"]):
            facts.append(f"{artist['followers']:,.0f} followers")
        lines.append(printable(f"{artist['name']} ({', '.join([*facts, *artist['genres'][:2]])})"))
    return "\n  ".join(lines)
