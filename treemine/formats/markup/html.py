"""HTML, parsed as the HTML Standard tells browsers to, by Lexbor."""

from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from subdue_dist.common.io.tokens import line_at
from treemine.formats.document import Document
from treemine.formats.markup.elements import BACK, Details, Reparser, note_unused
from treemine.model.forest import Forest

MAX_DEPTH = 10_000
"""The Standard's algorithm searches the open elements at each tag, so its time is quadratic."""

_CHUNK = 1 << 15


def read(document: Document) -> Forest:
    # Unlike selectolax's own decoding, this knows that browsers read Latin-1 as Windows-1252.
    encoding, text = html_to_unicode(None, document.data)
    if not text.strip():
        raise document.error("the file holds no trees", 1)
    for end in _deep_places(text):
        _parse(document, text[:end])
    forest = _parse(document, text).forest(reparser=Reparser(document, read))
    if any("\ufffd" in label for label in forest.labels):
        _check_encoding(document, encoding)
    note_unused(document.options, document.note)
    return forest


def _page(text: str) -> LexborHTMLParser:
    return LexborHTMLParser(text, options=LexborDocumentOptions.WO_EVENTS)


def _parse(document: Document, text: str) -> Details:
    page, builder, options = _page(text), Details(document.options), document.options
    steps, numbers = builder.steps, builder.numbers
    has_details = options.attributes or options.text
    node = page.root
    open_elements: list[LexborNode] = []
    while node is not None or open_elements:
        if node is None:
            if has_details:
                builder.end_text()
            steps.append(BACK)
            node = open_elements.pop().next
        elif node.is_element_node:
            if len(open_elements) == MAX_DEPTH:
                raise document.error(f"elements are nested more than {MAX_DEPTH:,} deep")
            tag = node.tag or ""
            if has_details:
                builder.start(tag, {name: value or "" for name, value in node.attributes.items()})
            else:
                steps.append(numbers[tag])
            open_elements.append(node)
            node = (_content(node) if tag == "template" else node).first_child
        else:
            if has_details:
                builder.add_data(node.text_content)
            node = node.next
    return builder


def _content(template: LexborNode) -> LexborNode:
    """A browser keeps it apart from the page. In SVG, `template` is an ordinary element."""
    is_ordinary = template.first_child is not None
    return template if is_ordinary else next(iter(template.template_fragments()), template)


def _deep_places(text: str) -> Iterator[int]:
    """Offsets at which the page may already be too deep, to judge by the depths of its pieces.

    Lexbor cannot be stopped, so parsing up to each of them is what makes a refusal quick.
    """
    depth, threshold = 0, 2 * MAX_DEPTH
    for start in range(0, len(text) if text.count("<") > threshold else 0, _CHUNK):
        piece = _page(text[start : start + _CHUNK])
        node = piece.root
        while node is not None:
            depth += 1
            node = (_content(node) if node.tag == "template" else node).last_child
        if depth > threshold:
            yield start + _CHUNK
            threshold *= 2


def _check_encoding(document: Document, encoding: str) -> None:
    """A browser shows one sign for all bad bytes, which here would make distinct labels equal."""
    try:
        document.data.decode(encoding)
    except UnicodeDecodeError as fault:
        cause = f"the text is not {encoding.upper()}; name its encoding with <meta charset>"
        raise document.error(cause, line_at(document.data, fault.start)) from None
