"""HTML, through lxml's forgiving parser. It adds `html` and `body` where a page lacks them."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Mapping

from lxml import etree

from treemine.forest import Forest
from treemine.formats.document import Document
from treemine.formats.markup import Builder

MAX_DEPTH = 10_000
"""libxml2 searches all the open elements for each end tag that closes nothing."""

_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset", re.IGNORECASE)
_CHUNK_BYTES = 1 << 16
# libxml2 knows only HTML 4's empty elements, and would put what follows these inside them.
_NEWER_EMPTY_ELEMENTS = frozenset({"embed", "keygen", "source", "track", "wbr"})


class _PageBuilder(Builder):
    """Makes one tree of a page. As in a browser, what follows `</html>` stays inside."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if not (self.labels and tag == "html"):
            Builder.start(self, tag, attributes)
            if tag in _NEWER_EMPTY_ELEMENTS:
                Builder.end(self, tag)

    def end(self, tag: str) -> None:
        if tag != "html" and tag not in _NEWER_EMPTY_ELEMENTS:
            Builder.end(self, tag)

    def close(self) -> None:
        self.end_text()


def read(document: Document) -> Forest:
    data, builder = document.data, _PageBuilder(document.options)
    # Left to itself, libxml2 takes a page that names no encoding for Latin-1.
    names_encoding = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or _CHARSET.search(data, 0, 4096)
    encoding = None if names_encoding else "utf-8"
    parser = etree.HTMLParser(target=builder, encoding=encoding, no_network=True, huge_tree=True)
    data = data if names_encoding else document.text().encode()
    for start in range(0, len(data) + 1, _CHUNK_BYTES):
        known = len(builder.depths)
        parser.feed(data[start : start + _CHUNK_BYTES])
        if max(builder.depths[known:], default=0) > MAX_DEPTH:
            raise document.error(f"elements are nested more than {MAX_DEPTH:,} deep")
    parser.close()
    for entry in parser.feed_error_log.filter_from_fatals():
        raise document.error(f"cannot read the HTML: {entry.message.strip()}", entry.line)
    return builder.forest(document.note)
