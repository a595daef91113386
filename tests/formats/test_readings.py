"""A file is read as it says, or in the one plausible way, or else refused."""

import pytest

from subdue_dist.common.errors import InputError
from subdue_dist.formats import ReadOptions, load_graph, save_graph
from tests.formats.graphs import edges, read, shape, vertices

INCHES = 'al\tsang\t"Untitled\nal\tsang\tb\nbo\tsang\tc\nbo\tsang\tMix 12"\n'


@pytest.mark.parametrize(
    ("content", "option", "settled", "first"),
    [
        ("person,friend\nal,bo\nbo,cy", "--header", {"header": True}, ("al", "bo", "edge")),
        ("gene1,gene2\ngene7,gene3", "--header", {"header": True}, ("gene7", "gene3", "edge")),
        ("node1,node2\nnode2,x", "--no-header", {"header": False}, ("node1", "node2", "edge")),
        ("parent,child\nkin,parent", "--header", {"header": True}, ("kin", "parent", "edge")),
        ("V1,V2\nV7,V3", "--header", {"header": True}, ("V7", "V3", "edge")),
        ("al,bo\ncy,di", "--no-header", {"header": False}, ("al", "bo", "edge")),
        ("a,b,2020\n1,2,3\n2,3,4", "--header", {"columns": "a,b"}, (1, 2, "edge")),
        ("u1,i1,buy\nu1,i2,buy\nu2,i3,see", "--columns", {"columns": "1,2,3"}, ("u1", "i1", "buy")),
        ("1 4 46\n1 8 4\n4 8 1", "--columns", {"columns": "1,2"}, (1, 4, "edge")),
        ("al bo 3\nbo cy 5", "--columns", {"columns": "1,2,3"}, ("al", "bo", "3")),
        ("2 11\n" + "1 2\n" * 11, "--header", {"header": True}, (1, 2, "edge")),
        ("3 2\n1 2\n2 3", "--header", {"header": True}, (1, 2, "edge")),
        ("3 2\n0 1\n1 2", "--no-header", {"header": False}, (3, 2, "edge")),
        ("person,friend\nal,friend", "--header", {"header": True}, ("al", "friend", "edge")),
        (
            "Sender,Receiver,how\nal,bo,Sender\nbo,cy,Sender",
            "--header",
            {"header": True},
            ("al", "bo", "Sender"),
        ),
        ("0,1\n0,2\n0,1\n1,2", "--header", {"header": True}, (0, 2, "edge")),
        ("0,1\n107,340\n340,9", "--header", {"header": True}, (107, 340, "edge")),
        ("ship,port\n1,2\n2,2", "--bipartite", {"bipartite": True}, ("ship:1", "port:2", "edge")),
        ("won,lost\n1,2\n2,2", "--no-bipartite", {"bipartite": False}, (1, 2, "edge")),
        ("a,b,pays", "--columns", {"columns": "1,2,3"}, ("a", "b", "pays")),
        ("% sym dynamic\n1 2 +1 5\n1 2 -1 6", "--columns", {"columns": "1,2,3"}, (1, 2, "+1")),
    ],
)
def test_two_readings_are_refused_until_an_option_settles_them(
    tmp_path, content, option, settled, first
):
    with pytest.raises(InputError, match=option):
        read(tmp_path, "a.csv", content)
    assert edges(read(tmp_path, "a.csv", content, **settled)[0])[0][:3] == first


@pytest.mark.parametrize(
    ("content", "count"),
    [
        ("0,1\n1,2\n2,3", 3),
        ("0,1\n2,3\n4,5", 3),
        ("0,1\n1,2\n0,1\n1,2", 4),
        ("1,2\n2,3\n3,1", 3),
        ("3,2,x\n1,2,y\n2,3,x", 3),
        ("a,b\nb,c", 2),
        ("al,friend\nbo,friend", 2),
        ("user1,item5\nuser2,item5", 2),
        ("user,order\norder,item\nitem,user", 3),
        ("0,1,2\n0,1,knows\n1,2,knows", 2),
        ("0,1\n1,al\n2,al", 2),
        ("won,lost\n1,2\n2,3", 2),
        ("i,j\n1,2\n2,2", 2),
    ],
)
def test_files_that_only_resemble_those_are_read(tmp_path, content, count):
    assert read(tmp_path, "a.csv", content)[0].edge_count == count


def test_a_row_of_counts_is_no_edge_between_listed_vertices(tmp_path):
    (tmp_path / "v.csv").write_text("id,label\n1,a\n2,a\n3,a")
    with pytest.raises(InputError, match="numbers of vertices and edges; --header"):
        read(tmp_path, "a.csv", "3,2\n1,2\n2,3", vertices=tmp_path / "v.csv")


@pytest.mark.parametrize("end", ['"', ""])
@pytest.mark.parametrize("above", [0, 600])
def test_a_stray_quotation_mark_among_tabs_is_text(tmp_path, above, end):
    content = "".join(f"cy\tsang\td{i}\n" for i in range(above))
    content += INCHES.replace('12"', f"12{end}")
    found = edges(read(tmp_path, "a.tsv", content, columns="1,3,2")[0])
    assert [edge[1] for edge in found[above:]] == ['"Untitled', "b", "c", f"Mix 12{end}"]


def test_a_cell_of_several_lines_among_tabs_is_one_cell(tmp_path):
    content = 'from\tto\nal\t"a\nb\nc"\n"d\ne"\tal\n'
    assert read(tmp_path, "a.tsv", content)[0].ids.tolist() == ["al", "a\nb\nc", "d\ne"]


