"""Spotify's streaming-history exports, basic and extended.

They hold IP addresses, places, devices and times. Only the artists that the catalogue knows,
with their play counts, leave this module, and no message quotes a file.
"""

import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import InputError
from ..storage import FilePath
from .catalogue import Catalogue
from .names import folded, match
from .text import opened

LAYOUTS = [("artistName", "msPlayed"), ("master_metadata_album_artist_name", "ms_played")]
HISTORY_FILE = re.compile(
    r"(streaming_?history(?!_?(podcast|video))|endsong).*\.json(\.gz)?$", re.I
)
SHORTEST_PLAY_MS = 30_000
"""Spotify's own rule for what counts as a stream."""


@dataclass(frozen=True)
class History:
    """The part of a streaming history that a catalogue knows."""

    artists: pd.DataFrame
    """`name` and `plays` by artist id, the most played first."""
    namesakes: pd.Series
    """By id, the artists who share a name that was played. They are left out of `artists`."""
    n_artists: int
    n_plays: int

    def __str__(self) -> str:
        plays = self.artists["plays"].sum()
        text = (
            f"Matched {len(self.artists):,} of the history's {self.n_artists:,} artists, and "
            f"{plays:,} of its {self.n_plays:,} plays ({plays / self.n_plays:.0%})."
        )
        if shared := "; ".join(self.namesakes[~folded(self.namesakes).duplicated()]):
            text += f" Left out, as several artists share the name: {shared}."
        return text


def read_history(catalogue: Catalogue, *paths: FilePath) -> History:
    """Count each known artist's plays in history files, or in an export's folder or zip file.

    Podcasts, private sessions and plays shorter than 30 seconds do not count. A play that is in
    two of the files counts once.
    """
    streams: Counter[tuple[str, str, int]] = Counter()
    for path in paths:
        for name, text in _documents(Path(path).expanduser()):
            streams |= Counter(_plays(name, text))
    plays = Counter(artist for artist, _, _ in streams.elements())
    if not plays:
        raise InputError("The history holds no song that was played for 30 seconds or more.")

    by_row: Counter[int] = Counter()
    namesakes: Counter[int] = Counter()
    for name, rows in match(catalogue, sorted(plays)).items():
        (by_row if len(rows) == 1 else namesakes).update(dict.fromkeys(rows, plays[name]))
    if not by_row:
        raise InputError(
            f"None of the history's {len(plays):,} artists could be identified among the "
            f"{len(catalogue):,} in the feature tables. Build the tables from a dump that covers "
            "this music, or start from artist names."
        )
    rows, counts = map(list, zip(*by_row.most_common(), strict=True))
    artists = catalogue.named(rows).to_frame().assign(plays=counts)
    shared = catalogue.named([row for row, _ in namesakes.most_common()])
    return History(artists, shared, len(plays), plays.total())


def _documents(path: Path) -> Iterator[tuple[str, str]]:
    """The name and text of each history file. An export's other files are never opened."""
    if path.is_dir():
        for name in _history_files(path, map(str, path.rglob("*"))):
            yield from _documents(Path(name))
    elif path.suffix.lower() == ".zip":
        try:
            with zipfile.ZipFile(path) as archive:
                for name in _history_files(path, iter(archive.namelist())):
                    yield f"{name} in {path}", archive.read(name).decode("utf-8-sig")
        except InputError:
            raise
        except Exception:  # Each compression method has an error type of its own.
            raise InputError(f"{path} is missing, or is not a sound Spotify export.") from None
    else:
        with opened(path) as file:
            text = file.read()
        yield str(path), text


def _history_files(export: Path, names: Iterator[str]) -> list[str]:
    visible = (name for name in names if not Path(name).name.startswith("."))
    if found := sorted(name for name in visible if HISTORY_FILE.search(Path(name).name)):
        return found
    raise InputError(f"{export} holds no StreamingHistory*.json or Streaming_History_Audio*.json.")


def _plays(name: str, text: str) -> Iterator[tuple[str, str, int]]:
    """Each play's artist, with the end time and length that tell it from other plays."""
    try:
        records: Any = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not valid JSON: {error.msg}, line {error.lineno}.") from None
    if not isinstance(records, list) or not all(map(_is_stream, records)):
        raise InputError(
            f"{name} is not a Spotify streaming history: a list of plays, each with a number "
            "under `msPlayed` or `ms_played`."
        )
    for record in records:
        for artist_field, length_field in LAYOUTS:
            artist, length = record.get(artist_field), record.get(length_field) or 0
            if artist and length >= SHORTEST_PLAY_MS and not record.get("incognito_mode"):
                ended = record.get("endTime") or record.get("ts")
                # The basic export gives the minute, and the extended one the second.
                yield str(artist), str(ended).replace("T", " ")[:16], length


def _is_stream(record: Any) -> bool:
    return isinstance(record, dict) and any(
        isinstance(record.get(length_field, ""), int | float | None) for _, length_field in LAYOUTS
    )
