"""To and from networkx, igraph, graph-tool and scipy, with the artists' and arcs' attributes.

networkx and graph-tool are optional, and are imported only by the function that makes their graph.
"""

from collections.abc import Hashable, Iterable, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

import igraph
import numpy as np
import pandas as pd
from scipy import sparse

from ..errors import InputError, NotAvailable
from ..graph import CreditGraph
from ..structure.igraphs import as_igraph, edges
from .columns import plain_column
from .foreign import Foreign, Tracks

GRAPH_TOOL_TYPES = {"b": "bool", "i": "int64_t", "u": "int64_t", "f": "double"}


def to_networkx(graph: CreditGraph) -> Any:
    """A DiGraph, or a Graph if undirected. Nodes are ids; an unknown attribute is left out."""
    networkx = _optional("networkx", "pip install networkx")
    kind = networkx.DiGraph if graph.directed else networkx.Graph
    network = kind(synthetic=graph.summary.synthetic)
    ids = graph.artists.index.tolist()
    attributes: list[dict[Hashable, Any]] = [{} for _ in ids]
    for name, column in graph.artists.items():
        known = np.flatnonzero(column.notna())
        for row, value in zip(known.tolist(), column.iloc[known].tolist(), strict=True):
            attributes[row][name] = value
    network.add_nodes_from(zip(ids, attributes, strict=True))
    network.add_edges_from(
        (ids[source], ids[target], {"tracks": songs})
        for source, target, songs in zip(*(array.data for array in edges(graph)), strict=True)
    )
    return network


def from_networkx(network: Any, *, tracks: Tracks = True) -> CreditGraph:
    """The nodes, which are strings or integers, become ids, and their attributes columns.

    Args:
        tracks: The edge attribute that counts songs. True takes "tracks", or else "weight",
            if there is one; False takes none. Parallel edges add their counts up.
    """
    row_of = {node: row for row, node in enumerate(network)}
    arcs = list(network.edges(data=True))
    return Foreign(
        ids=list(row_of),
        artists=pd.DataFrame([attributes for _, attributes in network.nodes(data=True)]),
        sources=np.array([row_of[source] for source, _, _ in arcs], np.int32),
        targets=np.array([row_of[target] for _, target, _ in arcs], np.int32),
        arcs=pd.DataFrame([attributes for _, _, attributes in arcs]),
        directed=network.is_directed(),
        synthetic=network.graph.get("synthetic"),
    ).adopt(tracks)


def to_igraph(graph: CreditGraph) -> igraph.Graph:
    """Vertex k is row k of the artists. It has their `id`, and None where a value is unknown."""
    sources, targets, songs = edges(graph)
    network = as_igraph(graph.n_artists, sources, targets, directed=graph.directed)
    network["synthetic"] = graph.summary.synthetic
    network.es["tracks"] = songs.tolist()
    for name, column in _with_ids(graph).items():
        network.vs[name] = column.to_numpy(object, na_value=None).tolist()
    return network


def from_igraph(network: igraph.Graph, *, tracks: Tracks = True) -> CreditGraph:
    """Ids come from `id`, else from `name` if no two share one, else from the vertex numbers.

    `tracks` is as in `from_networkx`.
    """
    artists = pd.DataFrame({name: network.vs[name] for name in network.vs.attributes()})
    ends = np.array(network.get_edgelist(), np.int32).reshape(-1, 2)
    return Foreign(
        ids=_ids_among(artists, range(network.vcount())),
        artists=artists,
        sources=ends[:, 0],
        targets=ends[:, 1],
        arcs=pd.DataFrame({name: network.es[name] for name in network.es.attributes()}),
        directed=network.is_directed(),
        synthetic="synthetic" in network.attributes() and network["synthetic"],
    ).adopt(tracks)


