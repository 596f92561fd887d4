"""Names and labels as people type them, and as a terminal can show them."""

import re
import unicodedata


class _Plain(dict[int, str]):
    """A table for `str.translate` that turns whatever is not part of a word into a space."""

    def __missing__(self, code: int) -> str:
        self[code] = chr(code) if unicodedata.category(chr(code))[0] in "LMN" else " "
        return self[code]


# Only Latin, Greek and Cyrillic accents go: in other scripts a mark can make another word.
_PLAIN = _Plain.fromkeys([*range(0x300, 0x370), *map(ord, "'’")], "")
_PLAIN.update(zip(map(ord, "&$øłđıæœ"), [" and ", *"soldi", "ae", "oe"], strict=True))


def folded(text: str) -> str:
    """Lower-case words, unaccented and one space apart: "Édith & JAY-Z" is "edith and jay z"."""
    return " ".join(unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN).split())


def printable(text: object) -> str:
    """On one line, and with no control code for a terminal to obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))
