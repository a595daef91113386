"""Trees as JSON objects that list `labels` and `parents` in preorder, as mined patterns do."""

import json
from collections.abc import Iterator
from itertools import accumulate, pairwise, repeat
from typing import Any

from subdue_dist.common.arrays import number_labels
from treemine.formats.document import Document
from treemine.formats.walks import by_node
from treemine.model.forest import Forest, Name
from treemine.model.origins import Listed


def are_records(values: list[Any]) -> bool:
    """Other data has these keys too, such as an issue's labels, but no parents that start at -1."""
    has_root = False
    for value in values:
        fields = dict(value) if isinstance(value, tuple) else {}
        if "labels" not in fields or "parents" not in fields:
            return False
        has_root = has_root or _starts_at_root(fields["parents"])
    return has_root


def _starts_at_root(parents: Any) -> bool:
    return isinstance(parents, list) and parents[:1] in (["-1"], ["-1.0"])


def read(document: Document, text: str, values: list[tuple[Any, int]]) -> Forest:
    document.note("each object is one tree, given by its labels and parents")
    labels: list[str] = []
    depths: list[int] = []
    ids: list[Name | None] = []
    node_ids: list[Name] = []
    for value, offset in values:
        fields = dict(value)
        try:
            depths += _depths(fields["labels"], fields["parents"])
            if "node_ids" in fields or node_ids:
                earlier = _positions(depths[len(node_ids) : len(labels)])
                node_ids += earlier + _node_ids(fields)
        except ValueError as fault:
            raise document.error_at(f"tree {len(ids)}: {fault}", text, offset) from None
        labels += fields["labels"]
        ids.append(str(fields["id"]) if isinstance(fields.get("id"), str) else None)
    names, codes = number_labels(labels)
    forest = Forest.from_depths([*map(str, names)], codes, depths)
    return forest.named(Listed(ids, node_ids or None))


def records(forest: Forest) -> Iterator[str]:
    labels = by_node(forest, forest.labels)
    for tree, (start, end) in enumerate(pairwise(forest.tree_start.tolist())):
        name = forest.tree_id(tree)
        record = {
            **({} if name == tree else {"id": name}),
            "labels": labels[start:end].tolist(),
            "parents": [-1, *(forest.parent[start + 1 : end] - start).tolist()],
        }
        yield json.dumps(record, ensure_ascii=False)


def _positions(depths: list[int]) -> list[Name]:
    """The ids of nodes whose trees gave them none."""
    positions = accumulate(depths, lambda at, depth: at + 1 if depth else 0)
    return [*positions]


def _node_ids(fields: dict[str, Any]) -> list[Name]:
    if "node_ids" not in fields:
        return list(range(len(fields["labels"])))
    ids = fields["node_ids"]
    if not isinstance(ids, list) or not all(isinstance(id_, str) for id_ in ids):
        raise ValueError("node_ids must be a list of strings or numbers")
    if not len(set(ids)) == len(ids) == len(fields["labels"]):
        raise ValueError("node_ids must have a different id for each label")
    return list(map(str, ids))


def _depths(labels: Any, parents: Any) -> list[int]:
    """Numbers arrive as their text."""
    if not isinstance(labels, list) or not all(map(isinstance, labels, repeat(str))):
        raise ValueError("labels must be a list of strings")
    if not _starts_at_root(parents):
        raise ValueError("parents must be a list that starts with -1")
    if len(labels) != len(parents):
        raise ValueError(f"there are {len(labels)} labels but {len(parents)} parents")
    depths, path = [0], ["0"]
    for node in range(1, len(parents)):
        parent = str(parents[node]).removesuffix(".0")
        while path and path[-1] != parent:
            path.pop()
        if not path:
            raise ValueError(f"the parent of node {node} does not fit a tree listed in preorder")
        depths.append(len(path))
        path.append(str(node))
    return depths
