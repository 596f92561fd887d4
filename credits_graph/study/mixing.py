"""Which genres collaborate with which, and which only cite each other (the thesis's 7.1)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..display import Tables
from ..errors import NotAvailable
from ..graph import CreditGraph
from ..inputs import graph_members, indicator


@dataclass(frozen=True, eq=False, repr=False)
class GenreMatrix(Tables):
    """Credits between groups. An artist in several groups counts in each.

    Attributes:
        mutual: The pairs of artists, one from each group, who credit each other. Symmetric.
        one_way: The arcs from the row's group to the column's that are not returned.
        shares: By group, its mutual pairs with a partner `inside` the group, `outside` it, or
            of `unknown` group; `inside_share` and `outside_share` of the first two; the
            `chance_share` inside if partners were random; and the one-way arcs that it `cites`
            and is `cited` by.
    """

    mutual: pd.DataFrame
    one_way: pd.DataFrame
    shares: pd.DataFrame

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {
            "Collaboration inside and outside each group": self.shares,
            "Pairs who credit each other": self.mutual,
            "One-way credits, from row to column": self.one_way,
        }


def genre_matrix(graph: CreditGraph, *, groups: str | pd.Series = "super_genres") -> GenreMatrix:
    """Count the mutual and the one-way credits between every two groups.

    In an undirected graph every link counts as mutual.

    Args:
        groups: A column of `graph.artists`, or a Series by id, of labels or lists of labels.

    Raises:
        NotAvailable: If no artist belongs to a group.
    """
    members = graph_members(graph, groups)
    if not members:
        raise NotAvailable("No artist has a genre or other group, so there is nothing to count.")
    membership = indicator(members, graph.n_artists)
    arcs = graph.adjacency
    returned = arcs.to_scipy(arcs.mutual.astype(np.int32))
    unreturned = arcs.to_scipy(1 - returned.data)

    partners, cited = membership @ returned, membership @ unreturned
    mutual = (partners @ membership.T).toarray()
    grouped = (membership.sum(axis=0) > 0).astype(np.int32)
    all_ends, known_ends, inside_ends = partners.sum(axis=1), partners @ grouped, mutual.diagonal()
    shares = pd.DataFrame(
        {
            "artists": membership.sum(axis=1),
            "inside": inside_ends // 2,
            "outside": known_ends - inside_ends,
            "unknown": all_ends - known_ends,
        },
        index=pd.Index(list(members), name="group"),
    )
    known = shares["inside"] + shares["outside"]
    # If a share p of all ends are the group's, p^2 of pairs lie inside and 2p(1 - p) lead out.
    end_share = pd.Series(known_ends, shares.index) / (grouped @ (returned @ grouped))
    shares = shares.assign(
        inside_share=shares["inside"] / known,
        outside_share=shares["outside"] / known,
        chance_share=end_share / (2 - end_share),
        cites=cited.sum(axis=1),
        cited=membership @ unreturned.sum(axis=0),
    )

    mutual[np.diag_indices_from(mutual)] //= 2
    one_way = (cited @ membership.T).toarray()
    axes = shares.index, shares.index.rename(None)
    return GenreMatrix(pd.DataFrame(mutual, *axes), pd.DataFrame(one_way, *axes), shares)
