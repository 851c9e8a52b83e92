"""Operations that a processor has and numba does not expose: on one single-precision number for each label at once.

Only kernels call the operations. `labels` is a tuple, so that its length is known when the kernel is compiled. An
array must be C-contiguous, and a position counts over all of it, whatever its shape.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from genewire.numeric.instructions import address, intrinsic, repeated
from genewire.numeric.kernels import in_place
from genewire.numeric.ragged import Array

_REGISTER = 8
LINE = 16
"""The numbers in a line of the cache."""


def width_of(labels: int) -> int:
    """The lanes for so many labels: whole registers. The lanes after the last label mean nothing."""
    return -(-labels // _REGISTER) * _REGISTER


@in_place
def first_on_a_line(room: Array) -> int:
    """The first position that begins a line of the cache. Lanes that lie across two lines take twice as long."""
    return -int(np.int64(room.ctypes.data) // room.itemsize) % LINE


def lined_up(rows: int, width: int) -> Array:
    """An empty array of lanes that begins a line of the cache."""
    room = np.empty(rows * width + LINE, np.float32)
    first = first_on_a_line(room)
    return room[first : first + rows * width].reshape(rows, width)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__(f"Lanes({width})")
        self.width = width


def _vector(lanes: _Lanes) -> Any:
    return ir.VectorType(ir.FloatType(), lanes.width)


register_model(_Lanes)(lambda manager, lanes: models.PrimitiveModel(manager, lanes, _vector(lanes)))


def _address(context: Any, builder: Any, signature: Any, values: Any, lanes: _Lanes) -> Any:
    assert signature.args[0].dtype == types.float32
    return builder.bitcast(address(context, builder, signature, values, lanes.width), _vector(lanes).as_pointer())


@intrinsic
def lane_count(_: Any, labels: Any) -> Any:
    return types.intp(labels), lambda context, *_: context.get_constant(types.intp, width_of(len(labels)))


@intrinsic
def load(_: Any, array: Any, at: Any, labels: Any) -> Any:
    lanes = _Lanes(width_of(len(labels)))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, lanes), align=4)

    return lanes(array, at, labels), emit


@intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, lanes), align=4)

    return types.void(array, at, lanes), emit


def _arithmetic(instruction: str) -> Any:
    def typed(_: Any, one: Any, other: Any) -> Any:
        return one(one, other), lambda _context, builder, _signature, values: getattr(builder, instruction)(*values)

    return intrinsic(typed)


plus, minus, times, over = map(_arithmetic, ("fadd", "fsub", "fmul", "fdiv"))


@intrinsic
def larger(_: Any, one: Any, other: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values), *values)

    return one(one, other), emit


@intrinsic
def where_above(_: Any, lanes: Any, bound: Any, above: Any, otherwise: Any) -> Any:
    """Lane by lane, `above if lanes > bound else otherwise`."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values[:2]), *values[2:])

    return lanes(lanes, bound, above, otherwise), emit


@intrinsic
def filled(_: Any, number: Any, labels: Any) -> Any:
    """A number in every lane."""
    lanes = _Lanes(width_of(len(labels)))

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return repeated(builder, values[0], lanes.width)

    return lanes(types.float32, labels), emit


@intrinsic
def spread(_: Any, lanes: Any, lane: Any) -> Any:
    """One lane's number in every lane."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return repeated(builder, builder.extract_element(*values), lanes.width)

    return lanes(lanes, lane), emit
