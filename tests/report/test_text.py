"""Users' labels and ids stay text."""

import networkx
import pygraphviz
import pytest
from lxml import etree

import subdue_dist
import treemine
from subdue_dist.common.pictures import formats
from subdue_dist.common.pictures.diagram import Diagram, Link, Node, Panel, Panels
from subdue_dist.common.pictures.labels import PALETTE, colour
from tests.report.support import AWKWARD, CHINESE, SPELLED, having, page, texts, words

SHOWN = {text: text for text in AWKWARD} | SPELLED
SHAPES = {"svg", "g", "polygon", "path", "rect", "text", "title"}


def diagram_of(text):
    return Diagram([Node(text, text), Node("other")], [Link(0, 1, text[:20])])


@pytest.mark.parametrize("text", SHOWN, ids=ascii)
def test_a_label_is_drawn_letter_for_letter(text):
    figure = Panels([Panel([text], diagram_of(text))], note=text)
    root = etree.fromstring(formats.svg(figure))
    assert texts(root).count(SHOWN[text]) == 4 + (len(text) <= 20)
    assert {etree.QName(element).localname for element in root.iter()} <= SHAPES


@pytest.mark.parametrize("text", SHOWN, ids=ascii)
def test_graphviz_reads_the_dot_file_as_the_same_graph(text):
    graph = pygraphviz.AGraph(string=formats.dot(diagram_of(text)))
    assert (graph.number_of_nodes(), graph.number_of_edges()) == (2, 1)
    root = etree.fromstring(graph.draw(format="svg", prog="dot"))
    assert texts(having(root, "node")[0]) == [SHOWN[text]] * 2


@pytest.mark.parametrize("text", [CHINESE, " ".join(AWKWARD)], ids=["chinese", "awkward"])
def test_a_long_label_is_cut_and_its_tooltip_is_whole(text):
    root = etree.fromstring(formats.svg(Diagram([Node(text)])))
    start, end = texts(root)[0].split("…")
    assert text.startswith(start) and text.endswith(end)
    assert [title.text for title in root.iter("{*}title")] == [text]
    assert formats.png(Diagram([Node(text)])).startswith(b"\x89PNG")


def graph_page(path, labels):
    graph = networkx.star_graph(labels)
    networkx.set_node_attributes(graph, {label: label for label in labels}, "label")
    graphs = [graph] * 2
    subdue_dist.write_html(subdue_dist.find(graph, graphs), path, graphs)


def tree_page(path, labels):
    tree = ("top", *((label,) for label in labels))
    treemine.write_html(treemine.mine([tree, tree], min_support=2).summary, path)


@pytest.mark.parametrize("write", [graph_page, tree_page])
def test_a_page_holds_labels_and_ids_as_text(write, tmp_path):
    write(tmp_path / "page.html", [*SHOWN, CHINESE])
    root = page(tmp_path / "page.html")
    assert len(root.findall(".//script")) == 1
    assert "alert" not in root.find(".//script").text
    place = root.find(".//template")
    assert {words(label) for label in having(place, "label")} >= {*SHOWN.values(), CHINESE}
    assert set(texts(place)) >= set(SHOWN.values())


def test_a_colour_depends_on_the_label_alone():
    assert [colour(label) for label in ("C", "N", "O")] == ["#99ddff", "#bbcc33", "#aaaa00"]
    assert {colour(f"SUB_{number}") for number in range(1, 10)} == set(PALETTE)
    for diagram in (
        Diagram([Node("N")]),
        Diagram([Node("N", role="around"), Node("C")], is_tree=True),
    ):
        assert etree.fromstring(formats.svg(diagram)).find(".//{*}rect").get("fill") == colour("N")
