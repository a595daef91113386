"""JSON Lines. JSON's reader already takes one value after another."""

from collections.abc import Iterator

from subdue_dist.runtime.notes import Note
from treemine.forest import Forest
from treemine.formats import json, preorder

read = json.read


def write(forest: Forest, note: Note) -> Iterator[str]:
    return (record + "\n" for record in preorder.records(forest))
