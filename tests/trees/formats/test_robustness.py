"""Files as people save them, damaged files, and the limits on size and nesting."""

import gzip
import random

import pytest

from subdue_dist.common.errors import InputError, UsageError
from tests.trees.formats.support import forest_of, nested, shown
from tests.trees.formats.test_line_formats import SENTENCE, word
from treemine.formats import load as loading
from treemine.formats import load_forest, parse_pattern, save_forest
from treemine.formats.catalog import FORMATS
from treemine.formats.code.languages import CODE
from treemine.formats.detect import format_by_content
from treemine.formats.document import Document
from treemine.formats.markup import html
from treemine.formats.records import json
from treemine.model.forest import Forest

SAMPLES = {
    "zaki": "1 0 0 5 1 é -1 3 -1\n0 1 1 4 1 2 -1 -1\n",
    "cctree": '// trees\n001 A,é,^,"C,""",^,^\nA,B,^,^ // two\n',
    "brackets": "( (S\n (N é) (V (X y))))\n(S (, ,))\n",
    "newick": "[&R] ((A:0.1,'b''é')x:1e-2,\n(,C));\n(A,B)D;\n",
    "conllu": SENTENCE + "\n" + word(1, "é", "X", 0, "root"),
    "xml": '<!DOCTYPE a [<!ENTITY e "<b/>">]>\n<a xmlns="urn:u" k="v">\n&e;<é>t</é></a>\n',
    "html": "<!DOCTYPE html>\n<ul>\n<li>é<li><a href=x>b</a></ul>\n",
    "json": '[\n{"é": [1, {"b": null}]},\n{"c": "d"}]\n',
    "jsonl": '{"labels": ["A", "é"], "parents": [-1, 0]}\n{"labels": [1], "parents": [-1]}\n',
    "python": "def é(x):\n    return [x + 1, 'a']\n",
    "java": "class É {\n  // one\n  public int f(int x) { return x + 1; }\n}\n",
    "javascript": "const é = (x) => {\n  return <b>{x + 1}</b>;\n};\n",
    "typescript": "function é(x: number): string {\n  return `${x + 1}`;\n}\n",
    "c": '#include <stdio.h>\nint f(int x) {\n  return puts("é") + x;\n}\n',
    "cpp": "template <class T>\nT f(T x) { return x + 1; } // é\n",
    "go": "package p\n\nfunc é(x int) int {\n\treturn x + 1\n}\n",
    "rust": "fn é(x: i32) -> i32 {\n    x + 1\n}\n",
    "rows": 'id,parent,name\n2,1,"é, b"\n1,,A\n3,1,C\n',
}
SAVED_AS = {
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "no last line end": bytes.rstrip,
    "blank lines": lambda data: b"\n" + data + b"\n \n",
    "trailing spaces": lambda data: data.replace(b"\n", b"  \n"),
    "gzip": gzip.compress,
}


@pytest.mark.parametrize("format", FORMATS)
def test_the_way_a_file_is_saved_changes_nothing(read, format):
    name, data = "a" + (*FORMATS[format].extensions, ".csv")[0], SAMPLES[format].encode()
    expected = shown(read(name, data))
    for way, save in SAVED_AS.items():
        assert shown(read(name, save(data))) == expected, way
        if format not in CODE:
            assert shown(read("no-extension", save(data))) == expected, way


@pytest.mark.parametrize("format", ["zaki", "cctree", "brackets", "newick", "conllu", "json"])
def test_other_encodings_are_refused_by_name(read, format):
    text = SAMPLES[format]
    line = text[: text.index("é")].count("\n") + 1
    read.refuses("a", text.encode("latin-1"), line, "not UTF-8", format=format)
    read.refuses("a", text.encode("utf-16"), 1, "UTF-16")


@pytest.mark.parametrize(
    "text",
    [
        "source,target\na,b\n",
        "5 9 1 1200\n6 9 1 1300\n",
        "1 2 1\n2 3 -1\n",
        "int f() {\n  return -1 ;\n}\n",
        "1 -1 2 3 -1 -2\n",
    ],
)
def test_an_unknown_format_is_not_guessed(read, text):
    with pytest.raises(InputError, match="cannot tell the format; give --format"):
        read("a.txt", text)


def mutations(data, count):
    rng = random.Random(data)
    yield from (data[:end] for end in range(len(data)))
    for _ in range(count):
        mutated = bytearray(data)
        for _ in range(rng.randint(1, 4)):
            at, source = rng.randrange(len(mutated) + 1), rng.randrange(len(data))
            pieces = b"", data[source : source + rng.choice([1, 1, 8])], bytes([rng.randrange(256)])
            mutated[at : at + rng.randrange(3)] = rng.choices(pieces, [3, 6, 1])[0]
        yield bytes(mutated)


