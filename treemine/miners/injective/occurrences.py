"""The occurrence lists of a pattern, under any match and order.

Each node on the pattern's rightmost path has a list of *occurrences*: the data nodes to which it
can map, each once. An occurrence points to those of its last child, and to the same node's
occurrence from before that child was added. So the lists hold all embeddings, however many, in
memory that is linear in the data for each pattern node.
"""

from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.list_tables import frontier, seek
from treemine.miners.injective.progress import NOWHERE, wide
from treemine.miners.injective.siblings import fill_slots, place
from treemine.miners.injective.state import Traversal


@inlined
def locate_parent(dfs: Traversal, slots: Table | None, child: int) -> None:
    """From the occurrences of a node on the rightmost path, list those of its parent."""
    tops, occurrences = dfs.tops, dfs.occurrences
    step = dfs.steps[child]
    first, stop = wide(step.first), wide(step.stop)
    top = tops.occurrence
    while first < stop:
        host, after = wide(occurrences[first].host), first + 1
        while after < stop and occurrences[after].host == host:
            after += 1
        _adopt(occurrences[top], occurrences[host], host, child, first, after)
        occurrences[top].lowest = top
        top += 1
        if (
            dfs.query.embedded
            and host + 1 < step.host_stop
            and occurrences[host + 1].node < occurrences[host].end
        ):
            top = _locate_nested(dfs, slots, top, step.host_stop)
        first = after
    parent = dfs.steps[step.parent]
    parent.first, parent.stop = tops.occurrence, top
    dfs.progress.work += stop - step.first + top - tops.occurrence
    tops.occurrence = top


@inner
def _adopt(occurrence: Row, host: Row, before: int, child: int, first: int, stop: int) -> None:
    occurrence.node, occurrence.end = host.node, host.end
    occurrence.group, occurrence.host = host.group, host.host
    occurrence.before, occurrence.child = before, child
    occurrence.first, occurrence.stop = first, stop


@inlined
def _locate_nested(dfs: Traversal, slots: Table | None, top: int, host_stop: int) -> int:
    """Below the outermost host just listed, list the others that have room for the child too."""
    occurrences = dfs.occurrences
    begin = top - 1
    outer = occurrences[begin]
    index = outer.before + 1
    while index < host_stop and occurrences[index].node < outer.end:
        host = occurrences[index]
        start = frontier(occurrences, host) if slots is None else host.node + 1
        first = seek(occurrences, wide(outer.first), wide(outer.stop), start)
        if first < outer.stop and occurrences[first].node < host.end:
            stop = seek(occurrences, first + 1, wide(outer.stop), wide(host.end))
            _adopt(occurrences[top], host, index, wide(outer.child), first, stop)
            if not host.before or _has_room(dfs, slots, top):
                top += 1
        index += 1
    dfs.progress.work += 2 * (index - outer.before)
    link_lowest(occurrences, begin, top)
    return top


@inlined
def _has_room(dfs: Traversal, slots: Table | None, occurrence: int) -> bool:
    """Whether an occurrence's children can all be placed. Ordered ones are known to fit."""
    if slots is None:
        return True
    count = fill_slots(dfs.steps, dfs.occurrences, slots, occurrence, NOWHERE)
    return place(dfs.progress, dfs.occurrences, slots, count, NOWHERE, NOWHERE)


@inner
def link_lowest(occurrences: Table, first: int, stop: int) -> None:
    lowest = stop - 1
    for index in range(stop - 1, first - 1, -1):
        if occurrences[lowest].node >= occurrences[index].end:
            lowest = index
        occurrences[index].lowest = lowest


@inlined
def release_unused(dfs: Traversal) -> None:
    """Free the occurrences of the nodes above all choices' parents, if that is worth the move.

    On a long path they would otherwise take memory that grows with the cube of its length.
    """
    tops, choices, occurrences = dfs.tops, dfs.choices, dfs.occurrences
    step, highest = dfs.steps[dfs.progress.position], choices[tops.choice - 1].parent
    needed = step.occurrence_top if highest == dfs.progress.position else dfs.steps[highest].stop
    first = choices[step.end].first
    shift = first - needed
    if shift <= tops.occurrence - first:
        return
    for index in range(first, tops.occurrence):
        occurrences[index - shift] = occurrences[index]
        occurrences[index - shift].lowest -= shift
    for index in range(step.end, tops.choice):
        choices[index].first -= shift
        choices[index].stop -= shift
    tops.occurrence -= shift
