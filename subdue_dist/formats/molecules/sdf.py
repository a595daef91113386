"""Reads SDF and MOL files."""

import io
from collections.abc import Iterator
from typing import Any

from subdue_dist.common.io.notes import Note
from subdue_dist.formats.molecules.classes import with_classes
from subdue_dist.formats.molecules.graphs import Record, chem, molecule_graph, quietly, rejection
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.model.graph import Graph

MAX_RECORD_LINES = 20_000


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    items: list[dict[str, str]] = []

    def records() -> Iterator[Record]:
        for first, lines in _split(source):
            found = _parsed(lines)
            names = () if isinstance(found, str) else found.GetPropNames()
            items.append({name: found.GetProp(name).strip() for name in names})
            yield Record(f"line {first}", found, lines[0].strip())

    with quietly():
        graph, kept = molecule_graph(records(), source.path, note)
    names = dict.fromkeys(name for at in kept for name in items[at])
    properties = {name: [items[at].get(name, "") for at in kept] for name in names}
    return with_classes(graph, properties, source.path, options, note)


def _split(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each record goes to RDKit alone, since a damaged one could make it pass over the next."""
    lines: list[str] = []
    first = 1
    for number, line in source.lines():
        if line.startswith("$$$$"):
            if any(map(str.strip, lines)):
                yield first, lines
            first, lines = number + 1, []
        elif len(lines) <= MAX_RECORD_LINES:
            lines.append(line)
    if any(map(str.strip, lines)):
        yield first, lines


def _parsed(lines: list[str]) -> Any:
    if len(lines) > MAX_RECORD_LINES:
        return f"it has more than {MAX_RECORD_LINES:,} lines"
    text = "\n".join([*lines, "", "$$$$\n"])
    molecule = next(chem().ForwardSDMolSupplier(io.BytesIO(text.encode())), None)
    return molecule or rejection(chem().MolFromMolBlock(text, sanitize=False))
