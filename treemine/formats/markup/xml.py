"""XML, through lxml. Nothing is read from the network or from any other file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from html.entities import name2codepoint
from itertools import islice, pairwise
from typing import Any

from lxml import etree

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.notes import Note
from treemine.formats.document import Document
from treemine.formats.markup.elements import (
    ALL_DETAILS,
    Details,
    Elements,
    Paths,
    Reparser,
    note_unused,
    replay,
)
from treemine.formats.walks import by_node, walks
from treemine.formats.writing import note_lost_ids, refuse_labels
from treemine.model.forest import Forest
from treemine.model.origins import path_to

# XML has one root and few legal names, so `write` needs a wrapper, and an element for other labels.
_FOREST, _NODE, _VERSION = "treemine-forest", "treemine-node", "1"
_WRITTEN_HERE = re.compile(rb"[^<]{0,9}(<\?xml[^>]*>\s*)?<treemine-forest[\s>]")
_PLAIN_NAME = re.compile(r"(?!treemine-|(?i:xml))[A-Za-z_][A-Za-z0-9_.-]{0,999}")
_ESCAPES = {ord(character): f"&#{ord(character)};" for character in '&<>"\t\n\r'}
_STANDARD_ENTITIES = "".join(
    f'<!ENTITY {name} "&#{code};">' for name, code in name2codepoint.items() if code > 127
)
_CHUNK_BYTES = 1 << 20
_MOST_NODES_REPLAYED = 2000


class _NoOtherFiles(etree.Resolver):
    """Answers every request for another file with HTML's entities, which most DTDs declare."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string(_STANDARD_ENTITIES, context, base_url=url)


class _WrittenForest(Elements):
    """The parser's target for a file that `write` made."""

    version: str | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if not self.steps:
            self.version = attributes.get("version")
        self.steps.append(self.numbers[attributes.get("label", tag) if tag == _NODE else tag])


class _ElementReparser(Reparser):
    """libxml2 builds its own tree far sooner. Only the element to show is read from it."""

    def detailed(self, first: Paths, nodes: Sequence[int]) -> tuple[Paths, list[int]] | None:
        forest, top = first.document, nodes[0]
        is_element = ~(first.is_text | first.is_attribute)
        while forest.end[top] <= nodes[-1] or not is_element[top]:
            top = int(forest.parent[top])
        if forest.end[top] - top > _MOST_NODES_REPLAYED or (element := self._root) is None:
            return super().detailed(first, nodes)
        for above, node in pairwise(path_to(forest, top)):
            is_earlier = is_element[above:node] & (forest.parent[above:node] == above)
            element = next(islice(element.iterchildren("*"), int(is_earlier.sum()), None))
        builder = Details(ALL_DETAILS)
        replay(element, builder)
        paths, numbers = self._numbered(builder.forest())
        return paths, [int(numbers[node - top]) for node in nodes]

    @cached_property
    def _root(self) -> Any:
        """None if the document is too deep for libxml2's tree."""
        if document := self._document():
            with suppress(etree.XMLSyntaxError):
                return etree.fromstring(document.data, _parser(None))
        return None

    def __getstate__(self) -> dict[str, Any]:
        """lxml's elements cannot be pickled."""
        return {name: value for name, value in vars(self).items() if name != "_root"}


def read(document: Document) -> Forest:
    if _WRITTEN_HERE.match(document.data):
        return _read_written(document)
    options = document.options
    target = Details(options) if options.attributes or options.text else Elements()
    _parse(document, target)
    note_unused(options, document.note)
    return target.forest(reparser=_ElementReparser(document, read))


def write(forest: Forest, note: Note) -> Iterator[str]:
    refuse_labels(forest, r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "XML")
    note_lost_ids(forest, note)
    starts, ends = zip(*map(_tags, forest.labels), strict=True)
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<{_FOREST} version="{_VERSION}">\n'
    for walk in walks(forest, by_node(forest, starts), by_node(forest, ends)):
        yield "".join(walk) + "\n"
    yield f"</{_FOREST}>\n"


def _tags(label: str) -> tuple[str, str]:
    if _PLAIN_NAME.fullmatch(label):
        return f"<{label}>", f"</{label}>"
    return f'<{_NODE} label="{label.translate(_ESCAPES)}">', f"</{_NODE}>"


def _read_written(document: Document) -> Forest:
    _parse(document, target := _WrittenForest())
    if target.version != _VERSION:
        raise document.error(f"only version {_VERSION} of <{_FOREST}> can be read", 1)
    target.steps = target.steps[1:-1]
    return target.forest().anonymous()


def _parser(target: Elements | None) -> etree.XMLParser:
    parser = etree.XMLParser(
        target=target, load_dtd=True, resolve_entities=True, no_network=True, huge_tree=True
    )
    parser.resolvers.add(_NoOtherFiles())
    return parser


def _parse(document: Document, target: Elements) -> None:
    parser = _parser(target)
    try:
        for start in range(0, len(document.data) + 1, _CHUNK_BYTES):
            parser.feed(document.data[start : start + _CHUNK_BYTES])
        parser.close()
    except etree.XMLSyntaxError as fault:
        raise _logged_error(document, parser) or document.error(fault.msg, fault.lineno) from None
    if error := _logged_error(document, parser):
        raise error


def _logged_error(document: Document, parser: etree.XMLParser) -> InputError | None:
    """libxml2 carries on past an unknown entity or prefix, which would change the tree."""
    for entry in parser.feed_error_log.filter_from_errors():
        cause = " ".join(entry.message.split())
        if entry.type_name == "WAR_NS_URI":  # a namespace is only a name here
            continue
        if "amplification" in cause:
            cause = "its entities expand to many times the size of the file"
        elif entry.type_name.endswith("UNDECLARED_ENTITY"):
            cause += "; declare it in this file, as no other file is read"
        elif entry.filename != "<string>":
            cause = f"it includes {entry.filename!r}, but no other file is read"
            before, found, _ = document.data.partition(entry.filename.encode())
            return document.error(cause, before.count(b"\n") + 1 if found else None)
        return document.error(f"cannot read the XML: {cause}", entry.line)
    return None
