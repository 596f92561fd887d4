from . import plots
from .centrality.measures import (
    centralities,
    distance_distribution,
    eigenvector,
    geometric,
    pagerank,
)
from .errors import InputError, NotAvailable
from .export.exchange import (
    from_graph_tool,
    from_igraph,
    from_networkx,
    from_scipy,
    to_graph_tool,
    to_igraph,
    to_networkx,
    to_scipy,
)
from .export.features import features, write_features
from .export.graph_files import write_graph
from .export.matrix import feature_matrix
from .genres import SUPER_GENRES, super_genres
from .graph import CreditGraph, from_arcs
from .ingest import read
from .report.write import write_report
from .structure.agreement import genre_assortativity, rank_agreement
from .structure.betweenness import betweenness
from .structure.cohesion import clustering, components, cores
from .structure.communities import communities
from .structure.lookup import find_artist, search_artists
from .structure.paths import credit_path, neighbourhood
from .structure.profile import artist_profile
from .structure.reciprocity import graph_reciprocity, reciprocity, reciprocity_counts
from .study import compare, compare_genres, genre_matrix, rewiring_null, sgc_null, sweep
from .synthetic.demo import demo
from .synthetic.sgc import sgc

__all__ = [
    "SUPER_GENRES",
    "CreditGraph",
    "InputError",
    "NotAvailable",
    "artist_profile",
    "betweenness",
    "centralities",
    "clustering",
    "communities",
    "compare",
    "compare_genres",
    "components",
    "cores",
    "credit_path",
    "demo",
    "distance_distribution",
    "eigenvector",
    "feature_matrix",
    "features",
    "find_artist",
    "from_arcs",
    "from_graph_tool",
    "from_igraph",
    "from_networkx",
    "from_scipy",
    "genre_assortativity",
    "genre_matrix",
    "geometric",
    "graph_reciprocity",
    "neighbourhood",
    "pagerank",
    "plots",
    "rank_agreement",
    "read",
    "reciprocity",
    "reciprocity_counts",
    "rewiring_null",
    "search_artists",
    "sgc",
    "sgc_null",
    "super_genres",
    "sweep",
    "to_graph_tool",
    "to_igraph",
    "to_networkx",
    "to_scipy",
    "write_features",
    "write_graph",
    "write_report",
]
