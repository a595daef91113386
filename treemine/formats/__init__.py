"""Forests in and out, one module a format. Each is imported when it is first needed."""

from typing import TYPE_CHECKING

from subdue_dist.runtime.lazy import lazy_names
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
__getattr__ = lazy_names(__name__, _HOMES)
