"""What XML and HTML share: elements, attributes and text as nodes, named by their paths."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.excerpts import Excerpt
from subdue_dist.common.io.notes import Note
from subdue_dist.common.io.quotes import quoted
from treemine.formats.document import Document, Reloader
from treemine.formats.options import ReadOptions
from treemine.model.excerpts import Piece, outline
from treemine.model.forest import Forest, Name, Origin, label_table
from treemine.model.origins import path_to

_NAMESPACE = re.compile(r"\A(@?)\{[^{}]+\}(?=.)")
BACK = -1
ALL_DETAILS = ReadOptions(attributes=True, text=True)
_MAX_REPARSED_BYTES = 8 << 20


class Elements:
    """A parser's target that records the walk: a label's number to go down, BACK to go up.

    No document is built, so libxml2's limit on depth does not apply.
    """

    def __init__(self) -> None:
        self.steps: list[int] = []
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.text_steps: list[int] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.steps.append(self.numbers[tag])

    def end(self, tag: str) -> None:
        self.steps.append(BACK)

    def close(self) -> None:
        """lxml calls this at the end of the document, after an error too."""

    def forest(
        self, elements: Mapping[int, Any] | None = None, reparser: "Reparser | None" = None
    ) -> Forest:
        """`elements` has the caller's object for each step that starts an element."""
        steps = np.array(self.steps, np.int32)
        depth = np.cumsum(1 - 2 * (steps == BACK).astype(np.int32), dtype=np.int32) - 1
        is_node, is_text = steps != BACK, np.zeros(len(steps), bool)
        is_text[self.text_steps] = True
        nodes = np.flatnonzero(is_node)
        forest = Forest.from_depths(list(self.numbers), steps[nodes], depth[nodes])
        objects = None
        if elements is not None:
            owner = nodes
            for _ in range(2):  # text may lie in an attribute, which lies in an element
                owner = np.where(np.isin(owner, list(elements)), owner, owner[forest.parent])
            objects = list(map(elements.__getitem__, owner.tolist()))
        return forest.named(Paths(forest, is_text[nodes], objects, reparser))


class Details(Elements):
    """Also records attributes and text if asked to."""

    def __init__(self, options: ReadOptions) -> None:
        super().__init__()
        self._options = options
        self._pieces: list[str] = []
        if options.text:
            # lxml reports text only to a target that has this method.
            self.data = self._pieces.append

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._pieces:
            self.end_text()
        self.steps.append(self.numbers[tag])
        if self._options.attributes:
            self._add_attributes(attributes)

    def end(self, tag: str) -> None:
        if self._pieces:
            self.end_text()
        self.steps.append(BACK)

    def add_data(self, text: str | None) -> None:
        if text and self._options.text:
            self._pieces.append(text)

    def end_text(self) -> None:
        if self._pieces:
            self._add_text("".join(self._pieces))
            self._pieces.clear()

    def _add_attributes(self, attributes: Mapping[str, str]) -> None:
        # The order of attributes means nothing, so it must not tell trees apart.
        for name, value in sorted(attributes.items()):
            self.steps.append(self.numbers[f"@{name}"])
            if self._options.text:
                self._add_text(value)
            self.steps.append(BACK)

    def _add_text(self, text: str) -> None:
        if words := text.split():
            self.text_steps.append(len(self.steps))
            self.steps += self.numbers[" ".join(words)], BACK


def replay(root: Any, builder: Details) -> dict[int, Any]:
    """Give the builder what a parser would. Returns the elements, by the steps that start them."""
    if callable(root.tag):
        raise InputError("a comment or a processing instruction is not a tree")
    elements = {}
    branches: list[tuple[Any, Iterator[Any]]] = [(None, iter([root]))]
    while branches:
        for element in branches[-1][1]:
            if not callable(tag := element.tag):  # unlike a comment or a processing instruction
                builder.end_text()
                elements[len(builder.steps)] = element
                builder.start(str(tag), element.attrib)
                builder.add_data(element.text)
                if len(element):
                    branches.append((element, iter(element)))
                    break
                builder.end("")
            builder.add_data(None if element is root else element.tail)
        else:
            if (element := branches.pop()[0]) is not None:
                builder.end("")
                builder.add_data(None if element is root else element.tail)
    return elements


def note_unused(options: ReadOptions, note: Note) -> None:
    if not options.attributes:
        note("attributes are not used; --attributes makes nodes of them")
    if not options.text:
        note("text is not used; --text makes leaves of it")


class Reparser:
    """Reads a document a second time, with its attributes and text, to show them."""

    def __init__(self, document: Document, read: Callable[[Document], Forest]) -> None:
        self._reloader: Reloader = document.reloader(_MAX_REPARSED_BYTES)
        self._read = read

    def detailed(self, first: "Paths", nodes: Sequence[int]) -> "tuple[Paths, list[int]] | None":
        """A reading that holds these nodes of the first one, and their numbers in it."""
        return self._whole and (self._whole[0], self._whole[1][list(nodes)].tolist())

    def _document(self) -> Document | None:
        options = self._reloader.options
        return None if options.attributes and options.text else self._reloader.document()

    @cached_property
    def _whole(self) -> "tuple[Paths, NDArray[np.intp]] | None":
        if not (document := self._document()):
            return None
        try:
            return self._numbered(self._read(replace(document, options=ALL_DETAILS)))
        except InputError:  # such as bad bytes in text that was not asked for
            return None

    def _numbered(self, forest: Forest) -> "tuple[Paths, NDArray[np.intp]]":
        """Its paths, and those of its nodes that the first reading had too."""
        options, paths = self._reloader.options, forest.origin
        assert isinstance(paths, Paths)
        is_attribute = paths.is_attribute
        in_attribute = is_attribute | (paths.is_text & is_attribute[forest.parent])
        was_read = (options.text | ~paths.is_text) & (options.attributes | ~in_attribute)
        return paths, np.flatnonzero(was_read)


