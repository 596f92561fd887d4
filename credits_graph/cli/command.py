"""What every command shares: it reads a graph, speaks as it works, and fails in one message."""

import logging
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError, NotAvailable

if TYPE_CHECKING:
    from ..graph import CreditGraph

Reader = Callable[[], "CreditGraph"]

log = logging.getLogger("credits_graph")


def _roles(_context: click.Context, _option: Any, pairs: tuple[str, ...]) -> dict[str, str] | None:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write ROLE=HEADER, as in artists=Performers")
    return dict(pair.split("=", 1) for pair in pairs) or None


# Each is the keyword of `read` that has its name.
READING_OPTIONS = [
    click.Option(
        ["--owner"],
        type=click.Choice(["album", "first"]),
        help="Whose song it is: the album's artists where known (default), or the first credited.",
    ),
    click.Option(["--until"], metavar="DATE", help="Keep only tracks released by this date."),
    click.Option(
        ["--keep-placeholders"], is_flag=True, default=None, help="Keep Various Artists and such."
    ),
    click.Option(["--directed/--undirected"], default=None, help="How to read an edge list."),
    click.Option(
        ["--title-guests/--no-title-guests"],
        default=None,
        help='Whether "(feat. X)" in a title credits X.',
    ),
    click.Option(
        ["--all-artists/--credited-artists"],
        default=None,
        help="Whether an artist table's uncredited rows become nodes.",
    ),
    click.Option(
        ["--column", "columns"],
        metavar="ROLE=HEADER",
        multiple=True,
        callback=_roles,
        help="Name a column, as in artists=Performers. Repeat for more.",
    ),
    click.Option(["--separator"], help="What joins the names in one cell."),
    click.Option(
        ["--encoding"], help="The text encoding if not UTF-8, or PATTERN=CODEC for some files."
    ),
    click.Option(["--genre-rules"], metavar="FILE", help="Your own super-genre rules."),
    click.Option(["--memory-limit"], metavar="SIZE", help="Spill to disk beyond this, as in 2GB."),
]
MEASURING_OPTIONS = [
    click.Option(
        ["--method"],
        type=click.Choice(["auto", "exact", "sampled", "hyperball"]),
        default="auto",
        help="How to find distances. By default exactly, where that is quick.",
    ),
    click.Option(
        ["--seed"], type=click.IntRange(min=0), default=0, help="Seeds all that is random."
    ),
    click.Option(["--scheduler"], metavar="ADDRESS", help="Run long steps on this Dask scheduler."),
]


class GraphCommand(click.Command):
    """Adds INPUT and the reading options. The callback gets `read`, which loads the graph."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params += [click.Argument(["inputs"], nargs=-1, metavar="[INPUT]...")]
        self.params += READING_OPTIONS
        self.context_settings["help_option_names"] = ["-h", "--help"]

    def run(self, ctx: click.Context) -> Any:
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        for title, reading in ("Options", False), ("Reading INPUT", True):
            with formatter.section(title):
                own = [option for option in options if (option in READING_OPTIONS) == reading]
                formatter.write_dl([row for option in own if (row := option.get_help_record(ctx))])
        formatter.write_paragraph()
        formatter.write_text(
            "INPUT is any mix of dump files and folders, or a saved graph. Where no option says "
            "how to read it, the data decides. With no INPUT, a synthetic demo stands in."
        )

    def invoke(self, ctx: click.Context) -> Any:
        from . import compiling

        inputs = ctx.params.pop("inputs")
        reading = {str(option.name): ctx.params.pop(str(option.name)) for option in READING_OPTIONS}
        given = {name: value for name, value in reading.items() if value is not None}
        if given and not inputs:
            raise click.UsageError("The reading options need an INPUT to read.", ctx)
        ctx.params["read"] = partial(_read, inputs, given)

        handler = logging.StreamHandler()
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        try:
            with compiling.announced():
                return self.run(ctx)
        except BrokenPipeError:  # click ends quietly when the reader of a pipe has left.
            raise
        except (InputError, NotAvailable) as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(place + (error.strerror or str(error))) from error
        except MemoryError as error:
            raise click.ClickException("There is not enough memory for this graph.") from error
        finally:
            log.removeHandler(handler)


class MeasuringCommand(GraphCommand):
    """A command that computes centralities. The callback gets `method`, `seed` and `executor`."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params += MEASURING_OPTIONS

    def run(self, ctx: click.Context) -> Any:
        from ..remote import connect

        with connect(ctx.params.pop("scheduler")) as ctx.params["executor"]:
            return super().run(ctx)


def _read(inputs: tuple[str, ...], options: dict[str, Any]) -> CreditGraph:
    import credits_graph as cg

    graph = cg.read(*inputs, **options) if inputs else cg.demo()
    if not inputs:
        log.info("No INPUT was given, so the demo catalogue stands in.")
    if graph.summary.synthetic:
        log.info("This graph is synthetic: its artists and credits are invented.")
    return graph
