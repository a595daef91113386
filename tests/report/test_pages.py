"""`--html`, and `write_html`."""

import json
import subprocess
import sys

import pytest

import subdue_dist
from tests.common.processes import SUBDUE, succeed
from tests.report.support import (
    HOUSES,
    having,
    node_texts,
    page,
    subdue,
    texts,
    treemine,
    two_classes,
    words,
)

PROGRAM = "from subdue_dist.cli import main; raise SystemExit(main())"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "page.html"


@pytest.fixture
def forest(tmp_path):
    path = tmp_path / "forest.txt"
    path.write_text("A,B,^,C,^,^\nR,A,B,^,X,^,C,^,^,^\nA,D,^,^\n")
    return path


def marked(place):
    return sorted((label, int(id_.strip("#"))) for label, id_ in node_texts(place, "hit"))


def assert_shows_the_instances(root, result):
    best = result["iterations"][0]["substructures"][0]
    places = having(root, "card")[0].findall("template")
    assert len(places) == len(best["instances"])
    for place, instance in zip(places, best["instances"], strict=True):
        assert marked(place) == sorted(zip(best["vertices"], instance["vertices"], strict=True))
        assert place.get("data-title").startswith(f"example {instance['example'] + 1},")
        assert len(having(place, "edge", "hit")) == len(best["edges"])
    assert having(root, "node", "around")


def test_a_page_shows_each_instance_in_place_and_names_no_folder(out, tmp_path):
    assert subdue(HOUSES, "--html", out, "--json", tmp_path / "r.json", "--beam", 5) == 0
    root, text = page(out), out.read_text()
    assert_shows_the_instances(root, json.loads((tmp_path / "r.json").read_text()))
    assert "subdue discover houses.g --beam 5" in words(root)
    assert words(root.get_element_by_id("status")).startswith("Complete")
    assert HOUSES.parent.name + "/" not in text and str(tmp_path) not in text
    assert not root.xpath("//*[@src or @href[not(starts-with(., '#'))]]")


@pytest.mark.ranks
@pytest.mark.parametrize("source", ["-", "shards"])
def test_ranks_write_the_page_from_a_pipe_and_from_shards(source, out, tmp_path):
    assert subdue("partition", HOUSES, "--out", tmp_path / "shards", "--parts", 2) == 0
    arguments = [source, "--ranks", "2", "--html", out, "--json", "-"]
    command = [sys.executable, "-c", PROGRAM, *arguments]
    run = subprocess.run(command, input=HOUSES.read_bytes(), capture_output=True, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert_shows_the_instances(page(out), json.loads(run.stdout))


@pytest.mark.parametrize("command", [["frequent"], ["cluster"], ["discover", "--iterations", "2"]])
def test_asking_for_a_page_changes_no_other_output(command, out, capsys):
    outputs = []
    for extra in ([], ["--html", out]):
        assert subdue(*command, HOUSES, "--json", "-", *extra) == 0
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1]
    assert all(having(card, "node", "hit") for card in having(page(out), "card"))


@pytest.mark.parametrize(
    ("command", "drawn"),
    [
        (["discover", "--iterations", "0"], {"SUB_1", "SUB_2", "part of"}),
        (["cluster"], {"Everything", "SUB_1", "SUB_2"}),
        (["grammar"], {"The start graph", "SUB_1 →"}),
    ],
)
def test_a_hierarchy_gets_a_drawing_and_occurs_in_the_inputs_terms(command, drawn, out):
    assert subdue(*command, HOUSES, "--html", out) == 0
    root = page(out)
    assert drawn <= set(texts(root.get_element_by_id("overview")))
    labels = {texts[0] for place in root.iter("template") for texts in node_texts(place, "hit")}
    assert {"block", "triangle"} <= labels <= set(subdue_dist.formats.load_graph(HOUSES).labels)


