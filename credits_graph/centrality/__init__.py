"""Centrality measures: how much, and from how near, an artist is credited."""
