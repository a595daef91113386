"""How fast each tree format loads a million nodes.

Our own scanners are set against `networkx.read_edgelist` on a million edges, and the formats that
a library parses against that parse and one walk over its result in Python. Imports and the loading
of kernels are outside the clock on both sides.
"""

import ast
import gc
import json
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarking.harness import Bench
from benchmarking.readers import edge_list_seconds

PEERS: tuple[str, ...] = ()
NODES = 1_000_000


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
    files = {name: folder / f"trees{format.extensions[0]}" for name, format in FORMATS.items()}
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
    return files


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


PARSE_AND_WALK: dict[str, Callable[[Path], object]] = {
    "xml": walk_elements,
    "html": walk_elements,
    "json": walk_json,
    "jsonl": walk_json,
    "python": walk_python,
}
