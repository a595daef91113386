"""Where a pattern occurs, and which nodes can be added to its rightmost path."""

import numpy as np

from subdue_dist.runtime.compile import inner
from treemine.miners.injective.siblings import NOWHERE, gather, is_spare, place, settle
from treemine.miners.injective.space import Record, Space, Table, frontier, seek


@inner
def has_room(space: Space, spots: int) -> bool:
    if space.state.spot_top + spots > len(space.spots):
        space.state.overflow = True
    return not space.state.overflow


@inner
def climb(space: Space, child: int) -> None:
    """From the spots of a node on the rightmost path, list those of its parent."""
    spots, state, step = space.spots, space.state, space.steps[child]
    first, stop = np.int64(step.first), np.int64(step.stop)
    top = state.spot_top
    while first < stop:
        host, after = spots[first].host, first + 1
        while after < stop and spots[after].host == host:
            after += 1
        _adopt(spots[top], spots[host], host, child, first, after)
        spots[top].lowest = top
        top += 1
        if state.embedded and host + 1 < step.host_stop and spots[host + 1].node < spots[host].end:
            top = _climb_nested(space, top, step.host_stop)
        first = after
    parent = space.steps[step.parent]
    parent.first, parent.stop = state.spot_top, top
    state.work += stop - step.first + top - state.spot_top
    state.spot_top = top


@inner
def _adopt(spot: Record, host: Record, before: int, child: int, first: int, stop: int) -> None:
    spot.node, spot.end, spot.group, spot.host = host.node, host.end, host.group, host.host
    spot.before, spot.child, spot.first, spot.stop = before, child, first, stop


@inner
def _climb_nested(space: Space, top: int, host_stop: int) -> int:
    """Below the outermost host just listed, list the others that have room for the child too."""
    spots, ordered = space.spots, space.state.ordered
    begin = top - 1
    outer = spots[begin]
    index = outer.before + 1
    while index < host_stop and spots[index].node < outer.end:
        host = spots[index]
        start = frontier(spots, host) if ordered else host.node + 1
        first = seek(spots, np.int64(outer.first), np.int64(outer.stop), start)
        if first < outer.stop and spots[first].node < host.end:
            stop = seek(spots, first + 1, np.int64(outer.stop), np.int64(host.end))
            _adopt(spots[top], host, index, outer.child, first, stop)
            if (
                ordered
                or not host.before
                or place(space, gather(space, top, NOWHERE), NOWHERE, NOWHERE)
            ):
                top += 1
        index += 1
    space.state.work += 2 * (index - outer.before)
    _link_lowest(spots, begin, top)
    return top


@inner
def _link_lowest(spots: Table, first: int, stop: int) -> None:
    lowest = stop - 1
    for index in range(stop - 1, first - 1, -1):
        if spots[lowest].node >= spots[index].end:
            lowest = index
        spots[index].lowest = lowest


@inner
def count_supports(space: Space) -> None:
    """Set the pattern's two supports from the spots of its root."""
    spots, nodes, state, root = space.spots, space.nodes, space.state, space.steps[0]
    support, root_support, tree = 0, 0, -1
    for index in range(root.first, root.stop):
        node = nodes[spots[index].node]
        root_support += node.copies
        if node.tree != tree:
            support, tree = support + node.copies, node.tree
    state.support, state.root_support = support, root_support
    if state.embedded and not state.min_support:
        _weigh_groups(space)


@inner
def _weigh_groups(space: Space) -> None:
    """A node found under an outermost root may serve all the roots within that one."""
    end = 0
    for index in range(space.steps[0].first, space.steps[0].stop):
        spot = space.spots[index]
        if spot.node >= end:
            spot.group, end = spot.node, spot.end
            group = spot.node
            space.weights[group] = 0
        space.weights[group] += space.nodes[spot.node].copies


