"""Files -> one table of tracks and one of artists -> a graph. docs/inputs.md is the manual."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path

import duckdb
import pandas as pd

from .. import genres, store
from ..errors import InputError
from ..graph import CreditGraph, from_adjacency
from ..progress import progress_bar
from ..summary import ImportSummary
from . import assemble, dates, documents, edges, pickles, profiles, tables
from .columns import check_roles, normalised
from .finder import Finder
from .identity import PLACEHOLDERS
from .options import COLUMNS_OPTION, Options, Owner, option
from .workspace import Workspace, first_line

__all__ = ["read"]

type Input = str | os.PathLike[str] | pd.DataFrame

READERS = {
    "json": documents.read_documents,
    "csv": tables.read_delimited,
    "parquet": tables.read_parquet,
    "frame": tables.read_frames,
    "pickle": pickles.read_pickles,
}


def read(
    *sources: Input | Iterable[Input],
    owner: Owner = "album",
    keep_placeholders: bool = False,
    directed: bool | None = None,
    until: str | int | date | None = None,
    title_guests: bool | None = None,
    all_artists: bool | None = None,
    columns: Mapping[str, str | None] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    memory_limit: str | None = None,
    genre_rules: genres.RulesFile | None = None,
) -> CreditGraph:
    """Make one graph from dumps of tracks, artists and edges, or open a saved graph.

    An arc x -> y says that y is credited on a song of x's. `graph.summary` counts all that was
    skipped, dropped or guessed. Where an option is None, the data decides.

    Args:
        sources: Files, folders, zip archives and DataFrames, in any order; or one saved graph.
        owner: Whose song a track is. "album": its album's artists where the dump has them, else
            its first artist's. "first": always its first artist's.
        keep_placeholders: Keep Various Artists, Unknown Artist, Traditional and Anonymous.
        directed: Whether edges have a direction.
        until: Keep only tracks certainly released by this day, or the end of this month or year.
        title_guests: Credit the X of "(feat. X)". By default, only in one-artist-per-track tables.
        all_artists: Make a node of every row of the artist tables, credited or not. By default,
            only if the input has no tracks.
        columns: Headers by role, as in {"artists": "Performers"}. None ignores a role.
        separator: What stands between the names in a cell.
        encoding: The encoding of the text files, if it is not UTF-8. "old*.csv=latin-1" names
            it for some files alone.
        memory_limit: As in "2GB". Work beyond it spills to the temporary folder.
        genre_rules: A file of super-genre rules to use in place of the built-in ones.

    Raises:
        InputError: A file or an option is wrong. The message names the file, line and cause.

    >>> read(pd.DataFrame({"title": ["Duet"], "artists": ["Ann; Bo"]}))
    <CreditGraph: 2 artists, 1 arcs>
    """
    inputs: list[object] = []
    for source in sources:
        if isinstance(source, list | tuple | Iterator) and not hasattr(source, "read"):
            inputs += source
        else:
            inputs.append(source)
    if not inputs:
        raise InputError("Give at least one file, folder or DataFrame to read.")
    check_roles(columns or {})
    options = Options(
        owner=owner,
        keep_placeholders=keep_placeholders,
        directed=directed,
        until=None if until is None else dates.last_day(until),
        title_guests=title_guests,
        all_artists=all_artists,
        columns=columns or {},
        separator=separator,
        encoding=encoding,
        memory_limit=memory_limit,
    )
    if len(inputs) == 1 and isinstance(inputs[0], str | os.PathLike):
        path = Path(inputs[0]).expanduser()
        if path.is_file() and store.is_saved_graph(path):
            return _open_saved(path, options, genre_rules)

    with tempfile.TemporaryDirectory(prefix="credits-graph-") as scratch:
        finder = Finder(scratch, options)
        for position, item in enumerate(inputs, 1):
            finder.add(item, position)
        space = Workspace(finder)
        try:
            return _build(space, genre_rules)
        except duckdb.OutOfMemoryException as error:
            raise InputError(
                f"The input needs more memory or temporary disk space ({first_line(error)}). "
                f"Raise {option('memory_limit')}, or point TMPDIR at a larger disk."
            ) from None
        except duckdb.IOException as error:
            raise InputError(f"{first_line(error)}.") from None
        finally:
            space.db.close()


def _open_saved(path: Path, options: Options, genre_rules: genres.RulesFile | None) -> CreditGraph:
    graph = store.load(path)
    # These shape the arcs, so they can only repeat what was done when the graph was built.
    conflicts = {
        "until": options.until and str(options.until) != graph.summary.until,
        "owner": options.owner == "first" and graph.summary.owner in ("album", "mixed"),
        "directed": options.directed not in (None, graph.directed),
        "keep_placeholders": options.keep_placeholders and PLACEHOLDERS in graph.summary.counts,
        "title_guests": options.title_guests is not None,
        "all_artists": options.all_artists is not None,
    }
    for name, conflict in conflicts.items():
        if conflict:
            raise InputError(
                f"{path}: a saved graph keeps no tracks, so {option(name)} cannot change it. "
                "Read its dumps again."
            )
    if genre_rules is None:
        return graph
    super_genres = genres.classify(graph.artists["genres"], genre_rules)
    return replace(graph, artists=graph.artists.assign(super_genres=super_genres))


def _build(space: Workspace, genre_rules: genres.RulesFile | None) -> CreditGraph:
    _load(space)
    with progress_bar("Linking artists", 3) as progress:
        assemble.prepare_tracks(space)
        directed = edges.is_directed(space)
        progress.update()
        (adjacency, tracks), owner = assemble.make_arcs(space)
        progress.update()
        artists, levels = profiles.artist_table(space)

    counts = {phrase: int(number) for phrase, number in space.counts.items() if number}
    if artists.empty:
        happened = "; ".join(f"{phrase}: {number:,}" for phrase, number in counts.items())
        origins = ", ".join(space.finder.origins)
        raise InputError(f"{origins}: no credited artist is left ({happened}).")
    if "genres" in artists:
        artists["super_genres"] = genres.classify(artists["genres"], genre_rules)
    summary = ImportSummary(
        files=[
            {"name": space.sources[file].short_name, "kind": kind, "rows": rows}
            for (file, kind), rows in sorted(space.rows.items())
        ],
        skipped=[{"name": one.short_name, "reason": why} for one, why in space.finder.skipped],
        counts=counts,
        notes=space.notes,
        owner=owner,
        popularity=levels["popularity"],
        genres=levels["genres"],
        until=str(space.options.until) if space.options.until else None,
    )
    return from_adjacency(artists, adjacency, tracks, directed=directed, summary=summary)


def _load(space: Workspace) -> None:
    """Run each reader on its sources, and account for every source that gave no rows."""
    with progress_bar("Reading", len(space.sources), unit="file") as progress:
        for form, reader in READERS.items():
            if files := [n for n, source in enumerate(space.sources) if source.format == form]:
                reader(space, files)
                progress.update(len(files))

    with_rows = {file for file, _ in space.rows}
    rejected = {source.name for source, _ in space.finder.skipped}
    for file, source in enumerate(space.sources):
        if file not in with_rows and source.name not in rejected:
            space.finder.reject(source, "it has no rows")
    if not with_rows:
        examples = "".join(f" Skipped {one.name}: {why}." for one, why in space.finder.skipped[:3])
        raise InputError(f"There is no dump in {', '.join(space.finder.origins)}.{examples}")

    for role, heading in space.options.columns.items():
        if heading and normalised(heading) not in space.headings:
            raise InputError(
                f"No table has the column {heading!r}, which {COLUMNS_OPTION} names for {role}."
            )
