"""Who is linked to whom by credits, in which direction and how strongly."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .ragged import Ragged, Rows, Values, best_first, owners_of

ONE_WAY_WEIGHT = 0.5


class Relation(IntEnum):
    """What an artist is to the one in whose row they stand."""

    LINKED = 0
    """The data has no direction."""
    GUEST = 1
    """Credited by them."""
    HOST = 2
    """Credits them."""
    MUTUAL = 3


@dataclass(frozen=True, eq=False)
class Links(Ragged):
    """Each artist's partners, the closest first. The strongest link of a row has the value 1."""

    relations: NDArray[np.int8]
    strength: Values
    """For each artist, the total strength of their links before scaling."""

    @classmethod
    def from_arcs(
        cls, sources: Rows, targets: Rows, tracks: Values, popularity: Values, directed: bool
    ) -> Links:
        shape = (len(popularity),) * 2
        apart = sources != targets
        arcs = sparse.csr_array((tracks[apart], (sources[apart], targets[apart])), shape=shape)
        # Songs out go in the real part and songs in go in the imaginary: one pass merges both.
        both = arcs + np.complex64(1j) * arcs.T.tocsr()
        out, back = both.data.real, both.data.imag
        relations = (out > 0) * np.int8(Relation.GUEST) + (back > 0) * np.int8(Relation.HOST)
        weights = 1 + np.log(np.maximum(out, back))
        weights[relations != Relation.MUTUAL] *= ONE_WAY_WEIGHT
        if not directed:
            relations[:] = Relation.LINKED

        owners = owners_of(both)
        strongest = np.zeros(len(popularity), np.float32)
        np.maximum.at(strongest, owners, weights)
        values = weights / strongest[owners]
        order = best_first(both, (values + np.nan_to_num(popularity)[both.indices]) / 2)
        strength = np.bincount(owners, weights, minlength=len(popularity)).astype(np.float32)
        return cls(both.indptr, both.indices[order], values[order], relations[order], strength)
