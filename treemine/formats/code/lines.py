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
    forest: Forest, nodes: Sequence[int], span: Span, data: bytes, path: str
) -> Excerpt:
    """The lowest nodes are marked whole, and the others without their unmatched children."""
    first, last = min(span(node)[0] for node in nodes), max(span(node)[1] for node in nodes)
    start = data.rfind(b"\n", 0, first) + 1
    end = data.find(b"\n", max(first, last - 1))
    code = data[start : end if end >= 0 else len(data)]
    is_marked, whole = np.zeros(len(code), bool), set(lowest(forest, nodes))
    for node in nodes:
        left, right = span(node)
        is_marked[left - start : right - start] = True
        for left, right in map(span, () if node in whole else children(forest, node)):
            is_marked[max(0, left - start) : max(0, right - start)] = False
    line = data.count(b"\n", 0, start) + 1
    return shortened(_pieces(code, is_marked), f"{path}:{line}")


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
