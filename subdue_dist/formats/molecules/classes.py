"""Which column of a table of molecules, or which data item of an SDF file, holds the class."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.csv_file import plain
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Caution, Note, excerpt, excerpts
from subdue_dist.formats.assemble import select_examples
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.graph import Graph
from subdue_dist.model.reading import Reading

_USUAL_NAMES = ("class", "label", "y", "active", "activity", "outcome")
_NEVER_CLASSES = ("", "split", "set", "fold", "model")
_MOST_CLASSES = 10

Properties = Mapping[str, Sequence[str]]
"""For each name, the value of every molecule of the graph."""


def with_classes(
    graph: Graph, properties: Properties, path: PathName, options: ReadOptions, note: Note
) -> Graph:
    name = _class_column(properties, path, options, note)
    graph = replace(graph, reading=Reading(tables={"class": name}))
    if name is None:
        return graph
    classes = tuple(properties[name])
    graph = replace(graph, classes=classes)
    note(f"{path}: class = {excerpt(name)} (see --class-column)")
    known = [example for example, value in enumerate(classes) if value]
    if len(known) == len(classes):
        return graph
    note(Caution(f"{path}: molecules without a class are left out: {len(classes) - len(known):,}"))
    names = graph.example_names or tuple(str(number + 1) for number in range(len(classes)))
    return select_examples(replace(graph, example_names=names), known)


def _class_column(
    properties: Properties, path: PathName, options: ReadOptions, note: Note
) -> str | None:
    """One with gaps is taken only if the user names it, as that leaves molecules out."""
    by_plain = {plain(name): name for name in properties}
    if asked := options.class_column:
        if asked not in properties and plain(asked) not in by_plain:
            known = excerpts(properties) or "none"
            raise InputError(f"{asked!r} is not among the columns for a class: {known}", path)
        return asked if asked in properties else by_plain[plain(asked)]
    if asked == "":
        return None
    if earlier := (options.earlier.tables or {}).get("class"):
        found = by_plain.get(plain(earlier))
        return found if found and all(properties[found]) else None
    few = [
        name
        for name, values in properties.items()
        if plain(name) not in _NEVER_CLASSES and len(set(values) - {""}) <= _MOST_CLASSES
    ]
    candidates = [name for name in few if plain(name) in _USUAL_NAMES] or [
        name for name in few if 1 < len(set(properties[name]) - {""}) < len(properties[name])
    ]
    if len(candidates) == 1 and all(properties[candidates[0]]):
        return candidates[0]
    if properties:
        unused = excerpts(candidates or properties)
        note(f"{path}: no classes; --class-column can take them from {unused}")
    return None
