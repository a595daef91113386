"""Reads RDF from Turtle and N-Triples, which pyoxigraph parses."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from subdue_dist.common.extras import require
from subdue_dist.common.io.notes import Note
from subdue_dist.formats.assemble import Edges, Labels, Vertices, assemble, id_array
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.tables.bins import Ranges, binned, equal_ranges
from subdue_dist.model.graph import Graph
from subdue_dist.model.reading import Reading

UNTYPED = "rdfs:Resource"
_USUAL_PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
_TYPE = _USUAL_PREFIXES["rdf"] + "type"
_BASE = "file:///"
"""For relative IRIs. The file's own place would make its labels depend on where it lies."""
MAX_QUOTED_DEPTH = 100


class _Names:
    """Shortens an IRI by the longest prefix that fits."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._name_of = {iri: name for name, iri in sorted(prefixes.items(), reverse=True)}
        self._lengths = sorted(set(map(len, self._name_of)), reverse=True)

    def __call__(self, iri: str) -> str:
        for length in self._lengths:
            if (name := self._name_of.get(iri[:length])) is not None:
                return f"{name}:{iri[length:]}"
        return f"<{iri.removeprefix(_BASE)}>"


class _Triples:
    """The distinct triples, with each term as its number in `terms`."""

    def __init__(self, source: Source, format: str) -> None:
        require("pyoxigraph", "rdf", "reading RDF needs pyoxigraph")
        import pyoxigraph

        syntax = getattr(pyoxigraph.RdfFormat, format)
        data = source.whole().removeprefix(b"\xef\xbb\xbf")
        _refuse_deep_quotes(data, source)
        parser = pyoxigraph.parse(data, syntax, base_iri=_BASE)
        numbers: defaultdict[Any, int] = defaultdict()
        numbers.default_factory = numbers.__len__
        try:
            found = dict.fromkeys(
                (numbers[quad.subject], numbers[quad.predicate], numbers[quad.object])
                for quad in parser
            )
        except (SyntaxError, MemoryError) as error:
            cause = " ".join(str(getattr(error, "msg", error)).split(": ", 1)[-1].split())[:200]
            raise source.error(
                f"not {syntax.name}: {cause}", getattr(error, "lineno", None)
            ) from None
        self.terms, self.prefixes = list(numbers), dict(parser.prefixes)
        kinds = list(map(type, self.terms))
        if pyoxigraph.Triple in kinds:
            raise source.error("a triple is itself a term, as in RDF 1.2, which cannot be read")
        self.is_literal = np.array([kind is pyoxigraph.Literal for kind in kinds], bool)
        self.is_blank = [kind is pyoxigraph.BlankNode for kind in kinds]
        self.rows = np.array(list(found), np.int32).reshape(-1, 3)
        self.type = numbers.get(pyoxigraph.NamedNode(_TYPE), -1)

    def texts(self, shortened: _Names) -> list[str]:
        """The parser names blank nodes at random, so they are numbered afresh."""
        kinds = zip(self.terms, self.is_literal.tolist(), self.is_blank, strict=True)
        return [
            _literal(term) if is_literal else f"_:b{number}" if is_blank else shortened(term.value)
            for number, (term, is_literal, is_blank) in enumerate(kinds)
        ]


def _refuse_deep_quotes(data: bytes, source: Source) -> None:
    """The parser would run out of stack. Literals, IRIs and comments are passed over."""
    if data.count(b"<<") > MAX_QUOTED_DEPTH:
        marks = re.findall(rb'"""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*+"|<[^<>\s]*>|#.*|(<<|>>)', data)
        steps = [1 if mark == b"<<" else -1 for mark in marks if mark]
        if np.cumsum(steps).max(initial=0) > MAX_QUOTED_DEPTH:
            raise source.error("triples are nested as terms, as in RDF 1.2, which cannot be read")


def _literal(term: Any) -> str:
    return f"{term.value}@{term.language}" if term.language else term.value or '""'


def read_turtle(source: Source, options: ReadOptions, note: Note) -> Graph:
    return _graph(_Triples(source, "TURTLE"), source, options, note)


