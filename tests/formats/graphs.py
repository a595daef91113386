"""Graphs as plain data, for comparing and for making at random."""

from collections import Counter

import numpy as np

from subdue_dist.formats import ReadOptions, load_graph
from subdue_dist.model.graph import Graph

AWKWARD = [
    *("a", "b", "New York", "é", "日本", "02", "2", "1.0", "1.5", "-1", "1e5", "inf", "0x1F"),
    *("50%", "//x", "#x", 'say "hi"', '"', "a,b", "a;b", "a\tb", " pad ", "<&>", "[", "\\n"),
    *("=1+1", "'=1", "+", "@x", "'x", "source", "12345678901234567890"),
]


def vertices(graph):
    return list(zip(graph.ids.tolist(), (graph.labels[i] for i in graph.vertex_label), strict=True))


def edges(graph):
    """Each edge as (id, id, label, directed), in order."""
    ids = graph.ids.tolist()
    columns = zip(graph.source, graph.target, graph.edge_label, graph.directed, strict=True)
    return [(ids[u], ids[v], graph.labels[label], bool(way)) for u, v, label, way in columns]


def shape(graph):
    """All that the search sees: not the ids, the order of edges, or an undirected edge's way."""
    columns = (graph.source, graph.target, graph.edge_label, graph.directed)
    return {
        "labels": graph.labels,
        "vertices": graph.vertex_label.tolist(),
        "edges": Counter(
            (*((u, v) if directed else sorted((u, v))), label, directed)
            for u, v, label, directed in zip(*(column.tolist() for column in columns), strict=True)
        ),
        "examples": graph.example_start.tolist(),
        "positive": graph.positive.tolist(),
    }


def read(folder, name, content, **options):
    """The graph in a file with this content, and the notes as one text."""
    path, notes = folder / name, []
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_graph(path, ReadOptions(**options), notes.append), "\n".join(notes)


def random_graph(rng, directions=None, text_ids=False):
    """A few examples with awkward labels, self-loops, parallel edges and lone vertices."""
    directions = directions or rng.choice([[True], [False], [True, False]])
    starts, ids, links = [0], [], []
    for _ in range(rng.choice([1, 1, 3])):
        size = rng.randint(1, 6)
        members = range(starts[-1], starts[-1] + size)
        starts.append(members.stop)
        ids += rng.sample(AWKWARD[:6] + AWKWARD[13:] if text_ids else range(-3, 40), size)
        links += [rng.choices(members, k=2) for _ in range(rng.randint(0, 8))]
    names = rng.choices(AWKWARD, k=len(ids) + len(links))
    labels = sorted(set(names))
    codes = np.array([labels.index(name) for name in names], np.int32)
    source, target = np.array(links, np.int32).reshape(-1, 2).T
    return Graph(
        labels=tuple(labels),
        vertex_label=codes[: len(ids)],
        source=source,
        target=target,
        edge_label=codes[len(ids) :],
        directed=np.array(rng.choices(directions, k=len(links)), bool),
        example_start=np.array(starts),
        positive=np.array([rng.random() < 0.8 for _ in starts[1:]]),
        ids=np.array(ids, object if text_ids else np.int64),
    )
