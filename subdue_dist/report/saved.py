"""Telling the files that `subdue` wrote from its inputs, and reading them back."""

import json
import re
from functools import partial
from typing import Any

from subdue_dist.common.io.files import PathName
from subdue_dist.common.pictures.limits import CARDS
from subdue_dist.common.pictures.report import Report
from subdue_dist.common.pictures.saved import Listing, SavedPattern, numbered_lines, numbered_rows
from subdue_dist.formats.attributed.results import LISTING_TABLE
from subdue_dist.formats.background import read_substructures
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.graph import Graph
from subdue_dist.report.cards import InstanceSample, pattern_card, subgraph_card
from subdue_dist.report.surroundings import Locate, locator

TERMS = {
    "support": "the number of examples that hold the pattern. In one large graph, it is the "
    "fewest vertices that play any one vertex of the pattern."
}
# The other keys come first where a tool has sorted them.
_RESULT = re.compile(
    rb'\W*(format"\s*:\s*\d|(iterations|stopped|accuracy|by_edges|classifier|concepts|derivation'
    rb'|eval|example_names)"\s*:)'
)
_SUBGRAPH_LINES = re.compile(rb'\W*vertices"\s*:\s*\["|\A(?=.*"support"\s*:).*"vertices"\s*:\s*\["')
_KIND_BY_KEY = {
    "folds": "training",
    "classifier": "classifier",
    "confusion": "classification",
    "concepts": "clustering",
    "productions": "grammar",
    "iterations": "discovery",
    "substructures": "finding",
    "top": "frequent",
    "mapping": "match",
}


def is_result(start: bytes) -> bool:
    return bool(_RESULT.match(start))


def with_kind(document: dict[str, Any]) -> dict[str, Any]:
    """The first release did not write `kind`. The first of these keys that it has tells it."""
    if "kind" in document:
        return document
    for key, kind in _KIND_BY_KEY.items():
        if key in document:
            return document | {"kind": kind}
    raise KeyError("kind")


def listing(path: PathName, start: bytes, graph: Graph | None) -> Listing | None:
    """The subgraphs that `subdue frequent --out` wrote, or None for any other file."""
    listed = partial(_listed, locator(None, graph) if graph else None)
    if _SUBGRAPH_LINES.match(start):
        return ((number, listed(json.loads(line))) for number, line in numbered_lines(path))
    if LISTING_TABLE.match(start):
        return ((number, listed(_row_fields(row))) for number, row in numbered_rows(path))
    return None


def patterns_report(path: PathName) -> Report:
    """The page of patterns that were saved as graphs, as by `subdue discover --out`."""
    patterns = read_substructures(path, ReadOptions())
    return Report(
        "subdue",
        title="Patterns",
        introduction="These patterns were saved without their occurrences.",
        cards=[
            pattern_card(f"Pattern {number}", each.to_fields(), InstanceSample(()), locator())
            for number, each in enumerate(patterns[:CARDS], 1)
        ],
        total=len(patterns),
        ranking="as the file has them",
        unit="vertices",
        tells_status=False,
    )


def _row_fields(row: dict[str, str]) -> dict[str, Any]:
    return {name: json.loads(cell) for name, cell in row.items() if name != "smarts"}


def _listed(locate: Locate | None, fields: dict[str, Any]) -> SavedPattern:
    names = dict(zip(fields.get("examples", ()), fields.get("example_names", ()), strict=False))
    card = partial(subgraph_card, fields=fields, locate=locate or locator({"example_names": names}))
    return SavedPattern(len(fields["edges"]) * fields["support"], card)
