"""GraphML and GEXF files, for Gephi and other viewers."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa

from ..atomic import replacing
from ..errors import InputError
from ..graph import CreditGraph
from ..inputs import score_table
from ..structure.igraphs import edges
from .xml_rows import Attribute, attributes, escaped, joined, lines

Chunks = Iterator[str | pa.Buffer]

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
DESCRIPTIONS = {
    False: "Artists and their credits.",
    True: "Synthetic: these artists and their credits are invented.",
}


def write_graph(
    graph: CreditGraph, path: str | os.PathLike[str], *, scores: pd.DataFrame | None = None
) -> None:
    """Write a `.graphml` or `.gexf` file atomically, compressed if the name ends in `.gz`.

    A node's label is the artist's name, and an edge's weight is its number of songs. Every other
    column of the artists is a node attribute, and so is every column of `scores`, a table by id.
    Lists are joined by semicolons, and unknown values are left out.
    """
    chunks_of = _format_of(Path(path))
    table = graph.artists
    if scores is not None:
        table = table.assign(**score_table(graph, scores).rename(columns=str))
    ids = escaped(pa.array(graph.artists.index.astype("str")))
    if len(ids.unique()) < len(ids):
        raise InputError("Some ids differ only in control characters, which XML cannot hold.")
    label, *others = attributes(table.rename(columns={"name": "label", "label": "label_"}))

    compression = "gzip" if Path(path).suffix.lower() == ".gz" else None
    with replacing(path) as draft, pa.output_stream(draft, compression) as file:
        for chunk in chunks_of(graph, ids, label, others):
            file.write(chunk.encode() if isinstance(chunk, str) else chunk)


def _format_of(path: Path) -> Callable[[CreditGraph, pa.Array, Attribute, list[Attribute]], Chunks]:
    formats = {".graphml": _graphml, ".gexf": _gexf}
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in formats:
        raise InputError(f"{path.name!r} must end in .graphml or .gexf, with or without .gz.")
    return formats[suffix]


def _graphml(graph: CreditGraph, ids: pa.Array, label: Attribute, rest: list[Attribute]) -> Chunks:
    keyed = {f"a{number}": column for number, column in enumerate([label, *rest])}
    yield DECLARATION + '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield f"<desc>{DESCRIPTIONS[graph.summary.synthetic]}</desc>\n"
    for key, column in keyed.items():
        yield f'<key id="{key}" for="node" attr.name="{column.title}" attr.type="{column.type}"/>\n'
    yield '<key id="weight" for="edge" attr.name="weight" attr.type="int"/>\n'
    yield f'<graph edgedefault="{_direction(graph)}">\n'

    def node(rows: slice) -> list[str | pa.Array]:
        data = [joined(f'<data key="{k}">', c.values[rows], "</data>") for k, c in keyed.items()]
        return ['<node id="', ids[rows], '">', *data, "</node>"]

    yield from lines(node, graph.n_artists)
    yield from _edge_lines(graph, ids, '><data key="weight">', "</data></edge>")
    yield "</graph>\n</graphml>\n"


def _gexf(graph: CreditGraph, ids: pa.Array, label: Attribute, rest: list[Attribute]) -> Chunks:
    # Version 1.2 is the newest that both Gephi 0.9 and networkx read.
    yield DECLARATION + '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield f"<meta><description>{DESCRIPTIONS[graph.summary.synthetic]}</description></meta>\n"
    yield f'<graph defaultedgetype="{_direction(graph)}">\n<attributes class="node">\n'
    for number, column in enumerate(rest):
        yield f'<attribute id="{number}" title="{column.title}" type="{column.type}"/>\n'

    def node(rows: slice) -> list[str | pa.Array]:
        opening = ['<node id="', ids[rows], '" label="', label.values[rows], '"><attvalues>']
        values = [
            joined(f'<attvalue for="{number}" value="', column.values[rows], '"/>')
            for number, column in enumerate(rest)
        ]
        return [*opening, *values, "</attvalues></node>"]

    yield "</attributes>\n<nodes>\n"
    yield from lines(node, graph.n_artists)
    yield "</nodes>\n<edges>\n"
    yield from _edge_lines(graph, ids, ' weight="', '"/>')
    yield "</edges>\n</graph>\n</gexf>\n"


def _edge_lines(graph: CreditGraph, ids: pa.Array, before_weight: str, after: str) -> Chunks:
    sources, targets, songs = edges(graph)

    def edge(rows: slice) -> list[str | pa.Array]:
        numbers = pa.arange(*rows.indices(len(songs)))
        ends = ['" source="', ids.take(sources[rows]), '" target="', ids.take(targets[rows]), '"']
        return ['<edge id="', numbers, *ends, before_weight, pa.array(songs[rows]), after]

    return lines(edge, len(songs))


def _direction(graph: CreditGraph) -> str:
    return "directed" if graph.directed else "undirected"
