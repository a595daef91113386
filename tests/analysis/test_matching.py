"""`find`, `mdl` and `match`, from Python and the command line."""

import json
import random
import subprocess
import sys
from math import isclose
from pathlib import Path

import networkx as nx
import pytest

from subdue_dist import InputError, UsageError, find, match, mdl
from subdue_dist.analysis.matching import running as matching
from subdue_dist.cli import main
from subdue_dist.model.pattern import Edge, Pattern
from tests import definitions as plain
from tests.discovery.scoring.test_inexact import lattice, shape, star

PATH = "S\nv 1 a\nv 2 b\nv 3 c\nd 1 2 x\nd 2 3 y\n"
TWO_PATHS = "v 1 c\nv 2 b\nv 3 a\nv 4 a\nv 5 b\nv 6 c\nd 3 2 x\nd 2 1 y\nd 4 5 x\nd 5 6 z\n"


def random_case(seed, negatives=False):
    rng = random.Random(seed)
    pattern = plain.random_pattern(rng, rng.randint(1, 4), rng.randint(0, 3), True, 1 + seed % 2)
    return pattern, plain.random_graph(seed, negatives)


def check_exact(graph, pattern, found, measure):
    assert found.pattern == pattern
    plain.check_substructure(graph, found, measure)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("path.g").write_text(PATH)
    Path("graph.g").write_text(TWO_PATHS)


@pytest.mark.parametrize("measure", ["mdl", "size"])
def test_instances_and_values_are_in_the_given_order(measure):
    instances = 0
    for seed in range(80):
        pattern, graph = random_case(seed, negatives=seed % 3 == 0)
        result = mdl(pattern, graph, eval=measure)
        check_exact(graph, pattern, result.substructures[0], measure)
        own, before, after, negative, negative_after = result.lengths[0]
        saving = max(negative - negative_after, 0)
        assert isclose(result.value, (before + negative) / (own + after + saving))
        instances += len(result.instances)
    assert instances > 50


def test_overlap_lists_every_subgraph_once():
    for seed in range(80):
        pattern, graph = random_case(seed)

        def subgraph(image, pattern=pattern):
            return sorted(image), sorted(plain.mapped_edges(pattern.edges, image).items())

        expected = {repr(subgraph(it)) for it in plain.embeddings(pattern, plain.as_pattern(graph))}
        found = find(pattern, graph, overlap=True).instances
        assert sorted(repr(subgraph(each.vertices)) for each in found) == sorted(expected)


def test_too_many_to_list_or_to_compress(monkeypatch):
    monkeypatch.setattr(matching, "MOST_LISTED", 6000)
    pattern, hub = star(("a", 5)), star(("a", 1000))
    (found,) = find(pattern, hub, overlap=True).substructures
    assert (len(found.ids), found.maximal) == (1000, False)
    with pytest.raises(UsageError, match="overlap too much"):
        mdl(pattern, hub, overlap=True)


def test_many_patterns_share_the_room_for_their_instances(monkeypatch):
    monkeypatch.setattr(matching, "MOST_LISTED", 6000)
    monkeypatch.setattr(matching, "MOST_LISTED_IN_ALL", 12000)
    found = find([star(("a", 5))] * 4, star(("a", 1000)), overlap=True).substructures
    assert [len(each.ids) for each in found] == [1000, 1000, 250, 250]


def test_a_hard_pattern_is_stopped_and_not_dropped():
    odd_ring = Pattern(("a",) * 41, tuple(Edge(v, (v + 1) % 41, "x", False) for v in range(41)))
    result = find(odd_ring, lattice(12), time_limit=0.1)
    assert result.stopped == "time limit"
    assert result.substructures[0].pattern == odd_ring


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        (shape("abc", "01x"), "is not connected"),
        (star(("a", 1000)), "1 to 1000"),
        ([], "no pattern"),
    ],
)
def test_an_unfit_pattern_is_refused(pattern, message):
    with pytest.raises(UsageError, match=message):
        find(pattern, lattice(2))


def test_match_uses_the_inputs_ids():
    result = match(nx.path_graph("ab"), nx.star_graph("pqr"))
    assert (result.cost, result.proven) == (2, True)
    assert [ours for ours, _ in result.mapping] == ["a", "b", None]
    assert sorted(theirs for _, theirs in result.mapping) == ["p", "q", "r"]


@pytest.mark.parametrize(
    ("graph", "message"), [([nx.path_graph(2)] * 2, "holds 2"), (star(("a", 1000)), "up to 1000")]
)
def test_match_refuses_what_it_cannot_compare(graph, message):
    with pytest.raises(InputError, match=message):
        match(nx.path_graph(2), graph)


