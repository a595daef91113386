"""The code of docs/methods/summaries.md, counted in whole numbers, and the rebuilding of an input.

An edge is (source, target, label, directed). A pattern is (labels, edges, instances).
"""

from collections import Counter
from itertools import combinations
from math import comb, factorial, log2, perm, prod


def normal(edges):
    """As a multiset, in which an undirected edge has no first end."""
    return Counter((*((u, v) if d else sorted((u, v))), x, d) for u, v, x, d in edges)


def rebuilt(patterns, left):
    """The edges that a summary stands for, and the label that it gives to each vertex in it."""
    edges, labelled = list(left), set()
    for labels, own, instances in patterns:
        for image in instances:
            assert len(set(image)) == len(labels)
            labelled.update(zip(image, labels, strict=True))
            edges += [(image[u], image[v], x, d) for u, v, x, d in own]
    return normal(edges), labelled


def gamma(number):
    return 2 * int(log2(number)) + 1


def multiset(places, count):
    return log2(comb(places + count - 1, count)) if count else 0


def places(labels, edges, vertex_labels, ordered):
    """The ways to put a pattern on the vertices, but for swaps of its twins."""
    choices = Counter(vertex_labels)
    ways = prod(perm(choices[label], count) for label, count in Counter(labels).items())
    twins = [{vertex} for vertex in range(len(labels))]
    for a, b in combinations(range(len(labels)), 2):
        swap = {a: b, b: a}
        swapped = [(swap.get(u, u), swap.get(v, v), x, d) for u, v, x, d in edges]
        if not ordered and labels[a] == labels[b] and normal(swapped) == normal(edges):
            twins[a].add(b)
            twins[b].add(a)
    return ways // prod(factorial(len(each)) for each in set(map(frozenset, twins)))


def as_pattern(edge, vertex_labels):
    u, v, label, directed = edge
    ends = [vertex_labels[u]] if u == v else [vertex_labels[u], vertex_labels[v]]
    return tuple(ends if directed else sorted(ends)), ((0, len(ends) - 1, label, directed),)


def length(vertex_labels, patterns, left, is_forest=False, ordered=False):
    edges = rebuilt(patterns, left)[0]
    labels = max(len(set(vertex_labels)), 1)
    kinds = max(len({(x, d, u == v) for u, v, x, d in edges}), 1)
    bits = gamma(len(vertex_labels) + 1) + len(vertex_labels) * log2(labels) + 1
    groups = Counter(as_pattern(edge, vertex_labels) for edge in left)
    bits += gamma(len(groups) + 1) + multiset(labels * labels * kinds, len(groups))
    counted = [(*pattern, count) for pattern, count in groups.items()]
    for own_labels, own, instances in patterns:
        size, closing = len(own_labels), len(own) - len(own_labels) + 1
        bits += 1 + gamma(size) + log2(labels**size * factorial(size - 1) * kinds ** len(own))
        if not is_forest:
            bits += size - 1 + gamma(closing + 1) + 2 * closing * log2(size)
        counted.append((own_labels, own, len(instances)))
    for own_labels, own, count in counted:
        bits += gamma(count) + multiset(places(own_labels, own, vertex_labels, ordered), count)
    if ordered:
        bits += _orders(edges.elements())
        bits -= sum(len(instances) * _orders(own) for _, own, instances in patterns)
    return bits


def _orders(edges):
    return sum(log2(factorial(size)) for size in Counter(edge[0] for edge in edges).values())