def read_ntriples(source: Source, options: ReadOptions, note: Note) -> Graph:
    return _graph(_Triples(source, "N_TRIPLES"), source, options, note)


def _graph(triples: _Triples, source: Source, options: ReadOptions, note: Note) -> Graph:
    earlier = options.earlier.tables or {}
    prefixes = earlier.get("prefixes") or _USUAL_PREFIXES | triples.prefixes
    texts = triples.texts(_Names(prefixes))
    subject, predicate, value = triples.rows.T
    is_valued = triples.is_literal[value]
    is_type = (predicate == triples.type) & ~is_valued & ~np.array(triples.is_blank, bool)[value]
    is_link = ~is_type & ~is_valued
    resources = np.unique(np.concatenate([subject, value[is_link]]))
    position = np.empty(len(texts), np.int32)
    position[resources] = np.arange(len(resources))
    types = _type_labels(position[subject[is_type]], value[is_type], texts, len(resources))
    ranges = earlier.get("ranges", {})
    if options.bins and "ranges" not in earlier:
        ranges = _ranges(predicate[is_valued], value[is_valued], texts, options.bins)
    literals = _literal_labels(predicate[is_valued], value[is_valued], texts, ranges)
    target = position[value]
    target[is_valued] = len(resources) + np.arange(len(literals.codes))
    ids = [texts[term] for term in resources.tolist()] + _literal_ids(triples, is_valued, texts)
    graph = assemble(
        Vertices(id_array(ids), Labels.joined([types, literals])),
        Edges(
            position[subject[~is_type]], target[~is_type], Labels(texts, predicate[~is_type]), True
        ),
    )
    untyped = np.count_nonzero(types.codes == 0)
    note(
        f"{source.path}: {len(subject):,} triples; {len(resources):,} resources, labelled by "
        f"rdf:type ({untyped:,} have none); {len(literals.codes):,} literals, labelled by value"
    )
    return replace(graph, reading=Reading(tables={"prefixes": prefixes, "ranges": ranges}))


def _type_labels(vertices: Any, types: Any, texts: list[str], count: int) -> Labels:
    """All the types of a resource, in alphabetical order. The code 0 is for none."""
    of_vertex: defaultdict[int, list[str]] = defaultdict(list)
    for vertex, term in zip(vertices.tolist(), types.tolist(), strict=True):
        of_vertex[vertex].append(texts[term])
    typed = Labels.of(", ".join(sorted(names)) for names in of_vertex.values())
    codes = np.zeros(count, np.int32)
    codes[list(of_vertex)] = typed.codes + 1
    return Labels([UNTYPED, *typed.names], codes)


def _by_predicate(predicates: Any, values: Any, texts: list[str]) -> dict[str, tuple[Any, Labels]]:
    """The places and the values of each predicate's literals."""
    order = np.argsort(predicates, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(predicates[order])) + 1) if len(order) else []
    return {
        texts[predicates[group[0]]]: (group, Labels.of(texts[term] for term in values[group]))
        for group in groups
    }


def _ranges(predicates: Any, values: Any, texts: list[str], count: int) -> dict[str, Ranges]:
    groups = _by_predicate(predicates, values, texts).items()
    return {name: found for name, (_, column) in groups if (found := equal_ranges(column, count))}


def _literal_labels(
    predicates: Any, values: Any, texts: list[str], ranges: Mapping[str, Ranges]
) -> Labels:
    names, codes = list(texts), values.copy()
    groups = _by_predicate(predicates, values, texts) if ranges else {}
    for name, (places, column) in groups.items():
        codes[places] = column.codes + len(names)
        names += binned(column, ranges.get(name, ())).names
    return Labels(names, codes)


def _literal_ids(triples: _Triples, is_valued: Any, texts: list[str]) -> list[str]:
    """Such as `ex:ann foaf:age`, and `ex:ann foaf:age 2` for a second value."""
    ids: list[str] = []
    seen: dict[str, int] = {}
    for subject, predicate in zip(*triples.rows[is_valued, :2].T.tolist(), strict=True):
        name = f"{texts[subject]} {texts[predicate]}"
        seen[name] = count = seen.get(name, 0) + 1
        ids.append(name if count == 1 else f"{name} {count}")
    return ids
