"""One reading holds for a graph, its patterns, and whatever its classifier is given."""

import json
import random
import sqlite3
from contextlib import closing
from dataclasses import replace

import networkx as nx
import pytest

import subdue_dist
from subdue_dist.cli import main
from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.notes import InputWarning
from subdue_dist.formats import ReadOptions, load_graph, read_patterns, save_graph, to_networkx


def molecule(elements, charges="000", **facts):
    graph = nx.Graph(**facts)
    for node, (element, charge) in enumerate(zip(elements, charges, strict=False)):
        graph.add_node(node, element=element, charge=f"q{charge}")
    nx.add_path(graph, graph)
    return graph


def random_molecule(rng, size):
    """Attributes that vary in the whole are often constant, unique or absent in a piece."""
    graph = nx.DiGraph()
    for node in range(size):
        graph.add_node(f"n{node}", element=rng.choice("CONSP"), name=f"atom {rng.random()}")
        if rng.random() < 0.5:
            graph.nodes[f"n{node}"]["charge"] = rng.choice(["plus", "minus"])
        if node:
            ring = {"ring": "yes"} if rng.random() < 0.3 else {}
            graph.add_edge(f"n{rng.randrange(node)}", f"n{node}", bond=rng.choice("sdt"), **ring)
    return graph


def piece_of(graph, rng):
    nodes = {*rng.choice(list(graph.edges))}
    for _ in range(rng.randrange(3)):
        nodes |= {*rng.choice([edge for edge in graph.edges if nodes & {*edge}])}
    return graph.subgraph(nodes).copy()


def subdue_json(graph, path):
    items = [
        {"vertex": {"id": node, "attributes": {k: v for k, v in own.items() if k != "name"}}}
        for node, own in graph.nodes(data=True)
    ]
    items += [
        {"edge": {"source": a, "target": b, "attributes": own}}
        for a, b, own in graph.edges(data=True)
    ]
    path.write_text(json.dumps(items))


def labelled_gml(graph, path):
    number = {node: place for place, node in enumerate(graph)}
    lines = [f'node [ id {number[n]} label "{e}" ]' for n, e in graph.nodes(data="element")]
    lines += [f"edge [ source {number[a]} target {number[b]} ]" for a, b in graph.edges]
    path.write_text("\n".join(["graph [", *lines, "]"]))


def edge_table(graph, path):
    rows = [f"{a},{b},{bond}" for a, b, bond in graph.edges(data="bond")]
    path.write_text("\n".join(rows))
    return {"columns": "1,2,3"}


def two_tables(graph, path):
    rows = [f"{a}\t{b}\t{bond}\tx" for a, b, bond in graph.edges(data="bond")]
    path.write_text("\n".join(["source\ttarget\tbond\tremark", *rows]))
    rows = [f"{node}\tx\t{element}" for node, element in graph.nodes(data="element")]
    (beside := path.with_suffix(".vertices.tsv")).write_text("\n".join(["id\tlab\telement", *rows]))
    return {"edge_label": "bond", "vertices": beside, "vertex_label": "element"}


def atom_rows(graph):
    parents = {child: parent for parent, child in graph.edges}
    return [
        (node, parents.get(node), own["element"], 10 + int(own["name"][-4:]))
        for node, own in graph.nodes(data=True)
    ]


