"""Cutting a text into words with whole-array operations."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.tokens import Tokens, as_text

Offsets = NDArray[np.int64]
SPACE = b" \t\n\r\f\v"


class Words(NamedTuple):
    starts: Offsets
    codes: NDArray[np.int32]
    """Each word's index into `names`."""
    names: list[str]


def among(data: bytes, wanted: bytes) -> NDArray[np.bool_]:
    """Which bytes of `data` are one of `wanted`."""
    return np.frombuffer(data.translate(bytes(byte in wanted for byte in range(256))), np.bool_)


def split_words(data: bytes, separators: bytes) -> Words:
    edges = np.flatnonzero(np.diff(among(data, separators), prepend=True, append=True))
    starts, tokens = edges[::2].copy(), Tokens()
    codes = tokens.intern(as_text(data), starts, edges[1::2])
    return Words(starts, codes, tokens.texts())
