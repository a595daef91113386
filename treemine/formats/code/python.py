"""Python source as a syntax tree, labelled with the class names of the `ast` module."""

import ast
import warnings
from array import array
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source
from typing import Any

from subdue_dist.common.arrays import number_labels
from subdue_dist.common.io.excerpts import Excerpt
from treemine.formats.code.lines import code_excerpt, line_starts
from treemine.formats.document import Document, Reloader
from treemine.model.forest import Forest, Name, Origin

# Whether a name is loaded or stored follows from its place, and `kind` only marks a u"" string.
_UNUSED_FIELDS = frozenset({"ctx", "kind", "type_comment", "type_ignores"})
_DOCUMENTED = ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef
_MAX_REPARSED_BYTES = 2 << 20
DOCSTRING = "docstring"
"""The label that a docstring has if `--drop` asks for it. Otherwise it is `Expr(Constant)`."""


@dataclass(frozen=True, eq=False)
class _Positions(Origin):
    """`line:column`, as `ast` counts them. A node that has no place takes its parent's."""

    lines: "array[int]"
    columns: "array[int]"
    reloader: Reloader

    def node_id(self, forest: Forest, node: int) -> Name:
        while not self.lines[node] and forest.parent[node] >= 0:
            node = int(forest.parent[node])
        return f"{self.lines[node] or 1}:{self.columns[node]}"

    def excerpt(self, forest: Forest, nodes: Sequence[int]) -> Excerpt | None:
        if self._source is None:
            return None
        data, spans = self._source
        return code_excerpt(forest, nodes, spans.__getitem__, data, self.reloader.path, rb"#.*")

    @cached_property
    def _source(self) -> tuple[bytes, list[tuple[int, int]]] | None:
        """The code in UTF-8, whose bytes `ast` counts, and the span of each node."""
        if (document := self.reloader.document()) is None:
            return None
        data = decode_source(document.data).encode().removeprefix(BOM_UTF8)
        return data, _spans(list(_preorder(document)), line_starts(data).tolist())


def read(document: Document) -> Forest:
    labels, depths = [], []
    positions = _Positions(array("i"), array("i"), document.reloader(_MAX_REPARSED_BYTES))
    for node, depth in _preorder(document):
        depths.append(depth)
        positions.lines.append(getattr(node, "lineno", 0))
        positions.columns.append(getattr(node, "col_offset", 0))
        labels.append(node if isinstance(node, str) else type(node).__name__)
    if not document.options.text:
        document.note("names and constants are not used; --text makes leaves of them")
    return Forest.from_depths(*number_labels(labels), depths).named(positions)


def _preorder(document: Document) -> Iterator[tuple[Any, int]]:
    """Each node of `ast`, or text, with its depth."""
    with_text, drops_docstrings = document.options.text, DOCSTRING in document.options.dropped
    pending: list[tuple[ast.AST | str, int]] = [(_parse(document), 0)]
    while pending:
        node, depth = visit = pending.pop()
        yield visit
        if not isinstance(node, str):
            below = _children(node, with_text)
            if (
                drops_docstrings
                and isinstance(node, _DOCUMENTED)
                and ast.get_docstring(node, False) is not None
            ):
                below[below.index(node.body[0])] = DOCSTRING
            for child in reversed(below):
                pending.append((child, depth + 1))


def _spans(visits: list[tuple[Any, int]], lines: list[int]) -> list[tuple[int, int]]:
    """A node without a place spans its children, or is empty at the start of its parent."""
    spans: list[Any] = [None] * len(visits)
    below: dict[int, list[tuple[int, int]]] = {}
    for index, (node, depth) in reversed(list(enumerate(visits))):
        inside = below.pop(depth + 1, [])
        if hasattr(node, "lineno"):
            start = lines[node.lineno - 1] + node.col_offset
            inside.append((start, lines[node.end_lineno - 1] + node.end_col_offset))
        if inside:
            spans[index] = min(inside)[0], max(end for _, end in inside)
            below.setdefault(depth, []).append(spans[index])
    starts = {-1: 0}
    for index, (_, depth) in enumerate(visits):
        spans[index] = spans[index] or (starts[depth - 1],) * 2
        starts[depth] = spans[index][0]
    return spans


def _parse(document: Document) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(document.data)
    except (SyntaxError, ValueError) as fault:
        if not (line := getattr(fault, "lineno", None)):
            document.text()  # finds the line of a zero byte, or of bytes that are not UTF-8
        cause = getattr(fault, "msg", fault)
        raise document.error(f"not valid Python: {cause}", line or 1) from None
    except (RecursionError, MemoryError):
        raise document.error("the code is nested too deeply for Python's own parser") from None


def _children(node: ast.AST, with_text: bool) -> list[ast.AST | str]:
    if isinstance(node, ast.Constant):
        return [_spelled(node.value)] if with_text else []
    wanted = (ast.AST, str) if with_text else ast.AST
    children = []
    for name in node._fields:
        if name not in _UNUSED_FIELDS:
            value = getattr(node, name)
            if isinstance(value, list):
                children += [item for item in value if isinstance(item, wanted)]
            elif isinstance(value, wanted):
                children.append(value)
    return children


def _spelled(constant: object) -> str:
    # Python refuses to print very long integers in decimal.
    is_long = isinstance(constant, int) and constant.bit_length() > 1024
    return f"{constant:#x}" if is_long else repr(constant)
