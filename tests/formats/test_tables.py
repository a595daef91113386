"""Ids that are numbered apart, amounts, DataFrames and Parquet."""

import pandas as pd
import pytest

import subdue_dist
from subdue_dist.common.errors import InputError
from subdue_dist.common.io.notes import InputWarning
from subdue_dist.formats import load_graph, save_graph
from subdue_dist.formats.assemble import vertex_labels
from tests.formats.graphs import edges, read

ONE_KIND = [
    *("source_id,target_id", "FromNodeId,ToNodeId", "follower_id,followee_id", "id1,id2"),
    *("user_id,friend_id", "from_user_id,to_user_id", "employee_id,manager_id", "caller,callee"),
]
ROWS = "\n1,2\n2,3\n"
PAYMENTS = "source,target,amount,time\n" + "".join(f"{n},{n + 1},{n}.5,7\n" for n in range(8))


@pytest.mark.parametrize(
    ("header", "options", "first"),
    [
        ("user_id,item_id", {}, ("user:1", "item:2")),
        ("userId,movieId", {"columns": "1,2"}, ("user:1", "movie:2")),
        ("USERID,BookID", {}, ("user:1", "book:2")),
        ("author,paper", {}, ("author:1", "paper:2")),
        ("user_id,item_id", {"bipartite": False}, (1, 2)),
        ("source,target", {"bipartite": True}, ("source:1", "target:2")),
        ("ship_id,port_id", {"bipartite": True}, ("ship:1", "port:2")),
        ("ship_id,port_id", {"bipartite": False}, (1, 2)),
        ("", {"bipartite": True}, ("left:1", "right:2")),
        *((header, {}, (1, 2)) for header in ONE_KIND),
    ],
)
def test_two_kinds_of_thing_are_numbered_apart(tmp_path, header, options, first):
    graph, _ = read(tmp_path, "a.csv", header + ROWS, **options)
    assert edges(graph)[0][:2] == first
    assert graph.vertex_count == (3 if first == (1, 2) else 4)


def test_sides_in_doubt_are_refused_wherever_the_shared_id_is(tmp_path):
    apart = "ship_id,port_id\n" + "".join(f"{n},{n + 1000}\n" for n in range(900))
    assert read(tmp_path, "a.csv", apart)[0].vertex_count == 1800
    with pytest.raises(InputError, match=r"'ship_id 5' and 'port_id 5'.*--no-bipartite"):
        read(tmp_path, "a.csv", apart + "7,5\n")
    (tmp_path / "v.csv").write_text("id,label\n1,a\n2,a\n3,a")
    with pytest.raises(InputError, match="one vertex or two"):
        read(tmp_path, "a.csv", "user_id,item_id" + ROWS, vertices=tmp_path / "v.csv")


def test_a_pattern_has_the_sides_of_its_graph(tmp_path):
    graph, _ = read(tmp_path, "a.csv", "userId,movieId,rating,timestamp\n1,2,4.5,9\n2,2,3.5,9")
    (tmp_path / "b.csv").write_text("userId,movieId\n7,9\n8,9")
    save_graph(graph, tmp_path / "c.csv")
    for pattern in ("b.csv", "c.csv"):
        assert len(subdue_dist.find(tmp_path / pattern, tmp_path / "a.csv").instances) == 1


@pytest.mark.parametrize(
    ("column", "options", "labels"),
    [
        ("amount", {}, {"0.5..1.5", "2.5..3.5", "4.5..5.5", "6.5..7.5"}),
        ("amount", {"bins": 2}, {"0.5..3.5", "4.5..7.5"}),
        ("amount", {"edge_label": ""}, {"edge"}),
        ("amount", {"edge_label": "time,amount", "bins": 1}, {"7, 0.5..7.5"}),
        ("weight", {}, {"edge"}),
        ("weight", {"bins": 2}, {"0.5..3.5", "4.5..7.5"}),
    ],
)
def test_amounts_are_cut_into_ranges(tmp_path, column, options, labels):
    graph, _ = read(tmp_path, "a.csv", PAYMENTS.replace("amount", column), **options)
    assert {edge[2] for edge in edges(graph)} == labels


@pytest.mark.parametrize("amount", ['"1,234.5"', "$12", "12 EUR"])
def test_amounts_that_are_no_plain_numbers_get_a_warning(tmp_path, amount):
    (tmp_path / "a.csv").write_text(f"from,to,amount\n1,2,{amount}\n")
    with pytest.warns(InputWarning, match="not cut into ranges: .* is no plain number"):
        load_graph(tmp_path / "a.csv")


def test_a_folder_of_accounts_and_payments_and_a_pattern_for_it(tmp_path):
    (folder := tmp_path / "bank").mkdir()
    (folder / "payments.csv").write_text(PAYMENTS)
    accounts = "".join(f"{n},{int(n > 6)},{n}.25,{n}\n" for n in range(9))
    (folder / "nodes.csv").write_text("id,isFraud,balance,step\n" + accounts)
    assert set(vertex_labels(load_graph(folder)).texts()) == {"isFraud=0", "isFraud=1"}
    graph = load_graph(folder, bins=2, vertex_label="balance")
    assert set(vertex_labels(graph).texts()) == {"0.25..3.25", "4.25..8.25"}
    (tmp_path / "p.csv").write_text("source,target,amount\na,b,0.7\n")
    (tmp_path / "p.vertices.csv").write_text("id,isFraud\na,0\nb,0\n")
    assert len(subdue_dist.find(tmp_path / "p.csv", folder, overlap=True).instances) == 2


def test_dataframes_and_parquet_are_read_as_their_csv_is(tmp_path):
    frame = pd.DataFrame(
        {
            "to": [10**15, 2.0, 3.0],
            "from": [1, 2, 2],
            "label": pd.Categorical(['a "b";\nc', "é,", None]),
            "directed": [True, False, True],
            "tags": [[1], [], [2, 3]],
        },
        index=[5, 9, 7],
    )
    frame.to_parquet(tmp_path / "a.parquet")
    expected = [(1, 10**15, 'a "b";\nc', True), (2, 2, "é,", False), (2, 3, "edge", True)]
    assert edges(load_graph(frame)) == edges(load_graph(tmp_path / "a.parquet")) == expected
    people = pd.DataFrame({"job": ["x", "y", 3]}, index=pd.Index(["al", "bo", "cy"], name="id"))
    calls = pd.DataFrame([("al", "bo"), ("bo", "cy")])
    graph = load_graph([calls, calls], vertices=people)
    assert vertex_labels(graph).texts() == ["x", "y", "3"] * 2
    assert subdue_dist.discover(calls, vertices=people).stopped is None
    with pytest.raises(InputError, match="the DataFrame:3: the id in column 'to' is missing"):
        load_graph(pd.DataFrame({"from": [1, 2], "to": [2, None]}))


def test_many_rows_of_parquet(tmp_path):
    count = 150_000
    pd.DataFrame({"src": range(count), "dst": range(1, count + 1)}).to_parquet(tmp_path / "a")
    assert load_graph(tmp_path / "a").target.tolist() == list(range(1, count + 1))
