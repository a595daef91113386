"""Plain data on disk. Reading a record never runs code, whoever wrote it.

A record is a header, a JSON document, and the raw bytes of the arrays that the document names.
"""

import json
import os
import struct
import zlib
from functools import partial
from typing import Any, BinaryIO

import numpy as np

_HEADER = struct.Struct("<QQI")  # the document's length, the raw bytes' length, their checksum


class DamagedRecord(Exception):
    pass


def write_record(file: BinaryIO, value: Any) -> None:
    """Append None, numbers, text, bytes and arrays, in any nest of lists, tuples and dicts."""
    parts = encoded(value)
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    file.write(_HEADER.pack(len(parts[0]), sum(map(len, parts[1:])), checksum))
    file.writelines(parts)


def read_record(file: BinaryIO) -> Any:
    header = file.read(_HEADER.size)
    if len(header) < _HEADER.size:
        raise DamagedRecord
    document_size, raw_size, checksum = _HEADER.unpack(header)
    if document_size + raw_size > os.fstat(file.fileno()).st_size:
        raise DamagedRecord
    document, raw = file.read(document_size), file.read(raw_size)
    if zlib.crc32(raw, zlib.crc32(document)) != checksum:
        raise DamagedRecord
    return json.loads(document, object_hook=partial(_revived, _Cursor(raw)))


def encoded(value: Any) -> list[Any]:
    """The document, then the raw buffers."""
    buffers: list[Any] = []
    return [json.dumps(_described(value, buffers)).encode(), *buffers]


def _described(value: Any, buffers: list[Any]) -> Any:
    match value:
        case None | bool() | int() | float() | str():
            return value
        case np.generic():
            return _described(value.item(), buffers)
        case bytes() | bytearray():
            buffers.append(value)
            return {"bytes": len(value)}
        case np.ndarray() if not value.dtype.hasobject:
            buffers.append(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
            return {"array": [value.nbytes, value.dtype.str, value.shape]}
        case list():
            return [_described(item, buffers) for item in value]
        case tuple():
            return {"tuple": _described(list(value), buffers)}
        case dict():
            return {"dict": [_described(list(item), buffers) for item in value.items()]}
    raise TypeError(f"a {type(value).__name__} is not plain data")


class _Cursor:
    def __init__(self, raw: bytes) -> None:
        self._rest = memoryview(raw)

    def take(self, size: int) -> memoryview:
        taken, self._rest = self._rest[:size], self._rest[size:]
        return taken


def _revived(raw: _Cursor, description: dict[str, Any]) -> Any:
    match description:
        case {"bytes": size}:
            return bytes(raw.take(size))
        case {"array": [size, dtype, shape]}:
            return np.frombuffer(raw.take(size), dtype).reshape(shape).copy()
        case {"tuple": items}:
            return tuple(items)
        case {"dict": items}:
            return dict(items)
    raise DamagedRecord
