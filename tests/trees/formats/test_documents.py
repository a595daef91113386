"""XML, HTML, JSON and Python source."""

import pytest

import treemine
from tests.trees.formats.support import node_ids, shown, tree_ids

PAGE = '<a z="1" y=""><b>one <!-- c --> two</b> tail <?pi?><b><![CDATA[<x>]]></b><c/></a>'


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "a(b b c)"),
        ({"attributes": True}, "a(@y @z b b c)"),
        ({"text": True}, "a(b(one two) tail b(<x>) c)"),
        ({"attributes": True, "text": True}, "a(@y @z(1) b(one two) tail b(<x>) c)"),
    ],
)
def test_xml_attributes_and_text_are_nodes_on_request(read, options, expected):
    assert shown(read("page", PAGE, **options)) == expected


def test_xml_nodes_are_named_by_paths_that_lxml_can_follow(read):
    from lxml import etree

    paths = node_ids(read("a.xml", PAGE, attributes=True, text=True))
    assert paths[:6] == ["/a", "/a/@y", "/a/@z", "/a/@z", "/a/b[1]", "/a/b[1]/text()"]
    assert all(etree.fromstring(PAGE).xpath(path) for path in paths)
    assert tree_ids(read("a.xml", PAGE, split_at="b")) == ["/a/b[1]", "/a/b[2]"]


def test_a_namespace_shows_only_where_two_share_a_name(read):
    text = '<a xmlns="u" xmlns:p="v" xmlns:q="u"><b p:k="1"/><p:b/><q:c/></a>'
    forest = read("a.xml", text, attributes=True)
    assert shown(forest) == "a({u}b(@k) {v}b c)"
    assert forest.node_id(4) == "/a/c"


def test_entities_of_the_file_and_of_html_are_expanded(read):
    text = '<!DOCTYPE a SYSTEM "dblp.dtd" [<!ENTITY e "<b>M&uuml;ller</b>">]><a>&e;&e;</a>'
    assert shown(read("a.xml", text, text=True)) == "a(b(Müller) b(Müller))"


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16", "UTF-8"])
def test_xml_names_its_own_encoding(read, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><é/>'
    assert shown(read("data", text.encode(encoding))) == "é"


def test_xml_reads_no_other_file(read):
    part = read.save("part.xml", "<secret/>").as_uri()
    dtd = read.save("a.dtd", '<!ENTITY e "<secret/>">').as_uri()
    included = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{part}">]><a>&e;</a>'
    read.refuses("a.xml", included, 1, "no other file is read")
    for doctype in (f'SYSTEM "{dtd}"', f'[<!ENTITY % p SYSTEM "{dtd}">%p;]'):
        read.refuses("a.xml", f"<!DOCTYPE a {doctype}>\n<a>&e;</a>", 2, "no other file is read")
    xinclude = f'<a><include xmlns="http://www.w3.org/2001/XInclude" href="{part}"/></a>'
    assert shown(read("a.xml", xinclude)) == "a(include)"


@pytest.mark.parametrize("use", ["<a>&e9;</a>", '<a b="&e9;"/>'])
def test_entity_bombs_are_refused(read, use):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    read.refuses("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "lol">{levels}]>{use}', 1, "entities expand")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("<a>\n<b></a>", 2, "mismatch"),
        ("<a>\n<b>", 2, "Premature end"),
        ("<a/>\n<b/>", 2, "Extra content"),
        ("<a>\n<p:b/></a>", 2, "prefix p"),
        ("", 1, "empty"),
        ('<treemine-forest version="2"><a/></treemine-forest>', 1, "only version 1"),
    ],
)
def test_bad_xml(read, text, line, cause):
    read.refuses("a.xml", text, line, cause)


def test_html_is_read_as_people_write_it(read):
    text = "<!DOCTYPE html><TITLE>t</TITLE><ul><li>é&nbsp;a<li hidden>b<br></ul>"
    expected = "html(head(title(t)) body(ul(li(é a) li(@hidden b br))))"
    assert shown(read("page", text, text=True, attributes=True)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<title>t</title><nav>a</nav><main>", "head(title(t)) body(nav(a) main)"),
        ("<p>a<article>b</article>", "head body(p(a) article(b))"),
        ("<table><tr><td>a", "head body(table(tbody(tr(td(a)))))"),
        ("<b><p>a</b>c", "head body(b p(b(a) c))"),
        ("<video><source>a<wbr></video></html>d<i>", "head body(video(source a wbr) d i)"),
        ("<template><i>a</i></template><p>", "head(template(i(a))) body(p)"),
        ("<svg><template><g/></template><template/>", "head body(svg(template(g) template))"),
        ("<p>a <!-- <i> --> b</html><!-- c -->", "head body(p(a b))"),
    ],
)
def test_html_has_the_tree_that_a_browser_builds(read, text, expected):
    assert shown(read("a.html", text, text=True)) == f"html({expected})"


