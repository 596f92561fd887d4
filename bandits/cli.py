"""The command line. Each command imports what it needs, so that help is quick."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from . import experiments
from .errors import InputError, Unsupported
from .recommend.cli import evaluate, recommend


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has left.
        except (InputError, Unsupported, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
def main() -> None:
    """Bandits for rewards that change, and a recommender built on them."""


main.add_command(recommend)
main.add_command(evaluate)


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'credits-graph[dask]'") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)


@main.command(
    epilog="\b\n" + "\n".join(f"{name:16}{title}" for name, title in experiments.TITLES.items())
)
@click.argument("name", type=click.Choice(list(experiments.TITLES)), metavar="NAME")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for results.csv and the figure.  [default: NAME]",
)
@click.option("--rounds", type=click.IntRange(1), help="Horizon, in place of the paper's.")
@click.option("--runs", type=click.IntRange(1), help="Runs of each policy.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def reproduce(name: str, out: Path | None, scheduler: str | None, **options: Any) -> None:
    """Run one of the papers' experiments."""
    from .folder import check_folder

    folder = (out or Path(name)).expanduser()
    check_folder(folder, experiments.file_names(name))  # Fail now rather than after the runs.
    with _cluster(scheduler) as executor:
        result = experiments.reproduce(name, executor=executor, **options)
    written = result.save(folder)
    click.echo(f"{result.title}\n\n{result!r}\n\nWrote {' and '.join(map(str, written))}")
