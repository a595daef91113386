"""Writes a result as JSON without ever holding the whole text."""

import json
from collections.abc import Iterator
from itertools import islice
from os import PathLike
from typing import Any

from subdue_dist.common.io.files import output_file

_BATCH = 1 << 14
# A caller's own node objects have no JSON form but their text.
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str).encode


def write_json(document: dict[str, Any], path: str | PathLike[str]) -> None:
    """An iterator in the document becomes a list. Its items must hold no iterators themselves."""
    with output_file(path) as file:
        file.writelines(text.encode() for text in _texts(document))
        file.write(b"\n")


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield "{"
        for index, (key, item) in enumerate(value.items()):
            yield f"{', ' if index else ''}{_encode(key)}: "
            yield from _texts(item)
        yield "}"
    elif isinstance(value, list):
        yield "["
        for index, item in enumerate(value):
            yield ", " if index else ""
            yield from _texts(item)
        yield "]"
    elif isinstance(value, Iterator):
        yield "["
        for index, batch in enumerate(iter(lambda: list(islice(value, _BATCH)), [])):
            yield (", " if index else "") + _encode(batch)[1:-1]
        yield "]"
    else:
        yield _encode(value)
