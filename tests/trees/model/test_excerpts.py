"""Occurrences as their sentence, code, record or element."""

import io
import random
import sys

import pytest

import treemine
import treemine.cli
from subdue_dist.common.io.excerpts import MOST_LETTERS, MOST_LINES
from tests.trees.formats.support import Reader
from tests.trees.formats.test_line_formats import word
from tests.trees.formats.test_robustness import SAMPLES
from treemine.formats.catalog import FORMATS
from treemine.model.excerpts import source_of

PARSE = "(S (NP (D the) (N cat)) (VP (V sat) (P down)))"
WORDS = word(1, "red", "A", 2, "m") + word(2, "wine", "N", 3, "s") + word(3, "is", "V", 0, "root")
CASES = [
    ("a.ptb", PARSE, "S(NP,VP(V))", {"drop_leaves": True}, "«the cat» «sat» down"),
    ("a.ptb", "(A (B) (C))", "A(C)", {}, "«A»(B, «C»)"),
    ("a.conllu", WORDS, "s/N(m/A)", {}, "«red» «wine» is"),
    ("a.py", "def f():\n    é = g(1)\n", "Call(Name)", {}, "é = «g(»1«)»"),
    ("a.go", "package p\nvar x = -f(y)\n", "unary_expression(-)", {}, "var x = «-»f(y)"),
    ("a.go", "// c\npackage p", "source_file(package_clause)", {}, "«package p»"),
    ("a.json", '{"b": [1.0], "a": "x"}', "b([])", {}, '«"b"»: [«1.0»]'),
    ("a.json", '{"a": 1, "a": "x"}', "$(a(<string>))", {"types": True}, '«{»"a": 1, «"a"»: «"x"»}'),
    ("a.xml", '<r><a k="v">t<b/></a></r>', "a(b)", {}, '«<a>»@k="v" t «<b/>»</a>'),
    ("a.html", "<p id=x>t<b>u</b>", "p(b(u))", {"text": True}, '«<p>»@id="x" t «<b>»«u»</b></p>'),
    ("a.csv", "id,parent,name\n7,,A\n8,7,B\n9,7,C\n", "A(C)", {}, "«A» #7(B, «C» #9)"),
]


@pytest.mark.parametrize(("name", "content", "pattern", "options", "expected"), CASES)
def test_each_format_shows_its_source(tmp_path, name, content, pattern, options, expected):
    path = Reader(tmp_path).save(name, content)
    sources = treemine.find(pattern, [("other", "tree"), path], **options).sources()
    assert list(map(str, sources)) == [expected]
    assert (sources[0].place == f"{path}:2") == name.endswith((".py", ".go"))


@pytest.mark.parametrize("format", FORMATS)
def test_any_nodes_of_a_tree_can_be_shown(tmp_path, format):
    forest, rng = Reader(tmp_path)("a", SAMPLES[format], format=format), random.Random(0)
    for _ in range(50):
        tree = rng.randrange(forest.n_trees)
        nodes = rng.choices(range(*forest.tree_start[tree : tree + 2]), k=rng.randint(1, 4))
        source = source_of(forest, nodes)
        assert source.place and source.segments


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ptb", "(S " + "(N word) " * 5000 + ")"),
        ("a.js", "f(x);\n" * 5000),
        ("a.js", "f(x);" * 5000),
        ("a.xml", "<a>" * 5000 + "</a>" * 5000),
        ("a.json", '{"a": [' + f'"{"x" * 999}",' * 500 + "1]}"),
    ],
    ids=range(5),
)
def test_a_source_is_short(tmp_path, name, content):
    forest = Reader(tmp_path)(name, content)
    for nodes in ([0], [0, forest.n_nodes - 1], [forest.n_nodes // 2], range(forest.n_nodes)):
        segments = source_of(forest, nodes).segments
        text = "".join(segment.text for segment in segments)
        assert len(text) <= MOST_LETTERS + 2 and text.count("\n") < MOST_LINES
        assert any(segment.is_marked for segment in segments)


def test_a_changed_file_is_not_quoted(tmp_path):
    read = Reader(tmp_path)
    forest = read("a.conllu", WORDS)
    read.save("a.conllu", WORDS.replace("red", "white"))
    assert str(source_of(forest, [1, 2])) == "«s/N»(«m/A»)"


def test_the_reports_show_sources(tmp_path, capfd, monkeypatch):
    text = f"{WORDS}\n{WORDS}".replace("red", "<b>\x1b")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert treemine.cli.main(["find", "m/A", "-"]) == 0
    assert "tree 1: 1\n   «<b>\\x1b» wine is" in capfd.readouterr().out
    path, page = Reader(tmp_path).save("a.conllu", text), tmp_path / "a.html"
    assert treemine.cli.main(["mine", str(path), "--min-support", "2", "--html", str(page)]) == 0
    assert "   tree 0: «<b>\\x1b» «wine» «is»" in capfd.readouterr().out
    assert "<mark>&lt;b&gt;\\x1b</mark> <mark>wine</mark>" in page.read_text()
