"""Minimum image support: which of a graph's vertices play each vertex of a pattern."""
