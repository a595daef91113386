"""An occurrence in a syntax tree, as its lines of code."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.excerpts import Excerpt, shortened
from treemine.model.excerpts import Piece, children, lowest
from treemine.model.forest import Forest

Span = Callable[[int], tuple[int, int]]
"""The offsets of a node's first byte, and of the byte after its last."""


def line_starts(data: bytes) -> NDArray[np.intp]:
    """Where each line begins. Lines end in a line feed."""
    return np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)


def with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def code_excerpt(
    forest: Forest, nodes: Sequence[int], span: Span, data: bytes, path: str, comment: bytes
) -> Excerpt:
    """The lowest nodes are marked whole, and the others without their unmatched children.

    `comment` is a regular expression. Comments between a node's children are not marked.
    """
    is_marked, whole = np.zeros(len(data), bool), set(lowest(forest, nodes))
    for node in nodes:
        start, end = span(node)
        is_marked[start:end] = True
        for left, right in (
            [] if node in whole else [*sorted(map(span, children(forest, node))), (end, end)]
        ):
            is_marked[left:right] = False
            for found in re.compile(comment).finditer(data, start, left):
                is_marked[found.start() : found.end()] = False
            start = max(start, right)
    marks = np.flatnonzero(is_marked & (np.frombuffer(data, np.uint8) > ord(" ")))
    first, last = marks[[0, -1]].tolist() if len(marks) else [span(nodes[0])[0]] * 2
    start, end = data.rfind(b"\n", 0, first) + 1, data.find(b"\n", last)
    shown = slice(start, end if end >= 0 else None)
    line = data.count(b"\n", 0, start) + 1
    return shortened(_pieces(data[shown], is_marked[shown]), f"{path}:{line}")


def _pieces(code: bytes, is_marked: NDArray[np.bool_]) -> Iterator[Piece]:
    """Without the first line's indentation, and with no white space at the ends of a mark."""
    begin = len(code) - len(code.lstrip(b" \t"))
    indent = "\n" + code[:begin].decode()
    changes = np.flatnonzero(is_marked[begin + 1 :] != is_marked[begin:-1]) + begin + 1
    for end in [*changes.tolist(), len(code)] if begin < len(code) else ():
        text = code[begin:end].decode(errors="replace").replace(indent, "\n").replace("\t", "    ")
        if is_marked[begin] and (inside := re.search(r"\S(.*\S)?", text, re.DOTALL)):
            yield text[: inside.start()], False
            yield inside[0], True
            text = text[inside.end() :]
        yield text, False
        begin = end
