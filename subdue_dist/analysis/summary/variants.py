"""Which patterns of a summary are much like an earlier one, and are reported under it."""

from collections.abc import Hashable, Sequence

from subdue_dist.model.steps import Steps, arcs, children, half_edges
from subdue_dist.model.typed_graph import TypedGraph

_MANY_FEATURES = 6


def variants(patterns: Sequence[Steps], edges: TypedGraph) -> list[int | None]:
    """For each pattern, the earlier one that it is a variant of. That one is no variant itself.

    A variant has at least half of its features in common with it. If it has a cycle, the shortest
    cycles of the two are equally long, or they have many features in common.
    """
    features = [_features(steps, edges) for steps in patterns]
    girths = [_girth(steps, edges) for steps in patterns]
    found: list[int | None] = []
    for own, girth in zip(features, girths, strict=True):
        shared = {}
        for index, other in enumerate(features[: len(found)]):
            common = len(own & other)
            is_telling = common > 1 or edges.is_forest or own <= other or other <= own
            is_shaped_alike = girth in (None, girths[index]) or common >= _MANY_FEATURES
            if 2 * common >= len(own) and is_telling and is_shaped_alike and found[index] is None:
                shared[index] = common
        found.append(max(shared, key=shared.__getitem__, default=None))
    return found


def _features(steps: Steps, edges: TypedGraph) -> set[Hashable]:
    """Each edge type, and a looser view of it: a child's label, or the labels that it joins."""
    types, to_values, features = edges.types, edges.to_values, set[Hashable]()
    for kind in _structure(steps, edges):
        source, target = int(types.source_label[kind]), int(types.target_label[kind])
        if to_values[2 * kind] or to_values[2 * kind + 1]:
            holder = source if to_values[2 * kind] else target
            features.add(("value", holder, int(types.label[kind])))
            continue
        features.add(kind)
        if edges.is_forest:
            features.add(("child", target))
        elif source != target:
            features.add(("ends", source, target))
    return features


def _structure(steps: Steps, edges: TypedGraph) -> set[int]:
    """The edge types, but for those to a lone leaf of a tree, such as a tag's word."""
    if not edges.is_forest:
        return {kind for _, _, kind in arcs(steps)}
    below = children(steps)
    return {
        kind
        for parent, _, kind in arcs(steps)
        if len(below[parent]) > 1 or not edges.to_leaves[2 * kind]
    }


def _girth(steps: Steps, edges: TypedGraph) -> int | None:
    """The length of the shortest cycle. Each cycle has a step that adds no vertex."""
    own, lengths, known = half_edges(steps, edges), [], 1
    for near, _, far, _, _ in steps:
        if far < known:
            first = [other for _, other in own[near]]
            first.remove(far)
            length, reached, frontier = 2, {near}, set(first) - {near}
            while far != near and far not in frontier:
                reached |= frontier
                frontier = {other for vertex in frontier for _, other in own[vertex]} - reached
                length += 1
            lengths.append(1 if far == near else length)
        known = max(known, far + 1)
    return min(lengths, default=None)
