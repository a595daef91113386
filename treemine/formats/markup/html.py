"""HTML, through lxml's forgiving parser. It adds `html` and `body` where a page lacks them."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from lxml import etree

from treemine.formats.document import Document
from treemine.formats.markup.elements import Details, note_unused
from treemine.model.forest import Forest

MAX_DEPTH = 10_000
"""libxml2 searches all the open elements for each end tag that closes nothing."""

_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset", re.IGNORECASE)
_CHUNK_BYTES = 1 << 16
# libxml2 knows only HTML 4's empty elements, and would put what follows these inside them.
_NEWER_EMPTY_ELEMENTS = frozenset({"embed", "keygen", "source", "track", "wbr"})


def read(document: Document) -> Forest:
    data, target = document.data, Details(document.options, _NEWER_EMPTY_ELEMENTS)
    # Left to itself, libxml2 takes a page that names no encoding for Latin-1.
    names_encoding = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or _CHARSET.search(data, 0, 4096)
    encoding = None if names_encoding else "utf-8"
    parser = etree.HTMLParser(target=target, encoding=encoding, no_network=True, huge_tree=True)
    data = data if names_encoding else document.text().encode()
    open_elements = 0
    for start in range(0, len(data) + 1, _CHUNK_BYTES):
        known = len(target.steps)
        parser.feed(data[start : start + _CHUNK_BYTES])
        if len(depths := open_elements + target.depths(known)):
            open_elements = depths[-1]
            if depths.max() > MAX_DEPTH:
                raise document.error(f"elements are nested more than {MAX_DEPTH:,} deep")
    parser.close()
    for entry in parser.feed_error_log.filter_from_fatals():
        raise document.error(f"cannot read the HTML: {entry.message.strip()}", entry.line)
    note_unused(document.options, document.note)
    # libxml2 starts a second `html` for what follows `</html>`. A browser keeps it inside.
    return target.forest(one_root=True)
