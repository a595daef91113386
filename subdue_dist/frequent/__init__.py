"""Frequent subgraph mining: every connected subgraph that enough examples hold.

`traversal` is the algorithm for many graphs, `miner` runs it as tasks, and `mining` is the way in.
"""
