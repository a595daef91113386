"""The values in a JSON text, as the readers of records take them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from subdue_dist.common.io.notes import excerpt
from treemine.formats.document import Document

MAX_DEPTH = 500
"""Python's parser recurses, and gives up at a depth that depends on its version and its caller."""
TOO_DEEP = f"arrays and objects are nested more than {MAX_DEPTH} deep"
_OPENING = re.compile(r"[\s\[]*")
_BLANK = re.compile(r"[ \t\r\n]*")
WORDS = {True: "true", False: "false", None: "null"}

Located = tuple[Any, int]
"""A value, and the offset in the text of the outermost value that holds it."""


class Number(str):
    """As it was written."""

    __slots__ = ()


def decoder(pairs: type | None, number: type[str]) -> json.JSONDecoder:
    """`pairs` makes an object, and `number` a number from its text."""
    return json.JSONDecoder(
        object_pairs_hook=pairs, parse_int=number, parse_float=number, parse_constant=number
    )


def first_record(text: str) -> list[Located]:
    """The first value, or the first item of the array that the text starts with, if it is valid."""
    start = _OPENING.match(text).end()  # type: ignore[union-attr]
    try:
        return [(decoder(None, str).raw_decode(text, start)[0], 0)]
    except (ValueError, RecursionError):
        return []


def records(document: Document, text: str, decoder: json.JSONDecoder) -> list[Located]:
    """Each value in the text, or each item if the text is one array."""
    values = list(outermost(document, text, decoder))
    if len(values) == 1 and isinstance(values[0][0], list):
        return [(item, values[0][1]) for item in values[0][0]]
    return values


def outermost(document: Document, text: str, decoder: json.JSONDecoder) -> Iterator[Located]:
    end = 0
    while (blank := _BLANK.match(text, end)) and (start := blank.end()) < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as fault:
            cause = fault.msg.removesuffix(" at").removesuffix(" starting")
            offset = min(fault.pos, len(text.rstrip()))
            found = excerpt(text[offset : offset + 20]) if fault.pos < len(text) else "the end"
            raise document.error_at(f"not valid JSON: {cause}, at {found}", text, offset) from None
        except RecursionError:
            raise document.error_at(TOO_DEEP, text, start) from None
        yield value, start
