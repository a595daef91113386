"""networkx graphs, arrays, and the formats whose vertices carry attributes."""

import json
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.formats import (
    GraphArrays,
    ReadOptions,
    load_graph,
    read_patterns,
    save_graph,
    to_networkx,
)
from subdue_dist.model.pattern import Edge, Pattern
from tests.formats.graphs import edges, random_graph, read, shape, vertices

CLASSES = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
SAVERS = {
    "a.graphml": nx.write_graphml,
    "a.gml": nx.write_gml,
    "a.json": lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
}
GRAPHML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n{}</graphml>'


def molecule(kind, names):
    graph = kind()
    for name, element in zip(names, "CCO", strict=True):
        graph.add_node(name, element=element, charge=0.5, serial=f"atom {name}")
    a, b, c = names
    graph.add_edges_from([(c, a), (a, b), (a, b), (b, b)], bond="single", weight=2)
    return graph


@pytest.mark.parametrize("kind", CLASSES)
def test_the_callers_nodes_and_directions_survive(kind):
    names = [(0, 1), object(), "7"]
    original = molecule(kind, names)
    graph = load_graph(original)
    assert vertices(graph) == list(zip(names, "CCO", strict=True))
    assert edges(graph) == [(u, v, "single", original.is_directed()) for u, v in original.edges()]


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("keep_name", [True, False])
def test_files_that_networkx_saves_equal_the_graph(tmp_path, kind, name, keep_name):
    original = molecule(kind, ["x", "é", "07"])
    SAVERS[name](original, tmp_path / name)
    path = (tmp_path / name).rename(tmp_path / (name if keep_name else "unnamed"))
    graph = load_graph(path)
    assert shape(graph) == shape(load_graph(original))
    assert graph.ids.tolist() == ["x", "é", "07"]


@pytest.mark.parametrize(
    ("option", "labels"),
    [
        (None, ["colour=red, size=1", "colour=red, size=1", 'colour="a,b"']),
        ("size", ["1", "1", "vertex"]),
        ("size,x", ["size=1, x=0.5", "size=1", "vertex"]),
        ("", ["vertex"] * 3),
    ],
)
def test_attributes_make_the_label(option, labels):
    original = nx.Graph()
    original.add_node(0, colour="red", size=1, x=0.5)
    original.add_node(1, size=1, colour="red")
    original.add_node(2, colour="a,b")
    graph = load_graph(original, ReadOptions(vertex_label=option))
    assert vertices(graph) == list(enumerate(labels))


def test_a_missing_attribute_is_refused_with_those_present():
    with pytest.raises(InputError, match=r"no edge has the attribute 'kind'.*'bond', 'weight'"):
        load_graph(molecule(nx.Graph, "abc"), ReadOptions(edge_label="kind"))


def test_a_list_gives_examples_with_signs_and_classes():
    graphs = [
        nx.DiGraph([(0, 1)], **{"class": 1}),
        nx.Graph([(0, 1)], positive=False, **{"class": 2}),
    ]
    graph = load_graph(graphs)
    assert edges(graph) == [(0, 1, "edge", True), (0, 1, "edge", False)]
    assert (graph.positive.tolist(), graph.classes) == ([True, False], ("1", "2"))
    assert shape(load_graph([load_graph(graphs[0]), graphs[1]])) == shape(graph)


@pytest.mark.parametrize("seed", range(20))
def test_to_networkx_and_back(seed):
    graph = random_graph(random.Random(seed), text_ids=seed % 2)
    back = load_graph(to_networkx(graph))
    assert (shape(back), back.ids.tolist()) == (shape(graph), graph.ids.tolist())


def test_a_pattern_of_mixed_directions_as_networkx():
    pattern = Pattern(("a", "b"), (Edge(0, 1, "x", True), Edge(0, 1, "y", False)))
    result = to_networkx(pattern)
    assert dict(result.nodes(data="label")) == {0: "a", 1: "b"}
    assert list(result.edges(data=True)) == [
        (0, 1, {"label": "x"}),
        (0, 1, {"label": "y", "directed": False}),
    ]
    assert read_patterns(result) == [pattern]


