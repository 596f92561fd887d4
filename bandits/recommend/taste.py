"""A listener's likes and dislikes, and the artists that they lead to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .audience import Audience
from .catalogue import Catalogue
from .ragged import Rows, Values, among, largest

# These limits make the cost of a recommendation independent of the catalogue's size.
ARTISTS_IN_MIND = 60
PARTNERS = 60
GO_BETWEENS = 40
TAGS = 20
CANDIDATES_PER_SOURCE = 200


@dataclass(frozen=True, eq=False)
class Taste:
    """`liked` and `disliked` are rows of the catalogue; the `weights` of `liked` add up to 1."""

    catalogue: Catalogue
    audience: Audience | None
    liked: Rows
    weights: Values
    disliked: Rows

    @classmethod
    def from_opinions(
        cls, catalogue: Catalogue, audience: Audience | None, rows: Rows, opinions: Values
    ) -> Taste:
        """Opinions above 0 are likes and those below are dislikes, with the latest last."""
        rows, opinions = rows[::-1], opinions[::-1].astype(np.float32)
        best = largest(opinions, ARTISTS_IN_MIND)
        best = best[opinions[best] > 0]
        weights = opinions[best] / opinions[best].sum()
        return cls(catalogue, audience, rows[best], weights, rows[opinions < 0][:ARTISTS_IN_MIND])

    @cached_property
    def partners(self) -> tuple[Rows, Values, Rows, Rows]:
        """The liked artists' partners, how close each is, by which relation, and to whom."""
        links = self.catalogue.links
        places, owners = links.entries(self.liked, PARTNERS)
        closeness = links.values[places] * self.weights[owners]
        return links.columns[places], closeness, links.relations[places], self.liked[owners]

    @cached_property
    def partners_of_partners(self) -> tuple[Rows, Values]:
        """Two steps out. A go-between counts for more if their credits tend to be returned."""
        catalogue = self.catalogue
        partners, closeness = _totals(*self.partners[:2])
        # A hub leads everywhere, and so says little about any one of its partners.
        closeness *= 1 + catalogue.reciprocity[partners]
        closeness /= np.sqrt(1 + catalogue.links.strength[partners])
        best = largest(closeness, GO_BETWEENS)
        return catalogue.links.spread(partners[best], closeness[best], PARTNERS)

    def candidates(self, seen: Rows, at_least: int, genre: int | None = None) -> Rows:
        """The unseen artists worth scoring, ascending: the near by any route, and the best known.

        With a `genre`, only artists of that super-genre are returned.
        """
        catalogue = self.catalogue
        count = max(CANDIDATES_PER_SOURCE, at_least)
        routes = [self.partners[:2], self.partners_of_partners]
        for tags in (catalogue.labels, catalogue.genres):
            distinct, shares = _totals(*tags.by_artist.spread(self.liked, self.weights))
            best = largest(shares, TAGS)
            depth = (4 * count + len(seen)) // max(len(best), 4)
            routes.append(tags.members.spread(distinct[best], shares[best], depth))

        ranking = catalogue.ranking if genre is None else catalogue.genres.members.of(genre)
        found = [ranking[: count + len(seen)]]
        if self.audience is not None:
            found.append(self.audience.ranking[: count + len(seen)])
            found.append(self.audience.kindred(self.liked, self.weights, count + len(seen)))
        for route in routes:
            rows, closeness = _totals(*route)
            merit = np.sqrt(closeness) * catalogue.prominence[rows] * ~among(rows, seen)
            found.append(rows[largest(merit, count)])
        rows = np.sort(np.concatenate(found))
        rows = rows[~among(rows, seen) & (np.diff(rows, prepend=-1) > 0)]
        if genre is None:
            return rows
        places, owners = catalogue.genres.by_artist.entries(rows)
        return rows[owners[catalogue.genres.by_artist.columns[places] == genre]]


def _totals(rows: Rows, values: Values) -> tuple[Rows, Values]:
    distinct, places = np.unique(rows, return_inverse=True)
    return distinct, np.bincount(places, values, len(distinct)).astype(float)
