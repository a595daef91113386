"""Minimum image support: which of a graph's vertices are images of each vertex of a pattern."""
