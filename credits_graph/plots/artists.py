"""Figures in which single artists are named."""

from collections.abc import Hashable, Iterable
from itertools import chain, zip_longest

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..errors import NotAvailable
from ..graph import CreditGraph
from .labels import LogScale, mark_counts, name_points, shortened
from .style import INK, MUTED, NO_GROUP, ONE_WAY, colour_of, panel, styled

COUNTS = LogScale(shift=1)
DEGREE_BINS = 28
LEGEND_COLUMNS = 3


@styled
def degree_map(graph: CreditGraph, *, named: Iterable[Hashable] = ()) -> Figure:
    """A heat map of artists by in- and out-degree. `named` lists the ids of artists to mark."""
    if not graph.n_arcs:
        raise NotAvailable("There are no credits between artists.")
    degrees = graph.adjacency.in_degree, graph.adjacency.out_degree
    # Edges between whole numbers leave no bin that could never be filled.
    edges = [
        np.unique(np.geomspace(1, degree.max() + 2, DEGREE_BINS).round()) - 1.5
        for degree in degrees
    ]
    counts, *_ = np.histogram2d(*degrees, bins=edges)
    highest = max(counts.max(), 10)

    figure, axes = panel(3.2, title="Artists by their credits", right=0.85)
    mesh = axes.pcolormesh(
        *map(COUNTS, edges),
        np.ma.masked_equal(counts.T, 0),
        norm=LogNorm(0.5, highest),
        cmap=sns.light_palette("#17405c", as_cmap=True),
    )
    across, up = ((COUNTS(edge[0]), COUNTS(edge[-1]) + 0.2) for edge in edges)
    axes.set(xlim=across, ylim=up)
    COUNTS.mark(axes.xaxis)
    COUNTS.mark(axes.yaxis)
    diagonal = COUNTS([0, min(int(degree.max()) for degree in degrees)])
    axes.plot(diagonal, diagonal, ":", color=MUTED, linewidth=1)
    axes.set(xlabel="in-degree: artists who credit them", ylabel="out-degree: artists they credit")
    bar = figure.colorbar(mesh, axes.inset_axes((1.03, 0.2, 0.03, 0.6)), format="{x:,.0f}")
    mark_counts(bar, highest)
    bar.ax.set_title("artists", fontsize="medium", color=MUTED, loc="left")

    rows = graph.positions(list(named))
    points = COUNTS([degree[rows] for degree in degrees]).T
    axes.scatter(points[:, 0], points[:, 1], s=24, color=ONE_WAY, edgecolor="white", linewidth=0.7)
    name_points(axes, points, graph.artists["name"].iloc[rows])
    return figure


@styled
def citation_map(artists: pd.DataFrame, *, shown: int = 150, named: int = 6) -> Figure:
    """The most cited and the most collaborative artists, `shown` of each and `named` by name.

    `artists` has the columns `name`, `super_genres`, `in_degree` and `mutual`.
    """
    counts = pd.DataFrame(
        {
            "mutual": artists["mutual"].to_numpy(),
            "cited": (artists["in_degree"] - artists["mutual"]).to_numpy(),
        }
    )
    leaders = [counts[column].nlargest(shown).loc[lambda top: top > 0].index for column in counts]
    rows = leaders[0].union(leaders[1])
    if rows.empty:
        raise NotAvailable("There are no credits between artists.")
    genres = main_genres(artists["super_genres"].iloc[rows])

    figure, axes = panel(
        3.2,
        title="Citations against collaborators",
        bottom=0.55 + legend_inches(genres.nunique(False)),
    )
    points = COUNTS(counts.loc[rows])
    colours = [*map(colour_of, genres)]
    axes.scatter(points[:, 0], points[:, 1], s=16, color=colours, alpha=0.8, linewidth=0)
    axes.margins(0.1)
    axes.set(xlabel="collaborators: mutual credits", ylabel="citations: credits not returned")
    COUNTS.mark(axes.xaxis)
    COUNTS.mark(axes.yaxis)
    by_rank = zip_longest(*(top[:named] for top in leaders))
    first = [row for row in dict.fromkeys(chain(*by_rank)) if row is not None]
    name_points(axes, COUNTS(counts.loc[first]), artists["name"].iloc[first], avoid=points)
    genre_legend(axes, genres)
    return figure


def main_genres(super_genres: pd.Series) -> pd.Series:
    """One genre to colour each artist by: of their own, the commonest among these artists."""
    frequency = super_genres.explode().value_counts()
    main = [max(genres, key=frequency.get, default=None) for genres in super_genres]
    return pd.Series(main, index=super_genres.index, dtype=object)


def legend_inches(entries: int) -> float:
    return 0.1 + 0.18 * -(-entries // LEGEND_COLUMNS)


def genre_legend(axes: Axes, genres: pd.Series) -> None:
    """A key to the colours, along the foot of the figure."""
    colours = {shortened(g, 16): colour_of(g) for g in genres.value_counts().index}
    if genres.hasnans:
        colours["no genre"] = NO_GROUP
    dots = [Line2D([], [], marker="o", linestyle="", color=colour) for colour in colours.values()]
    axes.figure.legend(
        dots, colours, loc="lower center", ncols=LEGEND_COLUMNS, handletextpad=0, labelcolor=INK
    )
