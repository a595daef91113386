"""Where a pattern occurs, under any match and order, and which nodes can be added to it.

For each node on the pattern's rightmost path there is a list of *spots*: the data nodes that can
play it, each of them once. A spot points to the spots of its last child and to its own earlier
self, from before that child was added. So the lists pack all embeddings, however many, into a
space that is linear in the data for each pattern node.
"""

from subdue_dist.common.jit.compile import inlined, inner
from treemine.miners.injective.siblings import are_alike, gather, is_spare, place, settle
from treemine.miners.injective.space import (
    NOWHERE,
    Record,
    Space,
    Table,
    can_go_on,
    frontier,
    seek,
    wide,
)


@inlined
def climb(space: Space, child: int) -> None:
    """From the spots of a node on the rightmost path, list those of its parent."""
    spots, state, step = space.spots, space.state, space.steps[child]
    first, stop = wide(step.first), wide(step.stop)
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


@inlined
def _climb_nested(space: Space, top: int, host_stop: int) -> int:
    """Below the outermost host just listed, list the others that have room for the child too."""
    spots, ordered = space.spots, space.state.ordered
    begin = top - 1
    outer = spots[begin]
    index = outer.before + 1
    while index < host_stop and spots[index].node < outer.end:
        host = spots[index]
        start = frontier(spots, host) if ordered else host.node + 1
        first = seek(spots, wide(outer.first), wide(outer.stop), start)
        if first < outer.stop and spots[first].node < host.end:
            stop = seek(spots, first + 1, wide(outer.stop), wide(host.end))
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


@inlined
def release_unused(space: Space) -> None:
    """Give back the spots of the nodes above all choices' parents, if they are worth the move.

    On a long path they would otherwise take memory that grows with the cube of its length.
    """
    state, spots = space.state, space.spots
    step, highest = space.steps[state.position], space.choices[state.choice_top - 1].parent
    needed = step.spot_top if highest == state.position else space.steps[highest].stop
    first = space.choices[step.end].first
    shift = first - needed
    if shift <= state.spot_top - first:
        return
    for index in range(first, state.spot_top):
        spots[index - shift] = spots[index]
        spots[index - shift].lowest -= shift
    for index in range(step.end, state.choice_top):
        space.choices[index].first -= shift
        space.choices[index].stop -= shift
    state.spot_top -= shift


@inner
def weigh_groups(space: Space) -> None:
    """A node found under an outermost root may serve all the roots within that one."""
    end = 0
    for index in range(space.steps[0].first, space.steps[0].stop):
        spot = space.spots[index]
        if spot.node >= end:
            spot.group, end = spot.node, spot.end
            group = spot.node
            space.weights[group] = 0
        space.weights[group] += space.nodes[spot.node].copies


@inlined
def add_choices(space: Space, parent: int, least: int) -> bool:
    """List the labels, from `least` on, that may be frequent as a new last child of `parent`.

    Return whether one of them is free under every spot of that node.
    """
    state, step = space.state, space.steps[parent]
    if not can_go_on(state, space.lists, state.list_top + len(space.nodes) + 1):
        return False
    top, labels = _scan(space, step, least)
    can_go_on(state, space.spots, state.spot_top + top - state.list_top)
    threshold = state.min_support or state.min_root_support
    begin, everywhere = state.choice_top, False
    for index in range(labels):
        tally = space.tallies[space.touched[index]]
        tally.cursor = 0
        if tally.support >= threshold and not state.halted:
            _add_choice(space, parent, space.touched[index])
            everywhere |= tally.hosts == step.stop - step.first
        tally.count = 0
    if state.choice_top > begin:
        _file_free_nodes(space, step)
    if state.embedded:
        for index in range(begin, state.choice_top):
            choice = space.choices[index]
            _link_lowest(space.spots, wide(choice.first), wide(choice.stop))
    return everywhere


@inlined
def _add_choice(space: Space, parent: int, label: int) -> None:
    state, tally, choice = space.state, space.tallies[label], space.choices[space.state.choice_top]
    choice.label, choice.parent, choice.host_stop = label, parent, space.steps[parent].stop
    choice.first, choice.stop = state.spot_top, state.spot_top + tally.count
    tally.cursor, state.spot_top = choice.first, choice.stop
    state.choice_top += 1
    # One measure was counted, and embedded roots only from above. The visit will count both.
    if not state.min_root_support or not (state.min_support or state.embedded):
        state.extended = True
        state.absorbed |= tally.support == (
            state.support if state.min_support else state.root_support
        )


