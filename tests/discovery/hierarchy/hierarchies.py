"""Compression, written plainly. It replays a JSON result on the input and checks every step.

A graph here is a dict from (example, id) to label, in order, and a Counter of edges.
"""

import json
from collections import Counter
from dataclasses import replace
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from subdue_dist import expand
from subdue_dist.common.io.json_file import write_json
from tests import definitions as plain
from tests.definitions import lg


class Plain(NamedTuple):
    vertices: dict
    edges: Counter

    @property
    def labels(self):
        return {*self.vertices.values(), *(edge[2] for edge in self.edges)}

    def only(self, examples):
        return Plain(
            {name: label for name, label in self.vertices.items() if name[0] in examples},
            Counter({edge: n for edge, n in self.edges.items() if edge[0][0] in examples}),
        )

    def length(self, labels, measure):
        if measure == "size":
            return len(self.vertices) + self.edges.total()
        number = {name: place for place, name in enumerate(self.vertices)}
        edges = list(plain.mapped_edges(self.edges.elements(), number).elements())
        return plain.description_length(len(number), edges, labels)


def edge(source, target, label, directed):
    ends = (source, target) if directed else sorted((source, target), key=repr)
    return (*ends, label, directed)


def as_plain(graph):
    examples = graph.example_of(np.arange(graph.vertex_count)).tolist()
    names, whole = list(zip(examples, graph.ids.tolist(), strict=True)), plain.as_pattern(graph)
    edges = Counter(edge(names[s], names[t], *rest) for s, t, *rest in whole.edges)
    return Plain(dict(zip(names, whole.vertices, strict=True)), edges)


def listed_edges(listed):
    return Counter(
        edge((e["example"], e["source"]), (e["example"], e["target"]), e["label"], e["directed"])
        for e in listed
    )


def as_json(result):
    with TemporaryDirectory() as folder:
        write_json(result.to_fields(), Path(folder, "result.json"))
        return json.loads(Path(folder, "result.json").read_text())


def copy_graph(found, example, copy):
    """What a copy claims to be."""
    labels, edges = dict(enumerate(found["vertices"])), dict(enumerate(found["edges"]))
    for variable, value in zip(found.get("variables", []), copy.get("values", []), strict=True):
        assert value in variable["labels"]
        labels[variable["vertex"]] = value
    for edit in copy.get("edits", []):
        action, kind = edit["edit"].split()
        table, index = (labels, edit["vertex"]) if kind == "vertex" else (edges, edit["edge"])
        if action == "remove":
            del table[index]
        else:
            table[index] = edit["label"] if kind == "vertex" else table.get(index, {}) | edit
    names = [(example, id_) for id_ in copy["vertices"]]
    return Plain(
        {names[vertex]: label for vertex, label in labels.items()},
        Counter(
            edge(names[e["source"]], names[e["target"]], e["label"], e["directed"])
            for e in edges.values()
        ),
    )


def compressed(graph, found, label="new", overlap_label="overlap"):
    """The compressed graph, the outside edges and the links."""
    holders, first_copy, own, new = {}, {}, Counter(), {}
    for number, instance in enumerate(found["instances"]):
        name = instance["example"], instance.get("id", f"new {number}")
        new[name] = label
        for place, copy in enumerate(instance.get("copies", [instance])):
            vertices, edges = copy_graph(found, instance["example"], copy)
            assert vertices.items() <= graph.vertices.items() and edges <= graph.edges
            own |= edges
            for vertex in vertices:
                holders.setdefault(vertex, {})[name] = None
                first_copy.setdefault(vertex, (name, place))
    edges, outside, links = Counter(), Counter(), Counter()
    for old in (graph.edges - own).elements():
        source, target, *rest = old
        (tail, *tails), (head, *heads) = (holders.get(end, [end]) for end in (source, target))
        if (
            rest[0] == found.get("link")
            and tail == head
            and first_copy.get(source) != first_copy.get(target)
        ):
            links[old] += 1
            continue
        if source in holders or target in holders:
            outside[old] += 1
        pairs = [(tail, head), *((t, head) for t in tails), *((tail, h) for h in heads)]
        edges.update(edge(*pair, *rest) for pair in pairs)
    edges.update(
        {
            edge(one, other, overlap_label, False)
            for one, *others in holders.values()
            for other in others
        }
    )
    vertices = new | {name: each for name, each in graph.vertices.items() if name not in holders}
    return Plain(dict(sorted(vertices.items(), key=lambda item: item[0][0])), edges), outside, links


