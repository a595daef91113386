"""Allocates a search's tables, and fills in its first step."""

import numpy as np
from numpy.typing import DTypeLike

from treemine.miners.injective import space as records
from treemine.miners.injective.distinct import distinct_nodes
from treemine.miners.injective.rows import LARGEST_TREE, search_rows
from treemine.miners.injective.search import search
from treemine.miners.injective.space import Kernel, Space, Table
from treemine.model.forest import Forest
from treemine.model.query import Query
from treemine.model.records import CLOSED, HEADER, MAXIMAL

OUTPUT_LIMIT = 1 << 18
SPARE_ROOM = 1 << 16
ROOM_PER_NODE = 3

# Each pool's records, and the field of a step that says how many are in use between visits.
_POOLS: dict[str, tuple[DTypeLike, str | None]] = {
    "spots": (records.SPOT, "spot_top"),
    "choices": (records.CHOICE, "end"),
    "lists": (records.Index, "list_top"),
    "rows": (records.ROW, "row_top"),
    "cells": (records.CELL, "cell_top"),
    "keys": (records.KEY, None),
    "touched": (records.Index, None),
    "extensions": (records.EXTENSION, None),
    "pending": (np.int32, None),
}

_KEEP = {"frequent": 0, "closed": CLOSED, "maximal": MAXIMAL}


def new_search(forest: Forest, query: Query) -> tuple[Kernel, Space]:
    nodes = distinct_nodes(forest, query)
    largest = int((nodes["end"] - nodes["tree"]).max(initial=0))
    space = _empty_space(nodes, len(forest.labels), largest, query)
    roots = _choose_roots(space, query)
    if query.match == "induced" and query.ordered and largest <= LARGEST_TREE:
        _first_rows(space, roots)
        return search_rows, space
    _first_spots(space, roots)
    return search, space


def _empty_space(nodes: Table, n_labels: int, largest: int, query: Query) -> Space:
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
        out=np.empty(OUTPUT_LIMIT + HEADER + 2 * longest, np.int32),
        **{name: np.zeros(capacity, dtype) for name, (dtype, _) in _POOLS.items()},
    )


def with_larger_pools(space: Space) -> Space:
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
