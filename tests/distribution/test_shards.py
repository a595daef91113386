import json
from dataclasses import replace

import networkx
import numpy as np
import pytest

from subdue_dist import InputError, cluster, discover, expand, find
from subdue_dist.cli import main
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.distribution.store import store_partition
from subdue_dist.formats import ReadOptions, load_graph, save_graph
from subdue_dist.model.settings import Settings
from tests import definitions as plain
from tests.discovery.test_discover import planted


@pytest.fixture
def partition(tmp_path):
    def stored(graph, parts, name="shards"):
        save_graph(graph, tmp_path / "graph.g")
        folder = tmp_path / name
        command = ["partition", tmp_path / "graph.g", "--parts", parts, "--out", folder]
        assert main([*map(str, command)]) == 0
        return load_graph(tmp_path / "graph.g"), folder

    return stored


def test_shards_hold_the_whole_graph(partition):
    for seed in range(20):
        graph, folder = partition(plain.random_graph(seed, negatives=seed % 2), 1 + seed % 4)
        again = load_graph(folder)
        for name in ("labels", "vertex_label", "example_start", "positive", "ids"):
            assert np.array_equal(getattr(again, name), getattr(graph, name))
        edges = [plain.as_pattern(each).edges for each in (graph, again)]
        same = range(graph.vertex_count)
        assert plain.mapped_edges(edges[0], same) == plain.mapped_edges(edges[1], same)


@pytest.mark.parametrize("ranks", [1, *(pytest.param(n, marks=pytest.mark.ranks) for n in (2, 4))])
def test_any_number_of_ranks_can_search_three_shards(partition, ranks):
    graph, folder = partition(planted(100), 3)
    result = discover(folder, ranks=ranks)
    assert result.iterations[0].parts == min(ranks, 3)
    best, serial = result.substructures[0], discover(graph).substructures[0]
    assert best.pattern == serial.pattern and best.value >= 0.99 * serial.value
    plain.check_substructure(graph, result.substructures[0], "mdl")


def test_text_ids_survive(tmp_path, capsys):
    (tmp_path / "edges.csv").write_text("source,target\n007,a\n008,b\n009,c\n")
    main(["partition", str(tmp_path / "edges.csv"), "--parts", "2", "--out", str(tmp_path / "out")])
    capsys.readouterr()
    main([str(tmp_path / "out"), "--json", "-"])
    best = json.loads(capsys.readouterr().out)["iterations"][0]["substructures"][0]
    assert {name for each in best["instances"] for name in each["vertices"]} == {
        *"abc",
        *("007", "008", "009"),
    }


def test_shards_keep_the_names_of_the_examples(tmp_path):
    graph = replace(load_graph([networkx.cycle_graph(3)] * 3), example_names=("0", "10", "4"))
    store_partition(Job(Execution()), graph, ReadOptions(), Settings(parts=2), tmp_path)
    for source in (graph, tmp_path):
        found = discover(source)
        results = (
            load_graph(source),
            found,
            cluster(source),
            find(found.substructures[0].pattern, source),
        )
        assert [each.example_names for each in results] == [("0", "10", "4")] * 4
        assert expand(cluster(source)).example_names == ("0", "10", "4")


def test_patterns_are_read_as_the_graph_of_the_shards_was(tmp_path):
    graph, pattern, folder = (tmp_path / name for name in ("g.graphml", "p.graphml", "shards"))
    bond = networkx.Graph([(0, 1)])
    networkx.set_node_attributes(bond, {0: "C", 1: "O"}, "element")
    networkx.set_node_attributes(bond, {0: "red", 1: "blue"}, "colour")
    networkx.write_graphml(bond, pattern)
    networkx.write_graphml(networkx.disjoint_union_all([bond] * 6), graph)
    options = ["--vertex-label", "element", "--parts", "2", "--out", str(folder)]
    assert main(["partition", str(graph), *options]) == 0
    assert len(find(pattern, folder).instances) == 6
    assert len(discover(folder, ps=pattern).derivation.levels[0].new_ids) == 6


def test_ids_that_are_numbers_stay_so_among_text(tmp_path):
    graph = networkx.Graph([(1, "b"), ("b", "3")])
    store_partition(Job(Execution()), graph, ReadOptions(), Settings(parts=2), tmp_path)
    assert load_graph(tmp_path).ids.tolist() == [1, "b", "3"]


def test_a_damaged_missing_or_foreign_shard_is_refused(partition):
    graph = planted(10)
    _, other = partition(replace(graph, directed=~graph.directed), 2, "other")
    _, folder = partition(graph, 2)
    shard = folder / "1.shard"
    for content, cause in [
        (shard.read_bytes()[:-9], "damaged"),
        ((other / "1.shard").read_bytes(), "another partition"),
        (shard.read_bytes().replace(b"shard 2\n", b"shard 3\n"), "later version"),
    ]:
        shard.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            discover(folder)
    shard.unlink()
    with pytest.raises(InputError, match=r"1\.shard"):
        discover(folder)


def test_a_folder_of_other_files_is_left_alone(tmp_path, capsys):
    save_graph(planted(2), tmp_path / "graph.g")
    assert (
        main(["partition", str(tmp_path / "graph.g"), "--parts", "2", "--out", str(tmp_path)]) == 2
    )
    assert "not shards" in capsys.readouterr().err
    assert (tmp_path / "graph.g").exists()


def test_too_many_shards_are_refused(tmp_path, capsys):
    assert main(["partition", "graph.g", "--parts", "100001", "--out", str(tmp_path / "out")]) == 2
    assert "limit of 100000" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_result_may_not_replace_a_shard(partition):
    _, folder = partition(planted(5), 2)
    assert main([str(folder), "--json", str(folder / "0.shard")]) == 2
    assert discover(folder).substructures
