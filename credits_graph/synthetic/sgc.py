"""The directed Social Group Centrality model (South, Roughan and Mitchell 2020)."""

from numbers import Real

import numpy as np
import pandas as pd

from ..adjacency import Ints
from ..compiled import kernel
from ..errors import InputError
from ..graph import CreditGraph, from_positions
from ..inputs import require_count
from ..summary import ImportSummary

Arcs = tuple[Ints, Ints]

TOP_POPULARITY = 100.0


def sgc(
    *,
    masses: int = 10_000,
    attachments: int = 12,
    mean_popularity: float = 20.0,
    celebrities: int = 16,
    leaders: int = 16,
    cutoff: float = 50.0,
    celebrity_probability: float = 0.01,
    leader_probability: float = 0.1,
    return_probability: float = 1.0,
    seed: int | np.random.SeedSequence = 0,
) -> CreditGraph:
    """Sample a graph of invented artists: masses, celebrities and community leaders.

    The masses form a Barabasi-Albert graph with every link both ways. The celebrities and the
    leaders are two cliques of popularity 100. Each artist's class is in the column `group`, and
    also stands as their super-genre.

    Args:
        masses, celebrities, leaders: The size of each class.
        attachments: The links that each of the masses makes on arrival.
        mean_popularity: The masses' popularity is exponential with this mean, capped at 100.
        cutoff: Masses more popular than this credit celebrities. The others credit leaders.
        celebrity_probability, leader_probability: The chance of each such credit.
        return_probability: The chance, drawn anew for each such credit, that it is returned.

    >>> sgc(masses=100).artists["group"].value_counts().to_dict()
    {'masses': 100, 'celebrities': 16, 'leaders': 16}
    """
    require_count(1, attachments=attachments)
    require_count(attachments + 1, masses=masses)
    require_count(0, celebrities=celebrities, leaders=leaders)
    _require_up_to(TOP_POPULARITY, mean_popularity=mean_popularity, cutoff=cutoff)
    _require_up_to(
        1,
        celebrity_probability=celebrity_probability,
        leader_probability=leader_probability,
        return_probability=return_probability,
    )
    rng = np.random.default_rng(seed)
    artists = _artists({"masses": masses, "celebrities": celebrities, "leaders": leaders})
    popularity = np.minimum(rng.exponential(mean_popularity, masses), TOP_POPULARITY)
    artists["popularity"] = np.append(popularity, np.full(celebrities + leaders, TOP_POPULARITY))

    nodes = np.arange(len(artists), dtype=np.int32)
    mass_nodes, celebrity_nodes, leader_nodes = np.split(nodes, [masses, masses + celebrities])
    newer, older = _preferential_attachment(masses, attachments, rng).T
    arcs: list[Arcs] = [(newer, older), (older, newer)]
    for elite, fans, probability in (
        (celebrity_nodes, mass_nodes[popularity > cutoff], celebrity_probability),
        (leader_nodes, mass_nodes[popularity <= cutoff], leader_probability),
    ):
        for member in elite:
            crediting = fans[rng.random(len(fans)) < probability]
            returned = crediting[rng.random(len(crediting)) < return_probability]
            credited = np.append(returned, elite[elite != member])
            arcs.append((crediting, np.full_like(crediting, member)))
            arcs.append((np.full_like(credited, member), credited))

    sources, targets = map(np.concatenate, zip(*arcs, strict=True))
    summary = ImportSummary(
        notes=["The artists are invented: a sample of the Social Group Centrality model."],
        synthetic=True,
    )
    return from_positions(artists, sources, targets, summary=summary)


def _require_up_to(most: float, **parameters: float) -> None:
    for name, value in parameters.items():
        if not (isinstance(value, Real) and 0 <= value <= most):
            raise InputError(f"`{name}` must be a number from 0 to {most:g}, not {value!r}.")


def _artists(sizes: dict[str, int]) -> pd.DataFrame:
    group = pd.Series(list(sizes)).repeat(list(sizes.values()))
    numbers = pd.Index(np.concatenate([np.arange(size) for size in sizes.values()]))
    ids = pd.Index(group) + "-" + numbers.astype("str")
    return pd.DataFrame({"group": group.array, "super_genres": group.array}, index=ids)


@kernel
def _preferential_attachment(n_nodes: int, attachments: int, rng: np.random.Generator) -> Ints:
    """One row per link, grown from a star. A uniform draw among the ends is a draw by degree."""
    ends = np.empty(2 * attachments * (n_nodes - attachments), np.int32)
    for leaf in range(attachments):
        ends[2 * leaf], ends[2 * leaf + 1] = attachments, leaf
    last_chosen_by = np.zeros(n_nodes, np.int32)
    filled = 2 * attachments
    for node in range(attachments + 1, n_nodes):
        earlier = filled
        while filled < earlier + 2 * attachments:
            target = ends[int(rng.random() * earlier)]
            if last_chosen_by[target] != node:
                last_chosen_by[target] = node
                ends[filled], ends[filled + 1] = node, target
                filled += 2
    return ends.reshape(-1, 2)
