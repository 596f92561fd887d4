"""Who played whom: HetRec's two files, or one table of listener, artist and plays."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..storage import FilePath
from .catalogue import Catalogue
from .names import match
from .text import read_columns, require

WHO = {
    "listener": ["listener", "listenerid", "user", "userid"],
    "artist": ["artist", "artistid", "artistname", "item", "itemid"],
}
PLAYS = {"plays": ["plays", "playcount", "weight", "count", "listens", "scrobbles"]}
NAMES = {"id": ["id", "artistid"], "name": ["name", "artistname"]}
IN_THOUSANDS = "[1-9][0-9]{0,2}(?:[.,' \u00a0\u202f\u2019][0-9]{3})+"


@dataclass(frozen=True)
class Listening:
    """The part of a listening table that a catalogue knows."""

    plays: pd.DataFrame
    """`listener`, `artist` (its id in the catalogue) and `plays`, with each pair once."""
    listeners: pd.Index
    """Every listener of the table, sorted, whether or not any of their artists is known."""
    n_artists: int
    n_namesakes: int
    matched_share: float

    def __str__(self) -> str:
        return (
            f"Matched {self.plays['artist'].nunique():,} of {self.n_artists:,} artists, and "
            f"{self.matched_share:.0%} of the rows of {len(self.listeners):,} listeners. "
            f"Left out {self.n_namesakes:,} names that several artists share."
        )


def read_listening(catalogue: Catalogue, *sources: FilePath | pd.DataFrame) -> Listening:
    """Read tables of `listener`, `artist` (a name or an id) and, optionally, `plays`.

    A table of `id` and `name` among the sources, such as HetRec's `artists.dat`, translates the
    `artist` column. Rows of the same pair add up, and a pair with no plays is dropped.
    """
    tables, name_tables = [], []
    for source in sources:
        if (table := read_columns(source, WHO, PLAYS)) is not None:
            tables.append(identified(table).assign(plays=_play_counts(table)))
        elif (table := read_columns(source, NAMES)) is not None:
            name_tables.append(table)
        else:
            raise InputError(
                f"{'A table' if isinstance(source, pd.DataFrame) else source} needs a header "
                "with the columns `listener`, `artist` and `plays`, or with `id` and `name`."
            )
    if not any(map(len, tables)):
        raise InputError("There are no rows of `listener` and `artist` (HetRec: user_artists.dat).")

    rows = pd.concat(tables, ignore_index=True)
    if name_tables:
        names = pd.concat(name_tables).drop_duplicates("id").set_index("id")["name"]
        rows["artist"] = rows["artist"].map(names).fillna("")
    found = match(catalogue, rows["artist"].unique())
    known = {text: matches[0] for text, matches in found.items() if len(matches) == 1}
    # An artist called "112" must not claim the plays of HetRec's artist number 112.
    if len(known) < len(found) / 2 and all(text.isdigit() for text in found):
        raise InputError(
            "The artists are numbers that the feature tables do not know. Add the table of "
            "their `id` and `name` (HetRec: artists.dat)."
        )
    matched = rows.assign(artist=rows["artist"].map(known)).dropna().query("plays > 0")
    if matched.empty:
        raise InputError(f"None of the {len(found):,} artists played is in the feature tables.")

    plays = matched.groupby(["listener", "artist"], as_index=False)["plays"].sum()
    plays["artist"] = catalogue.ids[plays["artist"].to_numpy(np.intp)]
    return Listening(
        plays,
        listeners=pd.Index(rows["listener"].unique()).sort_values(),
        n_artists=len(found),
        n_namesakes=sum(len(matches) > 1 for matches in found.values()),
        matched_share=len(matched) / len(rows),
    )


def identified(table: pd.DataFrame) -> pd.DataFrame:
    """The table, once it is sure that every row names its listener and its artist."""
    for column in WHO:
        require(table, column, table[column] != "", "filled in")
    return table


def _play_counts(table: pd.DataFrame) -> pd.Series:
    if "plays" not in table:
        return pd.Series(1.0, index=table.index)
    cells = table["plays"]
    # Plays are whole numbers, so a mark before three digits can only separate thousands.
    grouped = cells.str.fullmatch(IN_THOUSANDS)
    digits = cells.mask(grouped, cells.str.replace(r"\D", "", regex=True))
    counts = pd.to_numeric(digits.str.replace(",", "."), errors="coerce")
    require(table, "plays", (counts >= 0) & (counts % 1 == 0), "a whole number from 0 up")
    return counts.astype(float)