@pytest.mark.parametrize("top", ["0 1", "source  target\n------  ------"])
def test_the_headers_of_pandas_and_sql_shells_are_no_edges(tmp_path, top):
    assert read(tmp_path, "a.txt", f"{top}\na b\nb c")[0].ids.tolist() == ["a", "b", "c"]


def test_a_comment_below_the_first_row_is_no_edge(tmp_path):
    with pytest.raises(InputError, match=":4: the line could be a comment"):
        read(tmp_path, "a.txt", "a b\nb c\nc a\n# end")


def test_numbered_names_over_a_column_of_numbers_are_a_header(tmp_path):
    graph, _ = read(tmp_path, "a.csv", "gene1,gene2,score\ngene7,gene9,0.5\ngene9,gene4,0.7")
    assert graph.ids.tolist() == ["gene4", "gene7", "gene9"]


def test_edges_listed_both_ways_count_once_whatever_other_examples_do(tmp_path):
    vertices = "t # 0\nv 0 a\nv 1 a\nv 2 a\n"
    listings = ["e 0 1 x\ne 1 0 x\n", "e 0 1 x\ne 2 1 x\n", "e 0 1 x\ne 1 0 x\ne 1 2 x\n"]
    alone = [read(tmp_path, "a.gspan", vertices + each)[0].edge_count for each in listings]
    together, _ = read(tmp_path, "a.gspan", "".join(vertices + each for each in listings))
    assert (alone, together.edge_count) == ([1, 2, 3], 6)


def test_stray_quotation_marks_never_swallow_rows(tmp_path):
    content = ("head\trelation\ttail\n" + INCHES).replace("\t", ",")
    with pytest.raises(InputError, match=r":2: .* could be rows"):
        read(tmp_path, "a.csv", content)
    assert read(tmp_path, "a.csv", content, quotes=False)[0].edge_count == 4
    assert read(tmp_path, "a.csv", content, quotes=True)[0].edge_count == 1


@pytest.mark.parametrize(
    "content", ["go,to\nfrom,to\nto,go", "u,v\nv,w\nw,u", "# a b\n1 2\n2 3\n3 1"]
)
def test_no_edge_is_taken_for_a_header_or_a_title(tmp_path, content):
    assert read(tmp_path, "a.txt", content)[0].edge_count == 3


@pytest.mark.parametrize(
    ("opening", "rest", "directed"),
    [
        ("% asym posweighted\n% 2 3 3", " 2 1700000000", True),
        ("% sym unweighted", "", False),
        ("% sym weighted", " 1", False),
        ("# Undirected graph: a.txt\n# Nodes: 3 Edges: 2\n# FromNodeId ToNodeId", "", False),
        ("# Directed graph (each unordered pair of nodes is saved once): a.txt", "", True),
    ],
)
def test_konect_and_snap_are_obeyed(tmp_path, opening, rest, directed):
    graph, _ = read(tmp_path, "out.a", f"{opening}\n1 2{rest}\n2 3{rest}\n")
    assert edges(graph) == [(1, 2, "edge", directed), (2, 3, "edge", directed)]


def test_the_sides_of_a_bipartite_graph_number_their_vertices_apart(tmp_path):
    graph, _ = read(tmp_path, "out.a", "% bip unweighted\n1 1\n2 1\n")
    assert vertices(graph) == [("left:1", "left"), ("left:2", "left"), ("right:1", "right")]
    assert edges(graph)[0] == ("left:1", "right:1", "edge", False)


@pytest.mark.parametrize(
    "piece",
    [
        "who,whom,how,day\nx,y,pays,1",
        "how,who,whom\npays,x,y",
        "x,y,pays,1",
        "to,from,label\ny,x,pays",
    ],
)
def test_a_piece_is_read_as_its_graph_was(tmp_path, piece):
    graph, _ = read(tmp_path, "a.csv", "who,whom,how,day\na,b,pays,1", columns="who,whom,how")
    (tmp_path / "b.csv").write_text(piece)
    part = load_graph(tmp_path / "b.csv", ReadOptions().like(graph.reading, graph.labels))
    assert edges(part) == [("x", "y", "pays", True)]


def test_gspan_edges_count_once_if_all_are_listed_both_ways(tmp_path):
    content = "t # 0\nv 0 a\nv 1 a\ne 0 1 x\ne 1 0 x\ne 1 1 x\n"
    assert read(tmp_path, "a.gspan", content)[0].edge_count == 2
    assert read(tmp_path, "a.gspan", content, directed=True)[0].edge_count == 3
    assert read(tmp_path, "a.gspan", content.replace("1 0 x", "1 0 y"))[0].edge_count == 3
    parallel, _ = read(tmp_path, "a.g", "v 1 a\nv 2 a\nu 1 2 x\nu 2 1 x")
    save_graph(parallel, tmp_path / "b.gspan")
    assert shape(load_graph(tmp_path / "b.gspan")) == shape(parallel)


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("t # 10 active\nv 0 a\nt # 4 idle\nv 0 a\nt # -1", ("10", "4")),
        ("XP # 7\nv 1 a\nXN #3\nv 1 a", ("7", "3")),
        ("XP # 7\nv 1 a\nXP\nv 1 a", None),
        ("t # 0\nv 0 a\nt # 0\nv 0 a", None),
    ],
)
def test_examples_keep_their_own_names(tmp_path, content, names):
    assert read(tmp_path, "a", content)[0].example_names == names


def test_a_piece_may_have_a_header_that_its_graph_lacks(tmp_path):
    graph, _ = read(tmp_path, "a.csv", "1,2\n2,3")
    (tmp_path / "b.csv").write_text("user,friend\n7,8")
    part = load_graph(tmp_path / "b.csv", ReadOptions().like(graph.reading, graph.labels))
    assert edges(part) == [(7, 8, "edge", True)]
