"""Runs the search in slices, and names its unfinished parts so that any rank can take them up."""

import numpy as np

from treemine.forest import Forest
from treemine.miners.injective import space as records
from treemine.miners.injective.distinct import distinct_nodes
from treemine.miners.injective.rows import LARGEST_TREE, search_rows
from treemine.miners.injective.search import search
from treemine.miners.injective.space import Space, Table
from treemine.query import Query
from treemine.records import CLOSED, HEADER, MAXIMAL, Records

Task = tuple[int, ...]
"""Which choice to take at each step of a prefix, then a range of the choices after that prefix."""

SLICE_WORK = 4_000_000
SLICE_OUTPUT = 1 << 18
SPARE_ROOM = 1 << 16
ROOM_PER_NODE = 3

# Each pool's records, and the field of a step that says how many are in use between visits.
_POOLS = {
    "spots": (records.SPOT, "spot_top"),
    "choices": (records.CHOICE, "end"),
    "lists": (np.int32, "list_top"),
    "rows": (records.ROW, "row_top"),
    "cells": (records.CELL, "cell_top"),
    "keys": (records.KEY, None),
    "touched": (np.int32, None),
    "extensions": (records.EXTENSION, None),
    "pending": (np.int32, None),
}

_KEEP = {"frequent": 0, "closed": CLOSED, "maximal": MAXIMAL}


class InjectiveMiner:
    """Mines one task at a time. The choices are in the same order on every rank."""

    def __init__(self, forest: Forest, query: Query) -> None:
        nodes = distinct_nodes(forest, query)
        largest = int((nodes["end"] - nodes["tree"]).max(initial=0))
        self._space = _new_space(nodes, len(forest.labels), largest, query)
        roots = _choose_roots(self._space, query)
        if query.match == "induced" and query.ordered and largest <= LARGEST_TREE:
            self._kernel = search_rows
            _first_rows(self._space, roots)
        else:
            self._kernel = search
            _first_spots(self._space, roots)

    @property
    def work(self) -> int:
        return int(self._space.state["work"])

    def tasks(self) -> list[Task]:
        """The whole search."""
        roots = int(self._space.steps[0]["end"])
        return [(0, roots)] if roots else []

    def start(self, task: Task) -> None:
        *prefix, first, stop = task
        self._space.state["position"] = 0
        for position, choice in enumerate(prefix):
            self._restrict(position, choice, choice + 1)
            self._search(1)
        self._restrict(len(prefix), first, stop)

    def advance(self) -> Records:
        """The patterns of one slice of work, valid until the next."""
        self._search(SLICE_WORK)
        return self._space.out[: self._space.state["written"]]

    def busy(self) -> bool:
        return bool(self._space.state["position"] >= 0)

    def remaining(self) -> list[Task]:
        return [self._task(position) for position in self._unfinished()]

    def split(self) -> list[Task]:
        """Give away half of the choices that are left after the shortest prefix."""
        if not (unfinished := self._unfinished()):
            return []
        *prefix, first, stop = self._task(unfinished[0])
        middle = (first + stop + (len(unfinished) == 1)) // 2
        self._restrict(len(prefix), first, middle)
        return [(*prefix, middle, stop)] if middle < stop else []

    def _unfinished(self) -> list[int]:
        steps = self._space.steps[: self._space.state["position"] + 1]
        return np.flatnonzero(steps["next"] < steps["until"]).tolist()

    def _task(self, position: int) -> Task:
        steps = self._space.steps[: position + 1]
        *following, first = (steps["next"] - steps["begin"]).tolist()
        stop = int(steps[position]["until"] - steps[position]["begin"])
        return (*(choice - 1 for choice in following), first, stop)

    def _restrict(self, position: int, first: int, stop: int) -> None:
        step = self._space.steps[position]
        step["next"], step["until"] = step["begin"] + first, step["begin"] + stop
        self._space.state["position"] = max(position, self._space.state["position"])

    def _search(self, work: int) -> None:
        state = self._space.state
        state["written"] = 0
        self._kernel(self._space, self.work + work, SLICE_OUTPUT)
        while state["overflow"]:
            state["overflow"] = False
            self._space = _with_larger_pools(self._space)
            self._kernel(self._space, self.work + 1, SLICE_OUTPUT)


