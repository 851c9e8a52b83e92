"""Array operations on rows that come in groups. Group `g` of a ragged array is rows `offsets[g]:offsets[g + 1]`."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from genewire.numeric.instructions import either
from genewire.numeric.kernels import in_place, inlined

Array = NDArray[Any]
Rows = NDArray[np.integer[Any]]
"""Positions in another table; -1 for none."""
Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]

_SPREADING = np.uint64(0x9E3779B97F4A7C15)
_SEARCHES_PER_OTHER = 16
"""With more searches than this, it pays to spread a few values over many chains."""
_NONE, _ZERO, _ONE = np.array(-1), np.array(0), np.array(1)
"""As arrays, which numpy takes more quickly than numbers."""
_NO_ROWS = np.zeros(0, np.int64)


def offsets_of(group: Array, groups: int) -> Array:
    """The offsets of rows sorted by `group`."""
    return group.searchsorted(np.arange(groups + 1))


def offsets_from(sizes: Array | list[int]) -> Array:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=offsets[1:])
    return offsets


@in_place
def _lay_ranges(starts: Array, ends: Array, source: Array, number: Array) -> int:
    """Fills `source` and `number` unless they are empty, and returns how long they must be."""
    count = 0
    for at in range(len(starts)):
        if len(source):
            for step in range(ends[at] - starts[at]):
                source[count + step], number[count + step] = at, starts[at] + step
        count += max(ends[at] - starts[at], 0)
    return count


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """All the ranges laid end to end: which range each number is from, and the number."""
    starts, ends = starts.astype(np.int64), ends.astype(np.int64)
    count = _lay_ranges(starts, ends, _NO_ROWS, _NO_ROWS)
    source, number = np.empty(count, np.int64), np.empty(count, np.int64)
    _lay_ranges(starts, ends, source, number)
    return source, number


def members(offsets: Array, groups: Array) -> tuple[Array, Array]:
    """The rows of each of `groups` (none for -1): a position in `groups`, and a row."""
    return ranges(offsets[np.maximum(groups, _ZERO)], offsets[groups + _ONE])


@in_place
def _number_in_order(keys: Array, order: Array, of_row: Array) -> int:
    """Fills `of_row`, moves each group's first row to the front of `order`, and returns the number of groups."""
    count = first = previous = 0
    for row in order:
        is_new = (count == 0) | (keys[row] != previous)
        count += is_new
        first, previous = either(is_new, row, min(first, row)), keys[row]
        order[count - 1], of_row[row] = first, count - 1
    return count


@inlined
def _chain(hashed: np.uint64, bits: int) -> np.uint64:
    """Which of `2 ** bits` chains holds a hash."""
    return hashed * _SPREADING >> np.uint64(64 - bits)


@in_place
def _number_as_met(hashes: Array, bits: int, links: Array, met: Array, first: Array, of_row: Array) -> int:
    """Fills `of_row`, and each group's hash (`met`) and first row. Returns the number of groups.

    `links` starts as zeros. It has the head of each chain and then a link for each group, which point to such links.
    """
    count, heads = 0, np.uint32(1 << bits)
    for row, hashed in enumerate(hashes):
        at = _chain(hashed, bits)
        while links[at] and met[links[at] - heads] != hashed:
            at = np.uint64(links[at])
        if not links[at]:
            links[at], met[count], first[count] = heads + count, hashed, row
            count += 1
        of_row[row] = links[at] - heads
    return count


@in_place
def _improve(of_row: Array, values: Array, best: Array) -> None:
    """`best` has a row of each group, which gives way to any with a higher value."""
    for row, group in enumerate(of_row):
        best[group] = either(values[row] > values[best[group]], row, best[group])


@in_place
def _rivals(of_row: Array, values: Array, best: Array, absent: float, rivals: Array) -> None:
    """`best` starts as each group's first row."""
    _improve(of_row, values, best)
    for row, group in enumerate(of_row):
        rivals[row] = either(row == best[group], absent, values[best[group]])
    for row, group in enumerate(of_row):
        leader = best[group]
        rivals[leader] = either(row == leader, rivals[leader], max(values[row], rivals[leader]))


