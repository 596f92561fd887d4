"""Drawing the figures, and setting the sections into one self-contained page."""

import re
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from .. import plots
from ..errors import NotAvailable
from ..plots.style import MUTED
from ..progress import progress_bar
from .analysis import Analysis
from .blocks import Absent, Section, Table, plots_in
from .sections import source
from .wording import listed, numeral

FIGURE = re.compile(r"–|(under |over )?−?[\d.,]+%?")


def drawn(sections: list[Section], *, synthetic: bool) -> dict[str, str | Absent]:
    """Each figure's SVG by name, or the reason that it cannot be drawn."""
    wanted = [plot for section in sections for plot in plots_in(section.blocks)]
    figures: dict[str, str | Absent] = {}
    with progress_bar("Drawing", len(wanted), unit="figure") as progress:
        for plot in wanted:
            try:
                figure = plot.draw()
            except NotAvailable as reason:
                figures[plot.name] = Absent(str(reason))
            else:
                if synthetic:  # A figure may be passed on without its page.
                    figure.text(0.005, 0.005, "synthetic", va="bottom", size=7, color=MUTED)
                figures[plot.name] = plots.to_svg(figure, name=plot.name)
            progress.update()
    return figures


def render(
    analysis: Analysis,
    sections: list[Section],
    figures: dict[str, str | Absent],
    *,
    title: str,
    files: list[str],
) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "numeral": numeral,
        "listed": listed,
        "colour": plots.colour_of,
        "numeric_columns": _numeric_columns,
    }
    environment.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "separators": (",", ":"),
        "sort_keys": True,
    }
    left_out: dict[str, list[str]] = {}
    for section in sections:
        if section.left_out:
            left_out.setdefault(section.left_out, []).append(section.title)
    return environment.get_template("page.html").render(
        title=title,
        synthetic=analysis.graph.summary.synthetic,
        byline=source.byline(analysis),
        totals=source.totals(analysis),
        caveats=source.caveats(analysis),
        sections=sections,
        left_out=left_out,
        figures=figures,
        files=files,
        version=version("credits-graph"),
        seed=analysis.seed,
    )


def _numeric_columns(table: Table) -> list[bool]:
    """Which columns to align right. The first holds names, even if they look like numbers."""
    return [
        position > 0
        and (cells.dtype.kind in "iuf" or all(FIGURE.fullmatch(str(cell)) for cell in cells))
        for position, (_, cells) in enumerate(table.frame.items())
    ]
