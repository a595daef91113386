"""Source code through tree-sitter, and the folders of projects."""

import subprocess
import sys

import pytest

from subdue_dist.common import extras
from subdue_dist.common.errors import InputError, SetupError
from tests.trees.formats.support import node_ids, shown, tree_ids
from treemine.formats import ReadOptions, load_forest
from treemine.formats.code import syntax

SUM = "binary_expression(identifier + {})"
SAMPLES = {
    "a.java": ("class A { int x = y + 1; } // c", SUM.format("decimal_integer_literal")),
    "a.js": ("y + 1 /* c */", SUM.format("number")),
    "a.ts": ("<T>z; y + 1", SUM.format("number")),
    "a.tsx": ("<b>{y + 1}</b>", f"jsx_expression({SUM.format('number')})"),
    "a.c": ("int x = y + 1;", SUM.format("number_literal")),
    "a.cpp": ("auto x = y + 1;", SUM.format("number_literal")),
    "a.go": ("package p\nvar x = y + 1\n", SUM.format("int_literal")),
    "a.rs": ("/// c\nconst X: i32 = y + 1;", SUM.format("integer_literal")),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_operators_are_nodes_and_comments_are_not(read, name):
    code, expected = SAMPLES[name]
    trees = shown(read(name, code))
    assert expected in trees and "comment" not in trees and "ERROR" not in trees


def test_places_text_and_qualified_names(read):
    code = 'import a.b.C;\r\nclass É { static int x = "s\\n"; }'
    forest = read("a.java", code, text=True)
    assert shown(forest) == (
        "program(import_declaration(scoped_identifier(a.b.C)) class_declaration(identifier(É) "
        "class_body(field_declaration(modifiers(static) integral_type(int) "
        'variable_declarator(identifier(x) string_literal("s\\n"))))))'
    )
    assert node_ids(forest)[:8] == ["1:0", "1:0", "1:7", "1:7", "2:0", "2:6", "2:6", "2:9"]


@pytest.mark.parametrize("code", ["class A { int x = 1 }", "class A { ) }"])
def test_what_does_not_parse_is_labelled_and_noted(read, code):
    assert "ERROR" in read("a.java", code).labels and read.noted("cannot parse")


def test_limits(read, monkeypatch):
    assert read("a.js", "[" * 50_000 + "]" * 50_000).depth.max() == 50_001
    read.refuses("a.go", "package p".encode("utf-16"), 1, "UTF-16")
    monkeypatch.setattr(syntax, "MAX_BYTES", 5)
    read.refuses("a.go", "package p", None, "5 bytes at most")


@pytest.mark.parametrize(
    ("names", "expected", "format"),
    [
        ("pom.xml a.json b.json src/A.java", "src/A.java", None),
        ("pom.xml src/A.java", "pom.xml", "xml"),
        ("a.go b.go c.py d.json vendor/x/e.go", "a.go b.go", None),
        ("package.json a.js a.min.js node_modules/b.js node_modules/c.js", "a.js", None),
        ("a.cpp a.h b.h", "a.cpp a.h b.h", None),
        ("a.go b.go c.py", "c.py", "python"),
        ("a.xml b.xml make.js", "a.xml b.xml", None),
    ],
)
def test_a_projects_folder(read, names, expected, format):
    for name in names.split():
        read.save(name, {"xml": "<a/>", "json": "{}"}.get(name.rpartition(".")[2], "x"))
    forest = load_forest(read.folder, ReadOptions(format=format), read.notes.append)
    assert tree_ids(forest) == [str(read.folder / name) for name in expected.split()]
    assert read.noted("read as C++") == ("cpp" in names) and not read.noted("read as C source")


def test_data_in_several_formats_is_still_refused(read):
    for name in ("a.xml", "b.json", "c.js"):
        read.save(name, "x")
    with pytest.raises(InputError, match="several formats"):
        load_forest(read.folder)


def test_a_missing_extra_is_named(read, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    syntax._parser.cache_clear()
    with pytest.raises(SetupError, match=r"\[code\]"):
        read("a.go", "package p")


def test_other_formats_do_not_import_the_extra(read):
    files = [str(read.save(name, "{}")) for name in ("a.py", "a.json")]
    script = (
        f"import sys, treemine.cli; assert treemine.cli.main(['stats', *{files}]) == 0;"
        "assert not [name for name in sys.modules if 'tree_sitter' in name]"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
