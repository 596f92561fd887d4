"""Reading dumps, beside the scripts that people write in its place. Those check nothing."""

import ast
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from string import ascii_uppercase

import duckdb
import numpy as np
import pandas as pd
from scipy import sparse

import credits_graph as cg

from .harness import Timing, best_seconds, python_command, real_data, thesis_graph

EXAMPLES = Path(__file__).parents[1] / "data"
N_JSON_TRACKS, N_TABLE_TRACKS = 300_000, 1_200_000
# A typical track of the Web API lists about this many countries.
MARKETS = ["".join(letters) for letters in product(ascii_uppercase, repeat=2)][:150]


def pandas_edges(path: Path) -> sparse.csr_array:
    edges = pd.read_csv(path)
    codes, ids = pd.factorize(pd.concat([edges["source"], edges["target"]]))
    return sparse.csr_array((np.ones(len(edges)), np.split(codes, 2)), shape=(len(ids),) * 2)


def first_artist_arcs(credits: Iterable[list[str]]) -> set[tuple[str, str]]:
    return {(ids[0], guest) for ids in credits for guest in ids[1:]}


def json_loop(path: Path) -> set[tuple[str, str]]:
    with path.open("rb") as lines:
        return first_artist_arcs([a["id"] for a in json.loads(line)["artists"]] for line in lines)


def pandas_tracks(path: Path) -> set[tuple[str, str]]:
    tracks = pd.read_csv(path)
    tracks["artists"] = tracks["artists"].map(ast.literal_eval)
    return first_artist_arcs(tracks["artist_ids"].map(ast.literal_eval))


def web_api_object(kind: str, id_: str, name: str) -> dict[str, object]:
    return {
        "external_urls": {"spotify": f"https://open.spotify.com/{kind}/{id_}"},
        "href": f"https://api.spotify.com/v1/{kind}s/{id_}",
        "id": id_,
        "name": name,
        "type": kind,
        "uri": f"spotify:{kind}:{id_}",
    }


def invented_tracks(n_tracks: int) -> Iterator[tuple[str, str, list[str], list[str]]]:
    """Ids, titles, and artists' ids and names: ten tracks an artist, of which three are duets."""
    graph = cg.demo(artists=n_tracks // 10, seed=0)
    ids, names = graph.artists.index.tolist(), graph.artists["name"].tolist()
    pairs = np.column_stack([graph.adjacency.sources, graph.adjacency.indices])
    for number, pair in enumerate(np.random.default_rng(0).choice(pairs, n_tracks).tolist()):
        billed = pair[: 1 + (number % 10 < 3)]
        yield (
            f"{number:022}",
            f"Song {number}",
            [ids[a] for a in billed],
            [names[a] for a in billed],
        )


def write_json_lines(path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for id_, title, ids, names in invented_tracks(N_JSON_TRACKS):
            track = web_api_object("track", id_, title)
            track["artists"] = list(map(partial(web_api_object, "artist"), ids, names, strict=True))
            track |= {"available_markets": MARKETS, "duration_ms": 200_000, "is_local": False}
            print(json.dumps(track), file=file)


def compare(job: str, path: Path, peer: str, script: Callable[[Path], object]) -> Timing:
    seconds = best_seconds(partial(cg.read, path), repeats=2)
    peers = {peer: best_seconds(partial(script, path), repeats=1 + (seconds < 3))}
    return Timing(job, seconds, peers, f"{path.stat().st_size / 1e6:,.0f} MB")


def build(*arguments: str | Path) -> float:
    command = python_command("-m", "credits_graph", "build", *arguments)
    return best_seconds(command, repeats=1)


def run() -> Iterator[Timing]:
    small = EXAMPLES / "tracks.csv", EXAMPLES / "artists.csv"
    yield Timing("Example tracks and artists", best_seconds(partial(cg.read, *small)))
    if folder := real_data():
        for name in ("webapi_rappers_2016", "spotify_tracks_114k", "webapi_crawl_2022"):
            yield Timing(name, best_seconds(partial(cg.read, folder / name), repeats=2))

    with tempfile.TemporaryDirectory() as scratch:
        path, out = Path(scratch, "dump"), ("--out", Path(scratch, "graph.credits"))
        yield Timing("`build`, example tracks and artists", build(*small, *out))

        write_json_lines(path)
        job = f"Web API JSON lines, {N_JSON_TRACKS:,} tracks"
        yield compare(job, path, "a `json.loads` loop", json_loop)

        columns = ["id", "name", "artist_ids", "artists"]
        pd.DataFrame(invented_tracks(N_TABLE_TRACKS), columns=columns).to_csv(path, index=False)
        job = f"Track table with Python lists, {N_TABLE_TRACKS:,} rows"
        yield compare(job, path, "pandas and `literal_eval`", pandas_tracks)

        graph = thesis_graph()
        numbers = np.random.default_rng(0).permutation(graph.n_artists)
        for kind, ids in ("integer", pd.Index(numbers)), ("Spotify", graph.artists.index):
            ends = {"source": graph.adjacency.sources, "target": graph.adjacency.indices}
            edges = pd.DataFrame({name: ids.take(rows) for name, rows in ends.items()})
            duckdb.from_df(edges).write_csv(str(path))
            job = f"Edge CSV, thesis size, {kind} ids"
            yield compare(job, path, "pandas and scipy", pandas_edges)
        yield Timing("`build`, that edge CSV", build(path, *out))
        seconds = build(path, *out, "--memory-limit", "300MB")
        yield Timing("`build --memory-limit 300MB`, that edge CSV", seconds, note="spills to disk")
