"""The `credits-graph` command. Each command imports its own work, so `--help` answers at once."""

from pathlib import Path
from typing import Any

import click

import credits_graph as cg

from ..errors import InputError
from .command import GraphCommand, MeasuringCommand, Reader, log

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
TABLE_SUFFIXES = (".csv", ".parquet")
GRAPH_SUFFIXES = (".graphml", ".gexf", ".graphml.gz", ".gexf.gz")
PICTURE_SUFFIXES = (".svg", ".png", ".pdf")

force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="credits-graph")
def main() -> None:
    """Study who credits whom in music: who is cited, and who collaborates."""


@main.command(cls=MeasuringCommand)
@click.option("--out", type=FOLDER, default="report", show_default=True, help="Where to write.")
@click.option("--title", help="The page's heading.")
def report(read: Reader, out: Path, **options: Any) -> None:
    """Write the genre study as an HTML page, with its data files."""
    from ..report.files import check_report_folder

    check_report_folder(out)
    click.echo(cg.write_report(read(), out, **options))


@main.command(cls=GraphCommand)
@click.option("--out", type=FILE, required=True, help="The file to save, such as spotify.credits.")
@force_option
def build(read: Reader, out: Path, force: bool) -> None:
    """Read dumps once, and save the graph for other commands.

    An earlier saved graph is replaced; any other file only with --force.
    """
    from ..store import is_saved_graph

    _check_file(out, force=force or (out.is_file() and is_saved_graph(out)))
    graph = read()
    if graph.summary.synthetic:  # A forgotten INPUT must not cost anyone their saved graph.
        _check_file(out, force=force)
    graph.save(out)
    click.echo(graph.summary)
    click.echo(f"Saved {graph.n_artists:,} artists and {graph.n_arcs:,} arcs in {out}")


@main.command(cls=MeasuringCommand)
@click.option("--out", type=FOLDER, required=True, help="Where to write.")
@click.option(
    "--format", type=click.Choice(["parquet", "csv"]), default="parquet", show_default=True
)
@click.option(
    "--dimensions",
    type=click.IntRange(min=1),
    default=32,
    show_default=True,
    help="The length of the embedding.",
)
@click.option(
    "--keep-undated",
    is_flag=True,
    help="Keep today's popularity, followers and genres despite --until.",
)
def features(read: Reader, out: Path, **options: Any) -> None:
    """Write artist and arc feature tables for a recommender."""
    graph = read()
    if graph.summary.until and not options["keep_undated"]:
        log.info(
            "Popularity, followers and genres from artist tables are withheld, as they may date "
            "from after %s. --keep-undated keeps them.",
            graph.summary.until,
        )
    for written in cg.write_features(graph, out, **options):
        click.echo(written)


@main.command(cls=MeasuringCommand)
@click.argument("name")
@click.option("--draw", type=FILE, help="Draw the neighbourhood in this .svg, .png or .pdf file.")
@force_option
def artist(read: Reader, name: str, draw: Path | None, force: bool, **options: Any) -> None:
    """Show an artist's ranks, collaborators and citations.

    NAME is a name, an id or a Spotify link.
    """
    from ..centrality.scores import CENTRALITIES

    if draw:
        _check_file(draw, PICTURE_SUFFIXES, force=force)
    graph = read()
    found = cg.find_artist(graph, name)
    scores = cg.centralities(graph, measures=[*CENTRALITIES, "coreachable"], **options)
    click.echo(cg.artist_profile(graph, found, scores=scores))
    if draw:
        from .. import plots

        plots.save(plots.neighbourhood(graph, found), draw)
        log.info("Drew the neighbourhood in %s", draw)


@main.command(cls=GraphCommand)
@click.argument("start", metavar="A")
@click.argument("end", metavar="B")
@click.option(
    "--follow",
    type=click.Choice(["any", "credits", "mutual"]),
    default="any",
    help="Follow a credit either way (default), only forwards, or only if it is returned.",
)
def path(read: Reader, start: str, end: str, **options: Any) -> None:
    """Show a shortest chain of credits from artist A to artist B."""
    click.echo(cg.credit_path(read(), start, end, **options))


@main.command(cls=MeasuringCommand)
@click.option("--out", type=FILE, required=True, help="The file; its suffix chooses the format.")
@click.option("--measures", is_flag=True, help="Add the centralities to a graph file's artists.")
@force_option
def export(read: Reader, out: Path, measures: bool, force: bool, **options: Any) -> None:
    """Write the graph for another tool.

    GraphML (.graphml) and GEXF (.gexf), either with .gz, hold artists and arcs, for Gephi and
    the like. A .csv or .parquet file holds the arcs as a table.
    """
    _check_file(out, GRAPH_SUFFIXES if measures else GRAPH_SUFFIXES + TABLE_SUFFIXES, force=force)
    graph = read()
    if out.suffix.lower() in TABLE_SUFFIXES:
        from ..export.features import arc_table, write_table

        write_table(arc_table(graph), out)
    else:
        cg.write_graph(graph, out, scores=cg.centralities(graph, **options) if measures else None)
    click.echo(out)


def _check_file(file: Path, suffixes: tuple[str, ...] = (), *, force: bool) -> None:
    if suffixes and not file.name.lower().endswith(suffixes):
        raise InputError(f"{file} must end in one of {', '.join(suffixes)}.")
    if file.expanduser().exists() and not force:
        raise InputError(f"{file} exists. Choose another name, or add --force to replace it.")
