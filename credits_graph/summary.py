"""Where a graph came from, and all that was skipped, dropped or guessed on the way."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class ImportSummary:
    """Saved with the graph, so every field is plain JSON and has a default."""

    files: list[dict[str, Any]] = field(default_factory=list)
    """One entry per input: `name`, `kind` and `rows`."""
    counts: dict[str, int] = field(default_factory=dict)
    """How often each thing happened, keyed by a phrase that can follow the number."""
    notes: list[str] = field(default_factory=list)
    """Sentences on how arcs were made, and on what stood in for missing data."""
    synthetic: bool = False

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "ImportSummary":
        return cls(**fields)