def test_html_nodes_are_named_by_their_paths(read):
    assert node_ids(read("a.html", "<p><p>a", text=True))[-1] == "/html/body/p[2]/text()"


@pytest.mark.parametrize(
    ("declaration", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-16"),
        ("<meta charset=utf-8>", "utf-8"),
        ("<!-- <meta charset=latin1> -->", "utf-8"),
        ("<meta charset=iso-8859-1>", "cp1252"),
        (" " * 2000 + "<meta http-equiv=Content-Type content='text/html;charset=gbk'>", "gb18030"),
    ],
)
def test_html_is_decoded_as_a_browser_decodes_it(read, declaration, encoding):
    page = f"<title>é€</title>{declaration}".encode(encoding)
    assert "é€" in read("a.html", page, text=True).labels


def test_html_in_an_unnamed_encoding_is_refused_only_where_that_matters(read):
    page = "<p>\né".encode("cp1252")
    assert shown(read("a.html", page)) == "html(head body(p))"
    read.refuses("a.html", page, 2, "<meta charset>", text=True)


def test_xhtml_is_xml(read):
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><head><script/></head><body/></html>'
    assert shown(read("a.xhtml", page)) == "html(head(script) body)"


def test_json_keys_are_labels_in_sorted_order(read):
    text = '{"b": [1.50, {"a/~": null}], "a": "x", "a": true}'
    forest = read("data", text)
    assert shown(forest) == "$(a a b([] [](a/~)))"
    assert node_ids(forest) == ["", "/a", "/a", "/b", "/b/0", "/b/1", "/b/1/a~1~0"]
    assert shown(read("data", text, text=True)) == "$(a(x) a(true) b([](1.50) [](a/~(null))))"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.json", '[{"a": 1}, {"b": 2}]', "$(a) $(b)"),
        ("a.jsonl", '{"a": 1}\n\n{"b": 2}\n', "$(a) $(b)"),
        ("a.json", '{"a": 1}\n{"b": 2}\n', "$(a) $(b)"),
        ("a.jsonl", '[{"a": 1}, {"b": 2}]', "$(a) $(b)"),
        ("a.jsonl", "[1, 2]\n[]\n", "$([] []) $"),
        ("a.jsonl", '{"labels": ["A", 7], "parents": [-1, 0], "support": 2}', "A(7)"),
        ("a.jsonl", '{"labels": ["A"], "parents": ["x"]}', "$(labels([]) parents([]))"),
    ],
)
def test_what_counts_as_one_json_tree(read, name, text, expected):
    assert shown(read(name, text)) == expected


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{"a": 1}\n{"a": }\n', 2, "Expecting value, at '}"),
        ('{"a": 1}\r{"a": 1\r\r', 2, "Expecting ','"),
        ('// note\n{"a": 1}', 1, "at '// note"),
        ('\n{"labels": ["A"], "parents": [-1, 0]}', 2, "1 labels but 2 parents"),
        ('{"labels": [1, 2, 3, 4], "parents": [-1, 0, 0, 1]}', 1, "preorder"),
        ('{"\\ud800": 1}', None, "half a character"),
    ],
)
def test_bad_json(read, text, line, cause):
    read.refuses("a.jsonl", text, line, cause)


def test_python_source(read):
    source = "# coding: latin-1\nx = f('é') + 1\n".encode("latin-1")
    forest = read("a.py", source)
    assert shown(forest) == "Module(Assign(Name BinOp(Call(Name Constant) Add Constant)))"
    assert node_ids(forest)[:5] == ["1:0", "2:0", "2:0", "2:4", "2:4"]
    with_text = "Module(Assign(Name(x) BinOp(Call(Name(f) Constant('é')) Add Constant(1))))"
    assert shown(read("a.py", source, text=True)) == with_text


def test_bad_python(read):
    read.refuses("a.py", "x = 1\nprint 'old'\n", 2, "not valid Python")


def test_a_piece_of_xml_is_found_whatever_namespaces_the_rest_has(tmp_path):
    piece = '<a xmlns="u"><title/></a>'
    alone, whole = tmp_path / "alone.xml", tmp_path / "whole.xml"
    alone.write_text(piece)
    whole.write_text(f'<r>{piece}<title xmlns="v"/></r>')
    assert treemine.find(alone, whole).root_support == 1
    assert treemine.find('a("{u}title")', alone).root_support == 1
    assert treemine.find('a("{v}title")', alone).root_support == 0
    with pytest.raises(treemine.UsageError, match=r"{u}title.* or .*{v}title"):
        treemine.find("a(title)", whole)
