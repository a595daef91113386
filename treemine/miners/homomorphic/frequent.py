"""The miner of all frequent non-redundant homomorphic patterns.

A task is a pattern and the place in its list of extensions from which to go on.
"""

from dataclasses import replace

import numpy as np

from subdue_dist.common.jit.record_arrays import one_row
from subdue_dist.common.mpi.tasks import Task
from treemine.miners.homomorphic import growing
from treemine.miners.homomorphic.closed import ClosedMiner
from treemine.miners.homomorphic.closure import Closure
from treemine.miners.homomorphic.levels import LEVEL, matches_for
from treemine.miners.homomorphic.lists import lists_by_key
from treemine.miners.homomorphic.sets import SET, truncated, with_room
from treemine.model.query import Query
from treemine.model.records import FLAGS, HEADER, ROOT_SUPPORT, Records, record_at, record_starts

_FIRST_LEVELS = 64
_WORDS_PER_ROW = SET.itemsize // 8
_MEMO_ROWS = 1 << 18
_CACHED_WORDS = 1 << 23  # past this, the sets met on the way are forgotten


class FrequentMiner:
    def __init__(self, closure: Closure, query: Query) -> None:
        self.work = closure.work
        self._sets, self._layout = closure.sets, closure.layout
        self._kept = closure.sets.used.item()
        self._marks = _Marks(closure, query) if query.mark else None
        self._growth = _growth(closure, query)
        self._counters = self._growth.counters
        self._out = np.empty(1 << 19, np.int32)

    def tasks(self) -> list[Task]:
        return [(np.empty((0, 2), np.int64), 0, 0)]

    def start(self, task: Task) -> None:
        nodes, at_node, at_choice = task
        while len(nodes) + 1 >= len(self._growth.levels):
            self._deepen()
        levels = self._growth.levels
        given, last = levels[1 : len(nodes) + 1], levels[len(nodes)]
        given["seed"], given["parent"] = np.transpose(nodes)
        last.at_node, last.at_choice = at_node, at_choice
        self._counters.level = 0
        self._counters.floor = self._counters.given = len(nodes)

    def busy(self) -> bool:
        return self._top >= self._counters.floor.item()

    def advance(self) -> Records:
        if self._marks and not self._marks.are_ready:
            self.work += self._marks.collect()
            return self._out[:0]
        status = growing.grow(self._sets, self._layout, self._growth, self._out)
        self.work += int(self._counters.work)
        if status == growing.TOO_DEEP:
            self._deepen()
        elif status == growing.TABLE_FULL:
            self._make_room()
        records = self._out[: self._counters.written]
        if self._marks:
            self._marks.apply(records)
        return records

    def split(self) -> list[Task]:
        given = self.remaining()[: (self._top - self._counters.floor + 1) // 2]
        self._counters.floor += len(given)
        return given

    def remaining(self) -> list[Task]:
        levels = self._growth.levels
        nodes = np.column_stack([levels["seed"], levels["parent"]])
        return [
            (nodes[1 : size + 1], int(levels[size].at_node), int(levels[size].at_choice))
            for size in range(self._counters.floor, self._top + 1)
        ]

    @property
    def _top(self) -> int:
        return int(max(self._counters.level, self._counters.given))

    def _deepen(self) -> None:
        growth, more = self._growth, len(self._growth.levels)
        levels = np.zeros(2 * more, LEVEL)
        levels[:more] = growth.levels
        self._growth = growth._replace(
            levels=levels,
            roots=np.pad(growth.roots, (0, more)),
            matches=matches_for(2 * more, len(growth.matches.last_with)),
        )

    def _make_room(self) -> None:
        depth = int(self._growth.levels[self._counters.level].depth) + 1
        n_sets = growing.SETS_PER_STEP * depth
        words = n_sets * len(self._growth.result)
        sets, (kept_sets, kept_words) = self._sets, self._kept
        added = sets.used.n_words - kept_words + _WORDS_PER_ROW * (sets.used.n_sets - kept_sets)
        is_rebuilding = self._counters.level < self._counters.given
        needed = self._top * words  # by the current pattern itself
        if not is_rebuilding and added > _CACHED_WORDS + needed:
            sets = truncated(sets, kept_sets)
            self._growth.memo.fill(-1)
            self._counters.level, self._counters.given = 0, self._top
        self._sets = with_room(sets, n_sets, words)


class _Marks:
    """The flags of the closed patterns. Both miners put siblings in the same order."""

    def __init__(self, closure: Closure, query: Query) -> None:
        self._miner = ClosedMiner(closure, replace(query, keep="closed"))
        self._miner.start(*self._miner.tasks())
        self._flags: dict[bytes, int] = {}
        self._is_closed_root_support = np.zeros(len(closure.layout.label) + 1, bool)

    @property
    def are_ready(self) -> bool:
        return not self._miner.busy()

    def collect(self) -> int:
        """Learn some more, and return the work that it took."""
        before, records = self._miner.work, self._miner.advance()
        for start in record_starts(records).tolist():
            record = record_at(records, start)
            self._flags[record[HEADER:].tobytes()] = int(record[FLAGS])
            self._is_closed_root_support[record[ROOT_SUPPORT]] = True
        return self._miner.work - before

    def apply(self, records: Records) -> None:
        starts = record_starts(records)
        for start in starts[self._is_closed_root_support[records[starts + ROOT_SUPPORT]]].tolist():
            records[start + FLAGS] = self._flags.get(
                record_at(records, start)[HEADER:].tobytes(), 0
            )


def _growth(closure: Closure, query: Query) -> growing.Growth:
    """The first sets of the table are those of the labels, in order."""
    rows, n_seeds, links = closure.rows, closure.n_seeds, closure.links()
    lower, lifted = links[links[:, 0] < n_seeds].T
    upper = rows["label"][:n_seeds].searchsorted(rows["label"][lifted])
    in_order = np.argsort(lower, kind="stable")
    keys = np.append(upper[in_order], np.full(n_seeds, n_seeds))
    choices = lists_by_key(keys, np.append(lower[in_order], np.arange(n_seeds)), n_seeds + 1)
    counters = one_row(growing.COUNTERS, floor=1, min_size=query.min_size, max_size=query.max_size)
    levels = np.zeros(_FIRST_LEVELS, LEVEL)
    levels[0].seed = n_seeds
    return growing.Growth(
        counters=counters,
        levels=levels,
        roots=np.empty((_FIRST_LEVELS, _FIRST_LEVELS), np.int64),
        choices=choices,
        memo=np.full(_MEMO_ROWS, -1, growing.MEMO),
        result=np.empty(rows["length"].max(initial=0), np.uint64),
        matches=matches_for(_FIRST_LEVELS, n_seeds),
    )
