"""Frequent subgraph mining: every connected subgraph that enough examples hold.

`walk` is the algorithm, `miner` runs it as tasks, and `api` is the way in.
"""
