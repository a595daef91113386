"""The tree formats. This module is light: each format's code is imported when it is needed."""

from collections.abc import Callable
from functools import partial
from types import ModuleType

from subdue_dist.common.io.registry import Format, Registry
from treemine.formats.code.languages import LANGUAGES


def tree_format(
    name: str,
    title: str,
    extensions: tuple[str, ...],
    module: Callable[[], ModuleType],
    options: tuple[str, ...] = (),
    writable: bool = False,
) -> Format:
    """`module` imports one that has `read(document)` and, if writable, `write(forest, note)`."""
    writer = (lambda: module().write) if writable else None
    return Format(name, title, extensions, lambda: module().read, writer, options)


def _zaki() -> ModuleType:
    from treemine.formats.text import zaki

    return zaki


def _cctree() -> ModuleType:
    from treemine.formats.text import cctree

    return cctree


def _brackets() -> ModuleType:
    from treemine.formats.text import brackets

    return brackets


def _newick() -> ModuleType:
    from treemine.formats.text import newick

    return newick


def _xml() -> ModuleType:
    from treemine.formats.markup import xml

    return xml


def _html() -> ModuleType:
    from treemine.formats.markup import html

    return html


def _json() -> ModuleType:
    from treemine.formats.records import json

    return json


def _jsonl() -> ModuleType:
    from treemine.formats.records import jsonl

    return jsonl


def _conllu() -> ModuleType:
    from treemine.formats.text import conllu

    return conllu


def _python() -> ModuleType:
    from treemine.formats.code import python

    return python


def _rows() -> ModuleType:
    from treemine.formats.records import rows

    return rows


def _language(name: str) -> Format:
    def reader() -> Callable[..., object]:
        from treemine.formats.code import syntax

        return partial(syntax.read, name)

    title, extensions, _ = LANGUAGES[name]
    return Format(name, f"{title} source", extensions, reader, options=("text",))


_JSON = ("text",)
_MARKUP = ("attributes", "text")
FORMATS = Registry(
    tree_format("zaki", "Zaki's format", (".zaki", ".asc"), _zaki, writable=True),
    tree_format("cctree", "CCTreeMiner's strings", (".cct", ".cctree"), _cctree, writable=True),
    tree_format("brackets", "Penn brackets", (".ptb", ".mrg", ".penn"), _brackets, writable=True),
    tree_format(
        "newick", "Newick", (".nwk", ".newick", ".nhx"), _newick, ("inner_numbers",), writable=True
    ),
    tree_format(
        "xml", "XML", (".xml", ".svg", ".xsd", ".rss", ".xhtml"), _xml, _MARKUP, writable=True
    ),
    tree_format("html", "HTML", (".html", ".htm"), _html, _MARKUP),
    tree_format("json", "JSON", (".json",), _json, _JSON, writable=True),
    tree_format("jsonl", "JSON Lines", (".jsonl", ".ndjson"), _jsonl, _JSON, writable=True),
    tree_format(
        "conllu", "CoNLL-U", (".conllu", ".conllup", ".conll"), _conllu, ("label", "head_position")
    ),
    tree_format("python", "Python source", (".py", ".pyi", ".pyw"), _python, ("text",)),
    *map(_language, LANGUAGES),
    # Results and CCTreeMiner's strings are saved as .csv too, so only its header tells a table.
    tree_format("rows", "rows with an id and a parent", (), _rows, ("label", "columns")),
)
