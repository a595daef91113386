"""Homomorphic patterns, mined through the sets of nodes at which they occur.

The roots of `a(Q1..Qk)` are the nodes labelled `a` that lie above a root of each Qi. So every set
of roots comes from the sets of labels by two steps: lifting a set to its ancestors of one label,
and intersecting. `closure` collects those sets. Each has one most specific pattern, which `closed`
reports; `frequent` lists all the others too.
"""
