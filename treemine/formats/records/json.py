"""JSON. Keys are labels, under a root `$`, and each item of an array is a node `[]`."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from subdue_dist.common.io.notes import Note, excerpt
from treemine.formats.document import Document
from treemine.formats.records import preorder
from treemine.model.forest import Forest, Keyed, Name, number_labels
from treemine.model.origins import path_to

MAX_DEPTH = 500
"""Python's parser recurses, and gives up at a depth that depends on its version and its caller."""

_TOO_DEEP = f"arrays and objects are nested more than {MAX_DEPTH} deep"
_BLANK = re.compile(r"[ \t\r\n]*")
_WORDS = {True: "true", False: "false", None: "null"}
# An object becomes a tuple of pairs, which keeps repeated keys. A number stays as it was written.
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str
)

Located = tuple[Any, int]
"""A value, and the offset in the text of the outermost value that holds it."""


@dataclass(frozen=True, eq=False)
class _Pointers(Keyed):
    """JSON pointers (RFC 6901), from each tree's own value."""

    steps: list[Name | None]
    """A key or an index. None for a root, and for a value under its key."""

    def node_id(self, forest: Forest, node: int) -> Name:
        steps = (self.steps[above] for above in path_to(forest, node))
        escaped = (str(s).replace("~", "~0").replace("/", "~1") for s in steps if s is not None)
        return "".join(f"/{step}" for step in escaped)

    def sort_keys(self) -> dict[str, str]:
        return {step: step for step in set(self.steps) if isinstance(step, str)}


def read(document: Document) -> Forest:
    """A tree for each value in the file, or for each item if the file is one array."""
    text = document.text()
    values = list(_values(document, text))
    if len(values) == 1 and isinstance(values[0][0], list):
        values = [(item, values[0][1]) for item in values[0][0]]
    if preorder.are_records([value for value, _ in values]):
        return preorder.read(document, text, values)
    if not document.options.text:
        document.note("values are not used; --text makes leaves of them")
    return _key_trees(document, text, values)


def write(forest: Forest, note: Note) -> Iterator[str]:
    for tree, record in enumerate(preorder.records(forest)):
        yield (",\n" if tree else "[\n") + record
    yield "\n]\n"


def _values(document: Document, text: str) -> Iterator[Located]:
    end = 0
    while (blank := _BLANK.match(text, end)) and (start := blank.end()) < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as fault:
            cause = fault.msg.removesuffix(" at").removesuffix(" starting")
            offset = min(fault.pos, len(text.rstrip()))
            found = excerpt(text[offset : offset + 20]) if fault.pos < len(text) else "the end"
            raise document.error_at(f"not valid JSON: {cause}, at {found}", text, offset) from None
        except RecursionError:
            raise document.error_at(_TOO_DEEP, text, start) from None
        yield value, start


def _key_trees(document: Document, text: str, values: list[Located]) -> Forest:
    labels, depths = [], []
    steps: list[Name | None] = []
    with_text, by_key = document.options.text, itemgetter(0)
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
                        raise document.error_at(_TOO_DEEP, text, offset)
                    # The order of an object's keys means nothing, so it must not tell trees apart.
                    is_array = type(value) is list
                    branches.append(
                        enumerate(value) if is_array else iter(sorted(value, key=by_key))
                    )
                    break
                if with_text:
                    labels.append(_WORDS.get(value, value))
                    depths.append(depth + 1)
                    steps.append(None)
            else:
                branches.pop()
    return Forest.from_depths(*number_labels(labels), depths).named(_Pointers(steps))
