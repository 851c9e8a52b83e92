"""Instructions on integers and memory that a processor has and numba does not expose. Only kernels call these.

An array must be C-contiguous, and a position counts over all of it, whatever its shape.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

Value = TypeVar("Value")

SEARCHED_AT_ONCE = 8
ROWS_AHEAD = 12
"""How early a loop of a few short steps for each row should `prefetch`."""
intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_FOR_READING, _IN_EVERY_CACHE, _OF_DATA = _INT32(0), _INT32(3), _INT32(1)


def address(context: Any, builder: Any, signature: Any, values: Any, items: int) -> Any:
    """Of so many items of an intrinsic's first argument, from the position that is its second."""
    assert signature.args[0].layout == "C"
    array = context.make_array(signature.args[0])(context, builder, values[0])
    at = context.cast(builder, values[1], signature.args[1], types.intp)
    if context.enable_boundscheck and items:
        for position in (at, builder.add(at, at.type(items - 1))):
            cgutils.do_boundscheck(context, builder, position, array.nitems, 0)
    return builder.gep(array.data, [at])


def repeated(builder: Any, number: Any, count: int) -> Any:
    """A vector with a number in every place."""
    vector = builder.insert_element(ir.VectorType(number.type, count)(None), number, _INT32(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, count)(None))


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Starts to bring an item into the cache, without waiting for it. The position may lie outside the array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        item = builder.bitcast(address(context, builder, signature, values, 0), cgutils.voidptr_t)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [item, _FOR_READING, _IN_EVERY_CACHE, _OF_DATA])

    return types.void(array, at), emit


@intrinsic
def index_among(_: Any, hashes: Any, at: Any, wanted: Any) -> Any:
    """How far from `at` the wanted hash is among the next `SEARCHED_AT_ONCE`; that number if it is not there."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = address(context, builder, signature, values, SEARCHED_AT_ONCE)
        searched = builder.load(builder.bitcast(first, ir.VectorType(_INT64, SEARCHED_AT_ONCE).as_pointer()), align=8)
        equal = builder.icmp_unsigned("==", searched, repeated(builder, values[2], SEARCHED_AT_ONCE))
        bits = builder.bitcast(equal, ir.IntType(SEARCHED_AT_ONCE))
        return builder.zext(builder.cttz(bits, cgutils.false_bit), _INT64)

    return types.int64(hashes, at, types.uint64), emit


@intrinsic
def eight_bytes(_: Any, array: Any, at: Any) -> Any:
    """As one number, with the first in its lowest bits."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = address(context, builder, signature, values, 8)
        return builder.load(builder.bitcast(first, _INT64.as_pointer()), align=1)

    return types.uint64(array, at), emit


def _either(_: Any, condition: Any, one: Any, other: Any) -> Any:
    """`one if condition else other` without a jump, for a condition that the processor cannot foresee."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = types.unliteral(one)
    return kind(types.boolean, kind, kind), emit


either: Callable[[Any, Value, Any], Value] = intrinsic(_either)


@intrinsic
def count_bits(_: Any, number: Any) -> Any:
    return number(number), lambda _context, builder, _signature, values: builder.ctpop(*values)
