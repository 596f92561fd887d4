"""Why an artist was picked: the evidence that added most to the score, in words."""

import numpy as np

from .context import MATCHES, TRAITS
from .links import Relation
from .picking import Pick
from .ragged import Rows, Values, among, largest
from .taste import Taste

_WORDING = {
    Relation.MUTUAL: "trades credits with",
    Relation.GUEST: "credited by",
    Relation.HOST: "credits",
    Relation.LINKED: "shares a credit with",
}
FROM_CREDITS = ["mutual", "guest", "host", "two_steps", "embedding"]
FROM_GENRES = ["labels", "style", "genres"]
NEAR = 0.7
"""The cosine from which two embeddings are called near."""


def explain(pick: Pick, taste: Taste, weights: Values) -> str:
    """One sentence. Every fact in it can be checked in the feature tables."""
    parts = (pick.context * weights)[len(TRAITS) : len(TRAITS) + 2 * len(MATCHES)]
    added = dict(zip(MATCHES, parts.reshape(2, -1).sum(axis=0).tolist(), strict=True))
    support = {
        _credit: sum(added[name] for name in FROM_CREDITS),
        _style: sum(added[name] for name in FROM_GENRES),
        _audience: added["co_listening"],
    }
    topics = sorted(support, key=support.__getitem__, reverse=True)
    facts = [describe(pick.row, taste) for describe in topics if support[describe] > 0]
    clauses = list(filter(None, facts))[:2] or ["among the best known artists left"]
    if pick.tired_of is not None:
        clauses.append(f"a change from {taste.catalogue.genres.names[pick.tired_of]}")
    if pick.exploring:
        clauses.append("a try at something less certain")
    sentence = "; ".join(clauses)
    return sentence[0].upper() + sentence[1:]


def _credit(row: int, taste: Taste) -> str:
    """The most direct tie to a liked artist."""
    catalogue, links = taste.catalogue, taste.catalogue.links
    partners, closeness, relations, via = taste.partners
    if len(ties := np.flatnonzero(partners == row)):
        ties = ties[largest(closeness[ties], len(ties))]
        alike = ties[relations[ties] == relations[ties[0]]]
        return f"{_WORDING[relations[ties[0]]]} {_names(taste, via[alike[:2]])}"
    if len(ties := np.flatnonzero(among(partners, links.of(row)))):
        tie = ties[closeness[ties].argmax()]
        return f"linked to {_names(taste, via[[tie]])} through {catalogue.names.iat[partners[tie]]}"
    cosines = catalogue.embedding[taste.liked] @ catalogue.embedding[row]
    if cosines.max() > NEAR:
        return f"near {_names(taste, taste.liked[[cosines.argmax()]])} in the credit network"
    return ""


def _style(row: int, taste: Taste) -> str:
    """The liked artist with the most similar genres, and the rarest of those in common."""
    for tags in (taste.catalogue.labels, taste.catalogue.genres):
        own = tags.profile(np.array([row]), np.ones(1))
        places, owners = tags.by_artist.entries(taste.liked)
        overlap = own[tags.by_artist.columns[places]] * tags.by_artist.values[places]
        if overlap.any():
            nearest = (
                np.bincount(owners, overlap, len(taste.liked)) * taste.weights**0.25
            ).argmax()
            shared = tags.by_artist.columns[places[(overlap * (owners == nearest)).argmax()]]
            return f"filed under {tags.names[shared]}, like {_names(taste, taste.liked[[nearest]])}"
    return ""


def _audience(row: int, taste: Taste) -> str:
    """The liked artist with the most similar listeners."""
    if taste.audience is None:
        return ""
    own, *liked = taste.audience.vectors(np.append(row, taste.liked))
    return f"shares listeners with {_names(taste, taste.liked[[np.argmax(liked @ own)]])}"


def _names(taste: Taste, rows: Rows) -> str:
    return " and ".join(taste.catalogue.names.iat[row] for row in rows)
