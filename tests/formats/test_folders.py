"""TU folders, databases and folders of tables."""

import csv
import gzip
import shutil
import sqlite3
from contextlib import closing

import pytest

import subdue_dist
from subdue_dist.common.errors import InputError
from subdue_dist.formats import ReadOptions, load_graph
from tests.formats.graphs import edges, vertices

TU = {
    "X_A.txt": "1, 2\n2, 1\n2, 2\n4, 3\n3, 4\n4, 3\n",
    "X_graph_indicator.txt": "1\n1\n2\n2\n",
    "X_graph_labels.txt": "1\n-1\n",
    "X_node_labels.txt": "0\n1\n0\n0\n",
    "X_edge_labels.txt": "5\n5\n6\n5\n5\n5\n",
}
SHOP = """
    CREATE TABLE customers (id INTEGER PRIMARY KEY, city TEXT, manager_id REFERENCES Customers);
    CREATE TABLE products (product_id TEXT PRIMARY KEY, price REAL);
    CREATE TABLE likes (customer_id REFERENCES customers(ID), product_id REFERENCES products);
    INSERT INTO customers VALUES (1, 'Zürich', NULL), (2, NULL, 1);
    INSERT INTO products VALUES ('007', 1.5);
    INSERT INTO likes VALUES (2, '007');
"""
SHOP_VERTICES = [
    ("customers:1", "customers"),
    ("customers:2", "customers"),
    ("products:007", "products"),
    ("customers:1.city", "Zürich"),
    ("products:007.price", "1.5"),
]
SHOP_EDGES = [
    ("customers:2", "customers:1", "manager_id", True),
    ("customers:1", "customers:1.city", "city", True),
    ("customers:2", "products:007", "likes", True),
    ("products:007", "products:007.price", "price", True),
]


def loaded(path, **options):
    notes = []
    return load_graph(path, ReadOptions(**options), notes.append), "\n".join(notes)


def folder(path, files, **options):
    for name, content in files.items():
        (path / name).write_text(content)
    return loaded(path, **options)


def database(path, script, **options):
    with closing(sqlite3.connect(path / "a ?#.db")) as connection:
        connection.executescript(script)
    return loaded(path / "a ?#.db", **options)


def test_tu_edges_listed_both_ways_count_once(tmp_path):
    graph, _ = folder(tmp_path, TU, positive="-1")
    assert vertices(graph) == [(1, "0"), (2, "1"), (3, "0"), (4, "0")]
    assert [edge[:3] for edge in edges(graph)] == [
        (1, 2, "5"),
        (2, 2, "6"),
        (4, 3, "5"),
    ]
    assert not graph.directed.any()
    assert (graph.classes, graph.positive.tolist()) == (("1", "-1"), [False, True])
    assert loaded(tmp_path, directed=True)[0].directed.tolist() == [True] * 5


README = """Node labels were converted to integer values using this map:

Component 0:
\t0\tC
\t1\tCl

Class labels were converted to integer values using this map:

\t1\ttoxic
\t-1\tsafe
"""


def test_tu_labels_are_decoded_on_request_and_then_for_whatever_goes_with_them(tmp_path):
    plain, notes = folder(tmp_path, TU | {"X_label_readme.txt": README})
    assert (plain.labels, "--decode" in notes) == (("0", "1", "5", "6"), True)
    graph, _ = loaded(tmp_path, decode=True)
    assert vertices(graph) == [(1, "C"), (2, "Cl"), (3, "C"), (4, "C")]
    assert graph.classes == ("toxic", "safe")
    model = subdue_dist.train(tmp_path, decode=True)
    assert set(subdue_dist.classify(model, tmp_path).confusion) == {"toxic", "safe"}
    with pytest.raises(InputError, match="no name for '1'"):
        folder(tmp_path, {"X_label_readme.txt": README.replace("1\tCl", "2\tCl")}, decode=True)