def _new_space(nodes: Table, n_labels: int, largest: int, query: Query) -> Space:
    state = np.zeros(1, records.STATE)[0]
    for name in ("ordered", "mark", "min_support", "min_root_support", "min_size", "max_size"):
        state[name] = getattr(query, name)
    state["embedded"], state["keep"] = query.match == "embedded", _KEEP[query.keep]
    state["position"], state["key_bound"] = -1, n_labels
    longest = min(query.max_size, largest)
    # Pages that are never touched cost no memory.
    capacity = len(nodes) + n_labels + 1 + max(SPARE_ROOM, ROOM_PER_NODE * len(nodes))
    return Space(
        state=state,
        nodes=nodes,
        steps=np.zeros(longest + 2, records.STEP),
        slots=np.zeros(longest + 2, records.SLOT),
        tallies=np.zeros(n_labels, records.TALLY),
        weights=nodes["copies"].copy(),
        stamps=np.zeros(len(nodes), np.int64),
        out=np.empty(SLICE_OUTPUT + HEADER + 2 * longest, np.int32),
        **{name: np.zeros(capacity, dtype) for name, (dtype, _) in _POOLS.items()},
    )


def _with_larger_pools(space: Space) -> Space:
    """Double the pools, and copy what the steps so far have put in them."""
    step, pools = space.steps[space.state["position"]], {}
    for name, (dtype, top) in _POOLS.items():
        pools[name] = np.zeros(2 * len(space.spots), dtype)
        if top:
            pools[name][: step[top]] = getattr(space, name)[: step[top]]
    space.tallies["extension"], space.state["extension_top"] = 0, 0
    return space._replace(**pools)


def _choose_roots(space: Space, query: Query) -> Table:
    """Make a first choice of each label that is common enough, and return their nodes by label."""
    label = space.nodes["label"]
    count = np.bincount(label, space.nodes["copies"])
    common = np.flatnonzero(count[label] >= max(query.min_support, query.min_root_support))
    # NumPy sorts keys of up to 16 bits in linear time.
    roots = common[np.argsort(label[common].astype(np.min_scalar_type(len(count))), kind="stable")]
    starts = np.flatnonzero(np.diff(label[roots], prepend=-1))
    choices = space.choices[: len(starts)]
    choices["label"], choices["parent"] = label[roots[starts]], -1
    # Spots and cells are numbered from 1, so that 0 can stand for none.
    choices["first"], choices["stop"] = starts + 1, np.append(starts, len(roots))[1:] + 1
    space.steps[0]["end"] = len(choices)
    return roots


def _first_spots(space: Space, roots: Table) -> None:
    nodes, index = space.nodes[roots], np.arange(1, len(roots) + 1)
    spots = space.spots[1 : len(roots) + 1]
    spots["node"], spots["end"] = roots, nodes["end"]
    spots["group"] = nodes["tree"] if space.state["min_support"] else roots
    if space.state["embedded"]:
        is_above_next = (np.diff(nodes["label"]) == 0) & (roots[1:] < nodes["end"][:-1])
        index[:-1][is_above_next] = len(roots)
    spots["lowest"] = np.minimum.accumulate(index[::-1])[::-1]
    space.steps[0]["spot_top"] = len(roots) + 1


def _first_rows(space: Space, roots: Table) -> None:
    index = np.arange(1, len(roots) + 1)
    rows, cells = space.rows[1 : len(roots) + 1], space.cells[1 : len(roots) + 1]
    rows["root"], rows["first"], rows["stop"], rows["root_stop"] = (
        roots,
        index,
        index + 1,
        index + 1,
    )
    cells["node"], cells["row"], cells["member"] = roots, index, index
    space.steps[0]["row_top"] = space.steps[0]["cell_top"] = len(roots) + 1
