"""From a graph to a report folder."""

import os
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from ..centrality.methods import Method
from ..errors import InputError
from ..export.folder import replacing_files
from ..graph import CreditGraph
from . import files, page
from .analysis import Analysis, log
from .blocks import Section
from .sections import SECTIONS, section

DEFAULT_TITLE = "Who credits whom"


def write_report(
    graph: CreditGraph,
    folder: str | os.PathLike[str],
    *,
    title: str | None = None,
    method: Method = "auto",
    seed: int = 0,
    executor: Executor | None = None,
) -> Path:
    """Write the genre study of a graph as one HTML page, and return the page's path.

    Beside `index.html` go `summary.json`, `artists.parquet`, `sweep.csv`, `comparisons.csv` and
    `figures/`. They replace an earlier report all together, and never replace anything else.
    A section that the data cannot support gives its reason.

    Args:
        title: The page's heading.
        method: How to find distances in the whole graph, as in `geometric`.
        executor: Workers for the distances, thresholds and null models.

    Raises:
        InputError: If writing would overwrite a file that no earlier report wrote.
    """
    if not isinstance(graph, CreditGraph):
        raise InputError("`write_report` takes a graph: try write_report(read(path), folder).")
    files.check_report_folder(folder)
    write_analysis(Analysis(graph, method, seed, executor), folder, title or DEFAULT_TITLE)
    return Path(folder).expanduser() / files.PAGE


def write_analysis(analysis: Analysis, folder: str | os.PathLike[str], title: str) -> None:
    sections = _sections(analysis)
    log.info("Drawing the figures")
    figures = page.drawn(sections, synthetic=analysis.graph.summary.synthetic)
    html = page.render(
        analysis, sections, figures, title=title, files=[files.SUMMARY, *files.TABLES]
    )
    with replacing_files(folder, files.PRODUCT) as draft:
        files.write_data(analysis, sections, draft)
        (draft / files.FIGURES).mkdir()
        for name, svg in figures.items():
            if isinstance(svg, str):
                (draft / files.FIGURES / f"{name}.svg").write_text(svg, encoding="utf-8")
        (draft / files.PAGE).write_text(html, encoding="utf-8")


def _sections(analysis: Analysis) -> list[Section]:
    made = {"source": section("source", analysis)}
    # Communities and the Bayesian fits each keep only one core busy, so they run side by side.
    with ThreadPoolExecutor(1) as beside:
        communities = beside.submit(section, "communities", analysis)
        made["comparisons"] = section("comparisons", analysis)
        made["communities"] = communities.result()
    return [made.get(name) or section(name, analysis) for name in SECTIONS]
