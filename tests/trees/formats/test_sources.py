"""Folders, several files, objects in memory, and patterns given as text."""

import io
import subprocess
import sys
from xml.etree import ElementTree

import networkx as nx
import pytest
from lxml import etree

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.notes import InputWarning
from tests.trees.formats.support import node_ids, shown, tree_ids
from tests.trees.formats.test_documents import PAGE
from treemine.formats import ReadOptions, load_forest, parse_pattern


def test_trees_from_several_files_are_named_after_them(read):
    first, second = read.save("a.cct", "t1 B,^\nt2 A,^\n"), read.save("b.xml", "<B><C/></B>")
    forest = load_forest([first, str(second), ("D",)])
    assert shown(forest) == "B A B(C) D"
    assert tree_ids(forest) == [f"{first}:t1", f"{first}:t2", str(second), 3]
    assert node_ids(forest) == [0, 0, "/B", "/B/C", 0]


def test_a_folder_gives_one_format_and_accounts_for_the_rest(read):
    files = {"b.xml": "<b/>", "a/z.XML": "<a/>", "c.json": "{}", "README": "", ".git/d.xml": "<d/>"}
    for name, text in files.items():
        read.save(name, text)
    (read.folder / "loop").symlink_to(read.folder)
    assert shown(load_forest(read.folder, ReadOptions(format="xml"), read.notes.append)) == "a b"
    assert read.noted("1 without extension, 1 .json") and read.noted(".git, loop")
    assert len(read.notes) == len(set(read.notes))
    assert shown(load_forest(read.folder, ReadOptions(format="json"))) == "$"


def test_a_folder_of_files_whose_names_imply_no_format(read):
    files = {"1.txt": "(A)", "2.txt": "(B)"} | dict.fromkeys("xyz", "notes")
    for name, text in files.items():
        read.save(name, text)
    assert shown(load_forest(read.folder)) == "A B"


def test_namespaces_stay_apart_across_files(read):
    read.save("1.xml", '<a xmlns="u"><b/></a>')
    read.save("2.xml", '<p:a xmlns:p="u"><b xmlns="v"/></p:a>')
    assert shown(load_forest(read.folder)) == "a({u}b) a({v}b)"


def test_a_bad_data_file_stops_a_folder_but_bad_python_is_only_named(read):
    read.save("data/good.txt", "(A b)")
    bad = read.save("data/bad.txt", "(A b")
    with pytest.raises(InputError, match=r"bad\.txt:1"):
        load_forest(bad.parent)
    read.save("code/good.py", "")
    bad = read.save("code/old.py", "print 1")
    assert shown(load_forest(bad.parent, note=read.notes.append)) == "Module"
    assert read.noted(f"not read: {bad}:1: not valid Python")
    with pytest.warns(InputWarning, match=r"old\.py:1: not valid Python"):
        load_forest(bad.parent)


def test_trees_in_another_format_stop_a_folder_but_other_files_do_not(read, recwarn):
    for name in ("a.ptb", "b.ptb", "README.md"):
        folder = read.save(f"data/{name}", "(A b)").parent
    assert load_forest(folder).n_trees == 2 and not recwarn
    read.save("data/c.nwk", "(b)A;")
    with pytest.raises(InputError, match=r"2 brackets, 1 newick.*--format"):
        load_forest(folder)


def test_the_lines_of_an_open_file_are_not_taken_for_paths():
    with pytest.raises(UsageError, match="cannot read trees from a StringIO"):
        load_forest(io.StringIO("(A b)"))


@pytest.mark.parametrize(
    "tree",
    [
        ("A", ("B", "D"), ("C",)),
        ("A", [("B", ["D"]), "C"]),
        ("A", (("B", (("D", ()),)), ("C", ()))),
    ],
)
def test_nested_tuples(tree):
    forest = load_forest(tree)
    assert shown(forest) == "A(B(D) C)"
    assert forest.node_object(0) is tree
    assert shown(load_forest(iter([tree, (1, 2)]))) == "A(B(D) C) 1(2)"


