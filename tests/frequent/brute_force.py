"""Frequent subgraphs straight from the definitions, with networkx to tell which are the same."""

import random
from collections import defaultdict
from dataclasses import dataclass, field, replace

import networkx as nx
import numpy as np

from subdue_dist.model.pattern import Edge, Pattern
from tests.definitions import make_graph


def graph_of(examples):
    """Each example's ids are the positions of its own vertices."""
    ids = np.concatenate([np.arange(len(example.vertices)) for example in examples])
    return replace(make_graph(examples), ids=ids)


def random_examples(seed):
    """A few small mixed multigraphs. They share a core, so that large subgraphs are frequent."""
    rng = random.Random(seed)
    size, vertex_labels = rng.randint(2, 7), rng.choice(["a", "a", "ab", "abc"])
    edge_labels, directed = rng.choice(["x", "x", "xy"]), rng.choice([0, 0, 0.5, 1])
    loops = rng.choice([0, 0.2])

    def edge():
        ends = [rng.randrange(size)] * 2 if rng.random() < loops else rng.sample(range(size), 2)
        return Edge(*ends, rng.choice(edge_labels), rng.random() < directed)

    labels, core = rng.choices(vertex_labels, k=size), [edge() for _ in range(5)]
    examples = []
    for _ in range(rng.randint(1, 4)):
        edges = [each for each in core if rng.random() < 0.8]
        edges += [edge() for _ in range(rng.randint(0, 7 - len(edges)))]
        place = rng.sample(range(size), size)
        moved = (Edge(place[source], place[target], *rest) for source, target, *rest in edges)
        examples.append(Pattern(tuple(labels[place.index(v)] for v in range(size)), tuple(moved)))
    return examples


def shape(labels, edges):
    """A plain graph that is isomorphic to another's just when the two multigraphs are."""
    graph = nx.Graph()
    for index, (source, target, label, directed) in enumerate(edges):
        graph.add_node(("edge", index), label=f"edge {label} {directed} {source == target}")
        for end, way in ((source, "from"), (target, "to")):
            graph.add_node(end, label=f"vertex {labels[end]}")
            graph.add_edge(("edge", index), end, label=way if directed else "")
    return graph


def place(edges):
    """What tells an occurrence from another. Like parallel edges are not told apart."""
    return tuple(sorted((*(e[:2] if e[3] else sorted(e[:2])), *e[2:]) for e in edges))


@dataclass(eq=False)
class Class:
    graph: nx.Graph
    vertices: int
    edges: int
    places: set = field(default_factory=set)
    larger: set = field(default_factory=set)

    @property
    def examples(self):
        return tuple(sorted({example for example, _ in self.places}))


class BruteForce:
    """Every connected set of edges of every example, sorted into isomorphism classes."""

    def __init__(self, examples):
        self._buckets, self._seen = defaultdict(list), {}
        for number, example in enumerate(examples):
            self._add_example(number, example)

    def _add_example(self, number, example):
        edges = example.edges
        level = {frozenset([index]): [] for index in range(len(edges))}
        while level:
            following = defaultdict(list)
            for chosen, smaller in level.items():
                own = [edges[index] for index in chosen]
                found = self.class_of(example.vertices, own)
                found.places.add((number, place(own)))
                for each in smaller:
                    each.larger.add(found)
                ends = {end for edge in own for end in edge[:2]}
                for index, edge in enumerate(edges):
                    if index not in chosen and ends & set(edge[:2]):
                        following[chosen | {index}].append(found)
            level = following

    def class_of(self, labels, edges):
        key = labels, place(edges)
        if key not in self._seen:
            self._seen[key] = self._classify(shape(labels, edges), len(edges))
        return self._seen[key]

    def _classify(self, graph, edges):
        degrees = sorted((label, graph.degree[node]) for node, label in graph.nodes(data="label"))
        bucket = self._buckets[tuple(degrees)]
        for known in bucket:
            if nx.is_isomorphic(known.graph, graph, dict.__eq__, dict.__eq__):
                return known
        bucket.append(Class(graph, len(graph) - edges, edges))
        return bucket[-1]

    def answer(self, min_support, keep="frequent", minsize=1, maxsize=99, max_edges=99):
        def is_kept(each):
            support = len(each.examples)
            rival = max((len(other.examples) for other in each.larger), default=0)
            limit = {"frequent": rival + 1, "closed": support, "maximal": min_support}[keep]
            fits = minsize <= each.vertices <= maxsize and each.edges <= max_edges
            return support >= min_support and rival < limit and fits

        return {each for bucket in self._buckets.values() for each in bucket if is_kept(each)}

    def check(self, subgraphs, **query):
        """Assert that these are the answer, each once, with the right examples and occurrences."""
        classes = [self.class_of(each.pattern.vertices, each.pattern.edges) for each in subgraphs]
        assert len(set(classes)) == len(classes)
        assert set(classes) == self.answer(**query)
        for subgraph, expected in zip(subgraphs, classes, strict=True):
            assert subgraph.examples == expected.examples
            if subgraph.occurrences:
                assert subgraph.occurrences.complete
                assert sorted(places(subgraph)) == sorted(expected.places)


def places(subgraph):
    for example, ids in subgraph.occurrences.instances:
        yield example, place((ids[s], ids[t], *rest) for s, t, *rest in subgraph.pattern.edges)
