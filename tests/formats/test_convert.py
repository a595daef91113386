import csv
import gzip
import json
import random
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from subdue_dist.common.errors import UsageError
from subdue_dist.formats import GraphArrays, ReadOptions, convert, load_graph, save_graph
from subdue_dist.formats.assemble import select_examples
from tests.formats.graphs import edges, random_graph, read, shape, vertices

LOSSLESS = ["a.json", "a.node-link.json", "a.csv", "a.tsv.gz", "a.graphml", "a.gml"]


def saved_and_read(graph, path, **options):
    beside = path.with_name(path.name.replace("a.", "a.vertices.", 1))
    beside.unlink(missing_ok=True)
    if any("--vertices" in remark for remark in save_graph(graph, path)):
        options["vertices"] = beside
    return load_graph(path, ReadOptions(**options))


@pytest.mark.parametrize("name", LOSSLESS)
def test_these_formats_lose_nothing(tmp_path, name):
    for seed in range(60):
        graph = random_graph(random.Random(seed), text_ids=seed % 2)
        if seed % 3 == 0:
            graph = replace(graph, classes=("1", "é x", "1")[: graph.example_count])
        if graph.example_count > 1:
            graph = replace(graph, example_names=("10", "b é", "4")[: graph.example_count])
        back = saved_and_read(graph, tmp_path / name)
        assert shape(back) == shape(graph), seed
        assert back.example_names == graph.example_names, seed
        assert list(map(str, back.ids)) == list(map(str, graph.ids)), seed
        assert back.classes == graph.classes


def test_a_g_file_loses_only_the_ids_and_says_so(tmp_path):
    for seed in range(60):
        graph = random_graph(random.Random(seed), text_ids=True)
        assert "not their ids" in save_graph(graph, tmp_path / "a.g")[-1]
        assert shape(load_graph(tmp_path / "a.g")) == shape(graph)


def test_a_gspan_file_reads_back_with_the_options_that_it_names(tmp_path):
    for seed in range(60):
        graph = random_graph(random.Random(seed), directions=[bool(seed % 2)])
        remarks = " ".join(save_graph(graph, tmp_path / "a.gspan"))
        if graph.positive.any():
            positive = "1" if "--positive" in remarks else None
            options = ReadOptions(directed="--directed" in remarks, positive=positive)
            assert shape(load_graph(tmp_path / "a.gspan", options)) == shape(graph)
    mixed = load_graph(GraphArrays(["a"], [0, 0], [0, 0], None, [True, False]))
    assert "is lost" in save_graph(mixed, tmp_path / "a.gspan")[0]


def test_networkx_reads_what_we_write(tmp_path):
    graph = load_graph(GraphArrays(["a", "é"], [0, 0, 1], [1, 1, 1], ["x", "x", "y"]))
    for name in ("a.graphml", "a.gml", "a.node-link.json"):
        save_graph(graph, tmp_path / name)
    document = json.loads((tmp_path / "a.node-link.json").read_text())
    for other in (
        nx.read_graphml(tmp_path / "a.graphml"),
        nx.read_gml(tmp_path / "a.gml"),
        nx.node_link_graph(document, edges="edges"),
    ):
        assert shape(load_graph(other)) == shape(graph)


def test_formulas_stay_text_in_a_spreadsheet(tmp_path):
    texts = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "'=1"]
    graph = load_graph(GraphArrays(None, texts, texts, texts))
    assert edges(saved_and_read(graph, tmp_path / "a.csv")) == edges(graph)
    with (tmp_path / "a.csv").open() as file:
        assert list(csv.reader(file))[1:] == [[f"'{text}"] * 3 for text in texts]


@pytest.mark.parametrize(("name", "label"), [("a.g", "a\nb"), ("a.graphml", "a\x01")])
def test_a_label_that_the_format_cannot_hold_is_refused(tmp_path, name, label):
    with pytest.raises(UsageError, match="cannot hold"):
        save_graph(load_graph(GraphArrays([label], [], [])), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_dropping_a_label_takes_its_vertices_their_edges_and_its_edges(tmp_path):
    read(tmp_path, "a.g", "v 1 a\nv 2 b\nv 3 c\nd 1 2 x\nd 1 3 y\nd 3 1 x\nXN\nv 1 b\nv 2 a")
    convert(tmp_path / "a.g", tmp_path / "b.json", drop_labels=["b", "y"])
    graph = load_graph(tmp_path / "b.json")
    assert (vertices(graph), edges(graph)) == ([(1, "a"), (3, "c"), (2, "a")], [(3, 1, "x", True)])
    assert graph.example_start.tolist() == [0, 2, 3]
    with pytest.raises(UsageError, match="nothing has the label 'z'"):
        convert(tmp_path / "a.g", tmp_path / "b.g", drop_labels=["z"])


def test_the_input_is_never_replaced(tmp_path):
    read(tmp_path, "a.g", "% a comment\nv 1 a")
    with pytest.raises(UsageError, match="would overwrite"):
        convert(tmp_path / "a.g", tmp_path / "a.g")


def test_selected_examples_keep_their_own_labels_only(tmp_path):
    graph, _ = read(tmp_path, "a.lg", "t # 0 p\nv 0 a\ne 0 0 x\nt # 1 q\nv 5 b\ne 5 5 y")
    chosen = select_examples(graph, np.array([1]))
    assert (vertices(chosen), edges(chosen)) == ([(5, "b")], [(5, 5, "y", False)])
    assert (chosen.labels, chosen.classes) == (("b", "y"), ("q",))


def test_the_command_works_in_a_pipe_and_tells_losses_even_when_quiet():
    program = "import sys; from subdue_dist.cli import main; sys.exit(main())"
    arguments = ["convert", "-", "-", "-undirected", "--drop-label", "y", "--quiet"]
    finished = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        input=gzip.compress(b"al,x,bo\nbo,y,al\n"),
        capture_output=True,
        check=True,
    )
    assert finished.stdout == b"v 1 vertex\nv 2 vertex\nu 1 2 x\n"
    assert b"not their ids" in finished.stderr
    assert b"column" not in finished.stderr


def test_a_table_of_the_input_folder_is_never_replaced(tmp_path):
    (table := tmp_path / "staff.csv").write_text("id,age\n1,34\n")
    for source in (tmp_path, [table]):
        with pytest.raises(UsageError, match="would overwrite"):
            convert(source, table)
    assert table.read_text() == "id,age\n1,34\n"