@inner
def add_choices(space: Space, parent: int, least: int, position: int) -> bool:
    """List the labels, from `least` on, that may be frequent as a new last child of `parent`.

    Return whether one of them is free under every spot of that node.
    """
    state, step = space.state, space.steps[parent]
    sighted, labels = _scan(space, step, least)
    has_room(space, sighted)
    threshold = state.min_support or state.min_root_support
    begin, everywhere = state.choice_top, False
    for index in range(labels):
        tally = space.tallies[space.touched[index]]
        tally.cursor = 0
        if tally.support >= threshold and not state.overflow:
            choice = space.choices[state.choice_top]
            choice.label, choice.parent, choice.host_stop = space.touched[index], parent, step.stop
            choice.first, choice.stop = state.spot_top, state.spot_top + tally.count
            tally.cursor, state.spot_top = choice.first, choice.stop
            state.choice_top += 1
            state.best_choice = max(state.best_choice, tally.support)
            everywhere |= tally.hosts == step.stop - step.first
        tally.count = 0
    if state.choice_top > begin:
        _file_sightings(space, sighted, position)
    if state.embedded:
        for index in range(begin, state.choice_top):
            choice = space.choices[index]
            _link_lowest(space.spots, np.int64(choice.first), np.int64(choice.stop))
    return everywhere


@inner
def _scan(space: Space, step: Record, least: int) -> tuple[int, int]:
    """Tally the free nodes under a step's spots. Return the numbers of nodes and of labels."""
    spots, nodes, sightings = space.spots, space.nodes, space.sightings
    embedded, ordered = space.state.embedded, space.state.ordered
    sighted, labels, covered = 0, 0, 0
    for host in range(step.first, step.stop):
        spot = spots[host]
        # What is free under a nested spot is free under the outermost one.
        if embedded and spot.node < covered:
            continue
        covered, begin = spot.end, sighted
        node = frontier(spots, spot) if ordered else spot.node + 1
        while node < covered:
            sightings[sighted].node, sightings[sighted].host = node, host
            sighted += nodes[node].label >= least
            node = node + 1 if embedded else nodes[node].end
        if not ordered and spot.before and sighted > begin:
            sighted = _drop_taken(space, begin, sighted)
        labels = _tally(space, spot.group, begin, sighted, labels)
    space.state.work += 2 * (step.stop - step.first) + sighted
    return sighted, labels


@inner
def _drop_taken(space: Space, begin: int, stop: int) -> int:
    """Of the sightings under one unordered spot, keep those that its children can do without."""
    nodes, sightings, embedded = space.nodes, space.sightings, space.state.embedded
    rival = NOWHERE if embedded else np.int64(nodes[sightings[begin].node].label)
    count = gather(space, np.int64(sightings[begin].host), rival)
    if not count:
        return stop
    settle(space, count)
    kept, spare_until = begin, 0
    for index in range(begin, stop):
        node = np.int64(sightings[index].node)
        if node < spare_until or is_spare(space, count, node, np.int64(nodes[node].end)):
            spare_until = max(spare_until, nodes[node].end)
            sightings[kept].node = node
            kept += 1
    space.state.work += (stop - begin) * count
    return kept


@inner
def _tally(space: Space, group: int, begin: int, stop: int, labels: int) -> int:
    for index in range(begin, stop):
        sighting = space.sightings[index]
        label = space.nodes[sighting.node].label
        tally = space.tallies[label]
        if not tally.count:
            space.touched[labels] = label
            labels += 1
            tally.support, tally.hosts, tally.group, tally.host = 0, 0, -1, 0
        tally.count += 1
        tally.support += space.weights[group] * (tally.group != group)
        tally.hosts += tally.host != sighting.host
        tally.group, tally.host = group, sighting.host
    return labels


@inner
def _file_sightings(space: Space, sighted: int, position: int) -> None:
    """Turn the sightings of the chosen labels into spots."""
    spots = space.spots
    for index in range(sighted):
        sighting = space.sightings[index]
        node = space.nodes[sighting.node]
        tally = space.tallies[node.label]
        if tally.cursor:
            spot = spots[tally.cursor]
            spot.node, spot.end, spot.host = sighting.node, node.end, sighting.host
            spot.group, spot.lowest = spots[sighting.host].group, tally.cursor
            spot.before, spot.child = 0, position
            tally.cursor += 1
    space.state.work += sighted