def value(graph, found, positives, measure):
    examples = {example for example, _ in graph.vertices}
    if measure == "setcover":
        holders = {instance["example"] for instance in found["instances"]}
        return sum((each in holders) == (each in positives) for each in examples) / len(examples)
    labels, variables = len(graph.labels), found.get("variables", [])
    size, edges = len(found["vertices"]), [tuple(each.values()) for each in found["edges"]]
    loop = [(0, 0, found["link"], True)] if "link" in found else []
    own = Plain(dict.fromkeys(range(size)), Counter(edges + loop)).length(labels, measure)
    own += sum(len(each["labels"]) for each in variables) * (lg(labels) if measure == "mdl" else 1)
    after, _, _ = compressed(graph, found)
    lengths = []
    for side in (examples & positives, examples - positives):
        part = after.only(side)
        length = part.length(labels + 1 + ("overlap" in after.labels), measure)
        copies = [
            c for i in found["instances"] if i["example"] in side for c in i.get("copies", [i])
        ]
        edits = sum(copy.get("cost", 0) for copy in copies)
        if measure == "mdl":
            ends = sum(part.vertices[end] == "new" for e in part.edges.elements() for end in e[:2])
            length += ends * lg(size) + edits * (lg(size + len(edges)) + lg(labels) + 2)
            length += sum("cost" in copy for copy in copies)
            length += len(copies) * sum(lg(len(each["labels"])) for each in variables)
        else:
            length += edits + len(copies) * len(variables)
        lengths.append((graph.only(side).length(labels, measure), length))
    (positive, positive_after), (negative, negative_after) = lengths
    return (positive + negative) / (own + positive_after + negative - min(negative_after, negative))


def check_result(graph, result):
    """Replay every level, and expand the result. Returns the kinds of detail that it had."""
    document = as_json(result)
    derivation, measure = document["derivation"], document["settings"]["eval"]
    current, positives = as_plain(graph), {*np.flatnonzero(graph.positive).tolist()}
    within = {name: {name[1]} for name in current.vertices}
    iterations, seen = iter(document.get("iterations", [])), set()

    def check_values(substructures):
        for found in substructures:
            assert isclose(found["value"], value(current, found, positives, measure))

    for level in derivation["levels"]:
        if not level["predefined"]:
            check_values([level, *next(iterations, {}).get("substructures", [])])
        assert level["label"] not in {*graph.labels, *current.labels}
        current, outside, links = compressed(current, level, level["label"], level["overlap_label"])
        assert (outside, links) == (listed_edges(level["outside"]), listed_edges(level["links"]))
        for instance in level["instances"]:
            example, ids = instance["example"], set(instance["vertices"]) - {None}
            assert (example, instance["id"]) not in within
            within[example, instance["id"]] = {v for id_ in ids for v in within[example, id_]}
            assert within[example, instance["id"]] == set(instance.get("input_vertices", ids))
            seen |= {"edits"} if instance.get("cost") else set()
        seen |= {
            kind
            for kind in ("overlap_label", "links", "variables", "predefined")
            if level.get(kind)
        }
    for iteration in iterations if measure == "setcover" else ():
        check_values(iteration["substructures"])
        for best in iteration["substructures"][:1]:
            covered = positives & {instance["example"] for instance in best["instances"]}
            current = current.only(set(range(graph.example_count)) - covered)
    last = derivation["graph"]
    assert [((v["example"], v["id"]), v["label"]) for v in last["vertices"]] == [
        *current.vertices.items()
    ]
    assert listed_edges(last["edges"]) == current.edges
    check_same(expand(document), graph)
    return seen


def check_same(one, other):
    assert list(as_plain(one).vertices.items()) == list(as_plain(other).vertices.items())
    assert as_plain(one).edges == as_plain(other).edges
    assert (one.positive.tolist(), one.classes) == (other.positive.tolist(), other.classes)


def disguised(graph):
    """With labels and ids like those that compression makes."""
    names = {"a": "OVERLAP_2", "b": "PS_SUB_1", "c": "SUB_1", "x": "SUB_3", "y": "VAR_1", "z": "z"}
    ids = np.array([f"SUB_4#{id_}" for id_ in graph.ids.tolist()], object)
    return replace(graph, labels=tuple(map(names.get, graph.labels)), ids=ids)
