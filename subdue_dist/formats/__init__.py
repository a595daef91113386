"""Graphs from and to files, tables, networkx and arrays. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from subdue_dist.formats.options import GraphSource, ReadKeywords, ReadOptions

if TYPE_CHECKING:
    from subdue_dist.formats.arrays import GraphArrays
    from subdue_dist.formats.load import load_graph, read_patterns
    from subdue_dist.formats.networkx_graphs import to_networkx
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

_MODULES = {
    "GraphArrays": "arrays",
    "convert": "save",
    "load_graph": "load",
    "read_patterns": "load",
    "save_graph": "save",
    "to_networkx": "networkx_graphs",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