def test_arrays():
    graph = load_graph(GraphArrays(np.array([7, 5, 7]), [2, 0], [0, 1], ["x", "y"], [True, False]))
    assert vertices(graph) == [(0, "7"), (1, "5"), (2, "7")]
    assert edges(graph) == [(2, 0, "x", True), (0, 1, "y", False)]
    assert edges(load_graph(np.array([[30, 10]]))) == [(30, 10, "edge", True)]
    frame = pd.DataFrame({"sources": ["al", "bo"], "targets": ["bo", "cy"], "edge_labels": [1, 2]})
    assert edges(load_graph(dict(frame))) == [("al", "bo", "1", True), ("bo", "cy", "2", True)]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (GraphArrays(["a"], [0], [1]), "names vertex 1"),
        (GraphArrays(["a"], [-1], [0]), "names vertex -1"),
        (GraphArrays(["a"], [0.5], [0]), "integer positions"),
        (GraphArrays(["a"], [0], [0, 0]), "each of 1 edges"),
        (np.eye(3), r"shape \(edges, 2\)"),
        ({"nodes": []}, "need sources and targets"),
        (nx.Graph(), "no vertex"),
        (3, "a graph is a path"),
        ([], "a graph is a path"),
    ],
)
def test_what_is_no_graph_is_refused(source, cause):
    with pytest.raises((InputError, UsageError), match=cause):
        load_graph(source)


def test_python_subdue_json_labels_by_the_whole_dictionary(tmp_path):
    first = {"vertex": {"id": "1", "attributes": {"label": "a", "size": "2"}, "timestamp": "1"}}
    items = [
        first,
        {"edge": {"source": "1", "target": "2", "attributes": {"is": "x"}, "directed": "false"}},
        {"edge": {"source": "2", "target": "1", "attributes": {"is": "x"}, "directed": "True"}},
        {"vertex": {"id": "2", "attributes": {"label": "a"}}},
        first,
    ]
    graph, notes = read(tmp_path, "a.json", json.dumps(items))
    assert vertices(graph) == [(1, "label=a, size=2"), (2, "label=a")]
    assert edges(graph) == [(1, 2, "x", False), (2, 1, "x", True)]
    assert "timestamps are not used" in notes


def test_graphml_with_defaults_mixed_edges_and_several_graphs(tmp_path):
    body = """<key id="k" for="node" attr.name="kind"><default>é</default></key>
        <graph edgedefault="directed"><edge source="a" target="b" directed="false"/>
        <node id="a"><data key="k">x</data></node><node id="b"/><edge source="b" target="a"/>
        </graph>
        <graph edgedefault="undirected"><node id="a"/><edge source="a" target="a"/></graph>"""
    content = '<?xml version="1.0" encoding="ISO-8859-1"?>' + GRAPHML.format(body)
    graph, _ = read(tmp_path, "a.graphml", content.encode("latin-1"))
    assert vertices(graph) == [("a", "x"), ("b", "é"), ("a", "é")]
    assert graph.directed.tolist() == [False, True, False]


def test_gml_labels_that_repeat_are_labels_and_edges_may_be_parallel(tmp_path):
    nodes = 'node [ id 0 label "é" ] node [ id 1 label "é" ]'
    graph, _ = read(tmp_path, "a.gml", f"graph [ {nodes} {'edge [ source 0 target 1 ] ' * 2}]")
    assert vertices(graph) == [(0, "é"), (1, "é")]
    assert edges(graph) == [(0, 1, "edge", False)] * 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"nodes": [],\n"edges": [}', ":2: not valid JSON"),
        ("a.json", '{"nodes": [{"id": 1}], "links": [{"source": 1, "target": 2}]}', "vertex '2'"),
        ("a.json", '{"nodes": [{"id": 1, "label": "\\ud800"}], "links": []}', "surrogate"),
        ("a.json", '{"nodes": [{"id": "\\ud800"}], "links": []}', "surrogate"),
        ("a.json", '[{"vertex": {"id": 1}}, {"vertex": {}}]', "item 2"),
        (
            "a.graphml",
            GRAPHML.format('<graph>\n<edge source="a" target="a"/></graph>'),
            ":3: .*'a'",
        ),
        ("a.graphml", GRAPHML.format("<graph><hyperedge/></graph>"), ":2: <hyperedge>"),
        ("a.graphml", GRAPHML.format("<graph>"), ":2: not valid XML"),
        ("a.gml", "graph [\nnode [ id 1 ? ] ]", ":2: not valid GML"),
        ("a.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "undefined target 2"),
    ],
)
def test_faults_are_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)


