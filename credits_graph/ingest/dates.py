"""The `until` date. A track stays only if it was certainly out by then."""

import calendar
import re
from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime

import pandas as pd

from ..errors import InputError
from .options import option
from .workspace import Workspace

YEAR_FIRST = re.compile(r"(\d{4})(?:\.0|[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ].*)?)?|(\d\d)(\d\d))?")
YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?:[T ].*)?")
SPELLED_OUT = ("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%Y", "%d-%b-%y")

Span = tuple[date, date]


def last_day(until: str | int | date) -> date:
    """`2019` and `2019-06` run to their ends."""
    if span := _year_first(str(until).strip()):
        return span[1]
    raise InputError(
        f"Give {option('until')} a date such as 2019, 2019-06 or 2019-06-30, not {until!r}."
    )


def keep_until(space: Workspace, until: date) -> None:
    if not space.exists("tracks"):
        origins = ", ".join(space.finder.origins)
        raise InputError(f"{origins}: there are no tracks, whose dates {option('until')} needs.")
    files = pd.DataFrame({"origin": [source.origin for source in space.sources]})
    space.db.register("origins", files.rename_axis("file").reset_index())
    texts_of = defaultdict(list)
    for origin, text in space.run(
        "SELECT DISTINCT origin, coalesce(released, '') FROM tracks JOIN origins USING (file)"
    ).fetchall():
        texts_of[origin].append(text)

    verdicts = []
    for origin, texts in sorted(texts_of.items()):
        spans = _spans([text.strip() for text in texts])
        if not any(spans):
            raise InputError(
                f"{origin}: no track has a release date, which {option('until')} needs."
            )
        verdicts += [
            (origin, text, _why_left_out(span, until))
            for text, span in zip(texts, spans, strict=True)
        ]
    space.db.register("verdicts", pd.DataFrame(verdicts, columns=["origin", "text", "reason"]))
    space.run(
        """
        UPDATE tracks SET skip = reason FROM origins JOIN verdicts USING (origin)
        WHERE origins.file = tracks.file AND text = coalesce(released, '') AND skip IS NULL
        """
    )
    space.note(
        f"Only tracks certainly released by {until} were kept. Popularity, followers and genres "
        "are as the dump recorded them, which may be later."
    )


def _why_left_out(span: Span | None, until: date) -> str | None:
    if span is None:
        return "tracks without a release date"
    if span[0] > until:
        return f"tracks released after {until}"
    return f"tracks dated too vaguely to place by {until}" if span[1] > until else None


def _spans(texts: list[str]) -> list[Span | None]:
    """The first and last day that each text can mean.

    Whether 1/2/2021 is in January is settled by the other dates beside it, or else left open.
    """
    slashed = [_both_readings(text) for text in texts]
    orders = [n for n in (0, 1) if all(pair[n] for pair in slashed if any(pair))] or [0, 1]
    spans = []
    for text, pair in zip(texts, slashed, strict=True):
        days = [day for n in orders if (day := pair[n])]
        spans.append((min(days), max(days)) if days else _year_first(text) or _spelled_out(text))
    return spans


def _year_first(text: str) -> Span | None:
    if not (match := YEAR_FIRST.fullmatch(text)):
        return None
    year, month, day = ([int(part) for part in match.groups() if part] + [0, 0])[:3]
    if not (first := _date(year, month or 1, day or 1)):
        return None
    if day:
        return first, first
    month = month or 12
    return first, date(year, month, calendar.monthrange(year, month)[1])


def _both_readings(text: str) -> tuple[date | None, date | None]:
    if not (match := YEAR_LAST.fullmatch(text)):
        return None, None
    first, second, year = map(int, match.groups())
    if len(match[3]) == 2:
        year += 2000 if 2000 + year <= date.today().year else 1900
    return _date(year, first, second), _date(year, second, first)


def _spelled_out(text: str) -> Span | None:
    for pattern in SPELLED_OUT:
        with suppress(ValueError):
            day = datetime.strptime(text, pattern).date()
            return day, day
    return None


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
