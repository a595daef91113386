"""What holds for every format: the registry, the options, and the checks of a Graph."""

from dataclasses import replace

import numpy as np
import pytest

import subdue_dist
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.registry import Format
from subdue_dist.formats import GraphArrays, convert, load_graph, save_graph
from subdue_dist.formats.catalog import FORMATS
from tests.formats.graphs import edges, vertices

CHAIN = GraphArrays(["a", "b", "c"], [0, 1], [1, 2], ["x", "y"])


def test_adding_a_graph_format(tmp_path, monkeypatch):
    """A word for each edge, such as `ab`."""

    def read(source, options, note):
        return load_graph(GraphArrays(None, *zip(*source.whole_text().split(), strict=True)))

    def write(graph, path, note):
        path.write_text(" ".join(f"{source}{target}" for source, target, *_ in edges(graph)))

    monkeypatch.setattr(FORMATS, "_formats", dict(FORMATS))
    FORMATS.register(Format("pairs", "pairs of letters", (".pairs",), lambda: read, lambda: write))
    (path := tmp_path / "in.pairs").write_text("ab bc")
    convert(path, tmp_path / "out.PAIRS")
    assert (tmp_path / "out.PAIRS").read_text() == "ab bc"
    path = path.rename(tmp_path / "unnamed")
    graph = load_graph(path, format="pairs", directed=False)
    assert edges(graph) == [("a", "b", "edge", False), ("b", "c", "edge", False)]
    assert len(subdue_dist.find(path, path, format="pairs").instances) == 1
    with pytest.raises(UsageError, match="--bins does not apply"):
        load_graph(path, format="pairs", bins=2)


@pytest.mark.parametrize("format", [*FORMATS.writable, None])
def test_any_format_can_be_read_without_labels(tmp_path, format):
    source = CHAIN
    if format:
        save_graph(load_graph(CHAIN), source := tmp_path / f"a{FORMATS[format].extensions[0]}")
    assert {edge[2] for edge in edges(load_graph(source, edge_label=""))} == {"edge"}
    assert {label for _, label in vertices(load_graph(source, vertex_label=""))} == {"vertex"}
    pattern = load_graph(GraphArrays(["p", "q"], [0], [1], ["z"]))
    options = {"vertex_label": "", "edge_label": "", "directed": True, "overlap": True}
    assert len(subdue_dist.find(pattern, source, **options).instances) == 2


def test_load_graph_takes_options_as_keywords(tmp_path):
    (path := tmp_path / "a.gspan").write_text("t # 0\nv 0 a\nv 1 b\ne 0 1 x\n")
    assert load_graph(path, directed=True).directed.all()
    with pytest.raises(UsageError, match="unknown option: direct"):
        load_graph(path, direct=True)


@pytest.mark.parametrize(
    "change",
    [
        {"source": np.array([-3, 1])},
        {"target": np.array([1, 3])},
        {"target": np.array([1, 2**32 + 1])},
        {"target": np.array([1.0, 2.0])},
        {"edge_label": np.array([0])},
        {"vertex_label": np.array([0, 1, 5])},
        {"directed": np.ones((2, 1), bool)},
        {"example_start": np.array([0, 2])},
        {"example_start": np.array([0, 1, 3]), "positive": np.ones(2, bool)},
        {"labels": ("b", "a", "c", "x", "y")},
        {"ids": np.arange(2)},
        {"classes": ("a", "b")},
    ],
)
def test_a_graph_checks_its_arrays(change):
    with pytest.raises(UsageError):
        replace(load_graph(CHAIN), **change)


def test_a_graph_gives_its_arrays_their_types():
    graph = load_graph(CHAIN)
    assert replace(graph, source=[0, 1]).fingerprint() == graph.fingerprint()


def test_convert_replaces_no_file_that_was_not_named(tmp_path):
    convert(CHAIN, tmp_path / "a.csv")
    convert(CHAIN, tmp_path / "a.csv")
    (theirs := tmp_path / "b.vertices.csv").write_text("id,label\n1,mine\n")
    with pytest.raises(UsageError, match=r"would replace .*b\.vertices\.csv"):
        convert(CHAIN, tmp_path / "b.csv")
    assert theirs.read_text() == "id,label\n1,mine\n"
    assert not (tmp_path / "b.csv").exists()


def test_convert_loses_no_example(tmp_path):
    (path := tmp_path / "a.g").write_text("XP\nv 1 a\nXN\n")
    with pytest.raises(UsageError, match="examples without a vertex"):
        convert(path, tmp_path / "a.graphml")
