"""Reading a rules file, and matching labels against it. `rules.toml` explains the sections."""

import os
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..text import folded

RulesFile = str | os.PathLike[str]
Meanings = set[tuple[str, str]]
"""Pairs of a section of the file and a name within it."""

DEFAULT_RULES = Path(__file__).with_name("rules.toml")
SECTIONS = ("styles", "hints", "places", "outside")
SHORTEST_STEM = 2
"""The letters that a `*` stands for, so that `*core` does not match "score"."""


@dataclass(frozen=True)
class Rules:
    meanings: dict[str, Meanings]
    """By folded term. A wildcard keeps its star."""

    def match(self, label: str) -> set[str]:
        """The label's super-genres."""
        found: dict[str, set[str]] = {section: set() for section in SECTIONS}
        for term in self._terms_in(folded(label).split()):
            for section, name in self.meanings.get(term, ()):
                found[section].add(name)
        if found["outside"] and not found["styles"]:
            return set()
        return (found["styles"] or found["hints"]) | found["places"]

    def _terms_in(self, words: list[str]) -> Iterator[str]:
        """The phrases that no longer one contains, and wildcard forms of the words left over."""
        covered = 0
        for start, word in enumerate(words):
            for end in range(len(words), max(start, covered), -1):
                if (phrase := " ".join(words[start:end])) in self.meanings:
                    yield phrase
                    covered = end
                    break
            if covered <= start:
                for cut in range(SHORTEST_STEM, len(word)):
                    yield f"*{word[cut:]}"
                    yield f"{word[:-cut]}*"


def load_rules(path: RulesFile | None) -> Rules:
    """The rules in that file, or the built-in ones."""
    path = DEFAULT_RULES if path is None else Path(path).expanduser()
    try:
        return _parsed(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot use {path} as genre rules (TOML, in UTF-8): {error}") from error


# Keyed by the text, so that an edit to the file takes effect in a running notebook.
@lru_cache(maxsize=4)
def _parsed(text: str) -> Rules:
    meanings: dict[str, Meanings] = defaultdict(set)
    for section, name, terms in _term_lists(tomllib.loads(text)):
        for term in map(str.strip, terms):
            words = folded(term)
            key = "*" * term.startswith("*") + words + "*" * term.endswith("*")
            may_have_star = key != words and " " not in words + term
            if not words or term.count("*") > may_have_star:
                raise ValueError(
                    f"{term!r} under {name!r} is neither a phrase nor one word with a * at one end."
                )
            meanings[key].add((section, name))
    if not meanings:
        raise ValueError("it lists no terms.")
    return Rules(dict(meanings))


def _term_lists(document: dict[str, Any]) -> Iterator[tuple[str, str, list[str]]]:
    for section, lists in document.items():
        if section not in SECTIONS or not isinstance(lists, dict):
            headings = ", ".join(f"[{each}]" for each in SECTIONS)
            raise ValueError(f"{section!r} is not one of the sections {headings}.")
        for name, terms in lists.items():
            if not isinstance(terms, list) or not all(isinstance(term, str) for term in terms):
                raise ValueError(f'{name!r} in [{section}] must be a list, like ["bop", "swing"].')
            yield section, name, terms
