"""Writes a result as JSON without ever holding the whole text."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from subdue_dist.common.io.files import PathName, output_file

_BATCH = 1 << 14
_ALWAYS_WRITTEN = 100
# A caller's own node objects have no JSON form but their text.
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str).encode


class LongList(Iterator[Any]):
    """A list that may be far longer than the input, and whose end a late run may leave out."""

    def __init__(self, items: Iterator[Any]) -> None:
        self.items = items

    def __next__(self) -> Any:
        return next(self.items)


def write_json(
    document: dict[str, Any],
    path: PathName,
    stop_reason: Callable[[], str | None] = lambda: None,
) -> None:
    """An iterator in the document becomes a list. Its items must hold no iterators themselves.

    Once there is a `stop_reason`, each `LongList` is ended early. The object that holds it gets
    `"truncated": true`, and the document's `stopped` gets the reason.
    """
    with output_file(path) as file:
        file.writelines(text.encode() for text in _Encoder(stop_reason).document(document))
        file.write(b"\n")


class _Encoder:
    def __init__(self, stop_reason: Callable[[], str | None]) -> None:
        self._stop_reason = stop_reason
        self._cut_by: str | None = None

    def document(self, document: dict[str, Any]) -> Iterator[str]:
        """`stopped` comes last, when it is known whether all was written."""
        others = {key: value for key, value in document.items() if key != "stopped"}
        yield "{"
        yield from self._members(others)
        if "stopped" in document or self._cut_by:
            stopped = document.get("stopped") or self._cut_by
            yield f'{", " if others else ""}"stopped": {_encode(stopped)}'
        yield "}"

    def _members(self, members: dict[str, Any]) -> Iterator[str]:
        is_truncated = False
        for index, (key, value) in enumerate(members.items()):
            yield f"{', ' if index else ''}{_encode(key)}: "
            yield from self._value(value)
            is_truncated |= isinstance(value, LongList) and next(value, None) is not None
        yield ', "truncated": true' if is_truncated else ""

    def _value(self, value: Any) -> Iterator[str]:
        if isinstance(value, dict):
            yield "{"
            yield from self._members(value)
            yield "}"
        elif isinstance(value, list):
            yield "["
            for index, item in enumerate(value):
                yield ", " if index else ""
                yield from self._value(item)
            yield "]"
        elif isinstance(value, Iterator):
            yield "["
            for index, batch in enumerate(self._batches(value)):
                yield (", " if index else "") + _encode(batch)[1:-1]
            yield "]"
        else:
            yield _encode(value)

    def _batches(self, value: Iterator[Any]) -> Iterator[list[Any]]:
        items = value.items if isinstance(value, LongList) else value
        batch = list(islice(items, _ALWAYS_WRITTEN))
        while batch:
            yield batch
            batch = list(islice(items, 1))
            if batch and isinstance(value, LongList) and (reason := self._stop_reason()):
                self._cut_by, value.items = reason, iter(batch)
                return
            batch += islice(items, _BATCH)
