"""Names that hold commas, and guests who appear only in a title."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib import resources
from itertools import pairwise

import pyarrow as pa

from .options import MAX_ARTISTS_ON_TRACK
from .workspace import Workspace

MAX_PIECES_IN_NAME = 8
IN_DOUBT = "artist cells in doubt, where a comma may be part of a name"
# What follows the cut is no artist on its own.
NAME_TAIL = re.compile(
    r"(?i)(jr|sr|ii|iii|iv|inc|ltd|llc|esq|ph\.d|co)\.?( (&|and) .*)?|(his|her) \w+.*"
)
BAND_TAIL = re.compile(r"\S+ (&|and) \S+")
FEATURING = r"(?i:feat\b\.?|ft\b\.?|featuring\b)"
GUESTS = re.compile(
    rf"[(\[]\s*(?P<word>{FEATURING}|[wW]ith )((?:[^()\[\]]|\([^()]*\))+)[)\]]"
    rf"|\s(?i:feat\b\.?|ft\.|featuring\b)(.+?)(?= - |[()\[\]]|$)"
)
BETWEEN_GUESTS = re.compile(rf"(,? {FEATURING} |\s*,\s+(?:& |and )?| & | and | x | \+ )")
TEXT_LIST = pa.list_(pa.string())


def _key(name: str) -> str:
    return re.sub(r",\s*", ", ", " ".join(unicodedata.normalize("NFC", name).casefold().split()))


class Splitter:
    """Decides which cuts in a text fall between artists, from the names that are known.

    A text comes as pieces with the cuts between them: ["Tyler", ",", " The Creator"].
    """

    def __init__(self, known: Iterable[str], texts: Iterable[list[str]]) -> None:
        listed = resources.files(__package__).joinpath("compound_names.txt").read_text("utf-8")
        self.compounds = {_key(name) for name in listed.splitlines() if not name.startswith("#")}
        self.known = {_key(name): name.strip() for name in sorted(known)}
        self.before: dict[str, set[str | None]] = defaultdict(set)
        self.after: dict[str, set[str | None]] = defaultdict(set)
        self.together: Counter[tuple[str | None, str | None]] = Counter()
        for text in texts:
            for left, right in pairwise([None, *map(_key, text[::2]), None]):
                self.together[left, right] += 1
                self.after[left or ""].add(right)
                self.before[right or ""].add(left)

    def split(self, text: list[str], wanted: int | None, sure: bool) -> tuple[list[str], bool]:
        """The names, and whether they are in doubt. `wanted` is their number, if `sure` of it."""
        if len(text[::2]) > (wanted or 1) and not text[-1].strip():
            text = text[:-2]  # A trailing separator.
        n_pieces = len(text[::2])
        if wanted and wanted > n_pieces and sure:
            return [], True
        if wanted == 1 or n_pieces > 2 * MAX_ARTISTS_ON_TRACK:
            return ["".join(text)] if wanted == 1 else text[::2], False

        joined = self._inside_names(text)
        open_cuts = [cut for cut in range(1, len(text), 2) if cut not in joined]
        unsure = [cut for cut in open_cuts if self._never_apart(text, cut)]
        likely = [cut for cut in unsure if self._reads_as_one(text[cut - 1], text[cut + 1])]
        if not wanted:
            after_one_word = {cut for cut in likely if " " not in text[cut - 1].strip()}
            return _cut(text, joined | after_one_word), bool(unsure)
        surplus = len(open_cuts) + 1 - wanted
        if surplus < 0 and sure:
            return _cut(text, set(sorted(joined)[-surplus:])), True
        if surplus <= 0:
            return _cut(text, joined), False
        ranked = list(dict.fromkeys(likely + unsure + open_cuts))
        return _cut(text, joined | set(ranked[:surplus])), len(unsure) != surplus

    def _inside_names(self, text: list[str]) -> set[int]:
        """The cuts that a known name spans, longest name first, or that cannot end a name."""
        joined: set[int] = set()
        start = 0
        while start < len(text):
            ends = range(min(len(text) - 1, start + 2 * MAX_PIECES_IN_NAME), start, -2)
            end = next((e for e in ends if self.is_known("".join(text[start : e + 1]))), start)
            joined.update(range(start + 1, end, 2))
            start = end + 2
        for cut in range(1, len(text), 2):
            tail = text[cut + 1]
            in_number = text[cut - 1][-1:].isdigit() and re.match(r"\d{3}\b", tail)
            if in_number or (NAME_TAIL.fullmatch(tail.strip()) and not self.is_known(tail)):
                joined.add(cut)
        return joined

    def is_known(self, name: str) -> bool:
        key = _key(name)
        return key in self.known or key in self.compounds

    def _reads_as_one(self, left: str, right: str) -> bool:
        """As in "Ash, Oak & Thorn" and "Ash, the Elder"; or "Ash, The Elder", if that recurs."""
        recurs = self.together[_key(left), _key(right)] > 1
        tail = right.strip()
        return bool(BAND_TAIL.fullmatch(tail)) or tail.startswith(("the ", *["The "] * recurs))

    def _never_apart(self, text: list[str], cut: int) -> bool:
        left, right = _key(text[cut - 1]), _key(text[cut + 1])
        if left in self.known or right in self.known:
            return False
        return self.after[left] <= {right} and self.before[right] <= {left}


def _cut(text: list[str], joined: set[int]) -> list[str]:
    names = [text[0]]
    for cut in range(1, len(text), 2):
        if cut in joined:
            names[-1] += text[cut] + text[cut + 1]
        else:
            names.append(text[cut + 1])
    return [name.strip() for name in names]


def _needs_mending(side: str) -> str:
    return f"""coalesce(CASE
        WHEN has_every_id AND len({side}_ids) > 0 THEN len({side}_names) NOT IN (0, len({side}_ids))
        ELSE has_bare_commas AND len({side}_names) > 1
    END, false)"""


def _known_names(space: Workspace) -> list[str]:
    """Every name that some source gives beyond doubt."""
    rows = space.run(
        f"""
        SELECT name FROM artists WHERE name IS NOT NULL
        UNION SELECT unnest(artist_names) FROM tracks WHERE NOT {_needs_mending("artist")}
        UNION SELECT list_reduce(artist_names, lambda a, b: a || separator || b) FROM tracks
            WHERE len(artist_names) > 1
                AND (artist_count = 1 OR (has_every_id AND len(artist_ids) = 1))
        """
    ).fetchall()
    return [name for (name,) in rows if name]


def mend_lists(space: Workspace) -> None:
    """Rejoin the names that were cut at a comma of their own."""
    for side, count in [("artist", "artist_count"), ("album_artist", "NULL")]:
        sure = f"coalesce(has_every_id AND len({side}_ids) > 0, false)"
        wanted = f"coalesce(if({sure}, len({side}_ids), {count}), 0)"
        case = f"({side}_names, separator, {wanted}, {sure})"
        cases = space.db.sql(
            f"""
            SELECT {side}_names AS pieces, separator AS cut, {wanted} AS wanted, {sure} AS sure,
                count(*) AS n_rows
            FROM tracks WHERE {_needs_mending(side)} GROUP BY ALL
            """
        ).to_arrow_table()
        if not len(cases):
            continue
        rows = cases.to_pylist()
        texts = [
            [part for piece in row["pieces"] for part in (row["cut"], piece or "")][1:]
            for row in rows
        ]
        splitter = Splitter(_known_names(space), texts)
        mended = []
        for text, row in zip(texts, rows, strict=True):
            names, in_doubt = splitter.split(text, row["wanted"], row["sure"])
            mended.append(names)
            space.counts[IN_DOUBT] += row["n_rows"] * in_doubt
        space.db.register("mended", cases.append_column("names", pa.array(mended, TEXT_LIST)))
        space.run(
            f"""
            UPDATE tracks SET {side}_names = names FROM mended
            WHERE {_needs_mending(side)} AND {case} = (pieces, cut, wanted, sure)
            """
        )
    space.run("UPDATE tracks SET has_bare_commas = false WHERE has_bare_commas")


def add_guests(space: Workspace) -> None:
    """Credit the X of "(feat. X)", in a title or after the artist's own name."""
    choice = space.options.title_guests
    chosen = "guests_in_title" if choice is None else str(choice)
    cases = space.db.sql(
        rf"""
        SELECT coalesce(title, '') AS old_title, artist_names AS old_names, count(*) AS n_rows
        FROM tracks
        WHERE {chosen} AND len(artist_names) > 0 AND regexp_matches(
            concat(artist_names[1], ' ', title), '(?i)\b(feat|ft|featuring)\b|[(\[]with '
        )
        GROUP BY ALL ORDER BY ALL
        """
    ).to_arrow_table()
    if not len(cases):
        return
    rows = cases.to_pylist()
    known = [name for name in _known_names(space) if not GUESTS.search(name)]
    mentions = [
        [*_mentions(row["old_names"][0] or ""), *_mentions(row["old_title"])] for row in rows
    ]
    splitter = Splitter(known, (text for found in mentions for text, _ in found))

    billed, spellings = [], dict(splitter.known)
    for row, found in zip(rows, mentions, strict=True):
        names = [GUESTS.sub("", row["old_names"][0] or ""), *row["old_names"][1:]]
        for text, may_be_words in found:
            guests, in_doubt = splitter.split(text, None, False)
            if may_be_words and not any(map(splitter.is_known, guests)):
                continue
            space.counts["titles in doubt, where two guests may be one"] += row["n_rows"] * in_doubt
            seen = {_key(name or "") for name in names}
            new = [guest for guest in guests if guest and _key(guest) not in seen]
            names += [spellings.setdefault(_key(guest), guest) for guest in new]
        added = len(names) - len(row["old_names"])
        space.counts["guest credits taken from titles"] += row["n_rows"] * added
        billed.append(names)
    space.db.register("billed", cases.append_column("names", pa.array(billed, TEXT_LIST)))
    space.run(
        f"""
        UPDATE tracks SET artist_names = names FROM billed
        WHERE {chosen} AND coalesce(title, '') = old_title AND artist_names = old_names
        """
    )
    if space.counts["guest credits taken from titles"]:
        space.note("Guests were taken from titles, as in (feat. X), where a dump lists one artist.")


def _mentions(title: str) -> list[tuple[list[str], bool]]:
    """Each list of guests in a title, and whether it may be mere words, as in "(With You)"."""
    found = []
    for match in GUESTS.finditer(title):
        text = (match[2] or match[3]).strip()
        may_be_words = match["word"] == "With " or (match["word"] == "with " and text[:1].islower())
        found.append((BETWEEN_GUESTS.split(text), may_be_words))
    return found
