"""A hint to the processor, for loops whose time goes to cache misses."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

_WORD = ir.IntType(32)
_TO_READ, _INTO_EVERY_CACHE, _AS_DATA = _WORD(0), _WORD(3), _WORD(1)


def prefetch(array: Any, index: Any) -> None:
    """Begin to load an item of a contiguous array. The index may lie outside it."""


@type_callable(prefetch)
def _no_result(context: Any) -> Any:
    return lambda array, index: types.none


@lower_builtin(prefetch, types.Array, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    address = builder.bitcast(builder.gep(data, [index]), context.get_value_type(types.voidptr))
    form = ir.FunctionType(ir.VoidType(), [address.type, _WORD, _WORD, _WORD])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], form)
    builder.call(hint, [address, _TO_READ, _INTO_EVERY_CACHE, _AS_DATA])
    return context.get_dummy_value()
