"""One rare edit of one match, before it is ranked."""

from typing import Literal, NamedTuple

Kind = Literal["changed", "missing", "added"]


class Counts(NamedTuple):
    """Of the places that are otherwise like the deviating one."""

    total: int
    usual: int
    """Those that have what the pattern has. For an addition, those without it."""
    same: int
    """Those with just this deviation."""
    alike: int
    """Those with it, or with another as rare in its place. The score is made from this."""


class Finding(NamedTuple):
    """Vertices and edges are positions in the `Data`, or ABSENT."""

    kind: Kind
    near: int
    """The pattern's vertex from which the deviation is seen."""
    arc: int
    """The pattern's edge there that is changed, missing, or leads to a changed vertex."""
    edge: int
    """The edge that stands in its place, or that is added."""
    counts: Counts
    vertices: tuple[int, ...]
    edges: tuple[int, ...]
    """The match."""
    edit_count: int
    """How many of its parts are changed or missing, whether that is rare or not."""
