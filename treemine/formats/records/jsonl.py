"""JSON Lines. JSON's reader already takes one value after another."""

from collections.abc import Iterator

from subdue_dist.common.io.notes import Note
from treemine.formats.records import json, preorder
from treemine.model.forest import Forest

read = json.read


def write(forest: Forest, note: Note) -> Iterator[str]:
    return (record + "\n" for record in preorder.records(forest))
