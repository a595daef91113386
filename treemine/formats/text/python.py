"""Python source as a syntax tree, labelled with the class names of the `ast` module."""

import ast
import warnings
from array import array
from dataclasses import dataclass

from treemine.formats.document import Document
from treemine.model.forest import Forest, Name, Origin, number_labels

# Whether a name is loaded or stored follows from its place, and `kind` only marks a u"" string.
_UNUSED_FIELDS = frozenset({"ctx", "kind", "type_comment", "type_ignores"})


@dataclass(frozen=True, eq=False)
class _Positions(Origin):
    """`line:column`, as `ast` counts them. A node that has no place takes its parent's."""

    lines: "array[int]"
    columns: "array[int]"

    def node_id(self, forest: Forest, node: int) -> Name:
        while not self.lines[node] and forest.parent[node] >= 0:
            node = int(forest.parent[node])
        return f"{self.lines[node] or 1}:{self.columns[node]}"


def read(document: Document) -> Forest:
    labels, depths = [], []
    positions = _Positions(array("i"), array("i"))
    pending: list[tuple[ast.AST | str, int]] = [(_parse(document), 0)]
    while pending:
        node, depth = pending.pop()
        depths.append(depth)
        positions.lines.append(getattr(node, "lineno", 0))
        positions.columns.append(getattr(node, "col_offset", 0))
        if isinstance(node, str):
            labels.append(node)
            continue
        labels.append(type(node).__name__)
        for child in reversed(_children(node, document.options.text)):
            pending.append((child, depth + 1))
    if not document.options.text:
        document.note("names and constants are not used; --text makes leaves of them")
    return Forest.from_depths(*number_labels(labels), depths).named(positions)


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
