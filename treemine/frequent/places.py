"""Where the candidates for the top list occur. Place 2n is the edge above node n, 2n + 1 node n."""

from collections.abc import Callable
from typing import Any

import numpy as np

from subdue_dist.common.mining.choosing import SAMPLE, Places, sampling_keys
from subdue_dist.common.mining.protocol import Numbers
from treemine.isomorphism.matcher import Interrupted, SubtreeMatcher
from treemine.model.forest import Forest
from treemine.model.query import Query
from treemine.model.records import ROOT_SUPPORT, SIZE, SUPPORT, Records, shape_of
from treemine.model.transforms import select_trees

# A cell is the image of one pattern node at one root.
_FREE_CELLS, _CELLS_PER_NODE, _CELLS_OF_A_PATTERN_NODE = 20_000_000, 200, 1000


class SubtreePlaces:
    """A pattern of high support is sought in a half, a quarter or less of the trees."""

    def __init__(self, forest: Forest, query: Query, should_stop: Callable[[], Any]) -> None:
        self._forest, self._query, self._should_stop = forest, query, should_stop
        self._keys = sampling_keys(forest.n_trees)
        self._samples: dict[int, tuple[SubtreeMatcher, Numbers]] = {}
        self._cells_left = _FREE_CELLS + _CELLS_PER_NODE * forest.n_nodes
        self._largest = 0

    def __call__(self, record: Records) -> Places | None:
        support, roots = int(record[SUPPORT]), int(record[ROOT_SUPPORT])
        cells = int(record[SIZE]) * (roots + _CELLS_OF_A_PATTERN_NODE)
        if cells > self._cells_left:
            return None
        self._cells_left -= cells
        halvings = max(support // SAMPLE, 1).bit_length() - 1
        trees = self._forest.n_trees >> halvings
        self._largest = max(self._largest, trees)
        images = self._images(record, trees)
        holders = self._forest.tree[images[:, 0]] if self._query.min_support else images[:, 0]
        holders = np.unique(holders, return_inverse=True)[1]
        kept = holders % max(1, (holders.max(initial=0) + 1) // (4 * SAMPLE)) == 0
        places = 2 * images[kept, 1:] if record[SIZE] > 1 else 2 * images[kept] + 1
        units = holders[kept, None] * places.shape[1] + np.arange(places.shape[1])
        return Places(units.ravel(), places.ravel(), lambda: self._covered(record))

    def _covered(self, record: Records) -> Numbers:
        images = self._images(record, self._largest)
        return np.concatenate([2 * images[:, 1:], 2 * images + 1], axis=None)

    def _images(self, record: Records, trees: int) -> Numbers:
        """Its mappings into a sample of so many trees, as nodes of the whole forest."""
        forest, query = self._forest, self._query
        if trees not in self._samples:
            is_kept = self._keys < trees
            sample = select_trees(forest, np.flatnonzero(is_kept))
            matcher = SubtreeMatcher(sample, query.match, query.ordered, self._should_stop)
            self._samples[trees] = matcher, np.flatnonzero(is_kept[forest.tree])
        matcher, nodes = self._samples[trees]
        labels, parents = shape_of(record, forest.labels)
        try:
            return nodes[matcher.mappings(labels, parents)]
        except Interrupted:
            return np.empty((0, len(labels)), np.int64)
