"""Discovery's promises on cut graphs. Each launch checks many graphs, as launches are slow."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.ranks

ON_EVERY_RANK = """
from mpi4py import MPI
from subdue_dist import Edge, Pattern, discover
from subdue_dist.discovery.distributed import boundary
from tests import definitions as plain
from tests.discovery.test_discover import MOTIF, planted

comm = MPI.COMM_WORLD
checked = 0
for boundary.LARGEST_WHOLE_HALO in (0, 1000):
    for seed in range(18):
        measure, negatives = [("mdl", False), ("mdl", True), ("setcover", True)][seed % 3]
        graph = plain.random_graph(seed, negatives)
        parts = comm.size - seed % 2
        result = discover(graph, comm=comm, parts=parts, eval=measure, maxsize=6, limit=8)
        for substructure in result.substructures[comm.rank :: comm.size]:
            plain.check_substructure(graph, substructure, measure)
        checked += result.iterations[0].parts > 1 and bool(result.substructures)

graph = planted(200)
serial, cut = discover(graph), discover(graph, comm=comm, parts=comm.size)
assert cut.iterations[0].parts == comm.size
assert cut.iterations[0].positive == serial.iterations[0].positive
assert plain.isomorphic(cut.substructures[0].pattern, MOTIF)
assert cut.substructures[0].value == serial.substructures[0].value

# Each example has its own commonest edges, but the motif is worth more over all of them.
def region(name):
    pairs = [(f"{name}{n % 6}", "end") for n in range(90)]
    vertices = (*MOTIF.vertices * 10, *(label for pair in pairs for label in pair))
    edges = [Edge(s + 5 * n, t + 5 * n, *rest) for n in range(10) for s, t, *rest in MOTIF.edges]
    edges += [Edge(50 + 2 * n, 51 + 2 * n, "to", True) for n in range(90)]
    return Pattern(vertices, tuple(edges))

graph = plain.make_graph([region(name) for name in "abcde"[: comm.size]])
spread = discover(graph, comm=comm, parts=comm.size)
assert plain.isomorphic(spread.substructures[0].pattern, MOTIF)
if comm.rank == 0:
    print(checked)
"""


@pytest.mark.parametrize("ranks", [2, 5])
def test_results_are_exact_for_the_whole_graph(ranks):
    launcher = Path(sys.executable).with_name("mpiexec")
    command = [launcher, "-n", str(ranks), sys.executable, "-m", "mpi4py", "-c", ON_EVERY_RANK]
    root = Path(__file__).parents[3]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, cwd=root)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) >= 12
    assert "Warning" not in done.stderr
