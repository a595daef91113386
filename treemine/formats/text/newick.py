"""Newick: `((A:0.1,B:0.2)C:0.3,'D d');`. A node without a name has the empty label."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import number_labels
from subdue_dist.common.io.notes import Note, excerpt
from treemine.formats.document import Document
from treemine.formats.walks import by_node, walks
from treemine.formats.writing import NOT_TEXT, note_lost_ids, refuse_labels
from treemine.model.forest import Forest

_GAP = r"\s*+(?>(?:\[[^\]]*+\]\s*+)*)"
_WORD = r"[^\s()\[\],:;']++"
_NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?"
# What may stand between two marks, then the next mark: empty where something else follows.
_STEP = re.compile(
    rf"{_GAP}('(?>(?:[^']++|'')*)'|{_WORD}(?:(?: ++|'){_WORD})*|){_GAP}"
    rf"(:{_GAP}{_NUMBER}{_GAP}|)([(),;]?)"
)
# One number, or several from different tests, as IQ-TREE writes them.
_SUPPORT = re.compile(rf"{_NUMBER}%?(?:/{_NUMBER}%?)*")
_QUOTED_OR_COMMENT = re.compile(r"(?<![^\s(),;\]])'(?>(?:[^']++|'')*)'|\[")
_BRACKET = re.compile(r"[\[\]]")


def read(document: Document) -> Forest:
    text = document.text()
    if text.lstrip()[:6].upper() == "#NEXUS":
        raise document.error("this is a NEXUS file; export its trees as plain Newick", 1)
    names, depths, has_lengths = _nodes(document, _flatten_comments(text))
    if has_lengths:
        document.note("branch lengths are not used")
    spellings, codes = number_labels(names)
    if document.options.inner_numbers != "label":
        codes[_support_values(document, spellings, codes, np.array(depths))] = len(spellings)
    return Forest.from_depths([*map(_unquoted, spellings), ""], codes, depths)


def write(forest: Forest, note: Note) -> Iterator[str]:
    refuse_labels(forest, NOT_TEXT, "Newick")
    note_lost_ids(forest, note)
    node = np.arange(forest.n_nodes)
    is_inner = forest.end > node + 1
    follows_sibling = (forest.parent >= 0) & (forest.parent != node - 1)
    entering = np.array(["", "(", ",", ",("], object)[is_inner + 2 * follows_sibling]
    leaving = by_node(forest, [_quoted(label) for label in forest.labels])
    # Quotes tell an inner node's label from a support value.
    closings = [f")'{x}'" if _SUPPORT.fullmatch(x) else f"){_quoted(x)}" for x in forest.labels]
    leaving[is_inner] = by_node(forest, closings)[is_inner]
    for walk in walks(forest, entering, leaving):
        yield ("".join(walk) or "''") + ";\n"


def _nodes(document: Document, text: str) -> tuple[list[str], list[int], bool]:
    """The nodes in preorder. An inner node's name is filled in after its bracket closes."""
    names: list[str] = []
    depths: list[int] = []
    open_nodes: list[int] = []
    closed, has_lengths = None, False
    for step in _STEP.finditer(text):
        name, length, mark = step.groups()
        if mark == "(" and closed is None and not name and not length:
            depths.append(len(open_nodes))
            open_nodes.append(len(names))
            names.append("")
            continue
        if mark not in ((",", ")") if open_nodes else (";",)):
            if step.end() == len(text) and closed is None and not (name or mark or open_nodes):
                break
            offset = step.start(3) if step.start(3) < len(text) else len(text.rstrip())
            raise document.error_at(_unexpected(text, offset, len(open_nodes)), text, offset)
        if closed is not None:
            names[closed] = name
        elif name or open_nodes:
            depths.append(len(open_nodes))
            names.append(name)
        has_lengths = has_lengths or length != ""
        closed = open_nodes.pop() if mark == ")" else None
    return names, depths, has_lengths


def _unexpected(text: str, offset: int, depth: int) -> str:
    found = text[offset : offset + 20].strip()
    if found.startswith(":"):
        return f"a branch length must be one number, not {excerpt(found)}"
    if found.startswith("["):
        return "a comment is never closed by ']'"
    expected = "',' or ')'" if depth else "';' to end the tree"
    return f"expected {expected}, but found {excerpt(found) if found else 'the end of the file'}"


def _flatten_comments(text: str) -> str:
    """Blank the brackets of comments within comments, which a regular expression cannot pair."""
    if not re.search(r"\[[^\[\]]*+\[", text):
        return text
    pieces, done = [], 0
    while found := _QUOTED_OR_COMMENT.search(text, done):
        pieces.append(text[done : found.end()])
        done = found.end()
        if found[0] == "[":
            if (end := _comment_end(text, done)) is None:
                break
            pieces.append(_BRACKET.sub(" ", text[done:end]))
            done = end
    return "".join(pieces) + text[done:]


def _comment_end(text: str, start: int) -> int | None:
    depth = 1
    for bracket in _BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "[" else -1
        if not depth:
            return bracket.start()
    return None


def _support_values(
    document: Document, spellings: list[str], codes: NDArray[np.int32], depth: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """The inner nodes that have a number without quotes in place of a name."""
    is_number = np.array([bool(_SUPPORT.fullmatch(name)) for name in spellings], bool)[codes]
    is_support = is_number & (np.diff(depth, append=0) > 0)
    if not is_support.any():
        return is_support
    if document.options.inner_numbers is None:
        roots = np.flatnonzero(depth == 0)
        is_whole = np.array([name.isdigit() for name in spellings], bool)[codes]
        if (numbered := np.logical_and.reduceat(is_whole, roots) & is_support[roots]).any():
            raise document.error(
                f"every node of tree {numbered.argmax()} has a number, so those of its inner nodes "
                "may be labels or support values: give --inner-numbers label or support"
            )
    document.note("support values are not used; --inner-numbers label makes labels of them")
    return is_support


def _quoted(label: str) -> str:
    is_plain = re.fullmatch(rf"(?![#\ufeff])(?:{_WORD})?", label)
    return label if is_plain else "'" + label.replace("'", "''") + "'"


def _unquoted(name: str) -> str:
    return name[1:-1].replace("''", "'") if name.startswith("'") else name
