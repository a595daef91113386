"""HTML, through lxml's forgiving parser. It adds `html` and `body` where a page lacks them."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from lxml import etree

from treemine.forest import Forest
from treemine.formats.document import Document
from treemine.formats.markup import Builder

_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset", re.IGNORECASE)


def read(document: Document) -> Forest:
    data, builder = document.data, Builder(document.options)
    # Left to itself, libxml2 takes a page that names no encoding for Latin-1.
    names_encoding = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or _CHARSET.search(data, 0, 4096)
    encoding = None if names_encoding else "utf-8"
    parser = etree.HTMLParser(target=builder, encoding=encoding, no_network=True, huge_tree=True)
    etree.fromstring(data if names_encoding else document.text().encode(), parser)
    for entry in parser.error_log.filter_from_fatals():
        raise document.error(f"cannot read the HTML: {entry.message.strip()}", entry.line)
    return builder.forest(document.note)
