"""All that is kept about one listener. Artists go by id, so it outlives a rebuilt catalogue."""

from dataclasses import dataclass, field

import numpy as np

from .audience import Audience
from .catalogue import Catalogue
from .ragged import Rows, Values
from .satiation import REMEMBERED
from .taste import Taste

MOST_PENDING = 500


@dataclass
class Listener:
    opinions: dict[str, float] = field(default_factory=dict)
    """From -1 to 1 for each artist known or offered, the latest last. 0 is no opinion."""
    heard: list[str] = field(default_factory=list)
    """The latest picks that got feedback, in the order of playing."""
    pending: dict[str, list[float]] = field(default_factory=dict)
    """The context of each pick that awaits feedback, as it was when the pick was made."""
    latest: list[str] = field(default_factory=list)
    """The last playlist or slate."""

    def hold(self, artist: str, opinion: float) -> None:
        self.opinions.pop(artist, None)
        self.opinions[artist] = opinion

    def offer(self, artists: list[str], contexts: Values) -> None:
        self.latest = artists
        self.opinions |= dict.fromkeys(artists, 0.0)
        self.pending |= zip(artists, contexts.tolist(), strict=True)
        self.pending = dict(list(self.pending.items())[-max(MOST_PENDING, len(artists)) :])

    def hear(self, artist: str) -> None:
        self.heard = [*self.heard, artist][-REMEMBERED:]

    def taste(self, catalogue: Catalogue, audience: Audience | None) -> tuple[Taste, Rows]:
        """The listener's taste, and the rows of all the artists whom they have come across."""
        rows = catalogue.rows(self.opinions)
        opinions = np.fromiter(self.opinions.values(), float)[rows >= 0]
        seen = rows[rows >= 0]
        return Taste.from_opinions(catalogue, audience, seen, opinions), seen
