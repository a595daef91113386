"""The graph readers beside networkx's edge lists, and beside the parsers that they stand on."""

import random
import sys
from pathlib import Path

from benchmarking.graphs import synthetic
from benchmarking.harness import Bench

PEERS: tuple[str, ...] = ()

_EDGES = 1_000_000
_PARSED_EDGES = 100_000

# A program is timed on its second file, so that imports and the compile cache are not.
_TIMED = """
import sys, time
{}
work(sys.argv[1])
began = time.process_time()
work(sys.argv[2])
print(time.process_time() - began)
"""
_OURS = """
from pathlib import Path
from subdue_dist.formats import ReadOptions, load_graph
def work(path):
    beside = Path(path).with_suffix(".vertices.csv")
    load_graph(path, ReadOptions(vertices=beside if path.endswith(".csv") else None))
"""
_EDGE_LIST = "from networkx import read_edgelist as work"
_JSON = """
import json
def work(path):
    with open(path) as file:
        pending = [json.load(file)]
    while pending:
        if isinstance(value := pending.pop(), dict):
            pending += value.values()
        elif isinstance(value, list):
            pending += value
"""
_XML = """
from lxml import etree
def work(path):
    for element in etree.parse(path).iter():
        element.tag, element.items(), element.text
"""
_GML = """
import networkx
def work(path):
    graph = networkx.read_gml(path)
    list(graph.nodes(data=True)), list(graph.edges(data=True))
"""
_MOLECULES = """
from rdkit import Chem
def work(path):
    smiles = map(Chem.MolFromSmiles, open(path))
    for molecule in Chem.ForwardSDMolSupplier(path) if path.endswith(".sdf") else smiles:
        for atom in molecule.GetAtoms():
            atom.GetAtomicNum(), atom.GetIsAromatic(), atom.GetFormalCharge()
        for bond in molecule.GetBonds():
            bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), bond.GetBondType()
"""
_RDF = """
import pyoxigraph
def work(path):
    for quad in pyoxigraph.parse(path=path):
        quad.subject.value, quad.predicate.value, quad.object.value
"""
_PARQUET = """
import pyarrow.parquet
def work(path):
    for row in zip(*pyarrow.parquet.read_table(path).to_pydict().values()):
        pass
"""
_PARSERS = {".json": _JSON, ".node-link.json": _JSON, ".graphml": _XML, ".gml": _GML}


def run(bench: Bench) -> None:
    bench.table(f"{_EDGES:,} edges", "CPU seconds", "read_edgelist", "times faster (5)")
    graphs = [synthetic(bench.scratch, "planted", edges) for edges in (100, _EDGES)]
    peer = edge_list_seconds(bench)
    inputs = {
        ".g": graphs,
        "gSpan": _converted(bench, graphs, ".gspan"),
        "CSV with vertices": _converted(bench, graphs, ".csv"),
        "edge list": [_bare_edges(graph, ".edges", "") for graph in graphs],
        "edge list, text ids": [_bare_edges(graph, ".named", "node") for graph in graphs],
    }
    for name, paths in inputs.items():
        ours = _seconds(bench, _OURS, paths)
        bench.row(name, f"{ours:.2f}", f"{peer:.2f}", f"{peer / ours:.1f}", met=peer >= 5 * ours)

    bench.table(f"{_PARSED_EDGES:,} edges", "CPU seconds", "parse and walk", "times as long (2)")
    graphs[1] = synthetic(bench.scratch, "planted", _PARSED_EDGES)
    for suffix, parser in _PARSERS.items():
        paths = _converted(bench, graphs, suffix)
        ours, peer = _seconds(bench, _OURS, paths), _seconds(bench, parser, paths)
        bench.row(suffix, f"{ours:.2f}", f"{peer:.2f}", f"{ours / peer:.2f}", met=ours <= 2 * peer)
    run_extras(bench)


