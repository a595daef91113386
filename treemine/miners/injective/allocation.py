"""Allocates a search's tables, fills in its first step, and enlarges its pools."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from subdue_dist.common.errors import MiningError
from subdue_dist.common.jit.record_arrays import Table, one_row
from treemine.miners.injective.distinct import distinct_nodes
from treemine.miners.injective.extension_counts import COUNTING, EXTENSION, ExtensionCounter
from treemine.miners.injective.list_tables import GAP, LABEL_COUNT, SLOT, ListTables
from treemine.miners.injective.progress import PROGRESS, Index
from treemine.miners.injective.row_tables import CELL, KEY, LARGEST_TREE, ROW, WRITER, RowTables
from treemine.miners.injective.rows import search_rows
from treemine.miners.injective.search import search
from treemine.miners.injective.state import (
    CHOICE,
    OCCURRENCE,
    PATTERN,
    QUERY,
    STEP,
    TOPS,
    Traversal,
)
from treemine.miners.injective.subpatterns import new_cache
from treemine.model.forest import Forest
from treemine.model.query import Query
from treemine.model.records import CLOSED, HEADER, MAXIMAL

OUTPUT_LIMIT = 1 << 18
SPARE_ROOM = 1 << 16
ROOM_PER_NODE = 3
LONGEST_POOL = 2**31 - 1
"""Places in a pool are kept in 32 bits."""

# Each pool, and the field of a step that says how much of it is in use between visits.
_POOLS = {
    "occurrences": "occurrence_top",
    "choices": "end",
    "free": "list_top",
    "passed": "list_top",
    "rows": "row_top",
    "cells": "cell_top",
    "keys": None,
    "touched": None,
    "extensions": None,
    "pending": None,
}

_KEEP = {"frequent": 0, "closed": CLOSED, "maximal": MAXIMAL}
_ADVICE = "Raise the threshold, or limit the search with --max-size"


class BoundKernel(NamedTuple):
    """A search kernel with its tables. All their pools are of one length."""

    kernel: Callable[..., None]
    dfs: Traversal
    tables: ListTables | RowTables

    def run(self, work_limit: int) -> None:
        self.kernel(self.dfs, self.tables, work_limit, OUTPUT_LIMIT)


def new_search(forest: Forest, query: Query) -> BoundKernel:
    nodes, n_labels = distinct_nodes(forest, query), len(forest.labels)
    largest = int((nodes["end"] - nodes["tree"]).max(initial=0))
    # Pages that are never touched cost no memory.
    length = len(nodes) + n_labels + 1 + max(SPARE_ROOM, ROOM_PER_NODE * len(nodes))
    length = min(length, LONGEST_POOL)
    dfs = _traversal(nodes, n_labels, min(query.max_size, largest), length, query)
    roots = _choose_roots(dfs, query)
    if query.match == "induced" and query.ordered and largest <= LARGEST_TREE:
        tables = _row_tables(n_labels, length)
        _first_rows(dfs, tables, roots)
        return BoundKernel(search_rows, dfs, tables)
    _first_occurrences(dfs, roots)
    return BoundKernel(search, dfs, _list_tables(dfs, n_labels, length, query))


def with_larger_pools(bound: BoundKernel, memory: float) -> BoundKernel:
    """Double the pools, and copy what the steps so far have put in them."""
    kernel, dfs, tables = bound
    if len(dfs.occurrences) == LONGEST_POOL:
        raise MiningError(f"the search needs more than {LONGEST_POOL:,} occurrences. {_ADVICE}")
    length = min(2 * len(dfs.occurrences), LONGEST_POOL)
    step = dfs.steps[dfs.progress["position"]]
    pools = dfs._asdict() | dfs.counter._asdict() | tables._asdict()
    used = {
        name: pools[name][: step[top] if top else 0]
        for name, top in _POOLS.items()
        if name in pools
    }
    # What is in use is held twice while it is copied, and may double before the next check.
    if 3 * sum(pool.nbytes for pool in used.values()) > memory:
        raise MiningError(f"the occurrences of the patterns fill this run's memory. {_ADVICE}")

    def enlarged(group: Any) -> Any:
        larger = {
            name: np.zeros(length, used[name].dtype) for name in group._fields if name in used
        }
        for name, pool in larger.items():
            pool[: len(used[name])] = used[name]
        return group._replace(**larger)

    dfs.counter.first_of_label[:], dfs.counter.state["extension_top"] = 0, 0
    return BoundKernel(
        kernel, enlarged(dfs)._replace(counter=enlarged(dfs.counter)), enlarged(tables)
    )


def _traversal(nodes: Table, n_labels: int, longest: int, length: int, query: Query) -> Traversal:
    fields = {name: getattr(query, name, None) for name in QUERY.names or ()}
    fields |= {"embedded": query.match == "embedded", "keep": _KEEP[query.keep]}
    return Traversal(
        query=one_row(QUERY, **fields),
        progress=one_row(PROGRESS, position=-1),
        tops=one_row(TOPS),
        pattern=one_row(PATTERN),
        nodes=nodes,
        steps=np.zeros(longest + 2, STEP),
        choices=np.zeros(length, CHOICE),
        occurrences=np.zeros(length, OCCURRENCE),
        counter=ExtensionCounter(
            state=one_row(COUNTING),
            extensions=np.zeros(length, EXTENSION),
            first_of_label=np.zeros(n_labels, np.int32),
            stamps=np.zeros(len(nodes), np.int64),
        ),
        out=np.empty(OUTPUT_LIMIT + HEADER + 2 * longest, np.int32),
    )


def _list_tables(dfs: Traversal, n_labels: int, length: int, query: Query) -> ListTables:
    return ListTables(
        slots=None if query.ordered else np.zeros(len(dfs.steps), SLOT),
        gaps=np.zeros(len(dfs.steps), GAP),
        label_counts=np.zeros(n_labels, LABEL_COUNT),
        weights=dfs.nodes["copies"].copy(),
        free=np.zeros(length, Index),
        touched=np.zeros(length, Index),
        pending=np.zeros(length, np.int32),
        root_heap=np.zeros(len(dfs.nodes), np.int64),
        not_maximal=new_cache(query),
    )


def _row_tables(n_labels: int, length: int) -> RowTables:
    return RowTables(
        writer=one_row(WRITER, key_bound=n_labels),
        n_labels=n_labels,
        rows=np.zeros(length, ROW),
        cells=np.zeros(length, CELL),
        keys=np.zeros(length, KEY),
        passed=np.zeros(length, Index),
        touched=np.zeros(length, Index),
        pending=np.zeros(length, np.int32),
    )


def _choose_roots(dfs: Traversal, query: Query) -> Table:
    """Make a first choice of each label that is common enough, and return their nodes by label."""
    label = dfs.nodes["label"]
    count = np.bincount(label, dfs.nodes["copies"])
    common = np.flatnonzero(count[label] >= max(query.min_support, query.min_root_support))
    # NumPy sorts keys of up to 16 bits in linear time.
    roots = common[np.argsort(label[common].astype(np.min_scalar_type(len(count))), kind="stable")]
    starts = np.flatnonzero(np.diff(label[roots], prepend=-1))
    choices = dfs.choices[: len(starts)]
    choices["label"], choices["parent"] = label[roots[starts]], -1
    # Occurrences and cells are numbered from 1, so that 0 can stand for none.
    choices["first"], choices["stop"] = starts + 1, np.append(starts, len(roots))[1:] + 1
    dfs.steps[0]["end"] = len(choices)
    return roots


def _first_occurrences(dfs: Traversal, roots: Table) -> None:
    nodes, index = dfs.nodes[roots], np.arange(1, len(roots) + 1)
    occurrences = dfs.occurrences[1 : len(roots) + 1]
    occurrences["node"], occurrences["end"] = roots, nodes["end"]
    occurrences["group"] = nodes["tree"] if dfs.query["min_support"] else roots
    if dfs.query["embedded"]:
        is_above_next = (np.diff(nodes["label"]) == 0) & (roots[1:] < nodes["end"][:-1])
        index[:-1][is_above_next] = len(roots)
    occurrences["lowest"] = np.minimum.accumulate(index[::-1])[::-1]
    dfs.steps[0]["occurrence_top"] = len(roots) + 1


def _first_rows(dfs: Traversal, tables: RowTables, roots: Table) -> None:
    index = np.arange(1, len(roots) + 1)
    rows, cells = tables.rows[1 : len(roots) + 1], tables.cells[1 : len(roots) + 1]
    rows["root"], rows["first"] = roots, index
    rows["stop"] = rows["root_stop"] = index + 1
    cells["node"], cells["row"], cells["member"] = roots, index, index
    dfs.steps[0]["row_top"] = dfs.steps[0]["cell_top"] = len(roots) + 1
