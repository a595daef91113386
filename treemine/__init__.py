"""Frequent, closed and maximal subtrees: induced, embedded or homomorphic.

Names are imported on first use, so that the command line starts without Numba.
"""

from typing import TYPE_CHECKING

from subdue_dist.runtime.errors import InputError, MiningError, SetupError, UsageError
from subdue_dist.runtime.lazy import lazy_names
from subdue_dist.runtime.notes import InputWarning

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
    "InputWarning",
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
__getattr__ = lazy_names(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