def test_a_classifier_is_drawn_as_a_tree_with_its_tests_in_place(out, tmp_path):
    assert subdue("learn", two_classes(tmp_path / "doors.g"), "--html", out) == 0
    root = page(out)
    expected = {"Does it hold SUB_1?", "yes", "no", "Class positive", "12 of class negative"}
    assert expected <= set(texts(root.get_element_by_id("overview")))
    test, *leaves = having(root, "card")
    verdicts = [words(each) for each in having(test, "verdict")]
    assert len(verdicts) == 24
    assert [each.partition(": predicted")[0] for each in verdicts[:2]] == [
        "SUB_1: holds 1, needs 1",
        "SUB_1: holds 0, needs 1",
    ]
    for leaf in leaves:
        name = words(having(leaf, "name")[0]).rpartition(" ")[2]
        outcomes = [words(each).rpartition(": ")[2] for each in having(leaf, "verdict")]
        assert outcomes == [f"predicted {name}, actually {name}"] * 12


@pytest.mark.parametrize("command", ["learn", "classify"])
def test_a_counting_test_marks_and_counts_all_its_instances(command, out, tmp_path):
    stars, model = tmp_path / "stars.g", tmp_path / "model.json"
    stars.write_text("".join(star(leaves) for leaves in [1, 2, 5, 7] * 6))
    assert subdue("learn", stars, "--out", model, "--html", out) == 0
    if command == "classify":
        assert subdue("classify", model, stars, "--html", out) == 0
    for place in having(page(out), "card")[0].findall("template"):
        leaves = [each for each in node_texts(place, "node") if each[0] == "leaf"]
        name = "positive" if len(leaves) > 2 else "negative"
        assert [each for each in node_texts(place, "hit") if each[0] == "leaf"] == leaves
        assert words(having(place, "verdict")[0]) == (
            f"SUB_1: holds {len(leaves)}, needs 5: predicted {name}, actually {name}"
        )


def star(leaves):
    spokes = "".join(f"v {leaf} leaf\nu 1 {leaf} has\n" for leaf in range(2, leaves + 2))
    return f"{'XP' if leaves > 2 else 'XN'}\nv 1 hub\n{spokes}"


def test_find_shows_a_given_pattern_in_its_trees_or_says_why_not(forest, out):
    assert treemine("find", "A(*,C)", forest, "--html", out) == 0
    assert "It occurs at 2 places in 2 trees." in words(page(out))
    assert [marked(place)[2] for place in page(out).iter("template")] == [("C", 2), ("C", 4)]
    assert treemine("find", "A(Z)", forest, "--html", out) == 0
    assert "No node has the label Z." in words(page(out))


@pytest.mark.parametrize("run", [subdue, treemine])
def test_a_deviation_is_marked_with_what_is_normal_in_its_place(run, out, tmp_path):
    graph = "XP\nv 1 order\nv 2 item\nv 3 price\nv 4 {}\nd 1 2 of\nd 2 3 at\nd 1 4 is\n"
    example = graph if run is subdue else "(order (item (price)) ({}))\n"
    odd = example.format("void")
    odd = odd + "v 5 note\nd 4 5 with\n" if run is subdue else odd.replace("void", "void (note)")
    data = tmp_path / ("in.g" if run is subdue else "in.ptb")
    data.write_text(example.format("paid") * 200 + odd)
    assert run("anomalies", data, "--html", out) == 0
    [card] = having(page(out), "card")
    [place], [normal] = having(card, "canvas"), having(card, "compared")
    for drawing in having(card, "drawing")[0], place:
        [(label, caption)] = node_texts(drawing, "odd")
        assert label == "void" and caption.endswith("normally paid")
    assert sorted(each[0] for each in node_texts(place, "hit")) == ["item", "order", "price"]
    assert [each[0] for each in node_texts(place, "around")] == ["note"]
    assert sorted(node_texts(normal, "plain")) == [("item",), ("order",), ("paid",), ("price",)]


