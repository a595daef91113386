"""What the edge lists of KONECT and SNAP say of themselves in their first lines."""

import re
from typing import NamedTuple

from subdue_dist.formats.source import Source

_KONECT = re.compile(r"\s*%\s*(sym|asym|bip)[ \t]+(\w+)", re.IGNORECASE)
_SNAP = re.compile(r"(?:\s*+#.*\n)*?\s*+#\s*(un)?directed[ \t]+(?:\w+[ \t]+)?(graph|network)", re.I)


class Preamble(NamedTuple):
    directed: bool | None = None
    is_konect: bool = False
    """If so there is no header, and a weight and a time may follow the two ends."""
    is_bipartite: bool = False
    """If so each column numbers its vertices apart from the other."""


def read_preamble(source: Source, has_columns: bool) -> Preamble:
    head = source.head.decode("utf-8-sig", "replace").replace("\r", "\n")
    if konect := _KONECT.match(head):
        structure, weights = map(str.lower, konect.groups())
        if weights == "dynamic" and not has_columns:
            cause = "the rows add and remove edges over time, and are no one graph"
            raise source.error(f"{cause}; --columns 1,2,3 takes each as an edge", 1)
        return Preamble(structure == "asym", True, structure == "bip")
    snap = _SNAP.match(head)
    return Preamble(not snap[1]) if snap else Preamble()
