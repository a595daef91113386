"""Which patterns of a summary are much like an earlier one, and are reported under it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from subdue_dist.model.steps import Steps, arcs, children, half_edges
from subdue_dist.model.typed_graph import TypedGraph

_MANY_FEATURES = 6


def variants(patterns: Sequence[Steps], graph: TypedGraph) -> list[int | None]:
    """For each pattern, the earlier one that it is a variant of. That one is no variant itself.

    A variant has at least half of its features in common with it. In a graph, one common feature
    counts only if either has no other. If it has a cycle, the shortest cycles of the two are
    equally long, or they have many features in common.
    """
    features = [_features(steps, graph) for steps in patterns]
    girths = [None if graph.is_forest else _girth(steps, graph) for steps in patterns]
    found: list[int | None] = []
    heads_with: defaultdict[Hashable, list[int]] = defaultdict(list)
    for own, girth in zip(features, girths, strict=True):
        shared = Counter(index for feature in own for index in heads_with[feature])
        alike = [
            index
            for index, common in shared.items()
            if 2 * common >= len(own)
            and (common > 1 or graph.is_forest or 1 in (len(own), len(features[index])))
            and (girth in (None, girths[index]) or common >= _MANY_FEATURES)
        ]
        for feature in () if alike else own:
            heads_with[feature].append(len(found))
        found.append(max(sorted(alike), key=shared.__getitem__, default=None))
    return found


def _features(steps: Steps, graph: TypedGraph) -> set[Hashable]:
    """Each edge type, and a looser view of it: a child's label, or the labels that it joins."""
    types, to_values, features = graph.types, graph.to_values, set[Hashable]()
    for edge_type in _structure(steps, graph):
        source, target = int(types.source_label[edge_type]), int(types.target_label[edge_type])
        if to_values[2 * edge_type] or to_values[2 * edge_type + 1]:
            label = source if to_values[2 * edge_type] else target
            features.add(("value", label, int(types.label[edge_type])))
            continue
        features.add(edge_type)
        if graph.is_forest:
            features.add(("child", target))
        elif source != target:
            features.add(("ends", source, target))
    return features


def _structure(steps: Steps, graph: TypedGraph) -> set[int]:
    """The edge types, but for those to a lone leaf of a tree, such as a tag's word."""
    if not graph.is_forest:
        return {edge_type for _, _, edge_type in arcs(steps)}
    below = children(steps)
    return {
        edge_type
        for parent, _, edge_type in arcs(steps)
        if len(below[parent]) > 1 or not graph.to_leaves[2 * edge_type]
    }


def _girth(steps: Steps, graph: TypedGraph) -> int | None:
    """The length of the shortest cycle. Each cycle has a step that adds no vertex."""
    own, lengths, known = half_edges(steps, graph), [], 1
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
