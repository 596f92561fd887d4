"""Every result that the report shows, each computed once, when it is first needed."""

import logging
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from .. import study
from ..centrality.measures import centralities, distance_distribution
from ..centrality.methods import Method
from ..centrality.scores import MEASURES
from ..errors import NotAvailable
from ..graph import ARTIST_COLUMNS, CreditGraph
from ..structure.communities import Communities, communities
from ..structure.reciprocity import reciprocity_counts
from ..study.transitions import MIN_SIZE

log = logging.getLogger("credits_graph")

# Samples of playlists and charts return 2% to 15% of their arcs, and a full crawl about 75%.
SAMPLE_RETURNS_UNDER = 0.3


@dataclass(frozen=True, eq=False)
class Analysis:
    """A result that the data cannot support raises `NotAvailable`, with the reason."""

    graph: CreditGraph
    method: Method = "auto"
    seed: int = 0
    executor: Executor | None = None

    def require_credits(self) -> None:
        if not self.graph.n_arcs:
            raise NotAvailable("No artist credits another.")

    def require_direction(self) -> None:
        self.require_credits()
        if not self.graph.directed:
            raise NotAvailable("The input is undirected, so it does not say who credits whom.")

    def require_genres(self) -> None:
        self.require_credits()
        if self.labelled.empty:
            raise NotAvailable(
                "No artist has a genre. Give an artist table with genres beside the credits."
            )

    @cached_property
    def scores(self) -> pd.DataFrame:
        log.info("Measuring %s artists", f"{self.graph.n_artists:,}")
        return centralities(
            self.graph,
            measures=MEASURES,
            method=self.method,
            seed=self.seed,
            executor=self.executor,
        )

    @cached_property
    def artists(self) -> pd.DataFrame:
        """Metadata and measures by id. `reciprocity` is NaN where it is undefined."""
        columns = {**self.graph.artists[ARTIST_COLUMNS], **self.scores}
        columns["out_degree"] = self.graph.adjacency.out_degree.astype(np.int64)
        if self.graph.directed:
            counts = reciprocity_counts(self.graph)
            columns["mutual"] = counts["mutual"]
            columns["reciprocity"] = counts["reciprocity"].where(counts["defined"])
        # Bare arrays leave behind the `attrs`, which pandas would copy at every step.
        arrays = {name: pd.array(column, column.dtype, False) for name, column in columns.items()}
        return pd.DataFrame(arrays, index=self.graph.artists.index, copy=False)

    @cached_property
    def labelled(self) -> pd.DataFrame:
        """The rows of `artists` that have a super-genre."""
        return self.artists[self.artists["super_genres"].to_numpy(bool)]

    @cached_property
    def returned_share(self) -> float:
        """NaN if there are no arcs, or they have no direction."""
        known = self.graph.directed and self.graph.n_arcs
        return float(self.graph.adjacency.mutual.mean()) if known else np.nan

    @property
    def looks_sampled(self) -> bool:
        return self.returned_share < SAMPLE_RETURNS_UNDER and not self.graph.summary.synthetic

    @cached_property
    def distances(self) -> pd.Series:
        return distance_distribution(self.scores)

    @cached_property
    def comparisons(self) -> study.GenreComparisons:
        self.require_genres()
        log.info("Comparing the genres")
        return study.compare_genres(self.graph, scores=self.scores, seed=self.seed)

    @cached_property
    def sweep(self) -> study.Sweep:
        self.require_genres()
        return study.sweep(self.graph, scores=self.scores, seed=self.seed, executor=self.executor)

    @cached_property
    def model(self) -> study.SgcNull:
        table = self.sweep.table
        if table.loc[table["n"] >= MIN_SIZE, "group"].nunique() < 2:
            raise NotAvailable(
                f"Fewer than two genres have {MIN_SIZE} artists of known popularity, so no change "
                "of leader could be seen."
            )
        return study.sgc_null(self.sweep, seed=self.seed, executor=self.executor)

    @cached_property
    def rewiring(self) -> study.RewiringNull:
        return study.rewiring_null(self.graph, seed=self.seed, executor=self.executor)

    @cached_property
    def mixing(self) -> study.GenreMatrix:
        self.require_genres()
        return study.genre_matrix(self.graph)

    @cached_property
    def communities(self) -> Communities:
        self.require_credits()
        log.info("Finding communities")
        return communities(self.graph, seed=self.seed)
