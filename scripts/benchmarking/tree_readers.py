"""How fast each tree format loads a million nodes.

Our own scanners are set against `networkx.read_edgelist` on a million edges, and the formats that
a library parses against that parse and one walk over its result in Python. Imports and the loading
of kernels are outside the clock on both sides.
"""

import ast
import csv
import gc
import json
import random
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarking.harness import Bench
from benchmarking.readers import edge_list_seconds

PEERS: tuple[str, ...] = ()
NODES = 1_000_000
Spans = list[tuple[str, str | None, str]]
_CALL = "{ return g(a.b, a + 2, a[0]); }\n"
CODE = {
    "java": ("", f"int f(int a) {_CALL}", 22),
    "javascript": ("", f"function f(a) {_CALL}", 19),
    "typescript": ("", f"function f(a: T) {_CALL}", 22),
    "c": ("", f"int f(int a) {_CALL}", 24),
    "cpp": ("", f"int f(int a) {_CALL}", 25),
    "go": ("package p\n", f"func f(a T) T {_CALL}", 25),
    "rust": ("", f"fn f(a: T) -> T {_CALL}", 24),
}
"""What a file starts with, a function to repeat, and about how many nodes that has."""


def run(bench: Bench) -> None:
    from treemine.formats import load_forest

    files = write_files(bench.scratch)
    baseline = edge_list_seconds(bench)
    bench.table("format", "nodes", "seconds", "compared with", "its seconds", "ours / theirs")
    for format, path in files.items():
        nodes = load_forest(path).n_nodes
        ours = fastest(bench, load_forest, path)
        if format in PARSE_AND_WALK:
            rival, theirs = "parse and walk", fastest(bench, PARSE_AND_WALK[format], path)
            met: bool | None = ours <= 2 * theirs
        else:
            rival, theirs = "read_edgelist", baseline
            met = 5 * ours <= theirs if format in ("zaki", "brackets") else None
        figures = f"{ours:.2f}", rival, f"{theirs:.2f}", f"{ours / theirs:.2f}"
        bench.row(format, f"{nodes:,}", *figures, met=met)


def fastest(bench: Bench, function: Callable[[Path], object], path: Path) -> float:
    seconds = []
    for _ in range(bench.repeats):
        gc.collect()
        began = time.process_time()
        function(path)
        seconds.append(time.process_time() - began)
    return min(seconds)


