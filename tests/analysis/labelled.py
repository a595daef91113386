"""Labelled examples, in which planted motifs decide the class."""

import random
from dataclasses import replace

from subdue_dist.model.pattern import Edge, Pattern
from tests import definitions as plain


def sparse(rng, size, cycles, labels="ab"):
    """Connected and undirected, with few labels, so that small patterns are everywhere."""
    ends = {(rng.randrange(max(vertex - 3, 0), vertex), vertex) for vertex in range(1, size)}
    while len(ends) < size - 1 + cycles:
        first = rng.randrange(size - 2)
        ends.add((first, rng.randrange(first + 2, min(first + 7, size))))
    edges = tuple(Edge(*pair, "-", False) for pair in sorted(ends))
    return Pattern(tuple(rng.choices(labels, k=size)), edges)


def cycle(labels):
    size = len(labels)
    return Pattern(tuple(labels), tuple(Edge(n, (n + 1) % size, "-", False) for n in range(size)))


def joined(rng, host, motifs):
    for motif in motifs:
        size = len(host.vertices)
        bridge = Edge(rng.randrange(size), size + rng.randrange(len(motif.vertices)), "-", False)
        moved = (Edge(s + size, t + size, *rest) for s, t, *rest in motif.edges)
        host = Pattern(host.vertices + motif.vertices, (*host.edges, *moved, bridge))
    return host


def with_pendants(pattern):
    """Each vertex gets a leaf that says nothing."""
    size = len(pattern.vertices)
    pendants = (Edge(vertex, size + vertex, "is", True) for vertex in range(size))
    return Pattern(pattern.vertices + ("thing",) * size, (*pattern.edges, *pendants))


def labelled(examples, classes):
    return replace(plain.make_graph(examples), classes=tuple(classes))


def one_motif(seed, count=20, size=8, labels="ab", pendants=False):
    """Positives with a motif, and negatives with a random graph of its size in its place."""
    rng = random.Random(seed)
    motif = sparse(rng, size, 2, labels)
    extras = [motif] * count + [sparse(rng, size, 2, labels) for _ in range(count)]
    examples = [joined(rng, sparse(rng, 30, 4, labels), [extra]) for extra in extras]
    examples = [*map(with_pendants, examples)] if pendants else examples
    return plain.make_graph(examples, [True] * count + [False] * count), motif


def by_rule(seed, count, rule, noise=0.0, size=6):
    """`rule` gives the class from which of three motifs were planted."""
    rng = random.Random(seed)
    motifs = [sparse(rng, size, 1, "abc") for _ in range(3)]
    examples, classes = [], []
    for _ in range(count):
        has = [rng.random() < 0.5 for _ in motifs]
        extras = [
            m if it else sparse(rng, size, 1, "abc") for m, it in zip(motifs, has, strict=True)
        ]
        examples.append(joined(rng, sparse(rng, 8, 1, "abc"), extras))
        classes.append(str(rule(*has)))
    names = sorted(set(classes))
    return labelled(examples, [rng.choice(names) if rng.random() < noise else c for c in classes])


def by_number(seed, count, least=3):
    """The class is whether an example has `least` copies of a triangle."""
    rng = random.Random(seed)
    triangle = cycle("abc")
    copies = [rng.randint(1, 2 * least - 2) for _ in range(count)]
    examples = [joined(rng, sparse(rng, 20, 0, "abc"), [triangle] * each) for each in copies]
    return labelled(examples, ["many" if each >= least else "few" for each in copies])
