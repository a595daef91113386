import csv
import io
import random
import re

import pytest

from subdue_dist.common.errors import InputError
from subdue_dist.formats import source
from tests.formats.graphs import edges, read, shape, vertices

CLEAN = "source,target,label\n3,1,knows\n1,2,is née\n2,3,knows\n"
EDGES = [(3, 1, "knows", True), (1, 2, "is née", True), (2, 3, "knows", True)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Who knows whom, 2024\n\n" + CLEAN,
        "Contacts,,\nExported,today,\n" + CLEAN,
        "Contacts, friends, family\n" + CLEAN.replace("source,target", "from,to"),
        CLEAN.replace("source,target,label", "SOURCE, Target ,Label"),
        CLEAN.replace("source,target,label", "# source_id,target_id,relation"),
        CLEAN.replace("source,target,label", "caller,callee,how"),
        CLEAN.removeprefix("source,target,label\n"),
        re.sub(r"([^,\n]+)", r'"\1"', CLEAN),
        ",label,target,source,weight\n0,knows,1,3,.5\n1,is née,2,1,1\n2,knows,3,2,1",
        "3\tknows\t1\n1\tis née\t2\n2\tknows\t3",
        '# three edges\n3  knows 1\n1 "is née"\t2 \n 2 knows 3',
    ],
)
def test_forms_that_people_save(tmp_path, content):
    graph, notes = read(tmp_path, "a.csv", content)
    assert edges(graph) == EDGES
    assert vertices(graph) == [(1, "vertex"), (2, "vertex"), (3, "vertex")]
    assert "source = column" in notes


@pytest.mark.parametrize("prefix", ["00", "n", "é-"])
def test_numbered_ids_keep_their_spelling_and_the_order_of_their_numbers(tmp_path, prefix):
    content = "source,target\n10,9\n9,2\n"
    graph, _ = read(tmp_path, "a.csv", re.sub(r"(\d+)", rf"{prefix}\1", content))
    assert graph.ids.tolist() == [f"{prefix}{number}" for number in (2, 9, 10)]
    assert shape(graph) == shape(read(tmp_path, "a.csv", content)[0])


def test_other_ids_come_in_order_of_mention(tmp_path):
    graph, _ = read(tmp_path, "a.csv", "from,to\nzoe,2\nal,02\n2,al")
    assert graph.ids.tolist() == ["zoe", "2", "al", "02"]


def test_an_edge_between_header_words_is_an_edge(tmp_path):
    graph, _ = read(
        tmp_path, "a.tsv", "head\tpart of\tbody\nhead\tfar from\ttail\nu\tnear\tv\nv\tnear\thead"
    )
    assert [edge[:2] for edge in edges(graph)][:3] == [
        ("head", "body"),
        ("head", "tail"),
        ("u", "v"),
    ]


@pytest.mark.parametrize("columns", ["b,a,kind", "B, A, Kind", ["b", "a", "kind"], (3, 1, 4)])
def test_columns_are_chosen_by_name_or_number(tmp_path, columns):
    graph, notes = read(tmp_path, "a.csv", "a,note,b,kind\n1,hi,2,x", columns=columns)
    assert edges(graph) == [(2, 1, "x", True)]
    assert "source = column 'b', target = column 'a', label = column 'kind'" in notes
    assert "not used: 'note'" in notes


def test_directions(tmp_path):
    gephi = "Source,Target,Type,Id,Label\n1,2,Undirected,0,x\n2,1,Directed,1,y"
    assert edges(read(tmp_path, "a.csv", gephi)[0]) == [(1, 2, "x", False), (2, 1, "y", True)]
    assert not read(tmp_path, "a.csv", CLEAN, directed=False)[0].directed.any()