def test_a_deviating_molecule_is_a_formula_with_the_odd_atom_ringed(out, tmp_path):
    (data := tmp_path / "in.smi").write_text("OC(=O)c1ccccc1\n" * 40 + "OC(=S)c1ccccc1\n")
    assert subdue("anomalies", data, "--html", out) == 0
    [atom] = [each for each in having(having(page(out), "canvas")[0], "odd") if texts(each)]
    assert texts(atom) == ["S"] and atom.find("ellipse") is not None


@pytest.mark.parametrize("run", [subdue, treemine])
def test_an_inverted_search_shows_what_lacks_the_pattern(run, forest, out, tmp_path):
    (pattern := tmp_path / "lock.g").write_text("v 1 key\nv 2 lock\nd 1 2 fits\n")
    operands = (pattern, two_classes(tmp_path / "doors.g")) if run is subdue else ("A(C)", forest)
    assert run("find", *operands, "--invert", "--html", out) == 0
    places = list(page(out).iter("template"))
    negatives = [f"example {number} (negative)" for number in range(2, 25, 2)]
    assert [x.get("data-title") for x in places] == (negatives if run is subdue else ["tree 2"])
    assert all(having(place, "node", "plain") and not having(place, "hit") for place in places)
    names = json.loads(having(page(out), "card")[0].get("data-facts"))["names"]
    assert names == ([str(number) for number in range(2, 25, 2)] if run is subdue else ["2"])
    command = "subdue find lock.g doors.g" if run is subdue else "treemine find 'A(C)' forest.txt"
    assert command in words(page(out)) and "--invert" in words(page(out))


def test_an_inexact_occurrence_names_its_edits(out, tmp_path):
    (pattern := tmp_path / "p.g").write_text("v 1 door\nv 2 key\nv 3 bolt\nd 1 2 has\nd 3 2 fits\n")
    doors = two_classes(tmp_path / "doors.g")
    assert subdue("find", pattern, doors, "--threshold", 0.4, "--html", out) == 0
    assert words(having(page(out), "verdict")[0]) == (
        "It differs from the pattern: vertex bolt becomes lock and edge fits is redirected."
    )


def test_mdl_tells_the_lengths_that_its_value_is_made_of(out, tmp_path):
    (pattern := tmp_path / "lock.g").write_text("v 1 key\nv 2 lock\nd 1 2 fits\n")
    doors = two_classes(tmp_path / "doors.g")
    assert subdue("mdl", pattern, doors, "--eval", "size", "--html", out) == 0
    expected = "takes 60 vertices and edges. Compressed, it takes 36, and the pattern itself 3."
    assert expected in words(page(out))


def test_match_marks_the_edits_in_both_graphs(out, tmp_path):
    same = "v 1 door\nv 2 hinge\nv 3 frame\nd 1 2 has\nd 2 3 on\n"
    (first := tmp_path / "a.g").write_text(f"{same}v 4 knob\nd 1 4 has\n")
    (second := tmp_path / "b.g").write_text(f"{same}v 4 lock\nd 1 4 has\nv 5 key\nd 5 4 fits\n")
    assert subdue("match", first, second, "--html", out) == 0
    before, after = having(page(out), "card")
    assert node_texts(before, "odd") == [("knob", "#4 becomes lock")]
    assert sorted(node_texts(after, "odd")) == [("key", "#5 added"), ("lock", "#4 was knob")]
    assert [texts(edge) for edge in having(after, "edge", "odd")] == [["fits (added)"]]
    assert "Choose one" not in words(page(out))


def test_a_saved_listing_is_shown_in_its_graph_if_that_is_given(out, tmp_path):
    lines = tmp_path / "lines.jsonl"
    assert subdue("frequent", HOUSES, "--min-support", 12, "--occurrences", "--out", lines) == 0
    for graph in None, HOUSES:
        subdue_dist.write_html(lines, out, graph)
        assert having(page(out), "hit") and bool(having(page(out), "around")) == bool(graph)
        assert page(out).findtext(".//h1") == "Patterns in lines.jsonl"


