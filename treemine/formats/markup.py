"""What XML and HTML share: elements, attributes and text as nodes, named by their paths."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treemine.forest import Forest, Name, Origin, label_table, number_labels
from treemine.formats.options import Note, ReadOptions
from treemine.origins import path_to

_NAMESPACE = re.compile(r"\A(@?)\{[^{}]+\}(?=.)")


class Builder:
    """An lxml parser's target. No document is built, so libxml2's limit on depth does not apply."""

    def __init__(self, options: ReadOptions) -> None:
        self.labels: list[str] = []
        self.depths: list[int] = []
        self.texts: list[int] = []
        self.depth = 0
        self._options = options
        self._pieces: list[str] = []
        if options.text:
            # lxml reports text only to a target that has this method.
            self.data = self._pieces.append

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._pieces:
            self.end_text()
        self.labels.append(tag)
        self.depths.append(self.depth)
        self.depth += 1
        if attributes and self._options.attributes:
            # The order of attributes means nothing, so it must not tell trees apart.
            for name, value in sorted(attributes.items()):
                self.labels.append(f"@{name}")
                self.depths.append(self.depth)
                if self._options.text:
                    self._add_text(value, self.depth + 1)

    def end(self, tag: str) -> None:
        if self._pieces:
            self.end_text()
        self.depth -= 1

    def close(self) -> None:
        """lxml calls this at the end of the document, after an error too."""

    def forest(self, note: Note, objects: Sequence[Any] | None = None) -> Forest:
        if not self._options.attributes:
            note("attributes are not used; --attributes makes nodes of them")
        if not self._options.text:
            note("text is not used; --text makes leaves of it")
        forest = Forest.from_depths(*number_labels(self.labels), self.depths)
        return forest.named(Paths(forest, np.array(self.texts, np.intp), objects))

    def add_data(self, text: str | None) -> None:
        if text and self._options.text:
            self._pieces.append(text)

    def end_text(self) -> None:
        if self.depth and self._pieces:
            self._add_text("".join(self._pieces), self.depth)
        self._pieces.clear()

    def _add_text(self, text: str, depth: int) -> None:
        if words := text.split():
            self.texts.append(len(self.labels))
            self.labels.append(" ".join(words))
            self.depths.append(depth)


@dataclass(frozen=True, eq=False)
class Paths(Origin):
    """Paths as XPath writes them: `/site/people/person[3]/@id`."""

    document: Forest
    texts: NDArray[np.intp]
    objects: Sequence[Any] | None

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

    def names(self) -> set[str]:
        """The labels of elements and attributes."""
        codes = np.unique(np.delete(self.document.label, self.texts))
        return {self.document.labels[code] for code in codes.tolist()}

    @cached_property
    def _steps(self) -> tuple[list[str], NDArray[np.int32], NDArray[np.intp]]:
        """Each node's name, and its place among siblings of that name: 0 if it has none."""
        short = short_names(self.names())
        names = [*(short.get(label, label) for label in self.document.labels), "text()"]
        kinds, parent = self.document.label.copy(), self.document.parent
        kinds[self.texts] = len(names) - 1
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


def without_namespaces(forest: Forest, parts: Sequence[Forest], note: Note) -> Forest:
    """Shorten the names in `forest`, judging by all the `parts` that it was joined from."""
    origins = [part.origin for part in parts if isinstance(part.origin, Paths)]
    short = short_names({name for origin in origins for name in origin.names()})
    if not short:
        return forest
    note("labels leave out the namespace, unless two namespaces share a name")
    table = label_table([short.get(label, label) for label in forest.labels], forest.label)
    return Forest(*table, forest.parent, forest.origin)