def database(graph, path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(
            "create table atoms (id text primary key, parent references atoms(id), element, mass)"
        )
        connection.executemany("insert into atoms values (?, ?, ?, ?)", atom_rows(graph))
    return {"bins": 3}


def folder(graph, path):
    path.mkdir()
    rows = (",".join(str(cell or "") for cell in row) for row in atom_rows(graph))
    (path / "atoms.csv").write_text("\n".join(["id,parent_atom_id,element,mass", *rows]))
    return {"bins": 3}


SAVERS = {
    "graphml": nx.write_graphml,
    "gml": nx.write_gml,
    "labelled.gml": labelled_gml,
    "json": subdue_json,
    "node-link.json": lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
    "edgelist": nx.write_edgelist,
    "csv": edge_table,
    "tsv": two_tables,
    "sqlite": database,
    "tables": folder,
    "networkx": None,
}


def saved(graph, format, path):
    """The source, and the options that a user would give for it."""
    if format == "networkx":
        return graph, {}
    path = path.with_suffix(f".{format}")
    options = SAVERS[format](graph, path)
    return path, options if isinstance(options, dict) else {}


@pytest.mark.parametrize("format", SAVERS)
def test_a_piece_saved_alone_is_found_in_its_graph(tmp_path, format):
    for seed in range(8):
        rng = random.Random(seed)
        whole = random_molecule(rng, rng.choice([6, 30]))
        graph, options = saved(whole, format, tmp_path / f"graph{seed}")
        piece, _ = saved(piece_of(whole, rng), format, tmp_path / f"piece{seed}")
        assert subdue_dist.find(piece, graph, **options).instances, seed


@pytest.mark.parametrize("format", SAVERS)
def test_an_example_gets_one_class_alone_and_in_a_batch(tmp_path, format):
    rng = random.Random(format)
    graphs = [random_molecule(rng, rng.choice([2, 3, 5])) for _ in range(16)]
    sources = [saved(each, format, tmp_path / f"g{n}") for n, each in enumerate(graphs)]
    batch, options = [source for source, _ in sources], sources[0][1]
    if "vertices" in options:
        # The others take the table of vertices that lies beside them.
        first = load_graph(batch[0], **options)
        alike = ReadOptions().like(first.reading, first.labels, "example")
        training = load_graph(batch, alike)
    else:
        training = load_graph(batch, **options)
    classes = tuple(str("d" in dict(g.edges["n0", "n1"]).values() or len(g) > 3) for g in graphs)
    learned = subdue_dist.train(replace(training, classes=classes), penalty=0)
    learned.classifier.save(model := tmp_path / "model.json")
    together = subdue_dist.classify(model, batch).predicted
    assert len(set(together)) == 2
    assert together == subdue_dist.classify(learned, training).predicted
    assert together == [subdue_dist.classify(model, each).predicted[0] for each in batch]


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize("options", [{}, {"vertex_label": "element"}])
def test_a_molecule_alone_in_its_file_keeps_its_class(tmp_path, format, options):
    examples = [molecule("CON", **{"class": "toxic"}), molecule("COS", **{"class": "safe"})] * 10
    subdue_dist.train(examples, **options).classifier.save(path := tmp_path / "model.json")
    document = json.loads(path.read_text())
    assert document["format"] == 2
    if format == 1:
        del document["classifier"]["reading"]
        path.write_text(json.dumps(document | {"format": 1}))
    for elements, expected in ("CON", "toxic"), ("COS", "safe"):
        assert subdue_dist.classify(path, molecule(elements)).predicted == [expected]


def test_ranges_without_their_bins_are_refused(tmp_path):
    path, options = saved(random_molecule(random.Random(0), 9), "sqlite", tmp_path / "a")
    classifier = subdue_dist.Classifier.any_of([subdue_dist.Pattern(("1..2",), ())])
    with pytest.raises(UsageError, match="learn it again"):
        subdue_dist.classify(classifier, path, **options)


def test_a_classifier_keeps_the_options_of_its_training(tmp_path):
    ring, chain = (nx.DiGraph(shape, **{"class": name}) for name, shape in SHAPES.items())
    nx.set_edge_attributes(ring, "x", "label")
    learned = subdue_dist.train([ring, chain] * 8, directed=False, edge_label="")
    turned = nx.DiGraph([(0, 1), (0, 2), (1, 2)])
    nx.set_edge_attributes(turned, "y", "label")
    save_graph(load_graph(turned), path := tmp_path / "a.csv")
    assert subdue_dist.classify(learned, [path, chain]).predicted == ["ring", "chain"]


SHAPES = {"ring": [(0, 1), (1, 2), (2, 0)], "chain": [(0, 1), (1, 2)]}


def test_examples_whose_attributes_have_other_names_are_refused():
    examples = [molecule("CON", **{"class": "toxic"}), molecule("COS", **{"class": "safe"})] * 10
    other = nx.path_graph(3)
    nx.set_node_attributes(other, "Xe", "symbol")
    with pytest.raises(InputError, match=r"no vertex has the attribute 'charge'.*--vertex-label"):
        subdue_dist.classify(subdue_dist.train(examples), other)


def test_a_list_of_files_is_read_as_one_set(tmp_path):
    graphs = [molecule("CON"), molecule("COS")]
    graphs[1].nodes[0]["isotope"] = "heavy"
    paths = [saved(each, "graphml", tmp_path / str(n))[0] for n, each in enumerate(graphs)]
    for order in slice(None), slice(None, None, -1):
        assert load_graph(paths[order]).fingerprint() == load_graph(graphs[order]).fingerprint()


def test_match_tells_small_graphs_apart(tmp_path):
    for name, elements in ("a.gml", "CON"), ("b.gml", "CSP"):
        labelled_gml(molecule(elements), tmp_path / name)
    assert subdue_dist.match(tmp_path / "a.gml", tmp_path / "b.gml").cost == 2
    assert subdue_dist.match(molecule("CON"), molecule("CSP")).cost == 2
    marked = molecule("CON")
    marked.nodes[0]["isotope"] = 14
    for pair in (marked, molecule("CON")), (molecule("CON"), marked):
        assert subdue_dist.match(*pair).cost == 1
    for pair in (nx.path_graph(3), marked), (marked, nx.path_graph(3)):
        assert subdue_dist.match(*pair).cost == 3


@pytest.mark.parametrize("name", ["a.g", "a.gspan", "a.gml", "a.graphml", "a.json", "a.csv"])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_a_substructure_is_found_in_whatever_format_it_is_saved(tmp_path, name, kind):
    graph = nx.disjoint_union_all([kind(molecule("CON", "001")) for _ in range(5)])
    best = subdue_dist.discover(graph).substructures[0]
    save_graph(load_graph(best.pattern), tmp_path / name)
    for pattern in tmp_path / name, to_networkx(best.pattern):
        assert len(subdue_dist.find(pattern, graph).instances) == 5


def test_background_knowledge_is_read_as_the_graph_is():
    graph = nx.disjoint_union_all([molecule("CON") for _ in range(8)])
    piece = molecule("CO")
    nx.set_node_attributes(piece, "drawn by hand", "comment")
    found = subdue_dist.discover(graph, ps=piece)
    assert len(found.derivation.levels[0].substructure.instances) == 8


def test_a_pattern_that_lacks_part_of_the_label_is_pointed_out():
    pattern = molecule("CO")
    for _, own in pattern.nodes(data=True):
        del own["charge"]
    with pytest.warns(InputWarning, match="'charge', which the pattern lacks"):
        assert not subdue_dist.find(pattern, molecule("CON")).instances
    assert subdue_dist.find(pattern, molecule("CON"), vertex_label="element").instances


def test_what_commands_write_serves_as_patterns(tmp_path):
    save_graph(load_graph([nx.DiGraph(molecule("CON"))] * 4), graph := tmp_path / "graph.g")
    runs = {
        "listed.jsonl": ["frequent", graph, "--min-support", "4", "--out"],
        "listed.csv": ["frequent", graph, "--min-support", "4", "--out"],
        "listed.gspan": ["frequent", graph, "--min-support", "4", "--out"],
        "frequent.json": ["frequent", graph, "--json"],
        "best.g": ["discover", graph, "--out"],
        "discover.json": ["discover", graph, "--json"],
        "find.json": ["find", tmp_path / "best.g", graph, "--json"],
        "cluster.json": ["cluster", graph, "--json"],
        "grammar.json": ["grammar", graph, "--json"],
    }
    for name, arguments in runs.items():
        path = tmp_path / name
        assert main([*map(str, arguments), str(path)]) == 0
        found = subdue_dist.find(path, graph).substructures
        assert len(found) == len(read_patterns(path)) > 0
        assert all(len(each.instances) >= 4 for each in found), name
        assert subdue_dist.classify(path, graph).predicted == ["positive"] * 4
    with pytest.raises(InputError, match="is a result"):
        load_graph(tmp_path / "discover.json")


@pytest.mark.parametrize("size", [5, 25])
@pytest.mark.parametrize("name", ["a.gml", "a.graphml"])
def test_match_counts_labels_that_never_repeat(tmp_path, name, size):
    paths = []
    for last in "pq":
        graph = nx.path_graph(size)
        for node, word in enumerate([*(f"w{i}" for i in range(size - 1)), last]):
            graph.nodes[node].update(word=word, x=0.5)
        paths.append(tmp_path / f"{last}{name}")
        (nx.write_gml if name == "a.gml" else nx.write_graphml)(graph, paths[-1])
    assert subdue_dist.match(*paths).cost == 1


def test_a_page_made_later_reads_the_graph_as_its_classifier_did(tmp_path):
    rows = [
        nx.node_link_data(nx.path_graph(2), edges="links") | {"graph": {"class": kind}}
        for kind in "pq" * 4
    ]
    for row in rows:
        for node in row["nodes"]:
            node |= {"label": "UNUSED", "element": row["graph"]["class"]}
    data, page = tmp_path / "a.json", tmp_path / "a.html"
    data.write_text(json.dumps(rows))
    training = subdue_dist.train(data, vertex_label="element", penalty=0)
    for result in (training, subdue_dist.classify(training, data)):
        subdue_dist.write_html(result, page, graph=data, vertex_label="element")
        told = page.read_text()
        subdue_dist.write_html(result, page, graph=data)
        assert page.read_text() == told