@pytest.mark.parametrize("library", [etree, ElementTree])
def test_elements_give_what_their_file_gives(read, library):
    root = library.fromstring(PAGE)
    forest = load_forest(library.ElementTree(root), ReadOptions(attributes=True, text=True))
    from_file = read("a.xml", PAGE, attributes=True, text=True)
    assert (shown(forest), node_ids(forest)) == (shown(from_file), node_ids(from_file))
    first, second, last = root.iterfind("*")
    owners = [*[root] * 4, first, first, root, second, second, last]
    assert [forest.node_object(node) for node in range(forest.n_nodes)] == owners
    assert shown(load_forest([first, last], ReadOptions(text=True))) == "b(one two) c"


def test_networkx_trees():
    graph = nx.DiGraph([("r", (2, 2)), ("r", 1), (1, "x"), ("s", "y")])
    assert shown(load_forest(graph)) == "r((2, 2) 1(x)) s(y)"
    nx.set_node_attributes(graph, "L", "label")
    nx.set_node_attributes(graph, 7, "kind")
    forest = load_forest(graph)
    assert shown(forest) == "L(L L(L)) L(L)"
    assert (forest.node_object(1), node_ids(forest)[:3]) == ((2, 2), ["r", "(2, 2)", 1])
    assert load_forest(graph, ReadOptions(label="label,kind")).labels == ("L/7",)
    assert shown(load_forest(nx.Graph([(0, 1), (1, 2)], root=1))) == "1(0 2)"


def holding_itself():
    tree = ("A", [])
    tree[1].append(("B", tree))
    return tree


def half_labelled():
    graph = nx.DiGraph([(0, 1)])
    graph.nodes[0]["label"] = "A"
    return graph


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (nx.DiGraph([(1, 0), (2, 0)]), "from parent to child"),
        (nx.DiGraph([(0, 1), (1, 0)]), "no path leads from a root"),
        (nx.MultiDiGraph([(0, 1), (0, 1)]), "parallel edges"),
        (nx.Graph([(0, 1)]), "needs a root"),
        (nx.Graph([(0, 1), (1, 2), (2, 0)], root=0), "two paths"),
        (half_labelled(), "node 1 has no attribute 'label'"),
        (holding_itself(), "holds itself"),
        (("A", None), "one child is a NoneType"),
        ([], "holds no trees"),
        ({"A": {}}, "from a dict"),
        ("no-such-file.xml", "no-such-file.xml"),
    ],
)
def test_what_is_not_a_tree_is_refused(source, message):
    with pytest.raises((InputError, UsageError), match=message):
        load_forest(source)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("A,B,^,C,^,^", "A(B C)"),
        ("A,B,^,C", "A(B C)"),
        ("5\t7\tA,B,^,C,^,^\n", "A(B C)"),
        ("A(B, C)", "A(B C)"),
        ("A(B() C)", "A(B C)"),
        ("(A (B) C)", "A(B C)"),
        ('{"labels": ["A", "B", "C"], "parents": [-1, 0, 0]}', "A(B C)"),
        (("A", "B", "C"), "A(B C)"),
        ("A", "A"),
        ("Windows 10,f(x),^,^", "Windows 10(f(x))"),
        ('S("," "a b"("^"))', "S(, a b(^))"),
        ('"(",^', "("),
        ("{u}a({v}b)", "{u}a({v}b)"),
    ],
)
def test_patterns(pattern, expected):
    assert shown(parse_pattern(pattern)) == expected


@pytest.mark.parametrize("pattern", ["", "A(B", "A)", "A(B) C", "A,^,B,^", "(A", 'A("B)', "A((B))"])
def test_bad_patterns(pattern):
    with pytest.raises(UsageError, match="pattern"):
        parse_pattern(pattern)


def test_the_options_import_nothing_heavy():
    script = "import sys, treemine.commands.convert; print({'numpy', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
