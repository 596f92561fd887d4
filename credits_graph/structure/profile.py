"""One artist's place in the graph: their ranks, and who they work with or are only cited by."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..centrality.measures import centralities
from ..centrality.scores import CENTRALITIES
from ..display import Tables
from ..graph import CreditGraph
from ..inputs import score_table
from .lookup import row_of
from .paths import ties
from .reciprocity import reciprocity_index

SHOWN = 10
ROUNDING = 1e-12
"""Values this close, relatively, differ only in the order of their sums, and share a rank."""


@dataclass(frozen=True, eq=False, repr=False)
class ArtistProfile(Tables):
    """The three tables of other artists are by id, with those who share most songs first.

    Attributes:
        details: The artist's row of `graph.artists`.
        ranks: By measure, the `value` and its `rank` among `n_artists`. Ties share the best rank.
        exact: False if the measures of distance are estimates.
        reciprocity: NaN where it is undefined, or the graph is undirected.
        collaborators: Those who credit the artist and are credited back. In an undirected
            graph, every neighbour.
        cited_by: Those who credit the artist, and are not credited back.
        cites: Those whom the artist credits, and who do not answer.
    """

    id: Hashable
    name: str
    details: pd.Series
    ranks: pd.DataFrame
    n_artists: int
    exact: bool
    reciprocity: float
    collaborators: pd.DataFrame
    cited_by: pd.DataFrame
    cites: pd.DataFrame
    directed: bool
    synthetic: bool

    def _tables(self) -> dict[str, pd.DataFrame]:
        others = {"Linked to": self.collaborators}
        if self.directed:
            others = {
                "Collaborators, credited both ways": self.collaborators,
                "Cited by, without crediting them back": self.cited_by,
                "Cites, without being credited back": self.cites,
            }
        facts = self.details[["popularity", "followers", "genres"]].to_dict()
        facts = {"id": self.id, **facts, "reciprocity": self.reciprocity}
        estimated = "" if self.exact else " (distances are estimated)"
        return {
            self.name + " (synthetic)" * self.synthetic: pd.DataFrame([facts]).dropna(axis=1),
            f"Ranks among {self.n_artists:,} artists{estimated}": self.ranks,
            **{
                f"{caption}: {len(table):,}" + f" (the first {SHOWN})" * (len(table) > SHOWN): (
                    table.head(SHOWN).reset_index(drop=True)
                )
                for caption, table in others.items()
            },
        }


def artist_profile(
    graph: CreditGraph, artist: Hashable, *, scores: pd.DataFrame | None = None, seed: int = 0
) -> ArtistProfile:
    """Describe one artist, given by name, id or link.

    Args:
        scores: Measures by artist id to rank them on. Without it `centralities` is computed,
            which is most of the work, so pass its result when looking at many artists.
    """
    row = row_of(graph, artist)
    if scores is None:
        scores = centralities(graph, measures=[*CENTRALITIES, "coreachable"], seed=seed)
    adjacency = graph.adjacency

    tied = ties(graph, row)
    others = graph.artists.iloc[tied.index].assign(
        tracks=tied["tracks"].to_numpy(), in_degree=adjacency.in_degree[tied.index]
    )[["name", "tracks", "in_degree", "popularity", "super_genres"]]
    collaborators, cited_by, cites = (
        others[tied["relation"].to_numpy() == relation].sort_values(
            ["tracks", "in_degree"], ascending=False
        )
        for relation in ("collaborator", "cited_by", "cites")
    )
    mutual = len(collaborators)
    index = reciprocity_index(mutual + len(cited_by), mutual + len(cites), mutual, graph.n_artists)

    return ArtistProfile(
        id=graph.artists.index[[row]].item(),
        name=graph.artists["name"].iloc[row],
        details=graph.artists.iloc[row],
        ranks=_ranks(score_table(graph, scores).select_dtypes("number"), row),
        n_artists=graph.n_artists,
        exact=scores.attrs.get("exact", True),
        reciprocity=float(index) if graph.directed else np.nan,
        collaborators=collaborators,
        cited_by=cited_by,
        cites=cites,
        directed=graph.directed,
        synthetic=graph.summary.synthetic,
    )


def _ranks(scores: pd.DataFrame, row: int) -> pd.DataFrame:
    values = scores.iloc[row].astype(float)
    ranks = 1 + scores.gt(values + ROUNDING * values.abs()).sum()
    table = pd.DataFrame({"value": values, "rank": ranks.astype("Int64").where(values.notna())})
    return table.rename_axis("measure")
