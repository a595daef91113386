"""JSON. Keys are labels, under a root `$`, and each item of an array is a node `[]`."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

from subdue_dist.common.arrays import number_labels
from subdue_dist.common.io.collector import collector_paused
from subdue_dist.common.io.excerpts import Excerpt
from subdue_dist.common.io.notes import Note
from treemine.formats.detect import SAMPLE_BYTES
from treemine.formats.document import Document, Reloader
from treemine.formats.records import preorder, rows, traces
from treemine.formats.records.values import (
    MAX_DEPTH,
    TOO_DEEP,
    WORDS,
    Located,
    Number,
    decoder,
    first_record,
    records,
)
from treemine.model.excerpts import Piece, children, outline
from treemine.model.forest import Forest, Keyed, Name
from treemine.model.origins import path_to

_TRACE_ID = re.compile(r'"trace(Id|ID)"')
_TYPES = {str: "<string>", Number: "<number>", bool: "<boolean>", type(None): "<null>"}
_EMPTY = {tuple: "<object>", list: "<array>"}
_MAX_REPARSED_BYTES, _LONGEST_VALUE = 16 << 20, 40


@dataclass(frozen=True, eq=False)
class _Pointers(Keyed):
    """JSON pointers (RFC 6901), from each tree's own value."""

    steps: list[Name | None]
    """A key or an index. None for a root, and for a value under its key."""
    reloader: Reloader

    def node_id(self, forest: Forest, node: int) -> Name:
        steps = (self.steps[above] for above in path_to(forest, node))
        escaped = (str(s).replace("~", "~0").replace("/", "~1") for s in steps if s is not None)
        return "".join(f"/{step}" for step in escaped)

    def sort_keys(self) -> dict[str, str]:
        return {step: step for step in set(self.steps) if isinstance(step, str)}

    def excerpt(self, forest: Forest, nodes: Sequence[int]) -> Excerpt | None:
        if not self._records:
            return None
        # A value is spelled with its key, so the nodes of types and values add only a mark.
        owners = {self._owner(forest, node) for node in nodes if self._is_value(forest, node)}

        def spell(node: int, is_marked: bool) -> tuple[list[Piece], str]:
            step, value = self.steps[node], self._value(forest, node)
            key = [(_spelled(step), is_marked), (": ", False)] if type(step) is str else []
            is_marked = node in owners or (is_marked and not key)
            if type(value) in _EMPTY:
                opening, closing = "[]" if type(value) is list else "{}"
                return [*key, (opening, is_marked)], closing
            return [*key, (_spelled(value), is_marked)], ""

        keys = sorted({self._owner(forest, node) for node in nodes})
        return outline(forest, keys, spell, ", ", lambda node: self._is_value(forest, node + 1))

    def _is_value(self, forest: Forest, node: int) -> bool:
        return node < forest.n_nodes and self.steps[node] is None and forest.parent[node] >= 0

    def _owner(self, forest: Forest, node: int) -> int:
        while self._is_value(forest, node):
            node -= 1
        return node

    def _value(self, forest: Forest, node: int) -> Any:
        value = self._records[forest.tree[node]][0]
        for below in path_to(forest, node)[1:]:
            step, earlier = self.steps[below], 0
            if type(step) is str:
                values = [item for key, item in value if key == step]
                if len(values) > 1:
                    siblings = children(forest, int(forest.parent[below]))
                    earlier = sum(self.steps[other] == step for other in siblings if other < below)
                value = values[earlier]
            else:
                value = value[step]
        return value

    @cached_property
    def _records(self) -> list[Located]:
        if (document := self.reloader.document()) is None:
            return []
        with collector_paused():
            return records(document, document.text(), decoder(tuple, Number))


def _spelled(value: Any) -> str:
    if isinstance(value, str) and len(value) > _LONGEST_VALUE:
        value = type(value)(f"{value[: _LONGEST_VALUE - 1]}…")
    return value if type(value) is Number else json.dumps(value, ensure_ascii=False)


def read(document: Document) -> Forest:
    """A tree for each value in the file, or for each item if the file is one array."""
    text = document.text()
    if (
        not document.options.format
        and _TRACE_ID.search(text, 0, SAMPLE_BYTES)
        and traces.kind_of(first_record(text))
    ):
        values = records(document, text, decoder(None, str))
        if traces.kind_of(values):
            return traces.read(document, text, values)
    # An object becomes a tuple of pairs, which keeps repeated keys.
    values = records(document, text, decoder(tuple, Number if document.options.types else str))
    if preorder.are_records([value for value, _ in values]):
        return preorder.read(document, text, values)
    if values and type(first := values[0][0]) is tuple and rows.has_links(dict(first)):
        document.note("the records have ids and parents; --format rows makes trees of those")
    if not document.options.text:
        document.note("values are not used; --text makes leaves of them")
    return _key_trees(document, text, values)


def write(forest: Forest, note: Note) -> Iterator[str]:
    for tree, record in enumerate(preorder.records(forest)):
        yield (",\n" if tree else "[\n") + record
    yield "\n]\n"


def _key_trees(document: Document, text: str, values: list[Located]) -> Forest:
    labels, depths = [], []
    steps: list[Name | None] = []
    with_text, with_types, by_key = document.options.text, document.options.types, itemgetter(0)
    for root, offset in values:
        branches: list[Iterator[tuple[Name | None, Any]]] = [iter([(None, root)])]
        while branches:
            depth = len(branches) - 1
            for step, value in branches[-1]:
                labels.append(step if type(step) is str else "[]" if depth else "$")
                depths.append(depth)
                steps.append(step)
                if type(value) is tuple or type(value) is list:
                    if depth >= MAX_DEPTH:
                        raise document.error_at(TOO_DEEP, text, offset)
                    if with_types and not value:
                        labels.append(_EMPTY[type(value)])
                        depths.append(depth + 1)
                        steps.append(None)
                    # The order of an object's keys means nothing, so it must not tell trees apart.
                    is_array = type(value) is list
                    branches.append(
                        enumerate(value) if is_array else iter(sorted(value, key=by_key))
                    )
                    break
                if with_types:
                    labels.append(_TYPES[type(value)])
                    depths.append(depth + 1)
                    steps.append(None)
                if with_text:
                    labels.append(str(WORDS.get(value, value)))
                    depths.append(depth + 2 if with_types else depth + 1)
                    steps.append(None)
            else:
                branches.pop()
    pointers = _Pointers(steps, document.reloader(_MAX_REPARSED_BYTES))
    return Forest.from_depths(*number_labels(labels), depths).named(pointers)
