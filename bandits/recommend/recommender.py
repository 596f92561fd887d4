"""The recommender: one shared model, any number of listeners, and feedback at any time."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from .. import checks
from ..errors import InputError
from ..storage import FilePath, open_archive, write_archive
from .audience import Audience
from .catalogue import Catalogue
from .history import History
from .listener import Listener
from .listening import Listening
from .model import EXPLORATION, FEATURES, SharedModel
from .names import resolve
from .picking import choose
from .reasons import explain
from .training import train

FORMAT = 1
ME = "me"


class Recommender:
    """Recommends artists that a listener has not come across yet, and learns from feedback.

    An artist is given by name, id or Spotify link. Each method serves one `listener`, which can
    be left out if there is only one. A call that raises an error changes nothing.

    Args:
        exploration: How much the model's uncertainty adds to a score. 0 always plays safe.
        satiation: Whether what was just played lowers the scores of more of the same.
    """

    def __init__(
        self, catalogue: Catalogue, *, exploration: float = EXPLORATION, satiation: bool = True
    ) -> None:
        self.catalogue = catalogue
        self.satiation = bool(satiation)
        self.model = SharedModel(checks.non_negative("exploration", exploration))
        self.audience: Audience | None = None
        self.listeners: dict[str, Listener] = {}

    @property
    def weights(self) -> pd.Series:
        """What the shared model has learnt so far, by feature."""
        return pd.Series(self.model.weights, index=FEATURES, name="weight", copy=True)

    def fit(self, listening: Listening) -> Recommender:
        """Learn from other people's listening: the weights, and which artists share an audience."""
        self.audience = train(self.model, self.catalogue, listening.plays)
        return self

    def find(self, *artists: str, listener: str = ME) -> pd.Series:
        """The names of these artists, by id. Of namesakes, the one last offered is meant."""
        offered = self.catalogue.rows(self.latest(listener=listener))
        return self.catalogue.named(resolve(self.catalogue, artists, prefer=offered))

    def latest(self, *, listener: str = ME) -> list[str]:
        """The ids in the listener's last playlist or slate."""
        return list(self.listeners.get(str(listener), Listener()).latest)

    def like(self, *artists: str, listener: str = ME) -> None:
        """Name some favourites to start from."""
        for artist in self.find(*artists, listener=listener).index:
            self._listener(listener).hold(artist, 1.0)

    def add_history(self, history: History, *, listener: str = ME) -> None:
        """Start from the artists of a streaming history. Opinions given earlier stand.

        Namesakes are neither liked nor recommended, since the listener knows one of them.
        """
        state, plays = self._listener(listener), history.artists["plays"]
        for artist, weight in ((plays / plays.max()) ** 0.75).round(3).items():
            if not state.opinions.get(artist):
                state.hold(artist, weight)
        state.opinions = dict.fromkeys(history.namesakes.index, 0.0) | state.opinions

    def playlist(
        self, length: int = 10, *, genre: str | None = None, listener: str = ME
    ) -> pd.DataFrame:
        """Artists to play in this order: for each place a genre, and then an artist in it.

        Returns `name`, `genre`, `score` (the expected feedback), `bonus` (for exploring) and
        `reason`, by artist id. It is shorter than `length` only if no artists are left.
        """
        return self._offer(checks.count("length", length), genre, listener, in_turn=True)

    def slate(self, size: int = 5, *, genre: str | None = None, listener: str = ME) -> pd.DataFrame:
        """Alternatives for the listener to choose the next artist from. Otherwise as `playlist`."""
        return self._offer(checks.count("size", size), genre, listener, in_turn=False)

    def feedback(self, rewards: Mapping[str, float] | pd.Series, *, listener: str = ME) -> None:
        """Learn from a reward for each artist, from 0 (disliked) to 1 (liked), in playing order.

        Any artist changes the listener's taste. The shared model learns only from the first
        feedback on one of its own picks, however late that comes.
        """
        if not isinstance(rewards, Mapping | pd.Series):
            raise InputError("Feedback maps artists to rewards, as in {'Adele': 1, 'Drake': 0}.")
        given = dict(rewards.items())
        values = [
            checks.probability(f"The reward for {artist!r}", value)
            for artist, value in zip(given, pd.Series(given, dtype=object) * 1, strict=True)
        ]
        artists = self.find(*given, listener=listener).index
        state = self._listener(listener)
        for artist, reward in zip(artists, values, strict=True):
            state.hold(artist, 2 * reward - 1)
            if artist in state.pending:
                self.model.learn(np.array([state.pending.pop(artist)]), [reward])
                state.hear(artist)

    def save(self, path: FilePath) -> None:
        """Write the model and the listeners to one `.npz` file, atomically and without pickle."""
        ridge, audience = self.model.ridge, self.audience
        header = {
            "exploration": self.model.exploration,
            "satiation": self.satiation,
            "listeners": {name: vars(state) for name, state in self.listeners.items()},
            "audience": audience.artists if audience else None,
        }
        arrays = {"weights": ridge.theta[0], "root": ridge.root[0]}
        if audience:
            arrays |= {"shares": audience.shares, "factors": audience.factors}
        write_archive(path, kind="recommender", version=FORMAT, header=header, arrays=arrays)

    @classmethod
    def load(cls, path: FilePath, catalogue: Catalogue) -> Recommender:
        """Resume exactly. Artists that `catalogue` lacks are remembered, but play no part."""
        with open_archive(path, kind="recommender", version=FORMAT) as (header, arrays):
            self = cls(catalogue, exploration=header["exploration"], satiation=header["satiation"])
            self.listeners = {
                name: Listener(**state) for name, state in header["listeners"].items()
            }
            self.model.ridge.theta[0] = checks.numbers("weights", arrays["weights"], ndim=1)
            self.model.ridge.root[0] = checks.numbers("root", arrays["root"], ndim=2)
            known = [artist for state in self.listeners.values() for artist in state.opinions]
            if known and (catalogue.rows(known) < 0).all():
                raise InputError("none of its artists is in these feature tables")
            if artists := header["audience"]:
                self.audience = Audience(catalogue, artists, arrays["shares"], arrays["factors"])
        return self

    def __repr__(self) -> str:
        return f"<Recommender: {len(self.catalogue):,} artists, {len(self.listeners):,} listeners>"

    def _offer(self, count: int, genre: str | None, listener: str, in_turn: bool) -> pd.DataFrame:
        catalogue = self.catalogue
        within = None if genre is None else catalogue.genre_number(genre)
        state = self._listener(listener)
        taste, seen = state.taste(catalogue, self.audience)
        heard = catalogue.rows(state.heard)
        picks = choose(
            self.model,
            taste,
            taste.candidates(seen, count, within),
            heard[heard >= 0],
            count,
            tiring=self.satiation,
            in_turn=in_turn,
        )
        rows = np.array([pick.row for pick in picks], np.intp)
        names = catalogue.named(rows)
        state.offer(names.index.tolist(), np.array([pick.context for pick in picks]))
        genres = [*catalogue.genres.names, None]
        chosen = catalogue.main_genre[rows] if within is None else [within] * len(rows)
        columns = {
            "name": names.array,
            "genre": pd.array([genres[number] for number in chosen], "str"),
            "score": [pick.expected for pick in picks],
            "bonus": [pick.bonus for pick in picks],
            "reason": [explain(pick, taste, self.model.weights) for pick in picks],
        }
        return pd.DataFrame(columns, index=names.index)

    def _listener(self, name: str) -> Listener:
        return self.listeners.setdefault(str(name), Listener())