def test_the_command_on_a_page_is_quoted_for_a_shell(out, tmp_path):
    (pattern := tmp_path / "a(1).g").write_text("v 1 a\nv 2 b\nd 1 2 x\n")
    (graph := tmp_path / "my $edges.csv").write_text("source,target,my label\n1,2,x\n")
    assert subdue("find", pattern, graph, "--edge-label", "my label", "--html", out) == 0
    command = "subdue find 'a(1).g' 'my $edges.csv' --edge-label 'my label'"
    assert command in words(page(out))


def test_negative_examples_are_counted_apart(out, tmp_path):
    assert subdue(two_classes(tmp_path / "doors.g"), "--nsubs", 9, "--html", out) == 0
    cards = [words(card.find("dl")) for card in having(page(out), "card")]
    assert cards[0] == "value 1 positive examples 12 negative examples 0 occurrences 12"
    assert "value 0.5 positive examples 12 negative examples 12 occurrences 24" in cards


def test_a_tree_page_shows_more_patterns_than_the_terminal(forest, out, capsys):
    forest.write_text(forest.read_text() + "E,F,^,^\n" * 2)
    options = ["--min-support", 2, "--keep", "frequent", "--top", 1]
    assert treemine(forest, *options, "--html", out) == 0
    assert "Top 1," in capsys.readouterr().out
    cards = having(page(out), "card")
    assert len(cards) == 2 and "Folded under it: 5 patterns" in words(cards[0])
    places = cards[0].findall("template")
    assert [marked(place) for place in places] == [
        [("A", 0), ("B", 1), ("C", 2)],
        [("A", 1), ("B", 2), ("C", 4)],
    ]
    assert node_texts(places[1], "around") == [("R",), ("X",)]


def test_a_page_states_its_sample_of_many_patterns(out, tmp_path):
    (tmp_path / "wide.txt").write_text("".join(f"R{n},L{n},^,^\n" for n in range(150)) * 2)
    assert (
        treemine(tmp_path / "wide.txt", "--min-support", 2, "--keep", "frequent", "--html", out)
        == 0
    )
    assert "first 100 of 450 patterns" in words(page(out).get_element_by_id("sample"))


def test_a_stopped_run_says_so(forest, out):
    for run, *source in ((subdue, HOUSES), (treemine, forest), (treemine, "find", "A(B)", forest)):
        assert run(*source, "--time-limit", "0.000001", "--html", out) == 3
        assert words(page(out).get_element_by_id("status")).startswith("Incomplete")


@pytest.mark.parametrize("run", [subdue, treemine])
def test_a_page_that_cannot_be_made_is_refused_before_reading(run, out, capsys, monkeypatch):
    missing = out.with_name("missing")
    for path, cause in [
        (missing / "page.html", "its folder does not exist"),
        (missing, "would overwrite"),
        ("-", "needs the name of a file"),
    ]:
        assert run(missing, "--html", path) == 2
        assert cause in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert run(missing, "--html", out) == 1
    assert 'pip install ".[draw]"' in capsys.readouterr().err


def test_python_writes_a_page_with_or_without_the_graph(out):
    result = subdue_dist.discover(HOUSES)
    subdue_dist.write_html(result, out, HOUSES)
    with_graph = [marked(place) for place in page(out).iter("template")]
    subdue_dist.write_html(result, out)
    assert [marked(place) for place in page(out).iter("template")] == with_graph
    assert not having(page(out), "around")


def test_the_wrong_graph_is_refused(out, tmp_path):
    with pytest.raises(subdue_dist.UsageError, match="not the graph"):
        subdue_dist.write_html(subdue_dist.discover(HOUSES), out, two_classes(tmp_path / "g.g"))
    assert not out.exists()


def test_a_page_on_standard_output_is_not_mixed_with_the_report():
    done = succeed(*SUBDUE, HOUSES, "--html", "/dev/stdout")
    assert done.stdout.lower().startswith("<!doctype html>")
    assert "Substructure: value" in done.stderr
