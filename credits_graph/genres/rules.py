"""Reading a rules file, and matching a label against it."""

import os
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

RulesFile = str | os.PathLike[str]
DEFAULT_RULES = Path(__file__).with_name("rules.toml")


@dataclass(frozen=True)
class Rules:
    styles: dict[str, list[str]]

    def match(self, label: str) -> set[str]:
        text = f" {' '.join(re.findall(r'[a-z0-9&]+', label.lower()))} "
        return {
            genre
            for genre, terms in self.styles.items()
            if any(f" {term} " in text for term in terms)
        }


@cache
def load_rules(path: RulesFile | None) -> Rules:
    return Rules(tomllib.loads(Path(path or DEFAULT_RULES).read_text("utf-8"))["styles"])
