"""The `recommend` and `evaluate` commands. Each imports what it needs, so that help is quick."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .. import recommend as api

if TYPE_CHECKING:
    import pandas as pd

    from .recommender import Recommender

PATH = click.Path(path_type=Path)
Paths = tuple[Path, ...]
Names = tuple[str, ...]


class ListsCommand(click.Command):
    """A repeatable option takes every value up to the next option, as in `--history *.json`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lists = {name for option in self.params if option.multiple for name in option.opts}
        spelt_out: list[str] = []
        option = ""
        for word in args:
            if word.startswith("-"):
                option = word
            elif option in lists and spelt_out[-1] != option:
                spelt_out.append(option)
            spelt_out.append(word)
        return super().parse_args(ctx, spelt_out)


features_option = click.option(
    "--features",
    type=PATH,
    required=True,
    metavar="DIR",
    help="The folder that `credits-graph features` wrote.",
)
listening_option = click.option(
    "--listening",
    type=PATH,
    multiple=True,
    metavar="FILE...",
    help="A table of listener, artist and plays; or HetRec's user_artists.dat and artists.dat.",
)


@click.command(cls=ListsCommand)
@click.argument("artists", nargs=-1)
@features_option
@click.option(
    "--history",
    type=PATH,
    multiple=True,
    metavar="FILE...",
    help="Spotify streaming histories, or the export's folder or zip file.",
)
@click.option(
    "--session",
    type=PATH,
    metavar="FILE",
    help="Resume from this file if it exists, and save to it. Without it nothing is stored.",
)
@click.option("--like", multiple=True, metavar="PICK...", help="Playlist numbers, or artists.")
@click.option("--dislike", multiple=True, metavar="PICK...", help="Playlist numbers, or artists.")
@click.option("--length", type=click.IntRange(1), default=10, show_default=True)
@click.option("--genre", metavar="NAME", help="Pick from this super-genre only.")
@click.option("--slate", is_flag=True, help="Offer alternatives for one moment, not a sequence.")
@listening_option
def recommend(
    artists: Names,
    features: Path,
    history: Paths,
    session: Path | None,
    like: Names,
    dislike: Names,
    length: int,
    genre: str | None,
    slate: bool,
    listening: Paths,
) -> None:
    """Make a playlist of artists, each with its reason.

    Start from favourite ARTISTS (names, ids or Spotify links) or from a streaming history.
    With --listening, the model first learns from other people.
    """
    resumed = session if session and session.expanduser().exists() else None
    if not (artists or like or history or resumed):
        missing = f"There is no session {session} yet. " if session else ""
        raise click.UsageError(f"{missing}Name some artists to start from, or give --history.")
    catalogue = api.Catalogue.open(features)
    recommender = (
        api.Recommender.load(resumed, catalogue) if resumed else api.Recommender(catalogue)
    )
    if listening:
        click.echo(others := api.read_listening(catalogue, *listening))
        recommender.fit(others)
    if history:
        click.echo(played := api.read_history(catalogue, *history))
        recommender.add_history(played)
    recommender.like(*artists)
    _give_feedback(recommender, like, dislike)

    picks = (recommender.slate if slate else recommender.playlist)(length, genre=genre)
    if session:
        recommender.save(session)
    click.echo(_listing(picks))
    if session:
        click.echo(f"\nSaved {session}. Go on with it, giving numbers to --like and --dislike.")


@click.command(cls=ListsCommand)
@features_option
@listening_option
@click.option(
    "--log", type=PATH, metavar="FILE", help="Feedback: listener, artist, reward, propensity."
)
@click.option("--uniform", is_flag=True, help="The log's picks were uniformly random.")
@click.option("--simulate", is_flag=True, help="Play to invented listeners who tire of a genre.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), required=True, metavar="DIR"
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def evaluate(
    features: Path,
    listening: Paths,
    log: Path | None,
    uniform: bool,
    simulate: bool,
    out: Path,
    seed: int,
) -> None:
    """Test the recommender against baselines.

    \b
    --listening  replays held-out listeners: results.csv, gains.csv, results.png
    --log        estimates from logged feedback: estimates.csv, estimates.png
    --simulate   compares with stationary LinUCB: satiation.csv, satiation.png
    """
    if not (listening or log or simulate):
        raise click.UsageError("Give --listening, --log or --simulate.")
    from ..folder import check_folder, writing_files
    from . import results
    from .intervals import shown

    names = ["results.csv", "gains.csv", "results.png"] * bool(listening)
    names += ["estimates.csv", "estimates.png"] * bool(log)
    names += ["satiation.csv", "satiation.png"] * simulate
    check_folder(out, names)
    catalogue = api.Catalogue.open(features)
    with writing_files(out) as drafts:
        if listening:
            click.echo(plays := api.read_listening(catalogue, *listening))
            replay = api.evaluate(catalogue, plays, seed=seed)
            click.echo(replay)
            results.save_replay(replay, drafts)
        if log:
            estimates = api.evaluate_log(catalogue, log, uniform=uniform, seed=seed)
            click.echo(f"Estimated from {log}; intervals are 95%.\n{shown(estimates)}")
            results.save_estimates(estimates, drafts)
        if simulate:
            simulated = api.simulate_satiation(catalogue, seed=seed)
            click.echo(f"Simulated listeners; intervals are 95%.\n{shown(simulated)}")
            results.save_simulation(simulated, drafts)
    click.echo(f"Wrote {', '.join(names)} in {out}")


def _give_feedback(recommender: Recommender, liked: Names, disliked: Names) -> None:
    """Pass on the verdicts in playing order. A number means that place in the last playlist."""
    latest = recommender.latest()
    places = {str(place): artist for place, artist in enumerate(latest, 1)}
    likes, dislikes = (
        recommender.find(*(places.get(pick, pick) for pick in _split_numbers(picks)))
        for picks in (liked, disliked)
    )
    if len(both := likes[likes.index.isin(dislikes.index)]):
        raise click.UsageError(f"{both.iat[0]} is both liked and disliked.")
    rewards = dict.fromkeys(likes.index, 1) | dict.fromkeys(dislikes.index, 0)
    recommender.feedback(
        {artist: rewards[artist] for artist in latest if artist in rewards} | rewards
    )
    for verdict, names in {"Liked": likes, "Disliked": dislikes}.items():
        if len(names):
            click.echo(f"{verdict}: {'; '.join(names)}")


def _split_numbers(picks: Names) -> list[str]:
    """`1,3` is two picks, but `Tyler, The Creator` is one."""
    return [
        part
        for pick in picks
        for part in (pick.replace(",", " ").split() if set(pick) <= set("0123456789, ") else [pick])
    ]


def _listing(picks: pd.DataFrame) -> str:
    lines = [
        f"{place:>3}. {name}{f' ({genre})' * isinstance(genre, str)}\n     {reason}"
        for place, (name, genre, reason) in enumerate(picks[["name", "genre", "reason"]].values, 1)
    ]
    return "\n".join(lines) or "No artist is left to recommend."