def run_extras(bench: Bench) -> None:
    bench.table("with an extra", "CPU seconds", "parse and walk", "times as long (2)")
    inputs = [
        *(
            (suffix, _write_molecules, 5_000, "molecules", _MOLECULES)
            for suffix in (".smi", ".sdf")
        ),
        *((suffix, _write_rdf, 300_000, "triples", _RDF) for suffix in (".ttl", ".nt")),
        (".parquet", _write_parquet, _EDGES, "edges", _PARQUET),
    ]
    for suffix, write, count, unit, parser in inputs:
        paths = [bench.scratch / f"{size}{suffix}" for size in (100, count)]
        for path in paths:
            write(path, int(path.stem), random.Random(1))
        ours, peer = _seconds(bench, _OURS, paths), _seconds(bench, parser, paths)
        figures = f"{ours:.2f}", f"{peer:.2f}", f"{ours / peer:.2f}"
        bench.row(f"{suffix}, {count:,} {unit}", *figures, met=ours <= 2 * peer)


def _write_molecules(path: Path, count: int, rng: random.Random) -> None:
    from rdkit import Chem

    groups = ["C", "C(=O)N", "c1ccc(cc1)", "C(C)O", "C1CCN(CC1)", "c1cnc(s1)", "C(F)(F)"]
    smiles = ["".join(rng.choices(groups, k=6)) + "C" for _ in range(count)]
    if path.suffix == ".sdf":
        smiles = [Chem.MolToMolBlock(Chem.MolFromSmiles(each)) + "$$$$" for each in smiles]
    path.write_text("\n".join(smiles) + "\n")


def _write_rdf(path: Path, count: int, rng: random.Random) -> None:
    """Each resource has a type, a number and three links."""
    import pyoxigraph

    size, syntax = count // 5, pyoxigraph.RdfFormat
    text = "@prefix : <http://example.org/> .\n" + "".join(
        f":r{at} a :T{rng.randrange(20)} ; :size {rng.randrange(1000)}"
        + "".join(f" ; :p{rng.randrange(9)} :r{rng.randrange(size)}" for _ in range(3))
        + " .\n"
        for at in range(size)
    )
    path.write_text(text)
    if path.suffix == ".nt":
        pyoxigraph.serialize(pyoxigraph.parse(text, syntax.TURTLE), path, syntax.N_TRIPLES)


def _write_parquet(path: Path, count: int, rng: random.Random) -> None:
    import pyarrow.parquet

    ends = {name: rng.choices(range(count // 4), k=count) for name in ("source", "target")}
    labels = rng.choices(["pays", "calls", "knows"], k=count)
    pyarrow.parquet.write_table(pyarrow.table(ends | {"label": labels}), path)


def edge_list_seconds(bench: Bench) -> float:
    """The CPU time in which networkx reads a million edges."""
    graphs = [synthetic(bench.scratch, "planted", edges) for edges in (100, _EDGES)]
    return _seconds(bench, _EDGE_LIST, [_bare_edges(graph, ".edges", "") for graph in graphs])


def _seconds(bench: Bench, program: str, paths: list[Path]) -> float:
    command = [sys.executable, "-c", _TIMED.format(program), *paths]
    return min(float(bench.time(command).output) for _ in range(bench.repeats))


def _converted(bench: Bench, graphs: list[Path], suffix: str) -> list[Path]:
    program = "import sys; from subdue_dist.formats import convert; convert(*sys.argv[1:])"
    for graph in graphs:
        bench.time([sys.executable, "-c", program, graph, graph.with_suffix(suffix)])
    return [graph.with_suffix(suffix) for graph in graphs]


def _bare_edges(graph: Path, suffix: str, prefix: str) -> Path:
    with graph.open() as lines, graph.with_suffix(suffix).open("w") as file:
        edges = (line.split() for line in lines if line.startswith("d"))
        file.writelines(f"{prefix}{source} {prefix}{target}\n" for _, source, target, _ in edges)
    return graph.with_suffix(suffix)
