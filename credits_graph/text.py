"""Names and labels as people type them, and as a terminal can show them."""

import re

import pyarrow as pa
import pyarrow.compute as pc


def folded(texts: pa.Array) -> pa.Array:
    """Lower-case words, unaccented and one space apart: "Édith & JAY-Z" is "edith and jay z"."""
    texts = pc.utf8_lower(pc.utf8_normalize(texts, "NFKD"))
    texts = pc.replace_substring(texts, "&", " and ")
    # Only Latin, Greek and Cyrillic accents go: in other scripts a mark can make another word.
    texts = pc.replace_substring_regex(texts, r"[\x{300}-\x{36f}'’]", "")
    return pc.utf8_trim(pc.replace_substring_regex(texts, r"[^\pL\pM\pN]+", " "), " ")


def printable(text: object) -> str:
    """On one line, and with no control code for a terminal to obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))
