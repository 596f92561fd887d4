"""A drawing of the artists around one artist."""

from collections.abc import Hashable

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..graph import CreditGraph
from ..structure import paths
from .artists import genre_legend, legend_inches, main_genres
from .labels import NAME_POINTS, shortened
from .style import FAINT, MUTED, MUTUAL, ONE_WAY, colour_of, panel, styled

WIDTH_INCHES = 7
RELATIONS = {
    "collaborator": ("collaborator", MUTUAL),
    "cited_by": ("only cites {}", ONE_WAY),
    "cites": ("only cited by {}", MUTED),
}


@styled
def neighbourhood(graph: CreditGraph, artist: Hashable, *, limit: int = 48) -> Figure:
    """An artist ringed by those who share most songs with them, `limit` artists at most.

    Spokes are coloured by the direction of credit, and thicken with the number of songs. Faint
    chords join neighbours who credit one another. `artist` is a name, an id or a Spotify link.
    """
    near = paths.neighbourhood(graph, artist, limit=limit)
    artists = near.artists.reset_index(drop=True)
    artists["genre"] = main_genres(artists["super_genres"])
    (centre,) = artists.index[artists["relation"] == "self"]
    ring = artists.drop(index=centre).sort_values(["relation", "genre", "name"])
    angles = 90 - np.linspace(0, 360, len(ring), endpoint=False)
    spots = np.zeros((len(artists), 2))
    spots[ring.index] = np.c_[np.cos(np.radians(angles)), np.sin(np.radians(angles))]

    row = graph.positions(near.artists.index[[centre]])[0]
    everyone = np.union1d(
        *(a.neighbours(row) for a in (graph.adjacency, graph.adjacency.transposed))
    )
    title = (
        f"{shortened(artists['name'][centre], 36)}: {len(ring):,} of {len(everyone):,} neighbours"
    )
    figure, axes = panel(
        WIDTH_INCHES - 0.4,
        width=WIDTH_INCHES,
        title=title + " (synthetic)" * graph.summary.synthetic,
        left=0.2,
        top=0.25,
        bottom=legend_inches(artists["genre"].nunique(False)),
    )
    axes.set(xlim=(-1.85, 1.85), ylim=(-1.85, 1.85))
    axes.set_axis_off()

    links = np.c_[near.adjacency.sources, near.adjacency.indices]
    axes.add_collection(LineCollection(list(spots[links]), color=FAINT, linewidth=0.7))
    songs = near.adjacency.to_scipy(near.tracks).toarray()
    songs = np.maximum(songs[centre], songs[:, centre])
    relations = RELATIONS if graph.directed else {"collaborator": ("linked", MUTUAL)}
    for (node, neighbour), angle in zip(ring.iterrows(), angles, strict=True):
        _, colour = relations[neighbour["relation"]]
        width = 0.7 + 0.6 * np.log2(songs[node])
        axes.plot(*np.c_[spots[centre], spots[node]], color=colour, linewidth=width, alpha=0.75)
        on_left = angle < -90
        axes.text(
            1.06 * spots[node, 0],
            1.06 * spots[node, 1],
            shortened(neighbour["name"], 22),
            rotation=angle + 180 * on_left,
            rotation_mode="anchor",
            ha="right" if on_left else "left",
            va="center",
            size=NAME_POINTS,
        )
    sizes = np.where(artists.index == centre, 420, 60)
    colours = [*map(colour_of, artists["genre"])]
    axes.scatter(spots[:, 0], spots[:, 1], s=sizes, color=colours, edgecolor="white", zorder=3)

    name = shortened(artists["name"][centre], 16)
    keys = {
        label.format(name): Line2D([], [], color=colour) for label, colour in relations.values()
    }
    axes.legend(keys.values(), keys, loc="lower center", bbox_to_anchor=(0.5, 0.99), ncols=3)
    genre_legend(axes, artists["genre"])
    return figure
