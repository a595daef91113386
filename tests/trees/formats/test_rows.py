"""Rows with an id and a parent's id, and traces."""

import json
import random

import pytest

from subdue_dist.common.errors import InputError
from tests.trees.formats.support import forest_of, nested, node_ids, random_trees, shown, tree_ids
from tests.trees.formats.test_robustness import mutations
from treemine.formats.document import Document
from treemine.formats.records import json as json_format


def unordered(trees):
    return sorted((label, unordered(below)) for label, below in trees)


@pytest.mark.parametrize("seed", range(20))
def test_rows_in_any_order_give_their_trees(read, seed):
    rng = random.Random(seed)
    forest = forest_of(trees := random_trees(rng, "ABC"))
    rows = [
        {"id": n, "parent": None if up < 0 else up, "name": forest.labels[forest.label[n]]}
        for n, up in enumerate(forest.parent.tolist())
    ]
    assert nested(read("a.json", json.dumps(rows), format="rows")) == trees
    rng.shuffle(rows)
    text = "id,parent,name\n" + "".join("{id},{parent},{name}\n".format(**row) for row in rows)
    found = read("a.csv", text)
    assert unordered(nested(found)) == unordered(trees)
    assert [found.labels[x] for x in found.label] == [
        forest.labels[forest.label[int(id_)]] for id_ in node_ids(found)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Staff (all)\n\nID;Parent ID;Name;\n1;;A;\n;;;\n2;1;B;\n",
        "id\tparentId\tname\tage (years)\n1\t-1\tA\t3\n2\t1\tB\t4\n",
        ",id,parent_id,name\n0,1,,A\n1,2,1.0,B\n",
        '"parent", "id", "what"\n1, 1, "A"\n1, 2, "B" \n',
        "sep=|\nnode|parent|label\n1|0|A\n2|1|B",
    ],
)
def test_tables_as_people_save_them(read, text):
    forest = read("a.csv", text)
    assert (shown(forest), tree_ids(forest), node_ids(forest)) == ("A(B)", ["1"], ["1", "2"])


def test_named_columns_and_ids_within_trees(read):
    text = "host,pid,ppid,user,cmd\nx,1,0,r,init\ny,1,0,r,sh\ny,2,1,u,ls\n"
    forest = read("a.csv", text, columns="pid,ppid,host", label="user,cmd")
    assert (shown(forest), tree_ids(forest)) == ("r/init r/sh(u/ls)", ["x", "y"])
    read.refuses("a.csv", text, 3, "used twice", columns="pid,ppid", label="cmd")
    read.refuses("a.csv", text, 1, "give --label", columns="pid,ppid,host")


@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        ("1,,A\n2,3,B\n3,2,C", 3, "circle"),
        ("1,,A\nTotal,,", 3, "a sum"),
        ("1,,A\n2,1,B\nTotal,1,", 4, "a sum"),
        ("1,,A\n,1,B", 3, "no id"),
        ("1,,A\n2,1", 3, "has 2 cells"),
        ("1,,A\n2,1,B,C", 3, "has 4 cells"),
        ('1,,A\n2,1,"B\n3,1,C\n', 3, "quotation mark"),
    ],
)
def test_bad_rows(read, rows, line, cause):
    read.refuses("a.csv", "id,parent,name\n" + rows, line, cause)


def test_a_missing_parent_is_noted(read):
    assert shown(read("a.csv", "id,parent\na,\nb,z\n")) == "a b"
    assert read.noted("a.csv:3: no row has the id 'z'")


def test_other_json_with_parents_keeps_its_keys(read):
    assert shown(read("a.json", '{"id": 1, "parent_id": null}')) == "$(id parent_id)"
    assert read.noted("--format rows")


def test_records_may_name_their_nodes(read):
    plain = '{"labels": ["A", "B"], "parents": [-1, 0]}\n'
    named = plain.replace("}", ', "node_ids": ["x", 7]}')
    assert node_ids(read("a.jsonl", plain + named + plain)) == [0, 1, "x", "7", 0, 1]
    read.refuses("a.jsonl", named.replace("7", '"x"'), 1, "a different id")


SPANS = [
    ("0c", "0a", "db", "put", 3e1),
    ("0a", None, "web", "get", 4),
    ("0b", "0a", "db", "get", 5),
]


def zipkin(id_, parent, service, name, start, host="h", **more):
    span = {"traceId": "f1", "id": id_, "parentId": parent, "name": name, "timestamp": start}
    return span | {"localEndpoint": {"serviceName": service, "ipv4": host}} | more


def jaeger(id_, parent, service, name, start):
    links = [{"refType": "CHILD_OF", "traceID": "f1", "spanID": parent}] * bool(parent)
    links.insert(0, {"refType": "CHILD_OF", "traceID": "other", "spanID": "0b"})
    span = {"traceID": "f1", "spanID": id_, "operationName": name, "startTime": start}
    return span | {"references": links, "processID": service}


def open_telemetry(id_, parent, service, name, start):
    span = {"traceId": "F1", "spanId": id_.upper(), "parentSpanId": parent or "", "name": name}
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": service}}]}
    scopes = [{"spans": [span | {"startTimeUnixNano": str(start)}]}]
    return {"resourceSpans": [{"resource": resource, "scopeSpans": scopes}]}


PROCESSES = {name: {"serviceName": name} for name in ("web", "db")}
TRACES = {
    "zipkin": json.dumps([zipkin(*span) for span in SPANS]),
    "zipkin's query": json.dumps([[zipkin(*span) for span in SPANS]]),
    "jaeger": json.dumps(
        {"data": [{"spans": [jaeger(*x) for x in SPANS], "processes": PROCESSES}]}
    ),
    "otlp": "\n".join(json.dumps(open_telemetry(*span)) for span in SPANS),
}


@pytest.mark.parametrize("system", TRACES)
def test_traces_are_recognised(read, system):
    forest = read("a.json", TRACES[system])
    assert shown(forest) == "web: get(db: get db: put)"
    assert (tree_ids(forest), node_ids(forest)) == (["f1"], ["0a", "0b", "0c"])
    assert "$" in read("a.json", TRACES[system], format="json").labels


@pytest.mark.parametrize("system", TRACES)
def test_a_damaged_trace_gives_a_forest_or_a_located_error(system):
    for data in mutations(TRACES[system].encode(), 500):
        try:
            forest = json_format.read(Document("file", data, note=lambda note: None))
        except InputError as error:
            assert 1 <= error.line <= len(data.splitlines()) + 1, data
        else:
            assert forest_of(nested(forest)).parent.tolist() == forest.parent.tolist(), data


def test_zipkins_shared_spans_and_parts(read):
    spans = [
        zipkin("1", None, "a", "call", 1, kind="CLIENT"),
        zipkin("1", None, "b", "serve", 2, kind="SERVER"),
        zipkin("1", None, "b", "late", None),
        zipkin("1", None, "b", "serve", 3, "other host", shared=True),
        zipkin("2", "1", "b", "work", 4),
        zipkin("3", "1", "a", "local", 5),
    ]
    assert (
        shown(read("a.json", json.dumps(spans))) == "a: call(b: serve(b: work) b: serve a: local)"
    )


def test_a_trace_with_lost_spans_stays_one_tree(read):
    spans = [zipkin(*span) for span in [*SPANS, ("0d", "99", "x", "y", 1)]]
    assert shown(read("a.json", json.dumps(spans))) == (
        "web: get(db: get db: put <missing span>(x: y))"
    )
    assert shown(read("a.json", json.dumps(spans[::2]))) == "<missing span>(db: get db: put)"
    assert read.noted("parent is not in the file")
