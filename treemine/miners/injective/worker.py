"""Runs the search in slices, and names its unfinished parts so that any rank can take them up."""

import numpy as np

from treemine.forest import Forest
from treemine.miners.injective import space as records
from treemine.miners.injective.distinct import distinct_nodes
from treemine.miners.injective.search import search
from treemine.miners.injective.space import Space, Table
from treemine.query import Query
from treemine.records import HEADER, Records

Task = tuple[int, ...]
"""Which choice to take at each step of a prefix, then a range of the choices after that prefix."""

SLICE_WORK = 4_000_000
SLICE_OUTPUT = 1 << 18
SPARE_SPOTS = 1 << 16

_KEEP = {
    "frequent": records.FREQUENT,
    "closed": records.CLOSED_ONLY,
    "maximal": records.MAXIMAL_ONLY,
}


class InjectiveMiner:
    """Mines one task at a time. The choices are in the same order on every rank."""

    def __init__(self, forest: Forest, query: Query) -> None:
        self._space = _new_space(distinct_nodes(forest, query), len(forest.labels), query)
        _choose_roots(self._space, query)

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
        search(self._space, self.work + work, SLICE_OUTPUT)
        while state["overflow"]:
            state["overflow"] = False
            self._space = _with_larger_pools(self._space)
            search(self._space, self.work + 1, SLICE_OUTPUT)


def _new_space(nodes: Table, n_labels: int, query: Query) -> Space:
    state = np.zeros(1, records.STATE)[0]
    for name in ("ordered", "mark", "min_support", "min_root_support", "min_size", "max_size"):
        state[name] = getattr(query, name)
    state["embedded"], state["keep"] = query.match == "embedded", _KEEP[query.keep]
    state["position"] = -1
    largest = min(query.max_size, int((nodes["end"] - nodes["tree"]).max(initial=0)))
    # Untouched pages cost no memory.
    capacity = 8 * len(nodes) + SPARE_SPOTS
    return Space(
        state=state,
        nodes=nodes,
        steps=np.zeros(largest + 2, records.STEP),
        slots=np.zeros(largest + 2, records.SLOT),
        tallies=np.zeros(n_labels, records.TALLY),
        sightings=np.empty(len(nodes) + 1, records.SIGHTING),
        touched=np.empty(n_labels, np.int32),
        weights=nodes["copies"].copy(),
        stamps=np.zeros(len(nodes), np.int64),
        spots=np.zeros(capacity, records.SPOT),
        choices=np.zeros(capacity, records.CHOICE),
        extensions=np.zeros(capacity, records.EXTENSION),
        pending=np.zeros(capacity, np.int32),
        out=np.empty(SLICE_OUTPUT + HEADER + 2 * largest, np.int32),
    )


def _with_larger_pools(space: Space) -> Space:
    step = space.steps[space.state["position"]]
    in_use = {
        "spots": step["spot_top"],
        "choices": step["end"],
        "extensions": space.state["extension_top"],
        "pending": 0,
    }
    pools = {}
    for name, count in in_use.items():
        pool = getattr(space, name)
        pools[name] = np.zeros(2 * len(pool), pool.dtype)
        pools[name][:count] = pool[:count]
    return space._replace(**pools)


def _choose_roots(space: Space, query: Query) -> None:
    """Fill the first step: a choice for each label that is common enough, a spot for each node."""
    label = space.nodes["label"]
    count = np.bincount(label, space.nodes["copies"])
    common = np.flatnonzero(count[label] >= max(query.min_support, query.min_root_support))
    # NumPy sorts keys of up to 16 bits in linear time.
    keys = label[common].astype(np.min_scalar_type(len(count)))
    node = common[np.argsort(keys, kind="stable")]
    label, end = label[node], space.nodes["end"][node]
    # Spot 0 stands for none.
    index = np.arange(1, len(node) + 1)
    is_first = np.diff(label, prepend=-1) > 0
    spots = space.spots[1 : len(node) + 1]
    spots["node"], spots["end"], spots["lowest"] = node, end, index
    spots["group"] = space.nodes["tree"][node] if query.min_support else node
    if query.match == "embedded":
        is_above_next = np.append(~is_first[1:] & (node[1:] < end[:-1]), False)[: len(node)]
        lowest = np.where(is_above_next, len(node), index)
        spots["lowest"] = np.minimum.accumulate(lowest[::-1])[::-1]
    bounds = np.append(index[is_first], len(node) + 1)
    choices = space.choices[: len(bounds) - 1]
    choices["label"], choices["parent"] = label[is_first], -1
    choices["first"], choices["stop"] = bounds[:-1], bounds[1:]
    space.steps[0]["end"], space.steps[0]["spot_top"] = len(choices), len(node) + 1
