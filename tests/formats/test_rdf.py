import pytest

import subdue_dist
from subdue_dist.common.errors import InputError
from subdue_dist.formats.assemble import vertex_labels
from tests.formats.graphs import edges, read

TURTLE = """@prefix : <http://example.org/> .
@prefix v: <http://example.org/vocabulary#> .
:ann a v:Person, v:Author ; v:knows :bo, :bo, [ a v:Person ] ; v:name "Ann"@en, "Anne" .
:bo v:age 31 ; <http://example.com/sees> <#it> .
"""


def test_types_are_labels_and_names_are_shortened(tmp_path):
    graph, _ = read(tmp_path, "a.ttl", TURTLE)
    labels = dict(zip(graph.ids, vertex_labels(graph).texts(), strict=True))
    (blank,) = (name for name in labels if name.startswith("_:"))
    assert labels == {
        ":ann": "v:Author, v:Person",
        ":bo": "rdfs:Resource",
        blank: "v:Person",
        "<#it>": "rdfs:Resource",
        ":ann v:name": "Ann@en",
        ":ann v:name 2": "Anne",
        ":bo v:age": "31",
    }
    assert sorted(edge[:3] for edge in edges(graph)) == [
        (":ann", ":ann v:name", "v:name"),
        (":ann", ":ann v:name 2", "v:name"),
        (":ann", ":bo", "v:knows"),
        (":ann", blank, "v:knows"),
        (":bo", ":bo v:age", "v:age"),
        (":bo", "<#it>", "<http://example.com/sees>"),
    ]
    again, _ = read(tmp_path, "unnamed", "\ufeff" + TURTLE.replace("\n", "\r\n"))
    assert edges(again) == edges(graph)


def test_a_pattern_gets_the_prefixes_and_ranges_of_its_graph(tmp_path):
    ages = "".join(f":p{age} a :Person ; :age {age} .\n" for age in range(1, 9))
    graph, _ = read(tmp_path, "a.ttl", f"PREFIX : <a:>\n{ages}", bins=2)
    assert graph.labels == ("1..4", "5..8", ":Person", ":age")
    kind = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
    (tmp_path / "b.nt").write_text(f'_:x {kind} <a:Person> .\n_:x <a:age> "2" .\n')
    assert len(subdue_dist.find(tmp_path / "b.nt", tmp_path / "a.ttl", bins=2).instances) == 4


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ttl", "<a:a> <a:b> <a:c> .\n<a:a> x:b <a:c> .", ":2: not Turtle"),
        ("a.nt", "<a:a> <a:b> <a:c> ; <a:b> <a:d> .", ":1: not N-Triples"),
        ("a.ttl", "<a:a> <a:b> <<( <a:a> <a:b> <a:c> )>> .", "RDF 1.2"),
        ("a.ttl", "<a> <b> " + "<<( <a> <b> " * 100_000 + "<c>" + ")>>" * 100_000 + ".", "RDF 1.2"),
        ("a.ttl", "# nothing", "no vertex"),
    ],
    ids=range(5),
)
def test_what_is_refused(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)


def test_deep_nesting_and_marks_in_literals(tmp_path):
    nested = "<a> <b> " + "[ <b> " * 20_000 + f'"{"<<" * 500}"' + "]" * 20_000 + "."
    assert read(tmp_path, "a.ttl", nested)[0].edge_count == 20_001
