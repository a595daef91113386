"""JSON Lines: a tree for each line's value."""

from collections.abc import Iterator

from treemine.forest import Forest
from treemine.formats import json, preorder
from treemine.formats.document import Document
from treemine.formats.options import Note


def read(document: Document) -> Forest:
    return json.read(document, split_array=False)


def write(forest: Forest, note: Note) -> Iterator[str]:
    return (record + "\n" for record in preorder.records(forest))