class Groups:
    """Rows grouped by equal integer keys. Groups are numbered in key order."""

    def __init__(self, keys: Array) -> None:
        # A stable sort is quicker on keys that are nearly in order, which hashes never are.
        order = keys.argsort(kind=None if keys.dtype.kind == "u" else "stable")
        self.of_row: Array = np.empty(len(keys), np.int64)
        self._count = _number_in_order(keys.astype(np.int64), order, self.of_row)
        self.first: Array = order[: self._count]
        """Each group's first row."""

    @classmethod
    def of_hashes(cls, hashes: Hashes) -> Self:
        """These groups are numbered in the order of their first rows, which needs no sorting."""
        groups, rows = cls.__new__(cls), len(hashes)
        bits = (rows // 2).bit_length() + 1
        links, met = np.zeros(2**bits + rows, np.uint32), np.empty(rows, np.uint64)
        groups.of_row, first = np.empty(rows, np.int64), np.empty(rows, np.int64)
        groups._count = _number_as_met(hashes, bits, links, met, first, groups.of_row)
        groups.first = first[: groups._count]
        return groups

    def __len__(self) -> int:
        return self._count

    def size(self) -> Array:
        return np.bincount(self.of_row, None, self._count)

    def sum(self, values: Array) -> Array:
        return np.bincount(self.of_row, values, self._count)

    def max(self, values: Array) -> Array:
        return values[self.argmax(values)]

    def argmax(self, values: Array) -> Array:
        """Each group's first row with the group's highest value."""
        best = self.first.copy()
        _improve(self.of_row, values.astype(np.float64), best)
        return best

    def own_size(self) -> Array:
        """For each row, the size of its group."""
        return self.size()[self.of_row]

    def own_sum(self, values: Array) -> Array:
        """For each row, the sum over its group."""
        return self.sum(values)[self.of_row]

    def own_max(self, values: Array) -> Array:
        """For each row, the highest value in its group."""
        return self.max(values)[self.of_row]

    def rival(self, values: Array, absent: float) -> Array:
        """For each row, the highest value among the other rows of its group."""
        rivals = np.empty(len(values))
        _rivals(self.of_row, values.astype(np.float64), self.first.copy(), float(absent), rivals)
        return rivals

    def margin(self, values: Array, absent: float = 0) -> Array:
        """How far each row's value is above its rival's."""
        margins: Array = values - self.rival(values, absent)
        return margins


def positions(sorted_values: Array, wanted: Array) -> Array:
    """Where each wanted value stands, or -1."""
    if not len(sorted_values):
        return np.full(len(wanted), -1)
    at = sorted_values.searchsorted(wanted)
    at[(sorted_values.take(at, mode="clip") != wanted).nonzero()] = -1
    return at


@in_place
def _among(values: Array, others: Array, bits: int, links: Array, found: Array) -> None:
    """`links` starts as zeros. It has the head of each chain and then a link for each of `others`."""
    heads = np.uint32(1 << bits)
    for at, other in enumerate(others):
        chain = _chain(other, bits)
        links[chain], links[heads + at] = heads + at, links[chain]
    for row, value in enumerate(values):
        link = links[_chain(value, bits)]
        while link and others[link - heads] != value:
            link = links[link]
        found[row] = link > 0


def among(values: Array, others: Array | Sequence[int]) -> Array:
    """`np.isin` of integers in one dimension, at a fraction of its cost."""
    bits = max(len(others), len(values) // _SEARCHES_PER_OTHER).bit_length() + 2
    links, found = np.zeros(2**bits + len(others), np.uint32), np.empty(len(values), bool)
    _among(values.astype(np.uint64), np.array(others, np.uint64), bits, links, found)
    return found


def distinct(values: Array) -> Array:
    """`np.unique` of integers, at a fraction of its cost."""
    return values[Groups(values).first]


def take(values: Array, rows: Array, absent: float = 0) -> Array:
    """`values[rows]`, with `absent` for the rows that are -1."""
    if not len(values):
        return np.full((len(rows), *values.shape[1:]), absent, values.dtype)
    rows = rows.astype(np.int64, copy=False)
    taken: Array = values[rows] if values.ndim == 1 else values.take(np.maximum(rows, _ZERO), 0)
    taken[(rows == _NONE).nonzero()] = absent
    return taken
