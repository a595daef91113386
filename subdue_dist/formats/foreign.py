"""Formats that cannot be read, so that a message can say what a file really is."""

import re
from codecs import BOM_UTF8
from typing import NamedTuple

ADVICE = "save the graph as GraphML or as a CSV edge list"
_TRIPLES = "save the triples as Turtle or N-Triples"


class _Foreign(NamedTuple):
    description: str
    opening: bytes = b""
    """A pattern for the first bytes."""
    extensions: str = ""


_FOREIGN = (
    _Foreign("a zip archive or a workbook; unpack it, or save its sheets as CSV", rb"PK\x03\x04"),
    _Foreign("an old workbook or document; save its sheets as CSV", rb"\xd0\xcf\x11\xe0"),
    _Foreign("packed with xz; unpack it, or use gzip", rb"\xfd7zXZ"),
    _Foreign("packed with bzip2; unpack it, or use gzip", rb"BZh[1-9]1AY"),
    _Foreign("packed with zstd; unpack it, or use gzip", rb"\x28\xb5\x2f\xfd"),
    _Foreign("a tar archive; unpack it", rb"(?s).{257}ustar[\0 ]"),
    _Foreign("UTF-16 or not text; save it as UTF-8", rb"[^\0]\0[^\0]\0"),
    _Foreign(f"a Python pickle; {ADVICE}", rb"\x80[\x02-\x05]"),
    _Foreign(f"a Matrix Market matrix; {ADVICE}", rb"%%MatrixMarket", ".mtx"),
    _Foreign(f"in Pajek's format; {ADVICE}", rb"(?i)(%.*\n)*+\*(vertices|network) "),
    _Foreign(
        f"in the DOT language; {ADVICE}", rb"(strict )?(di)?graph( [^\r\n{]{0,99})?\{", ".dot .gv"
    ),
    _Foreign(f"in a DIMACS format; {ADVICE}", rb"(c\b.*\n)*+p (edge|col|sp|max|min) +\d+ +\d+\s"),
    _Foreign(f"in METIS's format; {ADVICE}", extensions=".metis"),
    _Foreign(f"GEXF; {ADVICE}", rb"(<\?xml[^>]*>\s*)?<gexf"),
    _Foreign(f"an adjacency list; {ADVICE}", rb"#.*\r?\n# GMT ", ".adjlist"),
    _Foreign(f"RDF, as N-Quads, TriG or N3; {_TRIPLES}", extensions=".nq .trig .n3"),
    _Foreign(f"RDF, as XML; {_TRIPLES}", rb"(<\?xml[^>]*>\s*)?<rdf:RDF", ".rdf .owl"),
    _Foreign(
        "source code, and no graph",
        rb"#!/",
        ".java .py .c .h .cc .cpp .cs .go .js .ts .rb .rs .kt .php .sh .sql",
    ),
    _Foreign("a file of trees, which treemine reads", b"", ".conllu .nwk .newick .ptb .mrg .zaki"),
    _Foreign("a document, and no graph", rb"%PDF-", ".md .rst .tex .html .htm"),
)


def foreign_format(head: bytes, extension: str) -> str | None:
    """What a file is, and what to do with it, if it is in a known format that cannot be read."""
    head = head.removeprefix(BOM_UTF8)
    for description, opening, extensions in _FOREIGN:
        if extension in extensions.split() or (opening and re.match(opening, head)):
            return description
    return None
