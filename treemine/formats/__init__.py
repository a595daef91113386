"""Forests in and out, one module a format. Each is imported when it is first needed."""

from typing import TYPE_CHECKING

from subdue_dist.common.lazy import lazy_names
from treemine.formats.options import ReadKeywords, ReadOptions, Source

if TYPE_CHECKING:
    from treemine.formats.load import load_forest
    from treemine.formats.patterns import parse_pattern
    from treemine.formats.save import convert, save_forest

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
    "convert": "save",
    "load_forest": "load",
    "parse_pattern": "patterns",
    "save_forest": "save",
}
__getattr__ = lazy_names(__name__, _HOMES)