@dataclass(frozen=True, eq=False)
class Paths(Origin):
    """Paths as XPath writes them: `/site/people/person[3]/@id`."""

    document: Forest
    is_text: NDArray[np.bool_]
    objects: Sequence[Any] | None
    reparser: Reparser | None

    def node_id(self, forest: Forest, node: int) -> Name:
        names, kinds, positions = self._steps
        path = ""
        for step in path_to(forest, node):
            name, position = names[kinds[step]], positions[step]
            path += f"/{name}[{position}]" if position else f"/{name}"
            if name.startswith("@"):
                break
        return path

    def node_object(self, forest: Forest, node: int) -> Any:
        return self.node_id(forest, node) if self.objects is None else self.objects[node]

    def excerpt(self, forest: Forest, nodes: Sequence[int]) -> Excerpt | None:
        paths, nodes = (self.reparser and self.reparser.detailed(self, nodes)) or (self, nodes)
        return outline(paths.document, nodes, paths._spell, " ")

    @cached_property
    def is_attribute(self) -> NDArray[np.bool_]:
        has_sign = np.array([label.startswith("@") for label in self.document.labels])
        return has_sign[self.document.label] & ~self.is_text

    def _spell(self, node: int, is_marked: bool) -> tuple[list[Piece], str]:
        """Attributes come after their start tag, as `@name="value"`."""
        label = self.document.labels[self.document.label[node]]
        if self.is_text[node]:
            return [(label if len(label) <= 40 else f"{label[:39]}…", is_marked)], ""
        name, is_inner = _NAMESPACE.sub(r"\1", label), bool(self.document.end[node] > node + 1)
        if label.startswith("@"):
            return [(name, is_marked), ('="' * is_inner, False)], '"' * is_inner
        return [(f"<{name}>" if is_inner else f"<{name}/>", is_marked)], f"</{name}>" * is_inner

    def sort_keys(self) -> dict[str, str]:
        attributes = {name for name in self.full_names() if name.startswith("@")}
        short = short_names(attributes)
        return {label: name for name in attributes for label in (name, short.get(name, name))}

    def full_names(self) -> set[str]:
        """The labels of elements and attributes."""
        return self._full_names

    @cached_property
    def _full_names(self) -> set[str]:
        codes = np.flatnonzero(np.bincount(self.document.label[~self.is_text]))
        return {self.document.labels[code] for code in codes.tolist()}

    @cached_property
    def _steps(self) -> tuple[list[str], NDArray[np.int32], NDArray[np.intp]]:
        """Each node's name, and its place among siblings of that name: 0 if it has none."""
        short = short_names(self.full_names())
        names = [*(short.get(label, label) for label in self.document.labels), "text()"]
        kinds, parent = self.document.label.copy(), self.document.parent
        kinds[self.is_text] = len(names) - 1
        order = np.lexsort((kinds, parent))
        is_first = (np.diff(parent[order], prepend=-2) != 0) | (parent[order] < 0)
        is_first |= np.diff(kinds[order], prepend=-1) != 0
        firsts = np.flatnonzero(is_first)
        sizes = np.diff(firsts, append=len(order))
        positions = np.empty(len(order), np.intp)
        positions[order] = np.arange(1, len(order) + 1) - np.repeat(firsts + (sizes == 1), sizes)
        return names, kinds, positions


def short_names(names: set[str]) -> dict[str, str]:
    """Map each `{namespace}name` to `name`, unless that would make two names one."""
    local = {name: _NAMESPACE.sub(r"\1", name) for name in names if _NAMESPACE.match(name)}
    uses = Counter(local.get(name, name) for name in names)
    return {name: short for name, short in local.items() if uses[short] == 1}


def named_as_in(forest: Forest, pattern: Forest) -> Forest:
    """The pattern with its namespaces spelled out, or left out, as the forest's labels have it."""
    names = forest.origin.full_names()
    short = short_names(names)
    own = {label: name for name, label in short_names(pattern.origin.full_names()).items()}
    labels = [own.get(label, label) for label in pattern.labels]
    for label in set(labels) - names - set(forest.labels):
        if len(meant := sorted(name for name in names if _NAMESPACE.sub(r"\1", name) == label)) > 1:
            choices = " or ".join(map(quoted, meant[:5]))
            raise UsageError(f"the input has {label} in several namespaces; write {choices}")
    labels = [
        short.get(name, name if name in names else label)
        for name, label in zip(labels, pattern.labels, strict=True)
    ]
    return Forest.unchecked(*label_table(labels, pattern.label), pattern.parent, pattern.origin)


def without_namespaces(forest: Forest, note: Note) -> Forest:
    short = short_names(forest.origin.full_names())
    if not short:
        return forest
    note("labels leave out the namespace, unless two namespaces share a name")
    table = label_table([short.get(label, label) for label in forest.labels], forest.label)
    return Forest.unchecked(*table, forest.parent, forest.origin)
