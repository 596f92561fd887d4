"""From what people type, or what their files hold, to artists of the catalogue."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import pandas as pd
from rapidfuzz import fuzz, process

from ..errors import InputError
from .ragged import Rows

if TYPE_CHECKING:
    from .catalogue import Catalogue

SPOTIFY_LINK = r"^(?:spotify:artist:|https?://open\.spotify\.com/(?:[\w-]+/)?artist/)(\w+).*$"
ACCENTS = "[\u0300-\u036f]"
LISTED = 5


def folded(names: pd.Series) -> pd.Series:
    """Names without the differences that typing makes: case, accents, spacing and quote style."""
    plain = names.str.normalize("NFKD").str.replace(ACCENTS, "", regex=True).str.lower()
    return plain.str.replace("\u2019", "'").str.replace(r"\s\s+", " ", regex=True).str.strip()


def match(catalogue: Catalogue, texts: Iterable[str]) -> dict[str, list[int]]:
    """The rows that each text may mean: none, one, or several namesakes.

    An id or a Spotify link wins over an exact name, and an exact name over a folded one.
    """
    distinct = list(dict.fromkeys(texts))
    wanted = pd.Series(distinct, index=distinct, dtype="str").str.strip()
    ids = wanted.str.replace(re.compile(SPOTIFY_LINK), r"\1", regex=True)
    found = _rows_of(ids, catalogue.ids.to_series())
    if len(wanted := wanted.drop(list(found))):
        found |= _rows_of(wanted, catalogue.names)
    if len(wanted := wanted.drop(list(found), errors="ignore")):
        found |= _rows_of(folded(wanted), catalogue.folded_names)
    return {text: found.get(text, []) for text in distinct}


def resolve(catalogue: Catalogue, texts: Iterable[object], prefer: Rows | None = None) -> list[int]:
    """One row for each text, or an error that lists namesakes and close matches.

    Of several namesakes, one that is alone in `prefer` is the one meant.
    """
    wanted = [str(text) for text in texts]
    if ((known := catalogue.rows(wanted)) >= 0).all():
        return known.tolist()
    found = {
        text: [row for row in rows if prefer is not None and row in prefer] or rows
        for text, rows in match(catalogue, wanted).items()
    }
    if complaints := [
        _namesakes(catalogue, text, rows) if rows else _unknown(catalogue, text)
        for text, rows in found.items()
        if len(rows) != 1
    ]:
        raise InputError("\n".join(complaints))
    return [found[text][0] for text in wanted]


def _rows_of(wanted: pd.Series, known: pd.Series) -> dict[str, list[int]]:
    known = known.reset_index(drop=True)
    rows_of: dict[str, list[int]] = {}
    for row, key in known[known.isin(wanted)].items():
        rows_of.setdefault(key, []).append(row)
    return {text: rows_of[key] for text, key in wanted.items() if key in rows_of}


def _namesakes(catalogue: Catalogue, text: str, rows: list[int]) -> str:
    lines = [f"{len(rows)} artists are called {text!r}. Give the id of the one you mean:"]
    for row in sorted(rows, key=lambda row: -catalogue.prominence[row]):
        facts = [catalogue.names.iat[row], *catalogue.labels.of(row)[:3]]
        if partners := catalogue.names.iloc[catalogue.links.of(row)[:2]].tolist():
            facts.append(f"linked to {' and '.join(partners)}")
        lines.append(f"  {catalogue.ids[row]}  {', '.join(facts)}")
    return "\n".join(lines)


def _unknown(catalogue: Catalogue, text: str) -> str:
    key = folded(pd.Series([text], dtype="str")).iat[0]
    known = catalogue.folded_names
    near = process.extract(key, known.tolist(), scorer=fuzz.ratio, limit=LISTED, score_cutoff=70)
    rows = [row for _, likeness, row in near if likeness >= near[0][1] - 10]
    if len(key) > 2:
        longer = known.index[known.str.contains(key, regex=False)]
        rows += sorted(longer, key=lambda row: -catalogue.prominence[row])[:LISTED]
    close = list(dict.fromkeys(catalogue.names.iloc[rows]))[:LISTED]
    hint = f"Close matches: {'; '.join(close)}" if close else "No name is close to it."
    return f"No artist is called {text!r}. {hint}"
