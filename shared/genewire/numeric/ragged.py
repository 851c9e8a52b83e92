"""Array operations on rows that come in groups. Group `g` of a ragged array is rows `offsets[g]:offsets[g + 1]`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genewire.numeric.kernels import inlined, kernel

Array = NDArray[Any]
Rows = NDArray[np.integer[Any]]
"""Positions in another table; -1 for none."""
Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]

_SPREADING = np.uint64(0x9E3779B97F4A7C15)


def offsets_of(group: Array, groups: int) -> Array:
    """The offsets of rows sorted by `group`."""
    return group.searchsorted(np.arange(groups + 1))


def offsets_from(sizes: Array | list[int]) -> Array:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=offsets[1:])
    return offsets


@inlined
def total_size(starts: Array, ends: Array) -> int:
    """Of the ranges `starts[i]:ends[i]`."""
    total = 0
    for at in range(len(starts)):
        total += ends[at] - starts[at]
    return total


@kernel
def _ranges(starts: Array, ends: Array) -> Array:
    laid, count = np.empty((2, total_size(starts, ends)), np.int64), 0
    for source in range(len(starts)):
        for number in range(starts[source], ends[source]):
            laid[0, count], laid[1, count] = source, number
            count += 1
    return laid


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """All the ranges laid end to end: which range each number is from, and the number."""
    laid = _ranges(starts.astype(np.int64), ends.astype(np.int64))
    return laid[0], laid[1]


def members(offsets: Array, groups: Array) -> tuple[Array, Array]:
    """The rows of each of `groups` (none for -1): a position in `groups`, and a row."""
    return ranges(offsets.take(groups, mode="clip"), offsets.take(groups + 1))


@kernel
def _number(keys: Array, order: Array, of_row: Array) -> int:
    """Fills `of_row`, moves each group's first row to the front of `order`, and returns the number of groups."""
    count = 0
    for row in order:
        if count == 0 or keys[row] != keys[order[count - 1]]:
            order[count] = row
            count += 1
        of_row[row] = count - 1
    return count


@kernel
def _best_rows(of_row: Array, values: Array, first: Array) -> Array:
    best = first.copy()
    for row, group in enumerate(of_row):
        if values[row] > values[best[group]]:
            best[group] = row
    return best


@kernel
def _rivals(of_row: Array, values: Array, first: Array, absent: float) -> Array:
    best = _best_rows(of_row, values, first)
    rivals = np.full(len(values), absent)
    for row, group in enumerate(of_row):
        if row != best[group]:
            rivals[row], rivals[best[group]] = values[best[group]], max(values[row], rivals[best[group]])
    return rivals


class Groups:
    """Rows grouped by equal integer keys. Groups are numbered in key order."""

    def __init__(self, keys: Array) -> None:
        order = keys.argsort(kind="stable")
        self.of_row: Array = np.empty(len(keys), np.int64)
        self._count = _number(keys.astype(np.int64), order, self.of_row)
        self.first: Array = order[: self._count]
        """Each group's first row."""

    def __len__(self) -> int:
        return self._count

    def size(self) -> Array:
        return np.bincount(self.of_row, None, self._count)

    def sum(self, values: Array) -> Array:
        return np.bincount(self.of_row, values, self._count)

    def max(self, values: Array) -> Array:
        return values.take(self.argmax(values))

    def argmax(self, values: Array) -> Array:
        """Each group's first row with the group's highest value."""
        return _best_rows(self.of_row, values.astype(np.float64), self.first)

    def own_size(self) -> Array:
        """For each row, the size of its group."""
        return self.size().take(self.of_row)

    def own_sum(self, values: Array) -> Array:
        """For each row, the sum over its group."""
        return self.sum(values).take(self.of_row)

    def own_max(self, values: Array) -> Array:
        """For each row, the highest value in its group."""
        return self.max(values).take(self.of_row)

    def rival(self, values: Array, absent: float) -> Array:
        """For each row, the highest value among the other rows of its group."""
        return _rivals(self.of_row, values.astype(np.float64), self.first, float(absent))

    def margin(self, values: Array, absent: float = 0) -> Array:
        """How far each row's value is above its rival's."""
        margins: Array = values - self.rival(values, absent)
        return margins


def positions(sorted_values: Array, wanted: Array) -> Array:
    """Where each wanted value stands, or -1."""
    if not len(sorted_values):
        return np.full(len(wanted), -1)
    at = sorted_values.searchsorted(wanted)
    at[sorted_values.take(at, mode="clip") != wanted] = -1
    return at


@kernel
def _among(values: Array, others: Array, bits: int) -> Array:
    """By a hash table of `2 ** bits` chains. A chain holds positions in `others`, and ends with -1."""
    shift = np.uint64(64 - bits)
    head, following = np.full(1 << bits, -1, np.int32), np.empty(len(others), np.int32)
    for at, other in enumerate(others):
        chain = other * _SPREADING >> shift
        head[chain], following[at] = at, head[chain]
    found = np.empty(len(values), np.bool_)
    for row, value in enumerate(values):
        at = head[value * _SPREADING >> shift]
        while at >= 0 and others[at] != value:
            at = following[at]
        found[row] = at >= 0
    return found


def among(values: Array, others: Array | Sequence[int]) -> Array:
    """`np.isin` of integers in one dimension, at a fraction of its cost."""
    return _among(values.astype(np.uint64), np.array(others, np.uint64), len(others).bit_length() + 2)


def distinct(values: Array) -> Array:
    """`np.unique` of integers, at a fraction of its cost."""
    return values.take(Groups(values).first)


def take(values: Array, rows: Array, absent: float = 0) -> Array:
    """`values[rows]`, with `absent` for the rows that are -1."""
    taken: Array = values.take(rows, 0) if len(values) else np.empty((len(rows), *values.shape[1:]), values.dtype)
    taken[rows < 0] = absent
    return taken
