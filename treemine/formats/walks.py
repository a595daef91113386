"""Trees spelled as a walk: a label steps down to a new child, a backtrack steps up."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from treemine.model.forest import Forest


def depths_after(is_back: NDArray[np.bool_], starts: NDArray[np.intp]) -> NDArray[np.int32]:
    """How many nodes are open after each step, in walks that begin at `starts`."""
    change = 1 - 2 * is_back.astype(np.int32)
    change[starts[1:]] -= np.add.reduceat(change, starts)[:-1]
    return np.cumsum(change, dtype=np.int32)


def first_overrun(
    is_back: NDArray[np.bool_], depth: NDArray[np.int32], starts: NDArray[np.intp]
) -> int | None:
    """The first walk that starts with a backtrack, or goes on after its root is closed."""
    wrong = np.append(False, depth[:-1] <= 0)
    wrong[starts] = is_back[starts]
    return int(np.searchsorted(starts, wrong.argmax(), "right")) - 1 if wrong.any() else None


def by_node(forest: Forest, spellings: Sequence[str]) -> NDArray[np.object_]:
    """Each node's spelling, given each label's."""
    return np.array(spellings, object)[forest.label]


def walks(
    forest: Forest, entering: NDArray[np.object_], leaving: NDArray[np.object_] | str
) -> Iterator[list[str]]:
    """For each tree, what is written on entering and on leaving each node, in order."""
    node = np.arange(forest.n_nodes)
    steps = np.empty(2 * forest.n_nodes, object)
    steps[2 * node - forest.depth] = entering
    steps[2 * forest.end.astype(np.intp) - forest.depth - 1] = leaving
    bounds = forest.tree_start.tolist()
    return (steps[2 * bounds[t] : 2 * bounds[t + 1]].tolist() for t in range(forest.n_trees))
