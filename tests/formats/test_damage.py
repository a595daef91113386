"""Damaged files give a graph or a located error, and oversized ones a refusal."""

import gzip
import random
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from subdue_dist.common.errors import InputError
from subdue_dist.common.io import files
from subdue_dist.formats import load, load_graph, save_graph, source
from subdue_dist.formats.tables.sheet import MAX_COLUMNS
from tests.formats.graphs import random_graph, read
from tests.formats.test_folders import SHOP, TU
from tests.formats.test_molecules import sdf
from tests.formats.test_rdf import TURTLE

pytestmark = pytest.mark.filterwarnings("ignore::subdue_dist.common.io.notes.InputWarning")

ROUNDS = 300
SPLINTERS = [
    *(bytes([byte]) for byte in b"\"'\n\r\t ,;%/#-0[]{}<>:\0\xff"),
    *(b"XN\n", b"t # -1\n", b"9" * 30, b"null", b"[]", b"{}", b"[ ]", b"id", b"label", b"source"),
]


def mutated(data, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 1, 5, 30, len(data)])
        elsewhere = rng.randrange(len(data) + 1)
        insert = rng.choice([b"", rng.choice(SPLINTERS), data[elsewhere : elsewhere + 20]])
        data = data[:start] + insert + data[end:]
    return data


def check_outcome(path):
    """Return whether the input was read."""
    try:
        graph = load_graph(path)
    except InputError as error:
        assert str(error).startswith(str(path))
        assert "\n" not in str(error)
        return False
    assert list(graph.labels) == sorted(set(graph.labels))
    assert {*graph.vertex_label, *graph.edge_label} == set(range(len(graph.labels)))
    assert len(graph.ids) == graph.example_start[-1] == graph.vertex_count
    assert set(np.append(graph.source, graph.target)) <= set(range(graph.vertex_count))
    assert (graph.example_of(graph.source) == graph.example_of(graph.target)).all()
    return True


@pytest.mark.parametrize(
    "name", ["a.g", "a.gspan", "a.csv", "a.tsv", "a.json", "a.node-link.json", "a.graphml", "a.gml"]
)
def test_mutated_files(tmp_path, name):
    rng, path, outcomes = random.Random(name), tmp_path / name, set()
    for round in range(ROUNDS):
        if round % 20 == 0:
            (tmp_path / name.replace("a.", "a.vertices.")).unlink(missing_ok=True)
            save_graph(random_graph(rng), path)
            data = path.read_bytes()
        path.write_bytes(mutated(data, rng))
        outcomes.add(check_outcome(path))
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.smi", b"CC(=O)[O-] one\nc1ccccc1 two\n"),
        ("a.csv", b"smiles,class\nCC(=O)[O-],a\nc1ccccc1,b\n"),
        ("a.sdf", sdf().encode()),
        ("a.sdf", sdf(3000).encode()),
        ("a.smarts", b"C(=[O+0])-[O-]\nc:[n+]\n"),
        ("a.ttl", TURTLE.encode()),
        ("a.nt", b'<a:a> <a:b> _:c .\n_:c <a:b> "d"@en .\n'),
        ("a.parquet", pd.DataFrame({"from": [1, 2], "to": [2, 3], "type": "a"}).to_parquet()),
    ],
    ids=range(8),
)
def test_mutated_files_of_the_extras(tmp_path, name, data):
    rng, path, outcomes = random.Random(name), tmp_path / name, set()
    for _ in range(ROUNDS):
        path.write_bytes(mutated(data, rng))
        outcomes.add(check_outcome(path))
    assert outcomes == {True, False}


def test_mutated_networkx_edge_lists(tmp_path):
    rng, path, outcomes = random.Random(1), tmp_path / "a.edgelist", set()
    for _ in range(ROUNDS):
        path.write_bytes(mutated(b"1 2 {}\n2 b {'kind': ['x', {1: 2}], 'weight': 1.5}\n", rng))
        outcomes.add(check_outcome(path))
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    "files", [TU, {"users.csv": "id,age,boss_id\n1,3,2\n2,4,", "likes.csv": "user_id,to_id\n1,2"}]
)
def test_mutated_folders(tmp_path, files):
    rng, outcomes = random.Random(1), set()
    for _ in range(ROUNDS):
        damaged = rng.choice(list(files))
        for name, text in files.items():
            data = text.encode()
            (tmp_path / name).write_bytes(mutated(data, rng) if name == damaged else data)
        outcomes.add(check_outcome(tmp_path))
    assert outcomes == {True, False}


