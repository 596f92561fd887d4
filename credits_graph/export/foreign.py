"""Checking a graph from another library, and making a CreditGraph of it."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..graph import CreditGraph, from_positions
from ..inputs import numbers
from ..summary import ImportSummary
from .columns import split_lists

Tracks = str | bool
"""The attribute that counts an arc's songs; True for the usual ones; False for none."""
USUAL_COUNTS = ("tracks", "weight")


@dataclass(frozen=True)
class Foreign:
    """Nodes and arcs, each with a table of attributes that is in step with them, or is empty."""

    ids: Iterable[Hashable]
    artists: pd.DataFrame
    sources: NDArray[np.integer]
    targets: NDArray[np.integer]
    arcs: pd.DataFrame
    directed: bool
    synthetic: Any = False

    def adopt(self, tracks: Tracks) -> CreditGraph:
        sources, targets = self.sources, self.targets
        if not self.directed:  # So that parallel edges add up, whichever end each names first.
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        loops = int((sources == targets).sum())
        counts = {"edges from an artist to itself, dropped": loops} if loops else {}
        return from_positions(
            self._artist_table(),
            sources,
            targets,
            tracks=self._song_counts(tracks),
            directed=self.directed,
            summary=ImportSummary(counts=counts, synthetic=bool(self.synthetic)),
        )

    def _artist_table(self) -> pd.DataFrame:
        ids = pd.Index(self.ids, tupleize_cols=False)
        if len(ids) and (ids.hasnans or ids.inferred_type not in ("string", "integer")):
            raise InputError("Artist ids must be all strings or all integers, with none missing.")
        if not ids.is_unique:
            raise InputError(f"Two nodes have the id {ids[ids.duplicated()].tolist()[0]!r}.")
        table = self.artists.set_axis(ids) if self.artists.size else pd.DataFrame(index=ids)
        if "id" in table and table["id"].tolist() == ids.tolist():
            table = table.drop(columns="id")
        table = table.rename(columns={"id": "id_"})
        # GraphML and GEXF call a node's name its label, and hold lists as text.
        if "name" not in table:
            table = table.rename(columns={"label": "name"})
        for name in table.columns.intersection(["genres", "super_genres"]):
            table[name] = split_lists(table[name])
        for name in table.columns.intersection(["popularity", "followers"]):
            table[name] = numbers(table[name], name)
        return table

    def _song_counts(self, tracks: Tracks) -> NDArray[np.float64] | None:
        if tracks is True:
            tracks = next((name for name in USUAL_COUNTS if name in self.arcs), False)
        if tracks is False or not len(self.sources):
            return None
        if tracks not in self.arcs:
            known = ", ".join(map(str, self.arcs.columns)) or "none"
            raise InputError(f"The edges have no attribute {tracks!r}. They have: {known}.")
        counts = numbers(self.arcs[tracks], str(tracks))
        counts = np.where(np.isnan(counts), 1, counts)
        if (wrong := (counts < 1) | (counts != counts.round())).any():
            raise InputError(
                f"{tracks!r} cannot be counts of songs, for it holds {counts[wrong][0]}."
                " Pass tracks=False to ignore it."
            )
        return counts
