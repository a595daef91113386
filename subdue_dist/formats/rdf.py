"""Reads RDF from Turtle and N-Triples, which pyoxigraph parses."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
_NO_TRIPLE_TERMS = "a triple is itself a term, as in RDF 1.2, which cannot be read"


class _Names:
    """Shortens an IRI by the longest prefix that fits."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._name_of = {iri: name for name, iri in sorted(prefixes.items(), reverse=True)}
        self._iris = tuple(self._name_of)
        self._lengths = sorted(set(map(len, self._iris)), reverse=True)

    def __call__(self, iri: str) -> str:
        for length in self._lengths if iri.startswith(self._iris) else ():
            if (name := self._name_of.get(iri[:length])) is not None:
                return f"{name}:{iri[length:]}"
        return f"<{iri.removeprefix(_BASE)}>"


class _Triples:
    """The distinct triples, with each term as its number in `terms`."""

    def __init__(self, source: Source, format: str) -> None:
        require("pyoxigraph", "rdf", "reading RDF needs pyoxigraph")
        import pyoxigraph

        syntax = getattr(pyoxigraph.RdfFormat, format)
        data = source.whole().removeprefix(BOM_UTF8)
        _refuse_deep_quotes(data, source)
        parser = pyoxigraph.parse(data, syntax, base_iri=_BASE)
        # Text is quicker to look up than a term is. A literal's is as N-Triples writes it, an
        # IRI has a colon, and the name of a blank node has none.
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        try:
            rows, self.literals = _numbered(parser, pyoxigraph.Literal, numbers)
        except (SyntaxError, MemoryError) as error:
            cause = " ".join(str(getattr(error, "msg", error)).split(": ", 1)[-1].split())[:200]
            line = getattr(error, "lineno", None)
            raise source.error(f"not {syntax.name}: {cause}", line) from None
        except AttributeError:  # only a triple has no value
            raise source.error(_NO_TRIPLE_TERMS) from None
        self.terms, self.prefixes = list(numbers), dict(parser.prefixes)
        self.is_literal = np.zeros(len(numbers), bool)
        self.is_literal[list(self.literals)] = True
        self.rows = _distinct(rows)
        self.type = numbers.get(_TYPE, -1)
        self.is_blank = np.array([":" not in term for term in self.terms], bool) & ~self.is_literal

    def texts(self, shortened: _Names) -> list[str]:
        """The parser names blank nodes at random, so they are numbered afresh."""
        return [
            self.literals.get(number) or (shortened(term) if ":" in term else f"_:b{number}")
            for number, term in enumerate(self.terms)
        ]


def _numbered(
    quads: Iterator[Any], literal: type, numbers: defaultdict[str, int]
) -> tuple[NDArray[np.int32], dict[int, str]]:
    """A row for each triple, and the label of each literal."""
    cells: list[int] = []
    labels: dict[int, str] = {}
    previous, subject = None, 0
    for quad in quads:
        if (text := quad.subject.value) != previous:
            previous, subject = text, numbers[text]
        if type(term := quad.object) is not literal:
            value = numbers[term.value]
        elif (value := numbers[str(term)]) not in labels:
            labels[value] = _literal(term)
        cells += subject, numbers[quad.predicate.value], value
    return np.fromiter(cells, np.int32, len(cells)).reshape(-1, 3), labels


def _distinct(rows: NDArray[np.int32]) -> NDArray[np.int32]:
    """In the order of their first mention."""
    ends = rows[:, 0].astype(np.int64) << 32 | rows[:, 2]
    in_order = np.sort(ends)
    doubtful = np.flatnonzero(np.isin(ends, in_order[1:][in_order[1:] == in_order[:-1]]))
    firsts = np.unique(rows[doubtful], axis=0, return_index=True)[1]
    return np.delete(rows, np.delete(doubtful, firsts), axis=0)