def to_graph_tool(graph: CreditGraph) -> Any:
    """Vertex k is row k of the artists, with `id` and each column as an internal property map.

    An unknown number is NaN, unknown text is empty, and genres are vectors of strings.
    """
    graph_tool = _optional("graph_tool", "conda install -c conda-forge graph-tool")
    network = graph_tool.Graph(graph.n_artists, directed=graph.directed)
    network.gp["synthetic"] = network.new_gp("bool", graph.summary.synthetic)
    network.ep["tracks"] = network.new_ep("int32_t")
    network.add_edge_list(np.column_stack(edges(graph)), eprops=[network.ep["tracks"]])
    for name, column in _with_ids(graph).items():
        if name in ("genres", "super_genres"):
            network.vp[name] = network.new_vp("vector<string>", vals=column)
        elif column.dtype.kind in GRAPH_TOOL_TYPES:
            values = column.to_numpy(float if column.hasnans else None, na_value=np.nan)
            network.vp[name] = network.new_vp(GRAPH_TOOL_TYPES[values.dtype.kind], vals=values)
        else:
            texts = plain_column(column).cast("large_string").fill_null("").to_pylist()
            network.vp[name] = network.new_vp("string", vals=texts)
    return network


def from_graph_tool(network: Any, *, tracks: Tracks = True) -> CreditGraph:
    """Read the internal property maps of a graph or a filtered view; otherwise as `from_igraph`."""
    vertices = network.get_vertices()
    arcs = network.get_edges([network.edge_index])
    artists = _property_table(network.vp, vertices)
    scalar_maps = {name: values for name, values in network.ep.items() if values.a is not None}
    return Foreign(
        ids=_ids_among(artists, vertices),
        artists=artists,
        sources=np.searchsorted(vertices, arcs[:, 0]),
        targets=np.searchsorted(vertices, arcs[:, 1]),
        arcs=_property_table(scalar_maps, arcs[:, 2]),
        directed=network.is_directed(),
        synthetic="synthetic" in network.gp and network.gp["synthetic"],
    ).adopt(tracks)


def to_scipy(graph: CreditGraph) -> sparse.csr_array:
    """Entry (i, j) counts the songs on which row i of `graph.artists` credits row j."""
    return graph.adjacency.to_scipy(graph.tracks).copy()


def from_scipy(
    matrix: Any,
    *,
    artists: pd.DataFrame | Iterable[Hashable] | None = None,
    directed: bool = True,
    tracks: bool = True,
) -> CreditGraph:
    """The reverse of `to_scipy`, for a square matrix, sparse or dense.

    Args:
        artists: A table by id, or a list of ids, in the order of the rows. By default 0, 1, 2, ...
        tracks: False ignores the size of the entries.
    """
    entries = sparse.csr_array(matrix, copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    given = range(entries.shape[0]) if artists is None else artists
    table = given if isinstance(given, pd.DataFrame) else pd.DataFrame(index=list(given))
    if entries.shape != (len(table),) * 2:
        raise InputError(
            f"The matrix must have a row and a column for each of {len(table):,} artists,"
            f" but its shape is {entries.shape}."
        )
    if not directed:
        entries = sparse.triu(entries.maximum(entries.T))
    arcs = entries.tocoo()
    counts = pd.DataFrame({"tracks": arcs.data})
    return Foreign(table.index, table, arcs.row, arcs.col, counts, directed).adopt(tracks)


def _optional(module: str, command: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise NotAvailable(f"This needs {module}. Install it with: {command}") from error


def _with_ids(graph: CreditGraph) -> pd.DataFrame:
    return graph.artists.assign(id=graph.artists.index).rename(columns=str)


def _ids_among(attributes: pd.DataFrame, numbers: Any) -> Any:
    if "id" in attributes:
        return attributes["id"]
    if "name" in attributes and attributes["name"].is_unique and not attributes["name"].hasnans:
        return attributes["name"]
    return numbers


def _property_table(maps: Mapping[str, Any], numbers: Any) -> pd.DataFrame:
    table = {}
    for name, values in maps.items():
        if values.a is not None:
            dtype = bool if values.value_type() == "bool" else None
            table[name] = np.asarray(values.a, dtype)[numbers]
        elif values.value_type().startswith("vector"):
            table[name] = [tuple(value) for value in values]
        else:
            table[name] = [None if value == "" else value for value in values]
    return pd.DataFrame(table)
