"""Newick: `((A:0.1,B:0.2)C:0.3,'D d');`. A node without a name has the empty label."""

import re
from collections.abc import Iterator

import numpy as np

from subdue_dist.common.io.notes import Note, excerpt
from treemine.formats.document import Document
from treemine.formats.walks import by_node, walks
from treemine.formats.writing import NOT_TEXT, note_lost_ids, refuse_labels
from treemine.model.forest import Forest, number_labels

_GAP = r"\s*+(?>(?:\[[^\]]*+\]\s*+)*)"
_WORD = r"[^\s()\[\],:;']++"
_NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?"
# What may stand between two marks, then the next mark: empty where something else follows.
_STEP = re.compile(
    rf"{_GAP}('(?>(?:[^']++|'')*)'|{_WORD}(?:(?: ++|'){_WORD})*|){_GAP}"
    rf"(:{_GAP}{_NUMBER}{_GAP}|)([(),;]?)"
)


def read(document: Document) -> Forest:
    text = document.text()
    if text.lstrip()[:6].upper() == "#NEXUS":
        raise document.error("this is a NEXUS file; export its trees as plain Newick", 1)
    names, depths, has_lengths = _nodes(document, text)
    if has_lengths:
        document.note("branch lengths are not used")
    spellings, codes = number_labels(names)
    forest = Forest.from_depths([_unquoted(name) for name in spellings], codes, depths)
    if _names_look_like_support(forest):
        document.note("numbers on inner nodes are taken as labels, though they may be supports")
    return forest


def write(forest: Forest, note: Note) -> Iterator[str]:
    refuse_labels(forest, NOT_TEXT, "Newick")
    note_lost_ids(forest, note)
    node = np.arange(forest.n_nodes)
    is_inner = forest.end > node + 1
    follows_sibling = (forest.parent >= 0) & (forest.parent != node - 1)
    entering = np.array(["", "(", ",", ",("], object)[is_inner + 2 * follows_sibling]
    leaving = by_node(forest, [_quoted(label) for label in forest.labels])
    leaving[is_inner] = ")" + leaving[is_inner]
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


def _names_look_like_support(forest: Forest) -> bool:
    is_number = np.array([bool(re.fullmatch(r"[0-9./]+", name)) for name in forest.labels], bool)
    numbered = is_number[forest.label]
    is_inner = forest.end > np.arange(forest.n_nodes) + 1
    return bool(numbered[is_inner].any() and not numbered[~is_inner].any())


def _quoted(label: str) -> str:
    is_plain = re.fullmatch(rf"(?![#\ufeff])(?:{_WORD})?", label)
    return label if is_plain else "'" + label.replace("'", "''") + "'"


def _unquoted(name: str) -> str:
    return name[1:-1].replace("''", "'") if name.startswith("'") else name
