"""Source code as tree-sitter's syntax tree, labelled with the grammar's names for its nodes."""

import re
from array import array
from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import number_labels
from subdue_dist.common.extras import require
from subdue_dist.common.io.excerpts import Excerpt
from subdue_dist.common.io.notes import Caution
from treemine.formats.code.languages import LANGUAGES
from treemine.formats.code.lines import code_excerpt, line_starts, with_line_feeds
from treemine.formats.document import Document, Reloader
from treemine.model.forest import Forest, Name, Origin

MAX_BYTES = 32 << 20
"""Of one file. The parser's tree takes some 100 times the size of the code."""

_COMMENTS = frozenset({"comment", "line_comment", "block_comment", "html_comment"})
_COMMENT = rb"//.*|/\*(?s:.*?)(\*/|\Z)"
# Other nodes' names imply their keywords and signs: an `if_statement` always has its `if`.
_HAS_OPERATORS = re.compile(
    r"(binary|unary|update|assignment|augmented_assignment|pointer|field|range|fold)_expression"
    r"|modifiers|assignment_statement|compound_assignment_expr|lexical_declaration"
    r"|(storage_class|access)_specifier|type_qualifier|accessibility_modifier"
).fullmatch
# A string's pieces and the parts of `java.util.List` are spelling, and would multiply the patterns.
_WORDS = frozenset(
    {"string", "string_literal", "interpreted_string_literal", "raw_string_literal", "regex"}
    | {"char_literal", "scoped_identifier", "scoped_type_identifier"}
)
_PUNCTUATION = frozenset("(),;.")
_ERROR = "ERROR"


@dataclass(frozen=True, eq=False)
class _Spans(Origin):
    """`line:column`, as for Python: lines count from 1, and columns are bytes from 0."""

    starts: "array[int]"
    ends: "array[int]"
    lines: NDArray[np.intp]
    reloader: Reloader

    def node_id(self, forest: Forest, node: int) -> Name:
        line = int(self.lines.searchsorted(self.starts[node], "right"))
        return f"{line}:{self.starts[node] - self.lines[line - 1]}"

    def excerpt(self, forest: Forest, nodes: Sequence[int]) -> Excerpt | None:
        if self._code is None:
            return None
        return code_excerpt(forest, nodes, self._span, self._code, self.reloader.path, _COMMENT)

    def _span(self, node: int) -> tuple[int, int]:
        return self.starts[node], self.ends[node]

    @cached_property
    def _code(self) -> bytes | None:
        return _code(document) if (document := self.reloader.document()) else None


def read(language: str, document: Document) -> Forest:
    if len(document.data) > MAX_BYTES:
        raise document.error(f"a file of source code may hold {MAX_BYTES:,} bytes at most")
    code = _code(document)
    if b"\0" in code:
        cause = "a zero byte: the file is UTF-16 or not text; save it as UTF-8"
        raise document.error(cause, code.count(b"\n", 0, code.index(b"\0")) + 1)
    is_tsx = language == "typescript" and ".tsx" in document.path.lower()[-7:]
    tree = _parser(language, is_tsx).parse(code)
    if tree.root_node.has_error:
        cause = f"code that tree-sitter cannot parse is labelled {_ERROR}"
        document.note(Caution(f"{cause}; `treemine find {_ERROR}` shows where"))
    if not document.options.text:
        document.note("names and constants are not used; --text makes leaves of them")
    spans = _Spans(array("i"), array("i"), line_starts(code), document.reloader())
    labels, depths = _walk(tree, spans, code if document.options.text else None)
    return Forest.from_depths(*number_labels(labels), depths).named(spans)


def _code(document: Document) -> bytes:
    return with_line_feeds(document.data.removeprefix(BOM_UTF8))


@cache
def _parser(language: str, is_tsx: bool) -> Any:
    title, _, package = LANGUAGES[language]
    wheels = {module: module.replace("_", "-") for module in ("tree_sitter", package)}
    for module, wheel in wheels.items():
        require(module, "code", f"reading {title} needs {wheel}", " ".join(wheels.values()))
    from tree_sitter import Language, Parser

    dialect = "_tsx" if is_tsx else "_typescript" if language == "typescript" else ""
    return Parser(Language(getattr(import_module(package), f"language{dialect}")()))


def _walk(tree: Any, spans: _Spans, code: bytes | None) -> tuple[list[str], list[int]]:
    """The named nodes but comments, the operators and modifiers, and with `code` leaves' text."""
    labels: list[str] = []
    depths: list[int] = []
    starts, ends, cursor = spans.starts, spans.ends, tree.walk()
    has_error, has_operators = tree.root_node.has_error, cache(_HAS_OPERATORS)
    path = [""]
    while True:
        node = cursor.node
        label = _ERROR if has_error and node.is_missing else node.type
        if node.is_named or label == _ERROR:
            is_kept = label not in _COMMENTS
        else:
            is_kept = has_operators(path[-1]) is not None and label not in _PUNCTUATION
        if is_kept:
            labels.append(label)
            depths.append(len(path) - 1)
            starts.append(node.start_byte)
            ends.append(node.end_byte)
            if code and node.is_named and len(path) > 1 and (label in _WORDS or _is_word(node)):
                labels.append(code[starts[-1] : ends[-1]].decode(errors="backslashreplace"))
                depths.append(len(path))
                starts.append(starts[-1])
                ends.append(ends[-1])
            elif (label not in _WORDS or node.has_error) and cursor.goto_first_child():
                path.append(label)
                continue
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return labels, depths
            path.pop()


def _is_word(node: Any) -> bool:
    """A name or a constant, or a lone keyword such as the `int` of an `integral_type`."""
    count = node.child_count
    return (count == 0 or (count == 1 and not node.named_child_count)) and not node.is_missing
