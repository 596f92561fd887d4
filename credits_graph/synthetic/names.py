"""Invented artist ids and names, made in bulk."""

# ruff: noqa: SIM905 (syllables read best as one string)

import string
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

ID_LENGTH = 22
ID_DIGITS = np.frombuffer(
    (string.digits + string.ascii_uppercase + string.ascii_lowercase).encode(), np.uint8
)
ONSETS = "b br d dr f g h j k kl l m n p qu r s sk t th v y z".split()
VOWELS = "a e i o u ai é ö".split()
GIVEN_ENDINGS = "la lio mir na nek ra ris sha ven x".split()
FAMILY_MIDDLES = "bel dor gan kel lun mar nov pel quin ras sol tav vin wick zar".split()
FAMILY_ENDINGS = "a ane by e eau ek en ero eth ia ic ini is o off on sky u um y".split()


def invent_ids(count: int, rng: np.random.Generator) -> pd.Index:
    """Random base-62 ids like Spotify's, with 131 bits each: too many for two to coincide."""
    characters = ID_DIGITS[rng.integers(len(ID_DIGITS), size=count * ID_LENGTH, dtype=np.uint8)]
    offsets = np.arange(count + 1, dtype=np.int64) * ID_LENGTH
    ids = pa.LargeStringArray.from_buffers(count, pa.py_buffer(offsets), pa.py_buffer(characters))
    return pd.Index(pd.array(ids, dtype="str"), name="id")


def invent_names(
    titles: list[str], title_of: NDArray[np.integer], rng: np.random.Generator
) -> pd.api.extensions.ExtensionArray:
    """A family name for each artist, after `titles[title_of]`, or a given name where that is -1.

    As in a real catalogue, some artists are namesakes.
    """
    given = _words(ONSETS, VOWELS, GIVEN_ENDINGS)
    family = _words(ONSETS, VOWELS, FAMILY_MIDDLES, FAMILY_ENDINGS)
    count = len(title_of)
    opening = np.where(title_of < 0, len(titles) + rng.integers(len(given), size=count), title_of)
    names = pc.binary_join_element_wise(
        pa.array(titles + given).take(opening),
        pa.array(family).take(rng.integers(len(family), size=count)),
        " ",
    )
    return pd.array(names, dtype="str")


def _words(*parts: list[str]) -> list[str]:
    return ["".join(word).capitalize() for word in product(*parts)]
