"""Frequent, closed and maximal subtrees: induced, embedded or homomorphic.

Names are imported on first use, so that the command line starts without Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from subdue_dist.runtime.errors import InputError, MiningError, SetupError, UsageError

if TYPE_CHECKING:
    from treemine.api import Mining, find, mine, stats
    from treemine.forest import Forest
    from treemine.formats import convert, load_forest
    from treemine.pattern import Occurrence, Pattern
    from treemine.report.drawing import draw, write_html
    from treemine.statistics import Statistics
    from treemine.summary import Summary

__all__ = [
    "Forest",
    "InputError",
    "Mining",
    "MiningError",
    "Occurrence",
    "Pattern",
    "SetupError",
    "Statistics",
    "Summary",
    "UsageError",
    "convert",
    "draw",
    "find",
    "load_forest",
    "mine",
    "stats",
    "write_html",
]

_HOMES = {
    **dict.fromkeys(["Mining", "find", "mine", "stats"], "api"),
    **dict.fromkeys(["convert", "load_forest"], "formats"),
    **dict.fromkeys(["Occurrence", "Pattern"], "pattern"),
    **dict.fromkeys(["draw", "write_html"], "report.drawing"),
    "Forest": "forest",
    "Statistics": "statistics",
    "Summary": "summary",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
