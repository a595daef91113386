"""Forests in and out, one module a format. Each is imported when it is first needed."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from treemine.formats.options import ReadKeywords, ReadOptions, Source

if TYPE_CHECKING:
    from treemine.formats.loading import load_forest
    from treemine.formats.patterns import parse_pattern
    from treemine.formats.saving import convert, save_forest

__all__ = [
    "ReadKeywords",
    "ReadOptions",
    "Source",
    "convert",
    "load_forest",
    "parse_pattern",
    "save_forest",
]

_HOMES = {
    "convert": "saving",
    "load_forest": "loading",
    "parse_pattern": "patterns",
    "save_forest": "saving",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
