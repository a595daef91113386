"""The Python API of reading."""

from dataclasses import dataclass, field

from subdue_dist.common.io.notes import Note, unasked
from subdue_dist.common.options import public
from treemine import formats
from treemine.formats import ReadOptions, Source
from treemine.model.forest import Forest


@dataclass(frozen=True)
class _Load(ReadOptions):
    source: Source
    note: Note = field(default=unasked, kw_only=True)


@public(_Load)
def load_forest(call: _Load) -> Forest:
    """Read trees once, to give to several other calls.

    >>> load_forest(("A", ("B", "x"), ("C", "y")), split_at=["B", "C"]).n_trees
    2
    """
    return formats.load_forest(call.source, call.only(ReadOptions), call.note)
