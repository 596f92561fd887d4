"""Music credit networks: who is cited, and who collaborates?

Names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

_MODULE_OF = {
    "CreditGraph": "graph",
    "from_arcs": "graph",
    "InputError": "errors",
    "NotAvailable": "errors",
    "read": "ingest",
    "super_genres": "genres",
    "SUPER_GENRES": "genres",
    "demo": "synthetic.demo",
    "sgc": "synthetic.sgc",
    "centralities": "centrality.measures",
    "geometric": "centrality.measures",
    "pagerank": "centrality.measures",
    "eigenvector": "centrality.measures",
    "distance_distribution": "centrality.measures",
    "reciprocity": "structure.reciprocity",
    "reciprocity_counts": "structure.reciprocity",
    "graph_reciprocity": "structure.reciprocity",
    "find_artist": "structure.lookup",
    "search_artists": "structure.lookup",
    "artist_profile": "structure.profile",
    "neighbourhood": "structure.paths",
    "credit_path": "structure.paths",
    "communities": "structure.communities",
    "components": "structure.cohesion",
    "clustering": "structure.cohesion",
    "cores": "structure.cohesion",
    "betweenness": "structure.betweenness",
    "genre_assortativity": "structure.agreement",
    "rank_agreement": "structure.agreement",
    "to_networkx": "export.exchange",
    "from_networkx": "export.exchange",
    "to_igraph": "export.exchange",
    "from_igraph": "export.exchange",
    "to_graph_tool": "export.exchange",
    "from_graph_tool": "export.exchange",
    "to_scipy": "export.exchange",
    "from_scipy": "export.exchange",
    "write_graph": "export.graph_files",
    "sweep": "study",
    "compare": "study",
    "compare_genres": "study",
    "sgc_null": "study",
    "rewiring_null": "study",
    "genre_matrix": "study",
    "features": "export.features",
    "write_features": "export.features",
    "feature_matrix": "export.matrix",
    "write_report": "report.write",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