@pytest.mark.parametrize(
    ("body", "labels", "edge_count"),
    [
        ("node [ id 0 ] edge [ source 0 target 0 weight 1e-05 ]", ["edge", "vertex"], 1),
        ("node [ id 0 size NaN ] node [ id 1 size -Inf ] node [ id 2 size 2E3 ]", ["vertex"], 0),
        ("Creator Gephi node [ id 0 label A ] node [ id 1 label A ]", ["A"], 0),
        ('comment "graph [\n\n#" node [ id 0 type "a\n b" ] # it\'s "odd\n', ["a\n b"], 0),
        ("node [ id 0 ]" + " edge [ source 0 target 0 ]" * 2, ["edge", "vertex"], 2),
    ],
)
def test_gml_as_igraph_and_gephi_write_it(tmp_path, body, labels, edge_count):
    graph, _ = read(tmp_path, "a.gml", f'Creator "x" graph [ {body} ]')
    assert (list(graph.labels), graph.edge_count) == (labels, edge_count)


def graphml_labels(tmp_path, keys, data):
    nodes = "".join(f'<node id="{n}">{each}</node>' for n, each in enumerate(data))
    graph, _ = read(tmp_path, "a.graphml", GRAPHML.format(f"{keys}<graph>{nodes}</graph>"))
    return [label for _, label in vertices(graph)]


@pytest.mark.parametrize(
    ("type", "texts", "labels"),
    [
        ("boolean", ["true", "1", "\n true ", "False"], ["True"] * 3 + ["False"]),
        ("int", ["7", " 07", "+7", ""], ["7"] * 3 + ["vertex"]),
        ("double", ["1.5", "1.50", "15e-1"], ["1.5"] * 3),
        ("string", ["7", "07"], ["7", "07"]),
    ],
)
def test_graphml_values_follow_their_types(tmp_path, type, texts, labels):
    key = f'<key id="k" for="node" attr.name="type" attr.type="{type}"/>'
    assert graphml_labels(tmp_path, key, [f'<data key="k">{t}</data>' for t in texts]) == labels


def test_labels_of_yed_and_tinkerpop(tmp_path):
    drawn = '<data key="d"><Shape><NodeLabel/><NodeLabel>pump<Model/></NodeLabel></Shape></data>'
    assert graphml_labels(tmp_path, "", [drawn]) == ["pump"]
    house = '<data key="labelV">house</data><data key="floors">2</data>'
    assert graphml_labels(tmp_path, "", [house] * 2) == ["house"] * 2


def test_a_nested_graph_has_its_own_direction(tmp_path):
    edge = '<edge source="x" target="g"/>'
    inner = f'<graph edgedefault="directed"><node id="x"/>{edge}</graph>'
    body = f'<graph edgedefault="undirected"><node id="g">{inner}</node>{edge}</graph>'
    assert read(tmp_path, "a.graphml", GRAPHML.format(body))[0].directed.tolist() == [True, False]


@pytest.mark.parametrize(
    ("ids", "facts", "ends"),
    [("kl", {}, ("k", "l")), ([1, 0], {}, (0, 1)), ([1, 0], [], (1, 0))],
)
def test_links_by_position(tmp_path, ids, facts, ends):
    nodes, links = [{"id": id} for id in ids], [{"source": 0, "target": 1}]
    document = {"graph": facts, "nodes": nodes, "links": links}
    graph, _ = read(tmp_path, "a.json", json.dumps(document))
    assert edges(graph) == [(*ends, "edge", False)]


def test_examples_keep_their_names(tmp_path):
    body = '<graph id="m7"><node id="a"/></graph><graph id="m2"><node id="a"/></graph>'
    assert read(tmp_path, "a.graphml", GRAPHML.format(body))[0].example_names == ("m7", "m2")
    named, plain = load_graph(nx.Graph([(0, 1)], name="é")), load_graph(nx.Graph([(0, 1)]))
    assert (plain.example_names, plain.fingerprint()) == (None, named.fingerprint())
    for name in ("b.graphml", "b.gml", "b.node-link.json"):
        save_graph(named, tmp_path / name)
        assert load_graph(tmp_path / name).example_names == ("é",)
