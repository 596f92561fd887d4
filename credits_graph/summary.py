"""Where a graph came from, and all that was skipped, dropped or guessed on the way."""

from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any

MAX_LINES_SHOWN = 12


@dataclass(frozen=True, repr=False)
class ImportSummary:
    """Saved with the graph, so every field is plain JSON and has a default."""

    files: list[dict[str, Any]] = field(default_factory=list)
    """One entry per input: `name`, `kind` and `rows`."""
    counts: dict[str, int] = field(default_factory=dict)
    """How often each thing happened, keyed by a phrase in the plural."""
    notes: list[str] = field(default_factory=list)
    """Sentences on how arcs were made, and on what stood in for missing data."""
    synthetic: bool = False
    skipped: list[dict[str, str]] = field(default_factory=list)
    """The files in folders and archives that were not read: `name` and `reason`."""
    owner: str | None = None
    """Whose songs the tracks were: "album", "first", or "mixed" if only some had an album."""
    popularity: str | None = None
    """"artist", or "track" if each artist's best track popularity stands in."""
    genres: str | None = None
    """"artist", or "track" if the genres of each artist's tracks stand in."""
    until: str | None = None
    """The last release date that was admitted, in ISO form."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> ImportSummary:
        return cls(**fields)

    def files_by_kind(self) -> list[dict[str, Any]]:
        """`files` with the entries of each kind merged, if there are too many to list."""
        if len(self.files) <= MAX_LINES_SHOWN:
            return self.files
        merged = []
        for kind in dict.fromkeys(entry["kind"] for entry in self.files):
            first, *others = entries = [entry for entry in self.files if entry["kind"] == kind]
            name = first["name"] + (f" and {len(others):,} more" if others else "")
            merged.append({"name": name, "kind": kind, "rows": sum(e["rows"] for e in entries)})
        return merged

    def __repr__(self) -> str:
        return "\n".join(
            "\n  ".join([heading, *lines]) for heading, lines in self._sections().items()
        )

    def _repr_html_(self) -> str:
        return "".join(
            f"<b>{heading}</b><ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"
            for heading, lines in self._sections().items()
        )

    def _sections(self) -> dict[str, list[str]]:
        skipped = [f"{entry['name']}: {entry['reason']}" for entry in self.skipped]
        if len(skipped) > MAX_LINES_SHOWN:
            skipped[MAX_LINES_SHOWN:] = [f"and {len(skipped) - MAX_LINES_SHOWN:,} more"]
        sections = {
            "Read": [
                f"{entry['name']}: {entry['kind']}, {entry['rows']:,} rows"
                for entry in self.files_by_kind()
            ],
            "Skipped files": skipped,
            "Counts": [f"{phrase}: {number:,}" for phrase, number in self.counts.items()],
            "Notes": ["The data is synthetic."] * self.synthetic + self.notes,
        }
        shown = {heading: lines for heading, lines in sections.items() if lines}
        return shown or {"Read": ["no files"]}
