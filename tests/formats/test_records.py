"""SUBDUE's and gSpan's files."""

import gzip
import random
import re

import pytest

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.formats import ReadOptions, load_graph, read_patterns, source
from subdue_dist.formats.text.subdue_writer import spell_label, write_patterns
from subdue_dist.model.pattern import Edge, Pattern
from tests.formats.graphs import edges, read, shape, vertices

CLEAN = 'XP\nv 1 a\nv 2 "b c"\ne 1 2 x\nXN\nv 1 é\nd 1 1 y\nu 1 1 x\n'


def test_examples_labels_and_directions(tmp_path):
    graph, notes = read(tmp_path, "a.g", CLEAN)
    assert vertices(graph) == [(1, "a"), (2, "b c"), (1, "é")]
    assert edges(graph) == [(1, 2, "x", True), (1, 1, "y", True), (1, 1, "x", False)]
    assert graph.example_start.tolist() == [0, 2, 3]
    assert graph.positive.tolist() == [True, False]
    assert graph.labels == ("a", "b c", "x", "y", "é")
    assert not notes


def test_undirected_applies_to_e_lines_only(tmp_path):
    graph, _ = read(tmp_path, "a.g", CLEAN, directed=False)
    assert graph.directed.tolist() == [False, True, False]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace("\n", "% it's \"open\n\n \t"),
        CLEAN.replace("XP", "// GBAD\nXP # 1 //first").replace("XN", "XN # 2"),
        CLEAN.replace("v 1", 'v\t"1"'),
        CLEAN.removeprefix("XP\n"),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
@pytest.mark.parametrize("name", ["a.g", "unnamed"])
def test_other_spellings_give_the_same_graph(tmp_path, name, content):
    assert shape(read(tmp_path, name, content)[0]) == shape(read(tmp_path, "clean.g", CLEAN)[0])


@pytest.mark.parametrize(
    ("token", "label"),
    [
        *(("1.0", "1"), ("01", "1"), ("+1e2", "100"), (".50", "0.5"), ("-0.0", "0")),
        *(('"01"', "01"), ("1e999999999", "1e999999999"), ("1-2", "1-2"), ('""', "")),
        *(("http://a/b", "http://a/b"), ('"5% // x"', "5% // x"), ('5"', '5"'), ("#", "#")),
    ],
)
def test_an_unquoted_number_is_its_value(tmp_path, token, label):
    assert read(tmp_path, "a.g", f"v 1 {token}")[0].labels == (label,)


@pytest.mark.parametrize(
    ("label", "token"),
    [
        *(("a", "a"), ("1.5", "1.5"), ("1.0", '"1.0"'), ("02", '"02"'), ("a b", '"a b"')),
        *(("nan", '"nan"'), ("Infinity", '"Infinity"'), ("0x1F", '"0x1F"'), ("", '""')),
        *(("9007199254740993", '"9007199254740993"'), ("a\nb", r'"a\nb"')),
    ],
)
def test_labels_that_c_would_take_for_something_else_are_quoted(label, token):
    assert spell_label(label) == token


@pytest.mark.parametrize("block_size", [7, 1 << 18])
@pytest.mark.parametrize("seed", range(6))
def test_any_ids_in_any_order(tmp_path, monkeypatch, seed, block_size):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    rng, lines, expected_vertices, expected_edges = random.Random(seed), [], [], []
    pool = [i << rng.choice([0, 10, 40]) for i in range(-50, 200)]
    pool = {*map(str, pool), *(f"00{i}" for i in range(99)), "9" * 30} if seed % 2 else set(pool)
    for _ in range(4):
        ids = rng.sample(sorted(pool), rng.randint(1, 60))
        records = [("v", name, rng.choice("abc")) for name in ids]
        records += [("d", *rng.choices(ids, k=2), rng.choice("xy")) for _ in range(80)]
        rng.shuffle(records)
        lines += ["XP", *(" ".join(map(str, record)) for record in records)]
        expected_vertices += [record[1:] for record in records if record[0] == "v"]
        expected_edges += [(*record[1:], True) for record in records if record[0] == "d"]
    graph, _ = read(tmp_path, "a.g", "\n".join(lines))
    assert (vertices(graph), edges(graph)) == (expected_vertices, expected_edges)
    assert (graph.example_of(graph.source) == graph.example_of(graph.target)).all()


