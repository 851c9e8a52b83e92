"""Operations that a processor has and numba does not expose: on eight single-precision numbers at once, mostly.

Only kernels call these. An array must be C-contiguous, and a position counts over all of it, whatever its shape.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

WIDTH = 8
intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    assert signature.args[0].dtype == types.float32
    assert signature.args[0].layout == "C"
    array = context.make_array(signature.args[0])(context, builder, values[0])
    at = context.cast(builder, values[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for position in (at, builder.add(at, at.type(WIDTH - 1))):
            cgutils.do_boundscheck(context, builder, position, array.nitems, 0)
    return builder.bitcast(builder.gep(array.data, [at]), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _LANES(array, at), emit


@intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, at, lanes), emit


def _arithmetic(instruction: str) -> Any:
    def typed(_: Any, one: Any, other: Any) -> Any:
        return _LANES(one, other), lambda _context, builder, _signature, values: getattr(builder, instruction)(*values)

    return intrinsic(typed)


plus, minus, times, over = map(_arithmetic, ("fadd", "fsub", "fmul", "fdiv"))


@intrinsic
def larger(_: Any, one: Any, other: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values), *values)

    return _LANES(one, other), emit


@intrinsic
def spread(_: Any, lanes: Any, lane: Any) -> Any:
    """One lane's number in every lane."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        first = builder.insert_element(values[0], builder.extract_element(*values), ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(lanes, lane), emit


@intrinsic
def count_bits(_: Any, number: Any) -> Any:
    return number(number), lambda _context, builder, _signature, values: builder.ctpop(*values)