@inlined
def _scan(space: Space, step: Record, least: int) -> tuple[int, int]:
    """List and tally the free nodes of a step's spots. Return the new top, and how many labels.

    A node is listed as twice its number, plus one if some unordered child could be in its way.
    """
    spots, state = space.spots, space.state
    top, labels, covered = wide(state.list_top), 0, 0
    for host in range(step.first, step.stop):
        spot = spots[host]
        spot.free_first = top
        # What is free under a nested spot is free under the outermost one.
        if not state.embedded or spot.node >= covered:
            covered = spot.end
            if not spot.before:
                top = _list_below(space, spot, least, top)
            elif state.ordered:
                top = _list_to_the_right(space, spot, top)
            else:
                top = _list_spare(space, host, least, top)
        spot.free_stop = top
        labels = _tally(space, host, labels)
    state.work += 2 * (step.stop - step.first) + top - state.list_top
    return top, labels


@inlined
def _list_below(space: Space, spot: Record, least: int, top: int) -> int:
    nodes, node, end, embedded = space.nodes, spot.node + 1, spot.end, space.state.embedded
    while node < end:
        space.lists[top] = 2 * node
        top += nodes[node].label >= least
        node = node + 1 if embedded else nodes[node].end
    return top


@inlined
def _list_to_the_right(space: Space, spot: Record, top: int) -> int:
    before, start = space.spots[spot.before], 2 * frontier(space.spots, spot)
    for index in range(before.free_first, before.free_stop):
        space.lists[top] = space.lists[index]
        top += space.lists[index] >= start
    return top


@inlined
def _list_spare(space: Space, host: int, least: int, top: int) -> int:
    """Of the nodes that were free before the last child came, list those that still are."""
    spots, lists, spot = space.spots, space.lists, space.spots[host]
    before, settled, spare_until = spots[spot.before], 0, 0
    member, tested, was_spare = spots[spot.first].lowest, wide(spot.node), False
    first_end, last_node = spots[member].end, spots[spot.stop - 1].node
    for index in range(before.free_first, before.free_stop):
        node, contested = wide(lists[index]) >> 1, lists[index] & 1
        end = wide(space.nodes[node].end)
        if space.nodes[node].label < least or (node < first_end and last_node < end):
            continue
        if contested and node >= spare_until:
            if not settled:
                rivals = NOWHERE if space.state.embedded else wide(space.nodes[node].label)
                settled = gather(space, host, rivals)
                settle(space, settled)
            if not are_alike(space.nodes, node, tested):
                tested, was_spare = node, is_spare(space, settled, node, end)
            if not was_spare:
                continue
            spare_until = end
        while spots[member].end <= node and member + 1 < spot.stop:
            member = spots[member + 1].lowest
        lists[top] = lists[index] | (node < spots[member].end and spots[member].node < end)
        top += 1
    space.state.work += before.free_stop - before.free_first
    return top


@inlined
def _tally(space: Space, host: int, labels: int) -> int:
    spot = space.spots[host]
    group, weight = spot.group, space.weights[spot.group]
    for index in range(spot.free_first, spot.free_stop):
        label = space.nodes[space.lists[index] >> 1].label
        tally = space.tallies[label]
        if not tally.count:
            space.touched[labels] = label
            labels += 1
            tally.support, tally.hosts, tally.group, tally.host = 0, 0, -1, 0
        tally.count += 1
        tally.support += weight * (tally.group != group)
        tally.hosts += tally.host != host
        tally.group, tally.host = group, host
    return labels


@inlined
def _file_free_nodes(space: Space, step: Record) -> None:
    """Make a spot of each free node with a chosen label, and strike the others from the lists."""
    spots, lists, top = space.spots, space.lists, wide(space.state.list_top)
    for index in range(step.first, step.stop):
        host = spots[index]
        first, host.free_first = host.free_first, top
        for entry in range(first, host.free_stop):
            node = wide(lists[entry]) >> 1
            tally = space.tallies[space.nodes[node].label]
            if tally.cursor:
                spot = spots[tally.cursor]
                spot.node, spot.end, spot.group = node, space.nodes[node].end, host.group
                spot.host, spot.before, spot.lowest = index, 0, tally.cursor
                spot.child = space.state.position + 1
                tally.cursor += 1
                lists[top] = lists[entry]
                top += 1
        host.free_stop = top
    space.state.work += 2 * (top - space.state.list_top)
    space.state.list_top = top
