"""Reading back the listings that `treemine --out` wrote."""

import json
import re
from dataclasses import replace

from subdue_dist.common.io.csv_file import csv_text
from subdue_dist.common.io.files import PathName
from subdue_dist.common.pictures.report import Card
from subdue_dist.common.pictures.saved import Listing, SavedPattern, numbered_lines, numbered_rows
from treemine.formats import parse_pattern
from treemine.model.pattern import Pattern
from treemine.report.cards import pattern_card

_RESULT_LINES = re.compile(rb'\d+\t\d+\t.*,\^(\t|\r?\n|\Z)|\{"labels": .*"root_support": ')
_RESULT_TABLE = re.compile(rb"\W*support,root_support,pattern\b")
_OCCURRENCES = re.compile(rb"(?<=,\^)\t\[.*")


def listing(path: PathName, start: bytes) -> Listing | None:
    """None for any other file."""
    if _RESULT_LINES.match(start):
        return ((number, _from_line(line)) for number, line in numbered_lines(path))
    if _RESULT_TABLE.match(start):
        return ((number, _from_row(row)) for number, row in numbered_rows(path))
    return None


def parsed_pattern(text: str) -> Pattern:
    """A pattern that has not been looked for, so its supports are 0."""
    tree = parse_pattern(text)
    labels = tuple(tree.labels[label] for label in tree.label.tolist())
    return Pattern(labels, tuple(tree.parent.tolist()), 0, 0)


def _from_line(line: bytes) -> SavedPattern:
    if line.startswith(b"{"):
        fields = json.loads(line)
        return _listed(line, fields["support"], fields["root_support"], len(fields["labels"]))
    support, root_support, preorder = line.split(b"\t", 2)
    return _listed(line, int(support), int(root_support), preorder.count(b",^"))


def _from_row(row: dict[str, str]) -> SavedPattern:
    preorder = csv_text(row["pattern"]).encode()
    return _listed(preorder, int(row["support"]), int(row["root_support"]), preorder.count(b",^"))


def _listed(text: bytes, support: int, root_support: int, size: int) -> SavedPattern:
    def card(name: str) -> Card:
        pattern = parsed_pattern(_OCCURRENCES.sub(b"", text).decode())
        return pattern_card(name, replace(pattern, support=support, root_support=root_support))

    return SavedPattern((size - 1) * (support if support > 1 else root_support), card)
