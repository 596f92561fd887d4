"""The listener-by-artist features that the shared model scores, and its weights before feedback."""

import numpy as np

from .audience import Audience
from .catalogue import Catalogue
from .links import Relation
from .ragged import Rows, Values
from .taste import Taste

TRAITS = {
    "constant": 0.0,
    "popularity": 0.05,
    "popularity_unknown": 0.0,
    "fame": 0.1,
    "fame_squared": 0.0,
    "connections": 0.0,
    "reciprocity": 0.0,
}
"""Features of the artist alone, with their first weights."""

MATCHES = {
    "labels": (0.2, 0.2),
    "style": (0.4, 0.4),
    "genres": (0.05, 0.1),
    "mainstream": (0.0, 0.0),
    "co_listening": (0.2, 0.6),
    "mutual": (0.1, 0.1),
    "guest": (0.05, 0.1),
    "host": (0.03, 0.1),
    "two_steps": (0.03, 0.05),
    "embedding": (0.05, 0.2),
    "connections_gap": (-0.05, -0.1),
    "disliked_style": (-0.3, -0.4),
    "disliked_co_listening": (-0.1, -0.4),
    "disliked_embedding": (-0.05, -0.1),
    "disliked_connections_gap": (0.05, 0.0),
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
        self.vectors = self._vectors(rows)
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
        partners, closeness, relations, _ = taste.partners
        # A link of unknown direction is spread evenly over the three that it could be.
        undirected = (relations == Relation.LINKED) / 9

        def linked(relation: Relation) -> Values:
            shares = (relations == relation) + undirected
            return np.sqrt(self._totals(partners, closeness * shares))

        doubt = 1 / (len(taste.disliked) + BENEFIT_OF_THE_DOUBT)
        doubts = np.full(len(taste.disliked), doubt, np.float32)
        matches = {
            "labels": self.labels @ catalogue.labels.profile(liked, weights),
            "genres": self.genres @ catalogue.genres.profile(liked, weights),
            "mainstream": self.fame * (self._fame(liked) @ weights),
            "mutual": linked(Relation.MUTUAL),
            "guest": linked(Relation.GUEST),
            "host": linked(Relation.HOST),
            "two_steps": np.sqrt(self._totals(*taste.partners_of_partners)),
            **self._likeness("", liked, weights),
            **self._likeness("disliked_", taste.disliked, doubts),
        }
        alone = [self.traits[name] for name in TRAITS] + [matches.get(name, 0) for name in MATCHES]
        columns = np.empty((len(NAMES), len(self.rows)), np.float32)
        for place, values in enumerate(alone):
            columns[place] = values
        np.multiply(columns[len(TRAITS) : len(alone)], self.fame, out=columns[len(alone) :])
        return columns.T

    def _fame(self, rows: Rows) -> Values:
        """The root of the artist's share of listeners or, with none known, a guess of its size."""
        if self.audience is None:
            return self.catalogue.prominence[rows] ** 3 / 2
        return np.sqrt(self.audience.reach(rows))

    def _vectors(self, rows: Rows) -> dict[str, Values]:
        unheard = np.empty((len(rows), 0), np.float32)
        return {
            "style": self.catalogue.styles(rows),
            "co_listening": self.audience.vectors(rows) if self.audience else unheard,
            "embedding": self.catalogue.embedding[rows],
        }

    def _likeness(self, prefix: str, rows: Rows, weights: Values) -> dict[str, Values]:
        """Weighted means, over these artists, of cosines and of the gap in how much they credit."""
        if not len(rows):
            return {}
        means = {
            name: self.vectors[name] @ (weights @ vectors)
            for name, vectors in self._vectors(rows).items()
        }
        gaps = self.catalogue.connections[rows][:, None] - self.traits["connections"]
        means["connections_gap"] = weights @ np.abs(gaps)
        return {prefix + name: values for name, values in means.items()}

    def _totals(self, rows: Rows, values: Values) -> Values:
        """For each artist of the pool, the sum of the values at their row."""
        places = np.searchsorted(self.rows, rows)
        present = self.rows.take(places, mode="clip") == rows
        return np.bincount(places[present], values[present], len(self.rows)).astype(np.float32)
