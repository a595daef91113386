"""Discovery's promises on cut graphs."""

import networkx as nx
import numpy as np
import pytest

from subdue_dist import Edge, Pattern, discover, find, mdl
from subdue_dist.cli import main
from subdue_dist.discovery.distributed import boundary
from subdue_dist.formats import load_graph, save_graph
from tests import definitions as plain
from tests.discovery.test_discover import MOTIF, planted
from tests.distribution.test_partition import shuffled
from tests.launching import on_ranks

pytestmark = pytest.mark.ranks


def check_random_graphs(comm, seeds):
    checked = 0
    for seed in seeds:
        boundary.LARGEST_TILED = 1000 * (seed % 4 == 0)
        measure, negatives = [("mdl", False), ("mdl", True), ("setcover", True)][seed % 3]
        graph = plain.random_graph(seed, negatives)
        parts = comm.size - seed % 2
        result = discover(graph, comm=comm, parts=parts, eval=measure, maxsize=6, limit=8)
        for substructure in result.substructures[comm.rank :: comm.size]:
            plain.check_substructure(graph, substructure, measure)
        checked += result.iterations[0].parts > 1 and bool(result.substructures)
    return checked


def check_colliding_instances(comm, seeds):
    """With one label, nearly every instance that crosses the cut competes with another rank's."""
    boundary.LARGEST_TILED = 0
    shapes = [nx.path_graph(2), nx.path_graph(5), nx.star_graph(3), nx.cycle_graph(4)]
    for seed in seeds:
        network = nx.barabasi_albert_graph(60, 1 + seed % 3, seed)
        graph = load_graph(nx.DiGraph(network.edges) if seed % 2 else network)
        for shape in shapes:
            pattern = nx.DiGraph(shape.edges) if seed % 2 else shape
            found = mdl(pattern, graph, comm=comm, parts=comm.size).substructures[0]
            if comm.rank == seed % comm.size:
                plain.check_substructure(graph, found, "mdl")


def check_motif(comm):
    graph = planted(200)
    serial, cut = discover(graph), discover(graph, comm=comm, parts=comm.size)
    assert cut.iterations[0].parts == comm.size
    assert cut.iterations[0].positive == serial.iterations[0].positive
    assert plain.isomorphic(cut.substructures[0].pattern, MOTIF)
    assert cut.substructures[0].value >= 0.99 * serial.substructures[0].value
    plain.check_substructure(graph, cut.substructures[0], "mdl")


def check_lattice(comm):
    boundary.LARGEST_TILED = 1000
    lattice, tile = nx.grid_2d_graph(30, 30), nx.grid_2d_graph(2, 2)
    serial, cut = find(tile, lattice), find(tile, lattice, comm=comm, parts=comm.size)
    assert np.array_equal(serial.substructures[0].positions, cut.substructures[0].positions)


def check_small_lattice(comm):
    """Its parts must be compact enough to hold a tile of several squares."""
    lattice = load_graph(shuffled(nx.convert_node_labels_to_integers(nx.grid_2d_graph(14, 14))))
    best = discover(lattice, comm=comm, parts=comm.size, maxsize=9).substructures[0]
    assert len(best.pattern.edges) > len(best.pattern.vertices)


def check_tiny_lattice(comm):
    """What tiles a part best does not tile the whole."""
    lattice = load_graph(nx.grid_2d_graph(10, 10))
    found = discover(lattice, comm=comm, parts=comm.size).substructures[0]
    assert found.value >= mdl(nx.grid_2d_graph(2, 4), lattice).substructures[0].value


def check_unlike_parts(comm):
    """Each example has its own commonest edges, but the motif is worth more over all of them."""

    def region(name):
        pairs = [(f"{name}{n % 6}", "end") for n in range(90)]
        vertices = (*MOTIF.vertices * 10, *(label for pair in pairs for label in pair))
        edges = [Edge(s + 5 * n, t + 5 * n, *e) for n in range(10) for s, t, *e in MOTIF.edges]
        edges += [Edge(50 + 2 * n, 51 + 2 * n, "to", True) for n in range(90)]
        return Pattern(vertices, tuple(edges))

    graph = plain.make_graph([region(name) for name in "abcde"[: comm.size]])
    spread = discover(graph, comm=comm, parts=comm.size)
    assert plain.isomorphic(spread.substructures[0].pattern, MOTIF)


def check_all(comm):
    few = comm.size > 2  # ranks that share cores are slow, so they get fewer and other graphs
    assert check_random_graphs(comm, range(24, 36) if few else range(24)) >= 4
    check_colliding_instances(comm, range(6, 9) if few else range(6))
    check_motif(comm)
    check_lattice(comm)
    check_small_lattice(comm)
    check_unlike_parts(comm)
    if not few:
        check_tiny_lattice(comm)


def check_some(comm):
    check_colliding_instances(comm, [1])
    check_motif(comm)


@pytest.mark.parametrize(("ranks", "check"), [(2, check_all), (5, check_all), (9, check_some)])
def test_results_are_exact_for_the_whole_graph(ranks, check):
    on_ranks(ranks, check)


def test_the_report_is_the_same_whether_or_not_the_instances_are_collected(tmp_path, capfd):
    save_graph(planted(100), path := tmp_path / "graph.g")
    reports = []
    for more in ([], ["--json", str(tmp_path / "result.json")]):
        assert main([str(path), "--ranks", "3", "--parts", "3", "--quiet", *more]) == 0
        reports.append(capfd.readouterr().out)
    assert "pos instances" in reports[0] and reports[0] == reports[1]