def write_files(folder: Path) -> dict[str, Path]:
    """About a million nodes in each format: trees of 20 nodes with 1,000 labels, where it can."""
    from treemine.formats import save_forest
    from treemine.formats.catalog import FORMATS
    from treemine.model.forest import Forest

    rng = random.Random(0)
    depths: list[int] = []
    for node in range(NODES):
        depths.append(rng.randint(max(1, depths[-1] - 2), depths[-1] + 1) if node % 20 else 0)
    names = [f"n{number}" for number in range(1000)]
    forest = Forest.from_depths(names, rng.choices(range(1000), k=NODES), depths)
    files = {
        name: folder / f"trees{(*format.extensions, '.csv')[0]}" for name, format in FORMATS.items()
    }
    for name in ("zaki", "brackets", "cctree", "newick", "xml"):
        save_forest(forest, files[name])
    elements = files["xml"].read_text().replace("treemine-forest", "body")
    files["xml"].write_text(elements)
    files["html"].write_text(elements.partition("\n")[2])
    records = [json.dumps(record(rng, names)) for _ in range(NODES // 20)]
    files["jsonl"].write_text("\n".join(records))
    files["json"].write_text(f"[{','.join(records)}]")
    files["conllu"].write_text("".join(sentence(rng) for _ in range(NODES // 20)))
    files["python"].write_text("def f(a):\n    return g(a.b, [1, a + 2], c=a[0])\n" * (NODES // 20))
    for name, (head, code, nodes) in CODE.items():
        files[name].write_text(head + code * (NODES // nodes))
    parents = forest.parent.tolist()
    rows = (f"{n},{'' if up < 0 else up},{rng.choice(names)}\n" for n, up in enumerate(parents))
    files["rows"].write_text("id,parent,name\n" + "".join(rows))
    for name, trace in TRACES.items():
        files[name] = folder / f"{name}.jsonl"
        with files[name].open("w") as file:
            for first in range(0, NODES // 5, 20):
                ids = [
                    (f"{n + 1:016x}", f"{parents[n] + 1:016x}") for n in range(first, first + 20)
                ]
                spans = [(id_, up if up.strip("0") else None, rng.choice(names)) for id_, up in ids]
                print(json.dumps(trace(f"{first:032x}", spans)), file=file)
    return files


def zipkin(trace: str, spans: Spans) -> object:
    common = {"traceId": trace, "timestamp": 1, "duration": 2, "kind": "CLIENT"}
    common |= {"localEndpoint": {"serviceName": "s", "port": 80}, "tags": {"http.method": "GET"}}
    return [common | {"id": id_, "parentId": up, "name": name} for id_, up, name in spans]


def jaeger(trace: str, spans: Spans) -> object:
    common = {"traceID": trace, "startTime": 1, "duration": 2, "processID": "p1"}
    common |= {"tags": [{"key": "http.method", "type": "string", "value": "GET"}]}
    link = {"refType": "CHILD_OF", "traceID": trace}
    listed = [
        common
        | {"spanID": id_, "operationName": name, "references": [link | {"spanID": up}] * bool(up)}
        for id_, up, name in spans
    ]
    return {"data": [{"spans": listed, "processes": {"p1": {"serviceName": "s"}}}]}


def open_telemetry(trace: str, spans: Spans) -> object:
    common = {"traceId": trace, "startTimeUnixNano": "1", "endTimeUnixNano": "3", "kind": 3}
    common |= {"attributes": [{"key": "http.method", "value": {"stringValue": "GET"}}]}
    listed = [common | {"spanId": id_, "parentSpanId": up, "name": name} for id_, up, name in spans]
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "s"}}]}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": listed}]}]}


TRACES = {"zipkin": zipkin, "jaeger": jaeger, "opentelemetry": open_telemetry}


def record(rng: random.Random, names: list[str]) -> dict[str, Any]:
    a, b, c, *keys = rng.sample(names, 7)
    return {a: dict.fromkeys(keys, "text"), b: [dict.fromkeys(keys, 1.5)] * 2, c: [1, 2]}


def sentence(rng: random.Random) -> str:
    heads = (rng.randrange(1, word) if word > 1 else 0 for word in range(1, 21))
    lines = (
        f"{n}\tword\tword\tNOUN\tNN\t_\t{head}\tdep\t_\t_\n" for n, head in enumerate(heads, 1)
    )
    return "".join(lines) + "\n"


def walk_elements(path: Path) -> list[str]:
    from lxml import etree

    parser = etree.HTMLParser() if path.suffix == ".html" else etree.XMLParser()
    return [element.tag for element in etree.parse(path, parser).iter()]


def walk_json(path: Path) -> list[object]:
    text = path.read_text()
    pending = [json.loads(part) for part in text.splitlines()]
    labels: list[object] = []
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            for key, child in value.items() if isinstance(value, dict) else enumerate(value):
                labels.append(key)
                pending.append(child)
    return labels


def walk_python(path: Path) -> list[str]:
    return [type(node).__name__ for node in ast.walk(ast.parse(path.read_bytes()))]


def walk_code(language: str, path: Path) -> list[str]:
    from tree_sitter import Language, Parser

    package = import_module(f"tree_sitter_{language}")
    grammar = package.language_typescript() if language == "typescript" else package.language()
    cursor, labels = Parser(Language(grammar)).parse(path.read_bytes()).walk(), []
    while True:
        labels.append(cursor.node.type)
        if not cursor.goto_first_child():
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return labels


def walk_rows(path: Path) -> list[str]:
    children: dict[str, list[dict[str, str]]] = {}
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            children.setdefault(row["parent"], []).append(row)
    labels, pending = [], children[""]
    while pending:
        labels.append((row := pending.pop())["name"])
        pending += children.get(row["id"], ())
    return labels


PARSE_AND_WALK: dict[str, Callable[[Path], object]] = {
    "xml": walk_elements,
    "html": walk_elements,
    "json": walk_json,
    "jsonl": walk_json,
    "python": walk_python,
    "rows": walk_rows,
    **{language: partial(walk_code, language) for language in CODE},
    **dict.fromkeys(TRACES, walk_json),
}
