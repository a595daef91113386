"""The Python API of pictures, pages and saved results."""

from dataclasses import dataclass, field
from typing import Any

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note, unasked
from subdue_dist.common.options import public
from subdue_dist.common.pictures.diagram import Figure
from subdue_dist.common.pictures.drawing import Drawing
from subdue_dist.common.pictures.drawing import write_json as write_json
from subdue_dist.common.pictures.report import gallery
from subdue_dist.common.pictures.saved import Listing
from subdue_dist.common.results.result import Fields
from treemine.formats import ReadOptions, Source, load_forest
from treemine.formats.options import DrawOptions
from treemine.model.forest import Forest
from treemine.model.pattern import Pattern
from treemine.report import saved
from treemine.report.cards import TERMS, pattern_card
from treemine.report.diagrams import forest_figure, pattern_diagram, tree_diagram
from treemine.report.registry import KINDS


@dataclass(frozen=True)
class _Draw(DrawOptions):
    subject: Any
    path: PathName
    note: Note = field(default=unasked, kw_only=True)


@dataclass(frozen=True)
class _WriteHtml(ReadOptions):
    summary: Any
    path: PathName
    source: Source | None = None


@public(_Draw)
def draw(call: _Draw) -> None:
    """Draw trees, a pattern, a summary or a saved result as SVG, PNG or DOT."""
    reading = call.only(ReadOptions)
    DRAWING.draw(
        call.subject,
        call.path,
        call,
        call.note,
        is_data=reading.format is not None,
        load=lambda: load_forest(call.subject, reading, call.note),
        pick=None if call.tree is None else lambda forest: _picked(forest, str(call.tree)),
    )


@public(_WriteHtml)
def write_html(call: _WriteHtml) -> None:
    """Write the page of a search, given its `.summary` or the file of a result or a listing.

    A saved result lacks its trees. Give them as `source` to see the occurrences.
    """
    source: Any = call.source
    reading = call.only(ReadOptions)
    DRAWING.write_html(call.summary, call.path, source, lambda _: load_forest(source, reading))


def _picked(forest: Forest, id_: str) -> Figure:
    found = next((i for i in range(forest.n_trees) if str(forest.tree_id(i)) == id_), None)
    if found is None:
        raise UsageError(f"no tree has the id {id_}; the first has {forest.tree_id(0)}")
    return tree_diagram(forest, found)


class _TreeDrawing(Drawing):
    kinds, listing_command, unit, terms = KINDS, "treemine mine", "nodes", TERMS

    def pattern_figure(self, subject: Any) -> Figure | None:
        if not isinstance(subject, Pattern):
            return None
        if subject.support:
            return gallery([pattern_card("Pattern", subject)], 1)
        return pattern_diagram(subject.labels, subject.parents)

    def data_figure(self, data: Forest, top: int) -> Figure:
        return forest_figure(data, top)

    def listing(self, path: PathName, start: bytes, data: Forest | None = None) -> Listing | None:
        """A listing does not say by which rule it matched, so its occurrences are not sought."""
        return saved.listing(path, start)

    def kept_input(self, subject: Any, document: Fields) -> Forest | None:
        return getattr(subject, "forest", None)


DRAWING = _TreeDrawing()
