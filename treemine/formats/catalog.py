"""The formats, and how a file's name or first lines tell which one it is in."""

import re
from codecs import BOM_UTF8
from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import NamedTuple

from subdue_dist.common.errors import UsageError


class Format(NamedTuple):
    title: str
    module: str
    """Has `read(document)`, and `write(forest, note)` if the format is writable."""
    extensions: tuple[str, ...]
    options: tuple[str, ...] = ()
    """The fields of `ReadOptions` that this format heeds and others do not."""
    writable: bool = False

    def code(self) -> ModuleType:
        return import_module(f"treemine.formats.{self.module}")


_MARKUP = ("attributes", "text")
FORMATS = {
    "zaki": Format("Zaki's format", "text.zaki", (".zaki", ".asc"), writable=True),
    "cctree": Format("CCTreeMiner's strings", "text.cctree", (".cct", ".cctree"), writable=True),
    "brackets": Format("Penn brackets", "text.brackets", (".ptb", ".mrg", ".penn"), writable=True),
    "newick": Format(
        "Newick", "text.newick", (".nwk", ".newick", ".nhx"), ("inner_numbers",), writable=True
    ),
    "xml": Format(
        "XML", "markup.xml", (".xml", ".svg", ".xsd", ".rss", ".xhtml"), _MARKUP, writable=True
    ),
    "html": Format("HTML", "markup.html", (".html", ".htm"), _MARKUP),
    "json": Format("JSON", "records.json", (".json",), ("text",), writable=True),
    "jsonl": Format("JSON Lines", "records.jsonl", (".jsonl", ".ndjson"), ("text",), writable=True),
    "conllu": Format("CoNLL-U", "text.conllu", (".conllu", ".conllup", ".conll"), ("label",)),
    "python": Format("Python source", "text.python", (".py", ".pyi", ".pyw"), ("text",)),
}
WRITABLE = [name for name, format in FORMATS.items() if format.writable]

_BY_EXTENSION = {end: name for name, format in FORMATS.items() for end in format.extensions}
SAMPLE_BYTES = 1 << 16
# The first match decides. A line of CCTreeMiner's or Zaki's may start with any character, so their
# signs are sought on every line, and before the looser signs of the others.
_SIGNS = (
    ("html", rb"(?i)\A\s*+(<!--.*?-->\s*)?<(!doctype\s+html|html[\s>])"),
    ("xml", rb"\A\s*+<[?!]|\A(\xff\xfe<\x00|\xfe\xff\x00<)"),
    ("json", rb'\A\s*+(\{\s*+["}]|\[\s*+[\[{"])'),
    ("conllu", rb"\A\s*+#\s*+global\.columns"),
    ("conllu", rb"(?<![^\r\n])1(\t[^\t\r\n]*+){5}\t\d++\t"),
    ("cctree", rb"\A\s*+//|,[ \t]*+\^[ \t,]*+([\r\n]|\Z)"),
    ("xml", rb"\A\s*+<"),
    ("newick", rb"\A\s*+(\[[^\]]*+\]\s*+)*\(.*;\s*+\Z"),
    ("newick", rb"\A[\s(]*\([^\s(),]++,[^\s)]"),
    ("brackets", rb"\A(\s*+(\*x\*|#)[^\r\n]*+)*\s*+\("),
    ("zaki", rb"[ \t]-1(\s|\Z)|\A\s*+\d++([ \t]++\d++){3}"),
)


def named(name: str) -> Format:
    if name not in FORMATS:
        raise UsageError(f"unknown format {name!r}: choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def extension(path: str) -> str:
    return PurePath(path.lower().removesuffix(".gz")).suffix


def format_by_name(path: str) -> str | None:
    return _BY_EXTENSION.get(extension(path))


def format_by_content(data: bytes) -> str | None:
    data = data.removeprefix(BOM_UTF8)
    # The end tells Newick from brackets, and a long first line may close only there.
    sample = data if len(data) <= 2 * SAMPLE_BYTES else data[:SAMPLE_BYTES] + data[-SAMPLE_BYTES:]
    return next((name for name, sign in _SIGNS if re.search(sign, sample, re.DOTALL)), None)