@pytest.mark.parametrize(
    "table",
    [
        "id,label\n3,c\n2,b\n9,lone\n1,a",
        "3,c\n2,b\n9,lone\n1,a",
        "People\nLabel;ID;Age\nc;3;1\nb;2;1\nlone;9;1\na;1;1",
        "person,job\n3,c\n2,b\n9,lone\n1,a",
    ],
)
def test_a_table_of_vertices_gives_labels_and_order(tmp_path, table):
    (tmp_path / "v.csv").write_text(table)
    graph, _ = read(tmp_path, "a.csv", CLEAN, vertices=tmp_path / "v.csv")
    assert vertices(graph) == [(3, "c"), (2, "b"), (9, "lone"), (1, "a")]
    assert edges(graph) == EDGES


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,label\n1,a\n3,a", "a.csv:3: the edge names vertex '2'"),
        ("id,label\n1,a\n1,b", "v.csv:3: vertex '1' is declared twice"),
        ("id,job,city\n1,a,b", "v.csv:1: any of the columns 'job', 'city' could be the label"),
    ],
)
def test_faults_between_the_two_tables(tmp_path, table, message):
    (tmp_path / "v.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        read(tmp_path, "a.csv", CLEAN, vertices=tmp_path / "v.csv")


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (CLEAN + "4,5", 5, "fewer than"),
        (CLEAN + "4,5,a,b", 5, "needs quotation marks"),
        (CLEAN + '4,5,"a\nb"\n4,,a', 7, "the id in column 'target' is missing"),
        (CLEAN + '4,5,"a\n4,5,b', 5, "left open"),
        (CLEAN + '4,5,"a"b', 5, "text follows"),
        (CLEAN + "2.0,1,a", 5, "ids 2.0 and 2 would be two vertices"),
        (CLEAN + "100000,1,a\n1e+05,2,a", 6, "and 100000 would be two vertices"),
        (",1,a\n1,2,a\n2,3,b", 1, "could be a header or a row of data"),
        (CLEAN + "NaN,1,a", 5, "'NaN' stands among ids"),
        (CLEAN + "1,2,a\n2,1,a\nroot,1,a\nTotal,3,a", 8, "'Total' stands among ids"),
        (CLEAN + "caller,callee,a", 5, "'caller' stands among ids"),
        (CLEAN + CLEAN, 5, "the header is repeated"),
        ("source,target,directed\n1,2,true\n1,2,maybe", 3, "true or false"),
        ("source,target,label,label\n1,2,a,b", 1, "two columns are named 'label'"),
        ("1,2,3,4\n5,6,7,8", 1, "--columns"),
        ("just\nwords", 1, "expected a source and a target"),
        (CLEAN.encode("latin-1"), 3, "not UTF-8"),
        (CLEAN.encode("utf-16"), 1, "not UTF-8"),
    ],
)
def test_faults_are_located(tmp_path, content, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        read(tmp_path, "a.csv", content)
    assert raised.value.line == line


def test_tab_separated_text_may_start_with_a_quotation_mark(tmp_path):
    graph, _ = read(tmp_path, "a.tsv", 'q1\tname\t"Al" Smith\nq2\tname\t"Bo"@en')
    assert graph.ids.tolist() == ["q1", '"Al" Smith', "q2", '"Bo"@en']


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("block_size", [64, 1 << 18])
def test_cells_are_those_that_the_csv_module_wrote(tmp_path, monkeypatch, delimiter, block_size):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    rng, text = random.Random(block_size), io.StringIO()

    def cell():
        return "".join(rng.choices('aé"\n,;\t ', k=rng.randint(1, 9))).strip() or "b"

    rows = [(cell(), cell(), cell()) for _ in range(400)]
    csv.writer(text, delimiter=delimiter).writerows([("source", "target", "label"), *rows])
    graph, _ = read(tmp_path, "a.csv", text.getvalue(), quotes=True)
    assert edges(graph) == [(*row, True) for row in rows]


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        ("from,to\ncaf\xe9,cafe\u0301", "look the same"),
        (CLEAN + "1,2,is\xa0née", "look the same"),
        ("Friends\n" + CLEAN, "starts on line 2, below 'Friends'"),
        (CLEAN + "1,2,", "rows without a label get 'edge': 1"),
    ],
)
def test_doubtful_rows_are_pointed_out(tmp_path, content, remark):
    assert remark in read(tmp_path, "a.csv", content)[1]


@pytest.mark.parametrize(
    ("content", "label"),
    [("who,relation,whom\nal,x,bo", "x"), ("al bo 0.5\nbo cy 0.7\ncy bo 0.9", "edge")],
)
def test_the_label_column_is_found_among_unknown_ones(tmp_path, content, label):
    assert edges(read(tmp_path, "a.csv", content)[0])[0] == ("al", "bo", label, True)
