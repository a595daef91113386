"""Frequent, closed and maximal subtrees."""
