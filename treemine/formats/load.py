"""From whatever the caller has to one Forest."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from io import IOBase
from itertools import groupby
from typing import Any

from subdue_dist.common.classes import Group
from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.collector import collector_paused
from subdue_dist.common.io.files import is_path, open_binary, path_text, read_at_most
from subdue_dist.common.io.notes import Caution, Note, excerpt, unasked
from treemine.formats import objects
from treemine.formats.catalog import FORMATS
from treemine.formats.detect import format_by_content, is_result
from treemine.formats.document import Document
from treemine.formats.folders import files_to_read
from treemine.formats.markup.elements import without_namespaces
from treemine.formats.options import ReadOptions, Source, as_labels
from treemine.model import transforms
from treemine.model.forest import Forest
from treemine.model.wildcards import fitting

MAX_BYTES = 1 << 30
"""Of one file, after gzip."""
MAX_XML_BYTES = 8 << 30
"""XML spends tens of bytes on a node, and its reader needs no memory for each byte."""
MAX_NODES = 2**31 - 1

_DEFAULTS = ReadOptions()
_APPLIES_TO = {
    "label": "CoNLL-U files, rows and networkx graphs",
    "columns": "rows",
    "attributes": "XML and HTML",
    "text": "XML, HTML, JSON and source code",
    "head_position": "CoNLL-U",
    "inner_numbers": "Newick",
}


def load_forest(source: Source, options: ReadOptions = _DEFAULTS, note: Note = unasked) -> Forest:
    """Read paths, folders, nested tuples, XML elements, networkx trees, or a list of these."""
    if options.columns and options.format is None:
        options = replace(options, format="rows")
    if options.format is not None:
        options = replace(options, format=FORMATS.named(options.format).name)
    # A folder of files would repeat each note, so every distinct one is passed on once.
    loader = _Loader(options, cache(note))
    loader.add(source)
    forest = loader.joined()
    if options.drop_leaves:
        trees, forest = forest.n_trees, transforms.drop_leaves(forest)
        if lost := trees - forest.n_trees:
            note(f"--drop-leaves removed each tree that was a single node: {lost:,} of {trees:,}")
    if options.dropped:
        for label in (label for label in options.dropped if not fitting(forest.labels, label)):
            note(Caution(transforms.no_such_label(forest, label, "--drop")))
        trees, forest = forest.n_trees, transforms.drop(forest, options.dropped)
        if lost := trees - forest.n_trees:
            note(f"--drop removed each tree whose root had such a label: {lost:,} of {trees:,}")
    if cuts := as_labels(options.split_at):
        whole, forest = forest, transforms.split_at(forest, cuts)
        for label in (label for label in cuts if label not in whole.labels):
            note(Caution(transforms.no_such_label(whole, label)))
    if options.collapse:
        forest = transforms.collapse(forest)
    return forest


@dataclass
class _Loader:
    options: ReadOptions
    note: Note
    parts: list[Forest] = field(default_factory=list)
    files: list[str | None] = field(default_factory=list)
    groups: dict[int, str] = field(default_factory=dict)
    """The class of each part that came in a group."""
    heeded: set[str] = field(default_factory=set)
    """The options that apply to at least one of the inputs."""
    has_folder: bool = False

    def add(self, source: Source) -> None:
        for adapter, items in groupby(_items(source), _adapter):
            adapter(self, items)

    def add_groups(self, groups: Iterable[Any]) -> None:
        for group in groups:
            first = len(self.parts)
            self.add(group.source)
            self.groups |= dict.fromkeys(range(first, len(self.parts)), group.name)

    def add_paths(self, paths: Iterable[Any]) -> None:
        for path in map(os.fspath, paths):
            if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises if the name is too long)
                self._add_folder(path)
            else:
                self._add(self._read(path), file=path)

    def add_forests(self, forests: Iterable[Forest]) -> None:
        for forest in forests:
            self._add(forest)

    def add_tuples(self, trees: Iterable[Any]) -> None:
        self._add(objects.from_tuples(trees))

    def add_elements(self, elements: Iterable[Any]) -> None:
        self.heeded.update(("attributes", "text"))
        self._add(objects.from_elements(elements, self.options, self.note))

    def add_graphs(self, graphs: Iterable[Any]) -> None:
        self.heeded.add("label")
        self._add(objects.from_graphs(graphs, self.options.label))

    def joined(self) -> Forest:
        if not any(part.n_nodes for part in self.parts):
            raise InputError("the input holds no trees")
        if sum(part.n_nodes for part in self.parts) > MAX_NODES:
            raise InputError(f"the input has more than {MAX_NODES:,} nodes")
        for option, inputs in _APPLIES_TO.items():
            if getattr(self.options, option) and option not in self.heeded:
                raise UsageError(f"--{option.replace('_', '-')} applies only to {inputs}")
        is_single = len(self.parts) == 1 and not self.has_folder
        forest = (
            self.parts[0] if is_single else transforms.join(self.parts, self.files, self.groups)
        )
        return without_namespaces(forest, self.note)

    def _add(self, forest: Forest, file: str | None = None) -> None:
        try:
            "".join(forest.labels).encode()
        except UnicodeEncodeError as fault:
            half = excerpt(fault.object[fault.start])
            raise InputError(f"a label holds {half}, which is half a character", file) from None
        self.parts.append(forest)
        self.files.append(file and path_text(file))

    def _add_folder(self, folder: str) -> None:
        self.has_folder = True
        files, language = files_to_read(folder, self.options.format, self.note)
        for path in files:
            try:
                self._add(self._read(path, language), file=path)
            except InputError as fault:
                # Source trees hold templates and broken test cases on purpose. Data sets do not.
                if not language:
                    raise
                self.note(Caution(f"not read: {fault}"))

    def _read(self, path: str, language: str | None = None) -> Forest:
        stated = self.options.format or language or FORMATS.by_extension(path)
        data = _contents(path, stated)
        if not self.options.format and is_result(data):
            stated = "cctree"
        document = Document(path, data, self.options, self.note, not stated)
        format = FORMATS[stated or _detect(document)]
        self.note(f"read as {format.title}")
        self.heeded.update(format.options)
        try:
            with collector_paused():
                forest: Forest = format.reader()(document)
        except InputError as fault:
            if not stated and format.name == "zaki":  # its signs are common in other files
                cause = f"{_unknown_format()}. It is not {format.title}: {fault.cause}"
                raise document.error(cause, fault.line) from None
            guess = "" if stated else f" (read as {format.title}; --format chooses another)"
            raise document.error(fault.cause + guess, fault.line) from None
        if not forest.n_nodes:
            raise document.error("the file holds no trees")
        return forest


def _contents(path: str, format: str | None) -> bytes:
    with open_binary(path) as file:
        if format == "xml":
            return read_at_most(file, MAX_XML_BYTES, path, "split it")
        return read_at_most(file, MAX_BYTES, path, "split it, or give --format xml if it is XML")


def _detect(document: Document) -> str:
    if name := format_by_content(document.data):
        return name
    if not document.text().strip():
        raise document.error("the file holds no trees")
    raise document.error(_unknown_format(), 1)


def _unknown_format() -> str:
    return f"cannot tell the format; give --format with one of {', '.join(FORMATS)}"


def _items(source: Source) -> Iterable[Any]:
    is_collection = isinstance(source, Iterable) and not isinstance(
        source, Mapping | bytes | IOBase
    )
    return source if is_collection and not _find_adapter(source) else [source]


def _adapter(item: Any) -> Callable[[_Loader, Iterator[Any]], None]:
    if adapter := _find_adapter(item):
        return adapter
    raise UsageError(
        f"cannot read trees from a {type(item).__name__}: give paths, nested tuples, "
        "XML elements or networkx trees, alone or in one list"
    )


def _find_adapter(item: Any) -> Callable[[_Loader, Iterator[Any]], None] | None:
    if is_path(item):
        return _Loader.add_paths
    if isinstance(item, Group):
        return _Loader.add_groups
    if isinstance(item, Forest):
        return _Loader.add_forests
    if objects.is_tuple_tree(item):
        return _Loader.add_tuples
    if objects.is_element(item):
        return _Loader.add_elements
    return _Loader.add_graphs if objects.is_graph(item) else None