@pytest.mark.parametrize("block_size", [3, 1 << 18])
@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("v 1 a\n\ne 1 2 x", 3, "vertex '2', which its example does not declare"),
        ("v 1 a\nXP\nv 2 a\ne 2 1 x", 4, "vertex '1'"),
        ("v 1 a\ne 1 01 x", 2, "vertex '01'"),
        ("v x a\r\nv x b", 2, "vertex 'x' is declared twice"),
        ("v 1 a\nv 2", 2, "expected `v ID LABEL`"),
        ("v 1 New York", 1, "needs quotation marks"),
        ('v 1 "a\nv 2 b"', 1, "left open"),
        ("v 1 a\ne 1 1\nv", 2, "expected `e FROM TO LABEL`"),
        ("v 1 a\nvertex 2 b", 2, "not 'vertex 2 b'"),
        ("XP v 1 a", 1, "not 'XP v 1 a'"),
        (b"v 1 a\nv 2 caf\xe9", 2, "not UTF-8"),
        ("% nothing", None, "holds no vertex"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], None, "cut short"),
    ],
)
def test_faults_are_located(tmp_path, monkeypatch, block_size, content, line, cause):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    with pytest.raises(InputError, match=re.escape(cause)) as raised:
        read(tmp_path, "a.g", content)
    assert (raised.value.path, raised.value.line) == (tmp_path / "a.g", line)


@pytest.mark.parametrize("name", ["a.gspan", "a.g", "unnamed"])
@pytest.mark.parametrize("closing", ["", "t # -1\n"])
def test_gspan_labels_are_text_and_edges_undirected(tmp_path, name, closing):
    content = f"t # 0\nv 0 1.0\nv 1 1\ne 0 1\nt # 1\nv 0 01\n{closing}"
    graph, _ = read(tmp_path, name, content)
    assert vertices(graph) == [(0, "1.0"), (1, "1"), (0, "01")]
    assert edges(graph) == [(0, 1, "edge", False)]
    assert graph.example_start.tolist() == [0, 2, 3]
    assert read(tmp_path, name, content, directed=True)[0].directed.all()


def test_gspan_classes_choose_the_positive_examples(tmp_path):
    content = "t # 0 1\nv 0 a\nt # 1 -1\nv 0 a\nt # -1"
    assert read(tmp_path, "a.lg", content, positive=-1)[0].positive.tolist() == [False, True]
    with pytest.raises(UsageError, match="the classes are '-1', '1'"):
        read(tmp_path, "a.lg", content, positive="0")
    assert read(tmp_path, "a.lg", "t # 0 * 45\nv 0 a")[0].classes is None


def test_patterns_are_written_as_c_writes_them_and_read_back(tmp_path):
    patterns = [
        Pattern(("a", "02"), (Edge(0, 1, "x y", True), Edge(1, 0, "3", False))),
        Pattern(("b",), ()),
    ]
    path = tmp_path / "best.out"
    write_patterns(patterns, path)
    assert path.read_text() == 'S\nv 1 a\nv 2 "02"\nd 1 2 "x y"\nu 2 1 3\nS\nv 1 b\n'
    assert read_patterns(path, ReadOptions(format="csv", positive="1")) == patterns
    path.write_text(path.read_text().replace("S", "PS"))
    assert read_patterns(path) == patterns == read_patterns(patterns)


def test_partition_files_stand_in_for_a_missing_file(tmp_path):
    for number in range(1, 12):
        (tmp_path / f"[a].g.part{number}").write_text(f"v 1 n{number}")
    graph = load_graph(tmp_path / "[a].g")
    assert vertices(graph) == [(1, f"n{number}") for number in range(1, 12)]
    assert graph.example_count == 11
    (tmp_path / "[a].g.part2").unlink()
    with pytest.raises(InputError, match="part2 is missing"):
        load_graph(tmp_path / "[a].g")


def test_an_option_for_another_format_is_refused(tmp_path):
    with pytest.raises(UsageError, match="--vertex-label does not apply"):
        read(tmp_path, "a.g", CLEAN, vertex_label="kind")
