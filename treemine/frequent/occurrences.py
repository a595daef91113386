"""Lines that also say where their pattern occurs, in the input's own ids."""

import json
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.string_table import utf8
from treemine.frequent.lines import Style
from treemine.model.forest import Forest, Name


class OccurrenceWriter:
    """A JSON line gains `trees` and `occurrences`; a text line, the latter as a fourth column."""

    def __init__(self, forest: Forest, style: Style) -> None:
        self._forest, self._style = forest, style
        self._tree_ids = _JsonIds(forest.tree_id, forest.n_trees)
        self._node_ids = _JsonIds(forest.node_id, forest.n_nodes)

    def extended(self, line: bytes, mappings: NDArray[np.int32]) -> bytes:
        trees = self._forest.tree[mappings[:, 0]]
        occurrences = ", ".join(
            f'{{"tree": {tree}, "root": {nodes[0]}, "nodes": [{", ".join(nodes)}]}}'
            for tree, nodes in zip(self._tree_ids[trees], self._node_ids[mappings], strict=True)
        )
        if self._style == "text":
            return line[:-1] + utf8(f"\t[{occurrences}]\n")
        distinct = ", ".join(self._tree_ids[np.unique(trees)])
        return line[:-2] + utf8(f', "trees": [{distinct}], "occurrences": [{occurrences}]}}\n')


class _JsonIds:
    """Ids as JSON text. Each is worked out once, when first needed."""

    def __init__(self, id_of: Callable[[int], Name], count: int) -> None:
        self._id_of = id_of
        self._texts = np.empty(count, object)
        self._is_known = np.zeros(count, bool)

    def __getitem__(self, numbers: NDArray[np.int32]) -> list:
        for number in np.unique(numbers[~self._is_known[numbers]]).tolist():
            self._texts[number] = json.dumps(self._id_of(number), ensure_ascii=False)
        self._is_known[numbers] = True
        return self._texts[numbers].tolist()
