"""The part of a line that says where its pattern occurs, in the input's own ids."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.jit.string_table import utf8
from subdue_dist.common.mining.output import inside_cell, json_text
from treemine.isomorphism.matcher import Interrupted, SubtreeMatcher
from treemine.model.forest import Forest, Name
from treemine.model.options import Style

_IDS_AT_ONCE = 1 << 16


class OccurrenceWriter:
    """A JSON line gains `trees` and `occurrences`; the other styles, the latter as a column.

    One line can take long, so it raises `Interrupted` as soon as `should_stop` says so.
    """

    def __init__(
        self, forest: Forest, matcher: SubtreeMatcher, style: Style, should_stop: Callable[[], bool]
    ) -> None:
        self._forest, self._matcher, self._style = forest, matcher, style
        self._should_stop = should_stop
        self._tree_ids = _JsonIds(forest.tree_id, forest.n_trees, self._check)
        self._node_ids = _JsonIds(forest.node_id, forest.n_nodes, self._check)

    def ending(self, labels: Sequence[str], parents: Sequence[int]) -> bytes:
        """What `extended` puts at the end of the pattern's line."""
        mappings = self._matcher.mappings(labels, parents)
        trees, step = self._forest.tree[mappings[:, 0]], 1 + _IDS_AT_ONCE // len(labels)
        listed = b", ".join(
            self._listed(trees[first : first + step], mappings[first : first + step])
            for first in range(0, len(trees), step)
        )
        if self._style != "jsonl":
            return (b',"[%b]"\n' if self._style == "csv" else b"\t[%b]\n") % listed
        tree_ids = utf8(", ".join(self._tree_ids[distinct(trees)]))
        return b', "trees": [%b], "occurrences": [%b]}\n' % (tree_ids, listed)

    def extended(self, line: bytes, ending: bytes) -> bytes:
        return line.removesuffix(b"}\n" if self._style == "jsonl" else b"\n") + ending

    def _listed(self, trees: NDArray[np.int32], mappings: NDArray[np.int32]) -> bytes:
        self._check()
        text = ", ".join(
            f'{{"tree": {tree}, "root": {nodes[0]}, "nodes": [{", ".join(nodes)}]}}'
            for tree, nodes in zip(self._tree_ids[trees], self._node_ids[mappings], strict=True)
        )
        return utf8(inside_cell(text, self._style))

    def _check(self) -> None:
        if self._should_stop():
            raise Interrupted


class _JsonIds:
    """Ids as JSON text. Each is worked out once, when first needed: a deep path is slow."""

    def __init__(self, id_of: Callable[[int], Name], count: int, check: Callable[[], None]) -> None:
        self._id_of, self._check = id_of, check
        self._texts = np.empty(count, object)
        self._is_known = np.zeros(count, bool)

    def __getitem__(self, numbers: NDArray[np.int32]) -> list:
        for number in distinct(numbers[~self._is_known[numbers]]).tolist():
            self._check()
            self._texts[number] = json_text(self._id_of(number))
        self._is_known[numbers] = True
        return self._texts[numbers].tolist()
