"""Print graph-tool's seconds for one measure. It runs in graph-tool's own Python."""

import sys
import timeit

import numpy as np
from graph_tool import Graph, GraphView, centrality, generation

arcs, n_nodes, measure, repeats, change = sys.argv[1:]
graph = Graph(int(n_nodes), directed=measure != "eigenvector")
graph.add_edge_list(np.load(arcs))
generation.remove_parallel_edges(graph)
jobs = {
    "harmonic": lambda: centrality.closeness(GraphView(graph, reversed=True), harmonic=True),
    "pagerank": lambda: centrality.pagerank(graph, epsilon=float(change)),
    "eigenvector": lambda: centrality.eigenvector(graph, epsilon=float(change)),
}
print(min(timeit.repeat(jobs[measure], number=1, repeat=int(repeats))))
