"""Plain definitions of what the readers and transforms should give. A tree is (label, children)."""

import pytest

from subdue_dist.common.errors import InputError
from treemine.formats import ReadOptions, load_forest
from treemine.model.forest import Forest


def nested(forest):
    children = [[] for _ in range(forest.n_nodes + 1)]
    for node in reversed(range(forest.n_nodes)):
        tree = forest.labels[forest.label[node]], tuple(reversed(children[node]))
        children[forest.parent[node]].append(tree)
    return children[-1][::-1]


def shown(forest):
    """The trees as `A(B C) D`."""

    def show(trees):
        return " ".join(label + (f"({show(below)})" if below else "") for label, below in trees)

    return show(nested(forest))


def forest_of(trees):
    labels, parents = [], []

    def add(tree, parent):
        labels.append(tree[0])
        parents.append(parent)
        node = len(labels) - 1
        for child in tree[1]:
            add(child, node)

    for tree in trees:
        add(tree, -1)
    return Forest.from_parents(labels, parents)


def random_tree(rng, labels, depth=4):
    count = rng.choice([0, 1, 1, 2, 3]) if depth else 0
    return rng.choice(labels), tuple(random_tree(rng, labels, depth - 1) for _ in range(count))


def random_trees(rng, labels):
    return [random_tree(rng, labels) for _ in range(rng.randint(1, 4))]


def tree_ids(forest):
    return [forest.tree_id(tree) for tree in range(forest.n_trees)]


def node_ids(forest):
    return [forest.node_id(node) for node in range(forest.n_nodes)]


class Reader:
    """Saves a text under a name and loads it."""

    def __init__(self, folder):
        self.folder, self.notes = folder, []

    def save(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def __call__(self, name, content, **options):
        return load_forest(self.save(name, content), ReadOptions(**options), self.notes.append)

    def refuses(self, name, content, line, cause, **options):
        with pytest.raises(InputError) as caught:
            self(name, content, **options)
        assert (caught.value.path, caught.value.line) == (str(self.folder / name), line)
        assert cause in caught.value.cause

    def noted(self, words):
        return any(words in note for note in self.notes)
