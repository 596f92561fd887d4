"""The study of one graph, as a page that a musicologist can read. See `write.write_report`.

Nothing is imported here, so that `python -m credits_graph.report --help` answers at once.
"""
