"""The table that the reader searches and sorts. It holds the same few rows at any graph size."""

import numpy as np
import pandas as pd

from ...errors import NotAvailable
from ...plots import colour_of
from ..analysis import Analysis
from ..blocks import ArtistTable, Parts
from ..wording import counted, numeral, sentences

MAX_ROWS = 20_000
HEADERS = {
    "in_degree": "In-degree",
    "out_degree": "Out-degree",
    "mutual": "Mutual",
    "reciprocity": "Reciprocity",
    "harmonic": "Harmonic",
    "lin": "Lin",
    "pagerank": "PageRank",
    "popularity": "Popularity",
}
# Any number of artists have a reciprocity of 1, so it cannot pick out the prominent.
PROMINENCE = [column for column in HEADERS if column != "reciprocity"]


def look_up(analysis: Analysis) -> Parts:
    artists = analysis.artists
    if artists.empty:
        raise NotAvailable("There are no artists.")
    shown = artists.iloc[_prominent(artists)]
    yield sentences(
        f"All {counted(len(shown), 'artist')}."
        if len(shown) == len(artists)
        else f"The {numeral(len(shown))} of {counted(len(artists), 'artist')} who rank highest "
        "in any of the columns other than reciprocity. Everyone is in artists.parquet.",
        "Click a heading to sort.",
    )
    columns = [column for column in HEADERS if column in shown and shown[column].count()]
    codes, genre_sets = pd.factorize(shown["super_genres"])
    numbers = (map(_short, shown[column].tolist()) for column in columns)
    yield ArtistTable(
        {
            "columns": ["Artist", "Genres", *map(HEADERS.get, columns)],
            "genreSets": [list(map(str, genres)) for genres in genre_sets],
            "colours": {str(genre): colour_of(genre) for genres in genre_sets for genre in genres},
            "rows": list(zip(shown["name"].tolist(), codes.tolist(), *numbers, strict=True)),
        }
    )


def _prominent(artists: pd.DataFrame) -> np.ndarray:
    """The rows that are first in some column, then those that are second, and so on."""
    if len(artists) <= MAX_ROWS:
        return np.arange(len(artists))
    ranked = artists.filter(PROMINENCE).dropna(axis=1, how="all").reset_index(drop=True)
    tops = [values.fillna(0).nlargest(MAX_ROWS).index for _, values in ranked.items()]
    return pd.unique(np.column_stack(tops).ravel())[:MAX_ROWS]


def _short(value: float) -> float | None:
    """Only the digits that are shown, which keeps the page small."""
    if np.isnan(value):
        return None
    return round(value) if value >= 100 or value == round(value) else float(f"{value:.3g}")
