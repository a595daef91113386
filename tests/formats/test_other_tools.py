"""Files and values as networkx, pandas, databases and other miners give them."""

import pickle

import networkx as nx
import numpy as np
import pytest

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.notes import InputWarning
from subdue_dist.formats import GraphArrays, load_graph
from tests.formats.graphs import edges, read, shape, vertices


def test_a_miners_output_reads_as_its_patterns(tmp_path):
    clean = "t # 0 * 3\nv 0 a\nv 1 x:\ne 0 1 c\nt # 1 * 2\nv 0 a\n"
    output = clean.replace("c\n", "c\nx: 0 4 7 \n\n").replace("* 2\n", "* 2\nparent : -1\n")
    graph, _ = read(tmp_path, "a.gspan", output + "x: 1")
    assert shape(graph) == shape(read(tmp_path, "b.gspan", clean)[0])
    assert graph.labels == ("a", "c", "x:")
    with pytest.raises(InputError, match=":10: expected"):
        read(tmp_path, "a.gspan", output + "y: 1\n")


def test_files_joined_by_cat_keep_their_byte_order_marks(tmp_path):
    assert read(tmp_path, "a.g", "\ufeffXP\nv 1 a\n" * 2)[0].example_count == 2


@pytest.mark.parametrize(
    ("attributes", "label"), [({}, "edge"), ({"kind": "a, b", "weight": 1.5}, "a, b")]
)
def test_networkx_edge_lists(tmp_path, attributes, label):
    graph = nx.DiGraph()
    graph.add_edges_from([(5, 2), (2, 7)], **attributes)
    nx.write_edgelist(graph, tmp_path / "a.txt")
    assert edges(load_graph(tmp_path / "a.txt")) == [(5, 2, label, True), (2, 7, label, True)]


@pytest.mark.parametrize("line", ["3", "(0, 1) (1, 1) {}", "1 2 {'a': f()}", "1 2 {1}", "1 2 {"])
def test_a_bad_line_of_a_networkx_edge_list(tmp_path, line):
    with pytest.raises(InputError, match=":2: expected two ids"):
        read(tmp_path, "a.edgelist", f"1 2 {{}}\n{line}\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("#a.py\n# GMT Sat Jan  2\n# \n0 1\n1 0\n", "an adjacency list"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1\n", "Matrix Market"),
        ("*Vertices 2\n*Edges\n1 2\n", "Pajek"),
        ("digraph G {\na -> b\n}\n", "DOT"),
        (pickle.dumps({}), "pickle"),
        ("c a graph\np edge 2 1\ne 1 2\n", "DIMACS"),
        ("class A {\n  int f() {\n    return 1;\n  }\n}\n", "no known format"),
        (
            "Dear all,\nthe graph that you asked for follows.\nBest wishes to you\n",
            "no known format",
        ),
        (b"PAR1\x15\x04", "Parquet"),
        ("from,to\n1,2".encode("utf-16-le"), "UTF-16"),
    ],
)
def test_other_formats_are_named_and_not_taken_for_edge_lists(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, "graph", content)


@pytest.mark.parametrize(
    ("content", "first"),
    [
        (",a,b\n0,5,6\n1,6,7\n", (5, 6, "edge")),
        (",0,1\n0,5,6\n1,6,7\n", (5, 6, "edge")),
        ('"","user","item"\n"1","x","p"\n"2","y","p"\n', ("x", "p", "edge")),
        (",a,b,c\n0,x,y,r\n1,y,z,r\n", ("x", "y", "r")),
        ("a,b,score\n1,2,0.5\n2,3,1\n", (1, 2, "edge")),
        ("from,to,score\n1,2,0.5\n2,3,NaN\n3,1,2\n", (1, 2, "edge")),
        ("from,to,label\n1,2,0.5\n", (1, 2, "0.5")),
    ],
)
def test_row_numbers_ratings_and_scores_are_no_ends(tmp_path, content, first):
    assert edges(read(tmp_path, "a.csv", content)[0])[0] == (*first, True)


@pytest.mark.parametrize(
    ("gap", "one"), [("", "1"), ("", "1.0"), ("NULL", "1"), ("\\N", "1"), ("NA", "1"), ("0", "1")]
)
@pytest.mark.parametrize("column", ["manager_id", "hired_by"])
@pytest.mark.filterwarnings("ignore:.*such as '0'")
def test_exported_gaps_do_not_hide_a_foreign_key(tmp_path, column, gap, one):
    (tmp_path / "staff.csv").write_text(f"id,{column},land\n1,{gap},NA\n2,{one},NULL\n")
    assert edges(load_graph(tmp_path)) == [
        ("staff:2", "staff:1", column, True),
        ("staff:1", "staff:1.land", "land", True),
    ]


def test_gaps_do_not_turn_whole_numbers_into_other_labels(tmp_path):
    (tmp_path / "a.csv").write_text("id,age,version,price\n1,34.0,1.0,2.0\n2,,1.0,\n3,,1.0,2.5")
    assert load_graph(tmp_path).labels[:4] == ("1.0", "2.0", "2.5", "34")


@pytest.mark.parametrize(
    ("column", "warning"), [("staff_id", "matches no row"), ("owner_id", "is left out")]
)
def test_a_caller_is_warned_of_lost_links(tmp_path, column, warning):
    (tmp_path / "staff.csv").write_text("id\n1\n")
    (tmp_path / "desks.csv").write_text(f"id,{column}\n1,9\n")
    with pytest.warns(InputWarning, match=warning):
        assert load_graph(tmp_path).edge_count == 0


def labels_of(name, values):
    graph = nx.Graph()
    graph.add_nodes_from((node, {name: value}) for node, value in enumerate(values))
    return [label for _, label in vertices(load_graph(graph))]


def test_attribute_values_are_labels_by_their_content():
    assert labels_of("label", [{0, 8}, frozenset([8, 0]), np.nan]) == ["[0, 8]", "[0, 8]", "vertex"]
    assert labels_of("label", [{1: 2, "a": 3}]) == ['{"1": 2, "a": 3}']
    assert labels_of("score", np.array([0.1, 0.1], np.float32)) == ["vertex", "vertex"]
    assert len(set(labels_of("label", np.eye(2, 2000, 1000)))) == 2


def test_columns_of_different_types_keep_their_values():
    large = 2**60 + 1
    for target in np.array(["1"]), np.array([2], np.uint64):
        graph = load_graph(GraphArrays(None, np.array([large]), target, [np.nan]))
        assert edges(graph) == [(large, target.item(), "edge", True)]


@pytest.mark.parametrize(
    ("source", "error", "cause"),
    [
        (GraphArrays(None, [1, None], [2, 3]), InputError, "lacks its source"),
        (np.array([[1, np.nan]]), InputError, "lacks its source"),
        (GraphArrays(None, [1], [2], None, ["false"]), InputError, "True or False"),
        (GraphArrays(None, [1], [2], None, "false"), InputError, "True or False"),
        ([("a", "b")], UsageError, "give a table of edges as GraphArrays"),
    ],
)
def test_values_that_would_be_misread_are_refused(source, error, cause):
    with pytest.raises(error, match=cause):
        load_graph(source)