def test_tu_labels_are_optional_and_other_files_are_named(tmp_path):
    graph, notes = folder(tmp_path, dict(list(TU.items())[:2]) | {"X_node_attributes.txt": "1"})
    assert (graph.labels, graph.classes) == (("edge", "vertex"), None)
    assert "X_node_attributes.txt is not used" in notes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X_A.txt": "1, 2\n2, 5"}, "X_A.txt:2: expected a whole number from 1 to 4"),
        ({"X_A.txt": "1, 2\n2, 3"}, "X_A.txt:2: the edge joins two graphs"),
        ({"X_node_labels.txt": "1"}, "expected 4 labels"),
        ({"X_graph_indicator.txt": "1\nx"}, "indicator.txt:2"),
    ],
)
def test_tu_faults(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        folder(tmp_path, TU | change)


def test_rows_values_keys_and_link_tables(tmp_path):
    graph, notes = database(tmp_path, SHOP)
    assert (vertices(graph), edges(graph)) == (SHOP_VERTICES, SHOP_EDGES)
    assert "customers: 2 rows as vertices; key id; manager_id -> customers; values city" in notes
    assert "likes: 1 of 1 rows as edges from customers (customer_id) to products" in notes


def test_a_gzipped_database_and_a_live_one(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as writer:
        writer.executescript("PRAGMA journal_mode = WAL;" + SHOP)
        assert edges(load_graph(tmp_path / "a.db")) == SHOP_EDGES
    (tmp_path / "a.gz").write_bytes(gzip.compress((tmp_path / "a.db").read_bytes()))
    assert edges(load_graph(tmp_path / "a.gz")) == SHOP_EDGES


@pytest.mark.parametrize("delimiter", ",;")
def test_the_same_tables_as_csv_files_give_the_same_graph(tmp_path, delimiter):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(SHOP)
        for name in ("customers", "products", "likes"):
            rows = connection.execute(f"SELECT * FROM {name}")
            with (tmp_path / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
                header = [column[0] for column in rows.description]
                csv.writer(file, delimiter=delimiter).writerows([["Export"], [], header, *rows])
    graph, _ = loaded(tmp_path)
    assert (vertices(graph), edges(graph)) == (SHOP_VERTICES, SHOP_EDGES)


def test_keys_are_found_by_name_and_stray_ids_are_no_labels(tmp_path):
    files = {
        "Categories.csv": "CategoryID,Name\n1,toys\n2,food",
        "staff.csv": "emp_id,paid\n1,yes\n2,no",
        "sales.csv": "main_category_id,emp_id,till_id,category\n2,1,1,1\n9,1,1,1",
    }
    with pytest.raises(InputError, match=r"till_id could refer to Categories, staff or no table"):
        folder(tmp_path, files)
    linked, _ = loaded(tmp_path, foreign_keys=["sales.till_id=staff"])
    assert ("sales:1", "staff:1", "till_id", True) in edges(linked)
    graph, notes = loaded(tmp_path, foreign_keys=["sales.till_id="])
    assert [edge[1:3] for edge in edges(graph) if edge[0] == "sales:1"] == [
        ("Categories:2", "main_category_id"),
        ("staff:1", "emp_id"),
        ("Categories:1", "category"),
    ]
    assert "till_id" not in graph.labels
    assert "matches no row of Categories in 1 rows, such as '9'" in notes
    assert "yes" in graph.labels


def test_composite_keys_and_what_is_left_out(tmp_path):
    script = """
        CREATE TABLE a (x, y, photo BLOB, twice AS (x * 2), PRIMARY KEY (y, x));
        CREATE TABLE "b ""c" (p, q, FOREIGN KEY (p, q) REFERENCES a);
        CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)
            SELECT * FROM n;
        INSERT INTO a VALUES (1, 2, x'00'), (2, 1, NULL);
        INSERT INTO "b ""c" VALUES (2, 1);
    """
    graph, notes = database(tmp_path, script)
    assert ('b "c:1', "a:2,1", "p+q", True) in edges(graph)
    assert "left out: endless" in notes
    assert "left out: photo, twice" in notes


def test_numbers_are_binned_and_codes_are_not(tmp_path):
    rows = "".join(f"{n},{n * 5},0{n}\n" for n in range(1, 7))
    graph, _ = folder(tmp_path, {"t.csv": f"id,age,zip\n{rows}7,,01"}, bins=3)
    ages = [label for name, label in vertices(graph) if name.endswith(".age")]
    assert ages == ["5..10", "5..10", "15..20", "15..20", "25..30", "25..30"]
    assert "06" in graph.labels


@pytest.mark.parametrize(
    ("table", "message"),
    [("id,a\n1,x\n1,y", ":3: the key '1' is on line 2 too"), ("1,x\n2,y", "needs a header")],
)
def test_faulty_tables(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        folder(tmp_path, {"t.csv": table})


def test_a_folder_of_nodes_and_edges_is_an_edge_list(tmp_path):
    graph, _ = folder(tmp_path, {"nodes.csv": "id,label\n1,a", "edges.csv": "source,target\n1,1"})
    assert (vertices(graph), edges(graph)) == ([(1, "a")], [(1, 1, "edge", True)])


def test_what_spreadsheets_and_pandas_leave_in_tables(tmp_path):
    table = "id;parent_id;price\n1;;1,5\n2;1.0;2,5\n3;1.0;3,5"
    graph, notes = folder(tmp_path, {"parents.csv": table}, bins=2)
    assert ("parents:2", "parents:1", "parent_id", True) in edges(graph)
    assert "price (not binned: '1,5' is no plain number)" in notes
    with pytest.raises(InputError, match=":5: 'Total' stands among keys"):
        folder(tmp_path, {"parents.csv": table + "\nTotal;;7,5"})


def test_tu_rows_that_repeat_are_one_edge_unless_their_attributes_differ(tmp_path):
    files = {"X_A.txt": "1, 2\n2, 1\n" * 2, "X_graph_indicator.txt": "1\n1\n"}
    graph, _ = folder(tmp_path, files)
    assert (graph.edge_count, graph.example_names) == (1, ("1",))
    assert folder(tmp_path, {"X_edge_attributes.txt": "7\n7\n9\n9"})[0].edge_count == 2


def test_only_true_shadow_tables_are_left_out(tmp_path):
    script = """
        CREATE VIRTUAL TABLE docs USING fts5(body);
        CREATE TABLE docs_authors (name);
        CREATE TABLE mail_content (body);
        CREATE VIRTUAL TABLE mail USING fts5(body, content = mail_content);
        INSERT INTO docs VALUES ('a');
        INSERT INTO docs_authors VALUES ('b');
        INSERT INTO mail_content VALUES ('c');
    """
    graph, _ = database(tmp_path, script)
    assert graph.labels == ("b", "body", "c", "docs_authors", "mail_content", "name")


@pytest.mark.parametrize(
    ("kind", "key", "value", "linked"),
    [
        ("TEXT COLLATE NOCASE", "'AB'", "'ab'", True),
        ("TEXT COLLATE RTRIM", "'ab'", "'ab  '", True),
        ("TEXT", "'AB'", "'ab'", False),
        ("INT", "7", "'007'", True),
        ("REAL", "7", "7", True),
    ],
)
def test_keys_are_compared_as_sqlite_compares_them(tmp_path, kind, key, value, linked):
    script = f"""
        CREATE TABLE p (code {kind} PRIMARY KEY);
        CREATE TABLE c (up TEXT COLLATE NOCASE REFERENCES p);
        INSERT INTO p VALUES ({key});
        INSERT INTO c VALUES ({value});
    """
    assert database(tmp_path, script)[0].edge_count == linked


def test_indexes_on_expressions_and_on_the_owners_functions(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as writer:
        writer.create_function("own", 1, len, deterministic=True)
        writer.create_collation("sorted", lambda one, other: 0)
        writer.executescript("""
            CREATE TABLE t (j COLLATE sorted);
            CREATE INDEX one ON t (json_extract(j, '$.a'));
            CREATE INDEX two ON t (own(j));
            INSERT INTO t VALUES ('{}');
        """)
    assert load_graph(tmp_path / "a.db").labels == ("j", "t", "{}")


def test_a_write_ahead_log_is_read_and_no_file_is_left(tmp_path):
    (tmp_path / "copy").mkdir()
    with closing(sqlite3.connect(tmp_path / "a.db")) as writer:
        writer.executescript("PRAGMA journal_mode = WAL;" + SHOP)
        for name in ("a.db", "a.db-wal"):
            shutil.copy(tmp_path / name, tmp_path / "copy")
    before = sorted(tmp_path.rglob("*"))
    for path in (tmp_path / "a.db", tmp_path / "copy/a.db"):
        assert edges(load_graph(path)) == SHOP_EDGES
    assert sorted(tmp_path.rglob("*")) == before


def test_a_part_of_a_database_is_read_as_the_whole_was(tmp_path):
    people = "".join(f"{n},{n * 10}.0,x\n" for n in range(1, 7))
    files = {"people.csv": f"id,age,code\n{people}7,NA,x", "pets.csv": "id,person_id\n1,7\n2,1"}
    graph, _ = folder(tmp_path, files, bins=2)
    (tmp_path / "pets.csv").unlink()
    (tmp_path / "people.csv").write_text("id,age,new\n1,20.0,a\n2,38.0,a\n3,99.0,a\n4,NA,a")
    part = load_graph(tmp_path, ReadOptions().like(graph.reading, graph.labels))
    assert [label for _, label in vertices(part)][4:] == ["10..30", "40..60", "40..60"]


def test_a_table_without_a_header_does_not_lose_its_first_row(tmp_path):
    with pytest.raises(InputError, match="--header"):
        folder(tmp_path, {"t.csv": "al,Rome\nbo,Rome"})
    assert loaded(tmp_path, header=True)[0].labels == ("Rome", "al", "bo", "t")


def test_a_folder_of_nodes_and_edges_takes_the_options_of_an_edge_list(tmp_path):
    files = {"nodes.csv": "id,job,city\n1,a,b", "edges.csv": "p,q,r,s\n1,1,x,y"}
    graph, _ = folder(tmp_path, files, columns="p,q,s", vertex_label="job")
    assert graph.labels == ("a", "y")


def test_one_odd_value_does_not_cost_a_column(tmp_path):
    script = """
        CREATE TABLE t (id INTEGER PRIMARY KEY, parent_id, name);
        INSERT INTO t VALUES (1, 9, 'a'), (2, 1, x'ff'), (3, 2, 'a');
    """
    assert database(tmp_path, script)[0].labels == ("a", "ff", "name", "parent_id", "t")