def test_mutated_databases(tmp_path):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript("PRAGMA page_size = 512;" + SHOP)
        data = connection.serialize()
    rng, outcomes = random.Random(1), set()
    filled = [place for place, byte in enumerate(data) if byte]
    for _ in range(ROUNDS):
        damaged = bytearray(data)
        damaged[rng.choice(filled)] = rng.randrange(256)
        (tmp_path / "a.db").write_bytes(damaged)
        outcomes.add(check_outcome(tmp_path / "a.db"))
    assert outcomes == {True, False}


NESTED = {
    "a.json": lambda n: '{"nodes": [{"label": %s}], "links": []}' % ("[" * n + "]" * n),
    "a.gml": lambda n: f"graph [ node [ id 1 {'a [ ' * n}{'] ' * n}] ]",
    "a.graphml": lambda n: (
        f'<graphml><graph><node id="1">{"<a>" * n}{"</a>" * n}</node></graph></graphml>'
    ),
}


@pytest.mark.parametrize("name", NESTED)
def test_nesting(tmp_path, name):
    assert read(tmp_path, name, NESTED[name](100))[0].vertex_count == 1
    with pytest.raises(InputError, match=r"nested too deeply|depth"):
        read(tmp_path, name, NESTED[name](100_000))


def with_entities(declarations):
    node = '<node id="1"><data key="label">&e9;</data></node>'
    return f"<!DOCTYPE graphml [{declarations}]><graphml><graph>{node}</graph></graphml>"


def test_xml_entities_neither_multiply_nor_reach_other_files(tmp_path):
    assert read(tmp_path, "a.graphml", with_entities('<!ENTITY e9 "a">'))[0].labels == ("a",)
    laughs = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    with pytest.raises(InputError, match=r"amplification|loop"):
        read(tmp_path, "a.graphml", with_entities(f'<!ENTITY e0 "ha">{laughs}'))
    (tmp_path / "other").write_text("private")
    with pytest.raises(InputError, match="not defined"):
        read(tmp_path, "a.graphml", with_entities(f'<!ENTITY e9 SYSTEM "{tmp_path}/other">'))


def test_long_lines_and_cells_and_wide_tables(tmp_path):
    longest = "a" * (source.MAX_LINE - 10)
    assert read(tmp_path, "a.g", f"v 1 {longest}\n")[0].labels == (longest,)
    assert longest in read(tmp_path, "a.csv", f"from,to,label\n1,2,{longest}\n")[0].labels
    with pytest.raises(InputError, match=":2: the line is longer"):
        read(tmp_path, "a.g", f"v 1 a\nv 2 {longest * 2}\n")
    with pytest.raises(InputError, match=":2: a quotation mark is left open"):
        read(tmp_path, "a.csv", 'from,to\n"' + "1,2\n" * source.MAX_LINE + '",2')
    with pytest.raises(InputError, match="more than 2,000 columns"):
        read(tmp_path, "a.csv", "from,to,label" + ",x" * MAX_COLUMNS)


@pytest.mark.parametrize(
    ("limit", "name", "message"),
    [("MAX_DOCUMENT", "a.json", "may hold 1,000 bytes"), ("MAX_LINES", "a.g", "1,000 lines")],
)
def test_limits_apply_to_the_unpacked_size(tmp_path, monkeypatch, limit, name, message):
    monkeypatch.setattr(source, limit, 1000)
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, gzip.compress(b"\n" * 2000))


@pytest.mark.parametrize("name", ["a.g", "a.csv", "a.json"])
def test_a_gzip_bomb_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "_ALWAYS_UNPACKED", 1 << 20)
    with pytest.raises(InputError, match="swells more than 300 times"):
        read(tmp_path, name, gzip.compress((b"1,2\n" if "csv" in name else b"v 1 a\n") * 700_000))


def test_the_limit_on_vertices(tmp_path, monkeypatch):
    monkeypatch.setattr(load, "MAX_VERTICES", 2)
    assert read(tmp_path, "a.csv", "1,2\n")[0].vertex_count == 2
    with pytest.raises(InputError, match="2 vertices at most"):
        read(tmp_path, "a.csv", "1,2\n2,3\n")
