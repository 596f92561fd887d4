"""The listener-by-artist features that the shared model scores, and its weights before feedback."""

import numpy as np

from .audience import Audience
from .catalogue import Catalogue
from .links import Relation
from .ragged import Rows, Values
from .taste import Taste

TRAITS = {
    "constant": 0.0,
    "popularity": 0.1,
    "popularity_unknown": 0.03,
    "fame": 0.1,
    "fame_squared": 0.0,
    "connections": 0.0,
    "reciprocity": 0.0,
}
"""Features of the artist alone, with their first weights."""

MATCHES = {
    "labels": (0.4, 1.0),
    "labels_squared": (0.0, 0.0),
    "genres": (0.1, 0.1),
    "mainstream": (0.0, 0.0),
    "disliked_labels": (-0.3, -0.6),
    "co_listening": (0.0, 0.0),
    "mutual": (0.3, 0.5),
    "guest": (0.2, 0.4),
    "host": (0.15, 0.4),
    "two_steps": (0.15, 0.4),
    "embedding": (0.1, 0.3),
    "community": (0.02, 0.1),
    "connected": (0.0, 0.0),
    "disliked_embedding": (-0.2, -0.4),
}
"""Features of the pair. Each enters twice: alone, and multiplied by the artist's fame."""

NAMES = [*TRAITS, *MATCHES, *(f"{name}_by_fame" for name in MATCHES)]
FIRST_WEIGHTS = np.concatenate([list(TRAITS.values()), *zip(*MATCHES.values(), strict=True)])

BENEFIT_OF_THE_DOUBT = 3
"""Dislikes are averaged as if there were this many more, so that one does not rule out a genre."""


class Pool:
    """Some artists, by ascending row, with all about them that no listener affects."""

    def __init__(self, catalogue: Catalogue, audience: Audience | None, rows: Rows) -> None:
        self.catalogue, self.audience, self.rows = catalogue, audience, rows
        self.labels = catalogue.labels.vectors(rows)
        self.genres = catalogue.genres.vectors(rows)
        self.communities = catalogue.communities.vectors(rows)
        self.embedding = catalogue.embedding[rows]
        self.fame = self._fame(rows)
        popularity = catalogue.popularity[rows]
        self.traits = {
            "constant": np.ones(len(rows)),
            "popularity": np.nan_to_num(popularity),
            "popularity_unknown": np.isnan(popularity),
            "fame": self.fame,
            "fame_squared": self.fame**2,
            "connections": catalogue.connections[rows],
            "reciprocity": catalogue.reciprocity[rows],
        }

    def contexts(self, taste: Taste) -> Values:
        """A row for each artist, with the columns of `NAMES`."""
        catalogue, liked, weights = self.catalogue, taste.liked, taste.weights
        doubts = np.full(len(taste.disliked), 1 / (len(taste.disliked) + BENEFIT_OF_THE_DOUBT))
        labels = self.labels @ catalogue.labels.profile(liked, weights)
        partners, closeness, relations, _ = taste.partners
        # A link of unknown direction is spread evenly over the three that it could be.
        undirected = (relations == Relation.LINKED) / 9

        def linked(relation: Relation) -> Values:
            return np.sqrt(
                self._totals(partners, closeness * ((relations == relation) + undirected))
            )

        matches = {
            "labels": labels,
            "labels_squared": labels**2,
            "genres": self.genres @ catalogue.genres.profile(liked, weights),
            "mainstream": self.fame * (self._fame(liked) @ weights),
            "disliked_labels": self.labels @ catalogue.labels.profile(taste.disliked, doubts),
            "co_listening": self._totals(*taste.kindred),
            "mutual": linked(Relation.MUTUAL),
            "guest": linked(Relation.GUEST),
            "host": linked(Relation.HOST),
            "two_steps": np.sqrt(self._totals(*taste.partners_of_partners)),
            "embedding": self._nearness(liked, weights),
            "community": self.communities @ catalogue.communities.profile(liked, weights),
            "connected": self.traits["connections"] * (catalogue.connections[liked] @ weights),
            "disliked_embedding": self._nearness(taste.disliked, doubts),
        }
        alone = [self.traits[name] for name in TRAITS] + [matches[name] for name in MATCHES]
        columns = np.empty((len(NAMES), len(self.rows)), np.float32)
        columns[: len(alone)] = alone
        np.multiply(columns[len(TRAITS) : len(alone)], self.fame, out=columns[len(alone) :])
        return columns.T

    def _fame(self, rows: Rows) -> Values:
        """The root of the artist's share of listeners or, with none known, a guess of its size."""
        if self.audience is None:
            return self.catalogue.prominence[rows] ** 3 / 2
        return np.sqrt(self.audience.reach[rows])

    def _nearness(self, rows: Rows, weights: Values) -> Values:
        """Cubing the cosines silences the chance likeness of unrelated short vectors."""
        cosines = np.maximum(self.embedding @ self.catalogue.embedding[rows].T, 0)
        return (cosines * cosines * cosines) @ weights.astype(np.float32)

    def _totals(self, rows: Rows, values: Values) -> Values:
        """For each artist of the pool, the sum of the values at their row."""
        places = np.searchsorted(self.rows, rows)
        present = self.rows.take(places, mode="clip") == rows
        return np.bincount(places[present], values[present], len(self.rows))
