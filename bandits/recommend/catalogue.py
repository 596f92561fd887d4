"""The feature tables, indexed so that a recommendation touches only a few thousand artists."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..errors import InputError
from ..storage import FilePath
from . import tables
from .links import Links
from .names import folded
from .ragged import Rows, Values, largest, unit_rows
from .tags import Tags

WELL_CONNECTED = 5.0
"""The log of the link strength at which `connections` is 1."""
STYLE_DIMENSIONS = 64
DOUBT = 3
"""Reciprocity is shrunk as if each artist had this many more links, none of them returned."""


@dataclass(frozen=True, eq=False, repr=False)
class Catalogue:
    """The artists that can be recommended. Arrays follow the order of `ids`."""

    ids: pd.Index
    names: pd.Series
    popularity: Values
    """From 0 to 1, and NaN where unknown."""
    labels: Tags
    genres: Tags
    links: Links
    reciprocity: Values
    embedding: Values

    @classmethod
    def open(cls, folder: FilePath) -> Catalogue:
        """Read a folder written by `credits-graph features`, or your own tables in its schema."""
        return cls._from_tables(*tables.read_tables(folder))

    @classmethod
    def from_frames(cls, artists: pd.DataFrame, arcs: pd.DataFrame) -> Catalogue:
        """Take the tables from memory, as in `from_frames(cg.features(graph), graph.arcs())`."""
        return cls._from_tables(tables.from_frame(artists), tables.from_frame(arcs))

    @classmethod
    def _from_tables(cls, artists: pa.Table, arcs: pa.Table) -> Catalogue:
        ids = _ids(artists)
        popularity = tables.numbers(artists, "popularity") / 100
        if ((popularity < 0) | (popularity > 1)).any():
            raise InputError("The feature column `popularity` must be from 0 to 100.")
        links = _links(artists, arcs, ids, popularity)
        prominence = _prominence(popularity, links)
        n_links = np.diff(links.starts).astype(np.float32)
        reciprocity = np.nan_to_num(tables.numbers(artists, "reciprocity")).clip(0, 1)
        return cls(
            ids=pd.Index(ids.to_pandas(), name="id"),
            names=pc.coalesce(tables.text(artists, "name"), ids).to_pandas(),
            popularity=popularity,
            labels=Tags.from_pairs(*tables.label_lists(artists, "genres"), prominence),
            genres=Tags.from_pairs(*tables.label_lists(artists, "super_genres"), prominence),
            links=links,
            reciprocity=reciprocity * n_links / (n_links + DOUBT),
            embedding=_embedding(artists),
        )

    def without_graph(self) -> Catalogue:
        """The same artists, with nothing that was learnt from credits."""
        nobody = np.empty(0, np.int32)
        return replace(
            self,
            links=Links.from_arcs(nobody, nobody, np.empty(0), self.popularity, directed=True),
            reciprocity=np.zeros_like(self.reciprocity),
            embedding=self.embedding[:, :0],
        )

    def rows(self, ids: Iterable[str]) -> Rows:
        """The row of each id, or -1."""
        return np.array([self._row_of.get(artist, -1) for artist in ids], np.intp)

    def named(self, rows: Rows | list[int]) -> pd.Series:
        """The names of these rows, by id."""
        rows = np.asarray(rows, np.intp)
        return pd.Series(self.names.array.take(rows), self.ids.take(rows), name="name")

    def genre_number(self, genre: str) -> int:
        """A super-genre's place in `genres.names`, in whatever case it is typed."""
        for number, name in enumerate(self.genres.names):
            if name.casefold() == genre.strip().casefold():
                return number
        known = ", ".join(self.genres.names) or "none"
        raise InputError(f"No artist is in the genre {genre!r}. The catalogue has: {known}.")

    def styles(self, rows: Rows) -> Values:
        """Unit vectors, close for artists whose genre labels go together; 0 with no label."""
        return unit_rows(self.labels.vectors(rows) @ self._label_styles)

    @cached_property
    def _label_styles(self) -> Values:
        """Each label's affinity with every other, shortened by a random projection."""
        labels = self.labels.vectors(np.arange(len(self)))
        together = labels.T @ labels
        scale = sparse.diags_array(together.diagonal() ** -0.5)
        axes = np.random.default_rng(0).standard_normal((labels.shape[1], STYLE_DIMENSIONS))
        return unit_rows((scale @ together @ scale).sqrt() @ axes).astype(np.float32)

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return dict(zip(self.ids.tolist(), range(len(self)), strict=True))

    @cached_property
    def folded_names(self) -> pd.Series:
        return folded(self.names)

    @cached_property
    def connections(self) -> Values:
        return np.log1p(self.links.strength) / WELL_CONNECTED

    @cached_property
    def prominence(self) -> Values:
        return _prominence(self.popularity, self.links)

    @cached_property
    def ranking(self) -> Rows:
        """Every row, the most prominent first."""
        return largest(self.prominence, len(self))

    @cached_property
    def main_genre(self) -> Rows:
        """Each artist's place in `genres.names`, or -1.

        Of an artist's own super-genres, it is the one that their labels and partners support
        most. An artist with none takes their partners' commonest.
        """
        everyone = np.arange(len(self))
        own = self.genres.vectors(everyone)
        if not own.nnz:
            return np.full(len(self), -1)
        labels = self.labels.vectors(everyone)
        genres_of_label = labels.T @ own
        shares = sparse.diags_array(1 / (1e-9 + genres_of_label.sum(axis=1))) @ genres_of_label
        partners = (self.links.matrix(everyone, len(self)) @ own).toarray()
        partners /= 1 + partners.sum(axis=1, keepdims=True)
        support = partners + (labels @ shares).toarray() + 100 * (own > 0).toarray()
        return np.where(support.any(axis=1), support.argmax(axis=1), -1)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Catalogue: {len(self):,} artists, {len(self.links.columns) // 2:,} links>"


def _prominence(popularity: Values, links: Links) -> Values:
    """Popularity, or where that is unknown, a modest guess from the artist's credits."""
    guess = 0.3 + 0.4 * np.minimum(np.log1p(links.strength) / WELL_CONNECTED, 1)
    return np.where(np.isnan(popularity), guess, popularity)


def _ids(artists: pa.Table) -> pa.Array:
    ids = tables.text(artists, "id")
    if not len(ids):
        raise InputError("The feature tables hold no artists.")
    if ids.null_count or len(pc.unique(ids)) < len(ids):
        raise InputError("The artist table needs an `id` column, with a distinct id in every row.")
    return ids


def _links(artists: pa.Table, arcs: pa.Table, ids: pa.Array, popularity: Values) -> Links:
    if not {"source", "target"} <= set(arcs.column_names):
        raise InputError("The arc table needs the columns `source` and `target`.")
    # Arcs usually come grouped by source, and then each source is looked up only once.
    runs = pc.run_end_encode(tables.text(arcs, "source"))
    ends = pa.chunked_array([runs.values, tables.text(arcs, "target")])
    rows = pc.index_in(ends, ids)
    if rows.null_count:
        stranger = ends.filter(rows.is_null())[0].as_py()
        raise InputError(f"The arc table names {stranger!r}, who is not in the artist table.")
    sources, targets = np.split(rows.to_numpy(), [len(runs.values)])
    sources = np.repeat(sources, np.diff(runs.run_ends.to_numpy(), prepend=0))
    tracks = np.fmax(tables.numbers(arcs, "tracks"), 1)
    # An export of undirected data has the artists' `mutual` column, but leaves it empty.
    undirected = "mutual" in artists.column_names and artists["mutual"].null_count == len(ids)
    return Links.from_arcs(sources, targets, tracks, popularity, directed=not undirected)


def _embedding(artists: pa.Table) -> Values:
    names = [name for name in artists.column_names if re.fullmatch(r"embedding_\d+", name)]
    columns = np.array([tables.numbers(artists, name) for name in names], np.float32)
    vectors = np.nan_to_num(columns.reshape(len(names), len(artists)), copy=False)
    return unit_rows(vectors.T.copy())
