"""Frequent subgraphs of one graph, by minimum image support."""
