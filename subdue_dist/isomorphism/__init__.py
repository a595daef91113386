"""Exact and inexact matching of graphs, and counts of occurrences."""
