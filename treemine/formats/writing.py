"""What the writers share: saying what a format cannot hold."""

import re

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.notes import Note, excerpt
from treemine.model.forest import Forest, Name

# What `Document.text` would refuse or remove.
NOT_TEXT = r"\0|\n\ufeff"


def refuse_labels(forest: Forest, unwritable: str, title: str) -> None:
    """Stop if the regular expression `unwritable` is found in any label."""
    for label in filter(re.compile(unwritable).search, forest.labels):
        raise UsageError(
            f"the label {excerpt(label)} cannot be written in {title}; choose jsonl, which holds "
            "any label, or write numbers for labels with --label-table FILE"
        )


def tree_ids(forest: Forest) -> list[Name]:
    return [forest.tree_id(tree) for tree in range(forest.n_trees)]


def note_lost_ids(forest: Forest, note: Note) -> None:
    if any(forest.tree_id(tree) != tree for tree in range(forest.n_trees)):
        note("the trees' ids are not written: this format cannot hold them, as jsonl can")
