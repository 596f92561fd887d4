"""Numbers and lists as a reader would write them."""

import math
from collections.abc import Iterable
from numbers import Real

import numpy as np
import pandas as pd

PROPER_NAMES = {"african", "asian", "caribbean", "latin"}


def numeral(value: object) -> str:
    """Three significant digits, or every digit of a whole or large number. Text is unchanged."""
    if not isinstance(value, Real):
        return "–" if pd.isna(value) else str(value)
    number = float(value)
    if not np.isfinite(number):
        return "–"
    if number.is_integer() or abs(number) >= 100:
        text = f"{number:,.0f}"
    else:
        text = f"{number:.{2 - math.floor(math.log10(abs(number)))}f}"
    return text.replace("-", "−")


def percent(share: float) -> str:
    """Never 0% or 100% unless it is exactly so."""
    if np.isnan(share):
        return "–"
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:,.0f} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def genre_name(genre: object) -> str:
    """As it is written in a sentence."""
    return capitalised(genre) if genre in PROPER_NAMES else str(genre)


def capitalised(text: object) -> str:
    return str(text)[:1].upper() + str(text)[1:]


def index(value: float) -> str:
    """A value from -1 to 1, to three decimals."""
    return "–" if np.isnan(value) else f"{value:z.3f}".replace("-", "−")


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