def _refuse_deep_quotes(data: bytes, source: Source) -> None:
    """The parser would run out of stack. Literals, IRIs and comments are passed over."""
    if data.count(b"<<") > MAX_QUOTED_DEPTH:
        marks = re.findall(rb'"""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*+"|<[^<>\s]*>|#.*|(<<|>>)', data)
        steps = [1 if mark == b"<<" else -1 for mark in marks if mark]
        if np.cumsum(steps).max(initial=0) > MAX_QUOTED_DEPTH:
            raise source.error(_NO_TRIPLE_TERMS)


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
    is_type = (predicate == triples.type) & ~is_valued & ~triples.is_blank[value]
    is_link = ~is_type & ~is_valued
    resources = np.flatnonzero(np.bincount(np.concatenate([subject, value[is_link]])))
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
    used, edge_codes = np.unique(predicate[~is_type], return_inverse=True)
    predicates = Labels([texts[term] for term in used], edge_codes.astype(np.int32))
    graph = assemble(
        Vertices(id_array(ids), Labels.joined([types, literals])),
        Edges(position[subject[~is_type]], target[~is_type], predicates, True),
    )
    untyped = np.count_nonzero(types.codes == 0)
    note(
        f"{source.path}: {len(subject):,} triples; {len(resources):,} resources, labelled by "
        f"rdf:type ({untyped:,} have none); {len(literals.codes):,} literals, labelled by value"
    )
    return replace(graph, reading=Reading(tables={"prefixes": prefixes, "ranges": ranges}))


def _type_labels(vertices: Any, types: Any, texts: list[str], size: int) -> Labels:
    """All the types of a resource, in alphabetical order. The code 0 is for none."""
    used, places = np.unique(types, return_inverse=True)
    codes = np.zeros(size, np.int32)
    codes[vertices] = places + 1
    several = np.bincount(vertices)[vertices] > 1
    of_vertex: defaultdict[int, list[str]] = defaultdict(list)
    for vertex, term in zip(vertices[several].tolist(), types[several].tolist(), strict=True):
        of_vertex[vertex].append(texts[term])
    joined = Labels.of(", ".join(sorted(names)) for names in of_vertex.values())
    codes[list(of_vertex)] = joined.codes + 1 + len(used)
    return Labels([UNTYPED, *(texts[term] for term in used), *joined.names], codes)


def _by_predicate(predicates: Any, values: Any, texts: list[str]) -> dict[str, tuple[Any, Labels]]:
    """The places and the values of each predicate's literals."""
    order = np.argsort(predicates, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(predicates[order])) + 1) if len(order) else []
    return {
        texts[predicates[group[0]]]: (group, Labels.of(texts[term] for term in values[group]))
        for group in groups
    }


def _ranges(predicates: Any, values: Any, texts: list[str], bins: int) -> dict[str, Ranges]:
    groups = _by_predicate(predicates, values, texts).items()
    return {name: found for name, (_, column) in groups if (found := equal_ranges(column, bins))}


def _literal_labels(
    predicates: Any, values: Any, texts: list[str], ranges: Mapping[str, Ranges]
) -> Labels:
    used, places = np.unique(values, return_inverse=True)
    names, codes = [texts[term] for term in used.tolist()], places.astype(np.int32)
    groups = _by_predicate(predicates, values, texts) if ranges else {}
    for name, (places, column) in groups.items():
        codes[places] = column.codes + len(names)
        names += binned(column, ranges.get(name, ())).names
    return Labels(names, codes)


def _literal_ids(triples: _Triples, is_valued: Any, texts: list[str]) -> list[str]:
    """Such as `ex:ann foaf:age`, and `ex:ann foaf:age 2` for a second value."""
    subjects, predicates = triples.rows[is_valued, :2].T
    ids = [
        f"{texts[s]} {texts[p]}"
        for s, p in zip(subjects.tolist(), predicates.tolist(), strict=True)
    ]
    keys = subjects.astype(np.int64) << 32 | predicates
    order = np.argsort(keys, kind="stable")
    earlier = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    for place in np.flatnonzero(earlier).tolist():
        ids[order[place]] += f" {earlier[place] + 1}"
    return ids
