"""JSON Lines. JSON's reader already takes one value after another."""

from collections.abc import Iterator

from treemine.forest import Forest
from treemine.formats import json, preorder
from treemine.formats.options import Note

read = json.read


def write(forest: Forest, note: Note) -> Iterator[str]:
    return (record + "\n" for record in preorder.records(forest))
