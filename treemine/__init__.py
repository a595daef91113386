"""Frequent, closed and maximal subtrees: induced, embedded or homomorphic.

Names are imported on first use, so that the command line starts without Numba.
"""

from typing import TYPE_CHECKING

from subdue_dist.common.errors import InputError, MiningError, SetupError, UsageError
from subdue_dist.common.io.notes import InputWarning
from subdue_dist.common.lazy import lazy_names

if TYPE_CHECKING:
    from treemine.api import Mining, find, mine, stats
    from treemine.formats import convert, load_forest
    from treemine.frequent.summary import Summary
    from treemine.model.forest import Forest
    from treemine.model.pattern import Occurrence, Pattern
    from treemine.model.statistics import Statistics
    from treemine.report.drawing import draw, write_html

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
    **dict.fromkeys(["Occurrence", "Pattern"], "model.pattern"),
    **dict.fromkeys(["draw", "write_html"], "report.drawing"),
    "Forest": "model.forest",
    "Statistics": "model.statistics",
    "Summary": "frequent.summary",
}
__getattr__ = lazy_names(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
