"""The shape of the graph: reciprocity, components, communities, neighbourhoods and paths."""
