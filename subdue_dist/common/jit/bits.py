"""The bits of a word, counted with the processor's own instructions."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable

from subdue_dist.common.jit.compile import inner

ONE = np.uint64(1)


def count_ones(word: Any) -> int:
    return int(word).bit_count()


def lowest_one(word: Any) -> int:
    """The position of the lowest bit that is set."""
    return (int(word) & -int(word)).bit_length() - 1


@type_callable(lowest_one)
@type_callable(count_ones)
def _word_to_count(context: Any) -> Any:
    return lambda word: types.int64 if word == types.uint64 else None


@lower_builtin(count_ones, types.uint64)
def _population_count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


@lower_builtin(lowest_one, types.uint64)
def _trailing_zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.cttz(arguments[0], context.get_constant(types.boolean, False))


@inner
def bit_in_word(number: int) -> np.uint64:
    return ONE << np.uint64(number & 63)