@pytest.mark.parametrize("format", FORMATS)
def test_a_damaged_file_gives_a_forest_or_a_located_error(format):
    for data in mutations(SAMPLES[format].encode(), 300 if format in CODE else 1000):
        assert format_by_content(data) in (None, *FORMATS)
        try:
            forest = FORMATS[format].reader()(Document("file", data, note=lambda note: None))
        except InputError as error:
            assert error.path == "file" and "\n" not in error.cause, data
            assert 1 <= error.line <= len(data.splitlines()) + 1, data
        else:
            assert forest_of(nested(forest)).parent.tolist() == forest.parent.tolist(), data


@pytest.mark.parametrize("pattern", ['A(B, "c d"(E))', 'A,"B",^,C,^,^', "(A (B c))"])
def test_a_damaged_pattern_gives_a_tree_or_a_usage_error(pattern):
    for data in mutations(pattern.encode(), 300):
        try:
            assert parse_pattern(data.decode(errors="surrogateescape")).n_trees == 1
        except UsageError as error:
            assert "pattern" in str(error)


DEEP = 100_000
SHAPES = {"chain": list(range(-1, DEEP - 1)), "star": [-1] + [0] * DEEP}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("format", FORMATS.writable)
def test_deep_and_wide_trees_are_written_and_read(tmp_path, format, shape):
    parents = SHAPES[shape]
    save_forest(Forest.from_parents(["a"] * len(parents), parents), tmp_path / "trees", format)
    assert load_forest(tmp_path / "trees").parent.tolist() == parents


def test_deep_trees_from_the_other_sources(read):
    tree = ("a",)
    for _ in range(DEEP - 1):
        tree = ("a", tree)
    words = "".join(word(n + 1, "a", "X", n, "dep") for n in range(DEEP))
    assert load_forest(tree).depth.max() == DEEP - 1
    assert read("a.conllu", words).depth.max() == DEEP - 1
    assert read("a.xml", "<a>" * DEEP + "</a>" * DEEP).node_id(DEEP - 1) == "/a" * DEEP


def test_the_limit_on_json_nesting(read):
    def chain(depth):
        return "\n" + '{"a":' * depth + "1" + "}" * depth

    assert read("a.json", chain(json.MAX_DEPTH)).depth.max() == json.MAX_DEPTH
    for depth in (json.MAX_DEPTH + 1, DEEP):
        read.refuses("a.json", chain(depth), 2, "nested more than 500 deep")


def test_the_limit_on_html_nesting(read):
    assert read("a.html", "<section>" * (html.MAX_DEPTH - 2)).depth.max() == html.MAX_DEPTH - 1
    read.refuses("a.html", "<section>" * (html.MAX_DEPTH - 1), None, "more than 10,000 deep")
    read.refuses("a.html", "<div></i>" * 1_000_000, None, "more than 10,000 deep")
    assert read("a.html", "<table>" + "<tr><td><b>" * 3 * html.MAX_DEPTH).depth.max() == 6


def test_the_limit_on_python_nesting(read):
    assert read("a.py", "[" * 100 + "]" * 100).depth.max() == 101
    read.refuses("a.py", "[" * DEEP + "]" * DEEP, 1, "too many nested parentheses")
    read.refuses("a.py", "-" * DEEP + "1", None, "nested too deeply")


@pytest.mark.parametrize("save", [bytes, gzip.compress])
def test_the_limit_on_size(read, monkeypatch, save):
    monkeypatch.setattr(loading, "MAX_BYTES", 100)
    assert shown(read("a.ptb", save(b"(A)".ljust(100)))) == "A"
    read.refuses("a.ptb", save(b"(A)".ljust(101)), None, "100 bytes at most")


def test_xml_has_a_limit_of_its_own(read, monkeypatch):
    monkeypatch.setattr(loading, "MAX_BYTES", 100)
    monkeypatch.setattr(loading, "MAX_XML_BYTES", 200)
    assert shown(read("a.xml", "<a/>".ljust(200))) == "a"
    read.refuses("a.xml", "<a/>".ljust(201), None, "200 bytes at most")


def test_the_limit_on_nodes(read, monkeypatch):
    monkeypatch.setattr(loading, "MAX_NODES", 2)
    assert read("a.ptb", "(A b)").n_nodes == 2
    with pytest.raises(InputError, match="more than 2 nodes"):
        read("a.ptb", "(A b c)")
