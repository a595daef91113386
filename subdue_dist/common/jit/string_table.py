"""What a kernel needs to write text: numbered strings and numbers, eight bytes at a time."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner

_ZERO = ord("0")


class StringTable(NamedTuple):
    """Byte strings, each padded to whole words."""

    words: NDArray[np.uint64]
    first_word: NDArray[np.int64]
    length: NDArray[np.int64]


class OutputBuffer(NamedTuple):
    """Writing a string may spoil up to eight bytes after it."""

    bytes: NDArray[np.uint8]
    words: NDArray[np.uint64]
    """The same memory, with a word starting at every byte."""


def utf8(text: str) -> bytes:
    """JSON input can hold half of a surrogate pair, which has no encoding but its escape."""
    return text.encode(errors="backslashreplace")


def string_table(texts: Iterable[str]) -> StringTable:
    """No text may be empty."""
    encoded = list(map(utf8, texts))
    length = np.array(list(map(len, encoded)), np.int64)
    n_words = (length + 7) // 8
    padded = b"".join(text + bytes(-len(text) % 8) for text in encoded)
    return StringTable(np.frombuffer(padded, np.uint64), np.cumsum(n_words) - n_words, length)


def output_buffer(size: int) -> OutputBuffer:
    memory = np.empty(size, np.uint8)
    return OutputBuffer(memory, np.ndarray(size - 7, np.uint64, memory, strides=(1,)))


def with_room(buffer: OutputBuffer, size: int) -> OutputBuffer:
    """The bounds on size are loose, but room that is never touched costs nothing."""
    return buffer if size <= len(buffer.bytes) else output_buffer(2 * size)


# Unsigned indices spare the test for a negative index, which would double the cost of these.


@inner
def put(buffer: OutputBuffer, at: int, strings: StringTable, string: int) -> int:
    """Write a string, and return where it ends."""
    word, end = strings.first_word[np.uint64(string)], at + strings.length[np.uint64(string)]
    buffer.words[np.uint64(at)] = strings.words[np.uint64(word)]
    while at + 8 < end:
        at, word = at + 8, word + 1
        buffer.words[np.uint64(at)] = strings.words[np.uint64(word)]
    return end


@inner
def put_number(buffer: OutputBuffer, at: int, number: int) -> int:
    end, bound = at + 1, 10
    while number >= bound:
        end, bound = end + 1, bound * 10
    rest = np.uint32(number)
    for place in range(end - 1, at - 1, -1):
        buffer.bytes[np.uint64(place)] = _ZERO + rest % np.uint32(10)
        rest //= np.uint32(10)
    return end
