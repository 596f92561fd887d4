"""Feature export, the time to a recommendation, and accuracy on HetRec beside MABWiser."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from mabwiser.mab import MAB, LearningPolicy

import bandits.recommend as br
import credits_graph as cg
from bandits.recommend.evaluation import Scorer
from bandits.recommend.ragged import Rows, Values, largest, unit_rows
from bandits.recommend.sessions import PICKS_PER_ROUND, Session, openings

from .harness import Timing, best_seconds, python_command, real_data, thesis_graph, unit

HETREC_DUMPS = ["spotify_tracks_114k", "webapi_rappers_2016", "playlist_archive_2021"]
MABWISER_ARMS, MABWISER_LABELS = 500, 100
REQUESTS = 200


def run() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as scratch:
        small = cg.demo(seed=1)
        cg.features(small)  # Compiling is left out of the timings.
        yield from _export_and_serve(small, Path(scratch, "small"), {})
        yield from _export_and_serve(thesis_graph(), Path(scratch, "large"), unit())
        if data := real_data():
            yield from _hetrec(data)


def _export_and_serve(graph: cg.CreditGraph, folder: Path, peers: dict) -> Iterator[Timing]:
    size = f"{graph.n_artists:,} artists"
    once = partial(best_seconds, repeats=1)
    yield Timing(f"write_features, {size}", once(lambda: cg.write_features(graph, folder)), peers)

    start = time.perf_counter()
    catalogue = br.Catalogue.open(folder)
    yield Timing(f"Catalogue.open, {size}", time.perf_counter() - start, peers)
    command = python_command("-m", "bandits", "recommend", "--features", folder, catalogue.ids[0])
    yield Timing(f"python -m bandits recommend, {size}", once(command), peers)

    rng = np.random.default_rng(0)
    known = catalogue.ids[catalogue.ranking[:20_000]]
    played = known[(len(known) * rng.random(50_000) ** 3).astype(int)]
    table = pd.DataFrame({"listener": np.arange(len(played)) // 50, "artist": played})
    listening, recommender = br.read_listening(catalogue, table), br.Recommender(catalogue)
    yield Timing(f"fit on 1,000 listeners, {size}", once(lambda: recommender.fit(listening)))

    for favourites, length in [(3, 1), (200, 1), (3, 10), (200, 10)]:
        seconds = []
        for _ in range(REQUESTS):
            recommender.listeners.clear()
            recommender.like(*known[rng.integers(len(known), size=favourites)])
            start = time.perf_counter()
            recommender.playlist(length)
            seconds.append(time.perf_counter() - start)
        yield Timing(
            f"{length} of {size} with reasons, from {favourites} favourites",
            float(np.median(seconds)),
            note=f"median of {REQUESTS}; 95th percentile {np.quantile(seconds, 0.95) * 1e3:.1f} ms",
        )


def _hetrec(data: Path) -> Iterator[Timing]:
    graph = cg.read(*(data / dump for dump in HETREC_DUMPS))
    catalogue = br.Catalogue.from_frames(cg.features(graph), graph.arcs())
    listening = br.read_listening(
        catalogue, *sorted((data / "hetrec_lastfm").glob("*artists.dat*"))
    )
    others = {"mabwiser-linucb": mabwiser_linucb, "graph-as-served": as_served}
    start = time.perf_counter()
    replay = br.evaluate(catalogue, listening, others=others)
    rates = [f"{name} {_interval(*bounds)}" for name, *bounds in replay.table.to_numpy()]
    gains = [f"{a} over {b} {_interval(*bounds)}" for a, b, *bounds in replay.gains.to_numpy()]
    yield Timing("evaluate on HetRec", time.perf_counter() - start, note="; ".join(rates + gains))


def _interval(value: float, low: float, high: float) -> str:
    return f"{value:.4f} ({low:.4f} to {high:.4f})"


def mabwiser_linucb(catalogue: br.Catalogue, plays: pd.DataFrame, pool: Rows) -> Scorer:
    """An arm for each much played artist, with the genre labels of the liked ones as context.

    It is told every tuning listener's reward on every arm, as our audience is.
    """
    rows = catalogue.rows(plays["artist"])
    arms = largest(np.bincount(rows, minlength=len(catalogue))[pool], MABWISER_ARMS)
    labels = largest(catalogue.labels.profile(rows, np.ones(len(rows))), MABWISER_LABELS)

    def contexts(sessions: Sequence[Session]) -> Values:
        profiles = [catalogue.labels.profile(one.rows, one.opinions > 0) for one in sessions]
        return np.column_stack([np.ones(len(sessions)), unit_rows(np.array(profiles)[:, labels])])

    _, starts, hidden = zip(*openings(catalogue, plays), strict=True)
    rewards = [
        np.isin(pool[arms], np.append(start.rows, rest))
        for start, rest in zip(starts, hidden, strict=True)
    ]
    bandit = MAB(arms.tolist(), LearningPolicy.LinUCB())
    bandit.fit(
        np.tile(arms, len(starts)),
        np.concatenate(rewards).astype(float),
        np.repeat(contexts(starts), len(arms), axis=0),
    )

    def scorer(sessions: Sequence[Session]) -> Values:
        scores = np.full((len(sessions), len(pool)), -np.inf)
        expected = pd.DataFrame(np.ravel(bandit.predict_expectations(contexts(sessions))).tolist())
        scores[:, expected.columns] = expected
        return scores

    return scorer


def as_served(catalogue: br.Catalogue, plays: pd.DataFrame, pool: Rows) -> Scorer:
    """`graph` through `Recommender.slate`, which scores only the candidates that it generates."""
    recommender = br.Recommender(catalogue).fit(br.read_listening(catalogue, plays))

    def offered(session: Session) -> Values:
        recommender.listeners.clear()
        recommender.feedback(pd.Series(session.opinions > 0, catalogue.ids[session.rows]))
        return np.isin(pool, catalogue.rows(recommender.slate(PICKS_PER_ROUND).index))

    return lambda sessions: np.array([offered(session) for session in sessions], float)
