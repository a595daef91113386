"""Graphs from and to files, tables, networkx and arrays. Each name is imported on first use."""

from typing import TYPE_CHECKING

from subdue_dist.common.lazy import lazy_names
from subdue_dist.formats.options import GraphSource, ReadKeywords, ReadOptions

if TYPE_CHECKING:
    from subdue_dist.formats.arrays import GraphArrays
    from subdue_dist.formats.attributed.networkx_graphs import to_networkx
    from subdue_dist.formats.load import load_graph, read_patterns
    from subdue_dist.formats.save import convert, save_graph

__all__ = [
    "GraphArrays",
    "GraphSource",
    "ReadKeywords",
    "ReadOptions",
    "convert",
    "load_graph",
    "read_patterns",
    "save_graph",
    "to_networkx",
]

_HOMES = {
    "GraphArrays": "arrays",
    "convert": "save",
    "load_graph": "load",
    "read_patterns": "load",
    "save_graph": "save",
    "to_networkx": "attributed.networkx_graphs",
}
__getattr__ = lazy_names(__name__, _HOMES)
