"""The options of `read`, and the limits that keep a damaged or hostile file harmless."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import PurePath
from typing import Literal

from ..errors import InputError

MAX_ARTISTS_ON_TRACK = 500
MAX_JSON_DEPTH = 100
MAX_ROW_BYTES = 2_000_000
# Archives may grow this many times, and by so many bytes more. Real dumps grow 3 to 50 times.
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 100_000_000

Owner = Literal["album", "first"]


def option(name: str, flag: str | None = None) -> str:
    """An option, named for Python and command-line users at once."""
    return f"the {name} option (--{flag or name.replace('_', '-')})"


COLUMNS_OPTION = option("columns", "column")


@dataclass(frozen=True)
class Options:
    """See `read`."""

    owner: Owner
    keep_placeholders: bool
    directed: bool | None
    until: date | None
    title_guests: bool | None
    all_artists: bool | None
    columns: Mapping[str, str | None]
    separator: str | None
    encoding: str | None
    memory_limit: str | None

    def __post_init__(self) -> None:
        if self.owner not in ("album", "first"):
            raise InputError(f"Set {option('owner')} to 'album' or 'first', not {self.owner!r}.")
        if self.separator == "":
            raise InputError(f"Give {option('separator')} at least one character.")
        try:
            "".encode((self.encoding or "utf-8").rpartition("=")[2])
        except LookupError:
            raise InputError(
                f"{self.encoding!r} is no known encoding. "
                f"Common values of {option('encoding')} are cp1252, latin-1 and utf-16."
            ) from None

    def encoding_of(self, name: str) -> str | None:
        """`encoding` is for every text file or, as in "old*.csv=latin-1", for some."""
        pattern, _, codec = (self.encoding or "").rpartition("=")
        path = PurePath(name)
        return codec if not pattern or path.name == pattern or path.match(pattern) else None
