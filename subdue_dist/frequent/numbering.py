"""Numbers for the records of gSpan's format, which are written before their order is known."""

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.bits import lowest_one
from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.string_table import OutputBuffer, output_buffer, put_number, with_room

UNNUMBERED = "t # * "
_RECORD_START = np.uint64(int.from_bytes(f"\n{UNNUMBERED}".encode(), "little"))
_SEVEN_BYTES, _LOW_BITS = np.uint64(2**56 - 1), np.uint64(0x0101010101010101)
_STARS, _HIGH_BITS = _LOW_BITS * np.uint64(ord("*")), _LOW_BITS * np.uint64(0x80)


class RecordNumbers:
    def __init__(self) -> None:
        self._buffer = output_buffer(1 << 20)

    def __call__(self, records: bytes, first: int) -> tuple[memoryview, int]:
        # A record is longer than its number, and words are read up to the padded end.
        self._buffer = with_room(self._buffer, 2 * len(records) + 16)
        words = np.ndarray(len(records), np.uint64, records + bytes(8), strides=(1,))
        end, following = _write_numbers(words, first, self._buffer)
        return self._buffer.bytes[:end].data, following


@kernel
def _write_numbers(words: NDArray[np.uint64], count: int, out: OutputBuffer) -> tuple[int, int]:
    """Copy gSpan's records, with a word starting at every byte, and number them from `count`."""
    at, shift = 0, 0
    while at < len(words):
        word = out.words[np.uint64(at + shift)] = words[np.uint64(at)]
        unlike = word ^ _STARS  # a star is now a zero byte, and the next line finds the first
        stars = (unlike - _LOW_BITS) & ~unlike & _HIGH_BITS
        if not stars:
            at += 8
            continue
        at += lowest_one(stars) >> 3
        if at == 4 or words[at - 5] & _SEVEN_BYTES == _RECORD_START:
            end = put_number(out, at + shift, count)
            out.words[end] = words[at - 1]  # the space and the star again, after the number
            shift, count = end + 1 - at, count + 1
        at += 1
    return len(words) + shift, count