@pytest.mark.usefixtures("files")
def test_find_command(capsys):
    assert main(["find", "path.g", "graph.g", "-threshold", "0.2", "--json", "out.json"]) == 0
    assert capsys.readouterr().out.endswith("    d 5 6 z\n\nFound 2 instances.\n")
    exact, edited = json.loads(Path("out.json").read_text())["substructures"][0]["instances"]
    assert exact == {"example": 0, "vertices": [3, 2, 1], "cost": 0, "edits": []}
    assert edited["edits"] == [{"edit": "relabel edge", "edge": 1, "label": "z"}]


@pytest.mark.usefixtures("files")
def test_mdl_command(capsys):
    assert main(["mdl", "path.g", "graph.g", "--eval", "size"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "Found 1 instances.",
        "",
        "Size of graph = 10",
        "Size of substructure = 5",
        "Size of compressed graph = 6",
        "Value = 0.909091",
    ]


@pytest.mark.usefixtures("files")
def test_match_command(capsys):
    Path("other.g").write_text("v 1 b\nv 2 a\nd 1 2 x\n")
    assert main(["match", "path.g", "other.g"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "Match Cost = 3.000000",
        "No mapping costs less.",
        "Mapping (vertices of the first graph to the second):",
        "  1 -> 2",
        "  2 -> 1",
        "  3 -> deleted",
        "Edits:",
        "  remove vertex: v 3 c",
        "  redirect edge: d 1 2 x -> d 2 1 x",
        "  remove edge: d 2 3 y",
    ]


ON_EVERY_RANK = """
import sys
from math import isclose
from mpi4py import MPI
from subdue_dist import discover, find, match, mdl
from tests.isomorphism import plain_edits
from tests.discovery.scoring.test_inexact import MOTIFS, planted, recovered
from tests.analysis.test_matching import check_exact, random_case

comm = MPI.COMM_WORLD
for seed in range(16):
    pattern, graph = random_case(seed)
    check_exact(graph, pattern, mdl(pattern, graph, comm=comm, parts=3).substructures[0], "mdl")
    spread = find(pattern, graph, comm=comm, parts=3, overlap=True)
    assert sorted(spread.instances) == sorted(find(pattern, graph, overlap=True).instances)
    (found,) = mdl(pattern, graph, comm=comm, parts=3, threshold=0.4).substructures
    instances = plain_edits.checked_instances(graph, found, 0.4)
    assert isclose(found.value, plain_edits.value(graph, pattern, instances, "mdl"))
graph = planted(MOTIFS["house"], 60, 0)
best = discover(graph, comm=comm, parts=3, threshold=0.2).substructures[0]
instances = plain_edits.checked_instances(graph, best, 0.2)
assert isclose(best.value, plain_edits.value(graph, best.pattern, instances, "mdl"))
assert recovered(best, MOTIFS["house"], 60) >= 0.95
assert match(MOTIFS["house"], MOTIFS["house"], comm=comm).cost == 0
assert find(sys.argv[1], sys.argv[2], comm=comm).instances == [(0, (3, 2, 1))]
assert len(find(sys.argv[1], sys.argv[2], comm=comm, threshold=0.2).instances) == 2
"""


@pytest.mark.ranks
@pytest.mark.usefixtures("files")
def test_on_ranks_and_shards():
    assert main(["partition", "graph.g", "--parts", "4", "--out", "shards"]) == 0
    launcher = [Path(sys.executable).with_name("mpiexec"), "-n", "3", sys.executable]
    paths = Path("path.g").resolve(), Path("shards").resolve()
    command = [*launcher, "-m", "mpi4py", "-c", ON_EVERY_RANK, *paths]
    root = Path(__file__).parents[2]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, cwd=root)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("options", [{}, {"overlap": True}, {"threshold": 0.2}], ids=str)
def test_equal_patterns_keep_their_own_order_of_vertices(options):
    forward = Pattern(("a", "b"), (Edge(0, 1, "x", True),))
    backward = Pattern(("b", "a"), (Edge(1, 0, "x", True),))
    assert forward == backward
    found = find([forward, backward], forward.to_networkx(), **options).substructures
    assert [each.pattern.numbered for each in found] == [forward.numbered, backward.numbered]
    assert [each.ids.tolist() for each in found] == [[[0, 1]], [[1, 0]]]


@pytest.mark.parametrize(
    ("edge", "cause"),
    [
        ("u 1 2 x", "a#0 -x- b#1, only directed ones; see --undirected"),
        ("d 2 1 x", "b#0 -x-> a#1"),
        ("d 1 2 x", None),
    ],
)
def test_a_note_names_the_edge_that_keeps_a_pattern_from_occurring(edge, cause, tmp_path, capfd):
    (pattern := tmp_path / "pattern.g").write_text(f"v 1 a\nv 2 b\n{edge}\n")
    (graph := tmp_path / "graph.g").write_text(TWO_PATHS)
    assert main(["find", str(pattern), str(graph)]) == 0
    notes = [line for line in capfd.readouterr().err.splitlines() if "cannot occur" in line]
    assert notes == [f"Pattern 1 cannot occur: the graph has no edge {cause}"] * bool(cause)
