"""One input file or table, and the errors that name it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

import pandas as pd

from ..errors import InputError
from .options import option

Format = Literal["json", "csv", "parquet", "frame", "pickle"]


class NotADump(Exception):
    """Why a file is of no use. In a folder it is skipped; named directly, it is an error."""


@dataclass(frozen=True)
class Source:
    name: str
    """What messages call it."""
    origin: str
    """The argument of `read` that led to it."""
    path: Path = Path()
    """Where its content is, unpacked and in UTF-8."""
    format: Format | None = None
    frame: pd.DataFrame | None = None

    @property
    def in_folder(self) -> bool:
        return self.name != self.origin

    @property
    def short_name(self) -> str:
        """The name without the folders above its origin, which a shared report must not show."""
        return (Path(self.origin).name + self.name.removeprefix(self.origin)).lstrip("/")

    @property
    def suffix(self) -> str:
        stem = self.name.rpartition("/")[2].lower().removesuffix(".gz")
        return stem.rpartition(".")[2] if "." in stem else ""

    def text(self, errors: str = "strict") -> IO[str]:
        return self.path.open(encoding="utf-8-sig", errors=errors, newline="")

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {problem}")

    def encoding_error(self) -> InputError:
        with self.text("surrogateescape") as lines:
            bad = (n for n, line in enumerate(lines, 1) if re.search("[\0\udc80-\udcff]", line))
            return self.error(
                f"the text is not UTF-8. Set {option('encoding')} to cp1252, latin-1, utf-16 or "
                f"the like; for this file alone, as in {Path(self.name).name}=latin-1.",
                next(bad, None),
            )
