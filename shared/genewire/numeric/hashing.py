"""The 64-bit hashes that stand for words and names. Models store them, so they never change."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from genewire.numeric.instructions import SEARCHED_AT_ONCE, either, index_among, prefetch
from genewire.numeric.kernels import Number, in_place, inlined
from genewire.numeric.ragged import Array

BASE = np.uint64(0x9E3779B97F4A7C15)
EMPTY = np.uint64(0)
ONE = np.uint64(1)
_BASE, _COMBINING_SHIFT = np.array(BASE), np.array(29, np.uint64)
"""As arrays, which numpy takes more quickly than numbers."""
_BLOCK = 128


@inlined
def extend(hashed: np.uint64, value: Number) -> np.uint64:
    """A polynomial hash, so that the hash of `a + b` is `hash(a) * BASE ** len(b) + hash(b)`."""
    return np.uint64(hashed) * BASE + np.uint64(value)


@inlined
def slot(hashed: np.uint64, bits: int) -> np.int64:
    """A well-spread number below `2 ** bits`."""
    mixed = (hashed ^ (hashed >> np.uint64(31))) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(mixed >> np.uint64(64 - bits))


@inlined
def scrambled(number: np.uint64) -> np.uint64:
    """No two numbers give the same, and every bit of the result depends on all of theirs."""
    for _ in range(2):
        number *= BASE
        number ^= number >> np.uint64(32)
    return number


def combine(first: Array, second: Array) -> Array:
    """One hash for each pair of numbers."""
    mixed = first.astype(np.uint64) * _BASE
    combined: Array = (mixed ^ (mixed >> _COMBINING_SHIFT)) * _BASE + second.astype(np.uint64)
    return combined


@in_place
def _fill_slots(hashes: Array, bits: int, found: Array) -> None:
    for i in range(len(hashes)):
        found[i] = slot(hashes[i], bits)


def slots(hashes: Array, bits: int) -> Array:
    found = np.empty(len(hashes), np.int64)
    _fill_slots(hashes, bits, found)
    return found


class Buckets(NamedTuple):
    """What a kernel needs to search a `HashTable`. Bucket `b` is `hashes[directory[b]:directory[b + 1]]`."""

    hashes: Array
    directory: Array
    bits: int


@inlined
def _find(hashes: Array, at: int, end: int, wanted: np.uint64) -> int:
    """In the bucket `at:end`. It does no harm to look at other buckets too, as no hash occurs twice."""
    while True:
        at = min(at, len(hashes) - SEARCHED_AT_ONCE)
        index = index_among(hashes, at, wanted)
        at += index
        if (index < SEARCHED_AT_ONCE) | (at >= end):
            return int(either(at < end, at, -1))


@inlined
def find_block(buckets: Buckets, wanted: Array, first: int, last: int, found: Array) -> None:
    """The rows of `wanted[first:last]`, or -1. It asks for all the memory first, so that the waits for it overlap."""
    hashes, directory, bits = buckets
    block = range(np.uint64(first), np.uint64(last))
    for i in block:
        found[i] = slot(wanted[i], bits)
        prefetch(directory, found[i])
    for i in block:
        at = directory[np.uint64(found[i])]
        prefetch(hashes, at)
        prefetch(hashes, at + SEARCHED_AT_ONCE - 1)
    for i in block:
        bucket = np.uint64(found[i])
        found[i] = _find(hashes, directory[bucket], directory[bucket + ONE], wanted[i])


@in_place
def _find_all(hashes: Array, directory: Array, bits: int, wanted: Array, found: Array) -> None:
    for first in range(0, len(wanted), _BLOCK):
        find_block(Buckets(hashes, directory, bits), wanted, first, min(first + _BLOCK, len(wanted)), found)


def frozen(array: Array) -> Array:
    """A read-only view. Stored arrays are read-only, and a kernel is compiled again for a writable one."""
    view = array.view()
    view.flags.writeable = False
    return view


class HashTable:
    """Columns of values under distinct hashes, kept among a model part's arrays under a common prefix."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self.columns = {
            key.removeprefix(f"{name}."): frozen(arrays[key]) for key in arrays if key.startswith(f"{name}.")
        }
        self.hashes = self.columns["hashes"]
        directory, missing = self.columns["directory"], SEARCHED_AT_ONCE - len(self.hashes)
        padded = frozen(np.pad(self.hashes, (0, missing))) if missing > 0 else self.hashes
        self.buckets = Buckets(padded, directory, bits=(len(directory) - 1).bit_length() - 1)
        self._with_zeros: dict[str, Array] = {}

    @staticmethod
    def arrays(name: str, hashes: Array, **columns: Array) -> dict[str, Array]:
        bits = max(len(hashes).bit_length() - 1, 1)
        bucket = slots(hashes, bits)
        order = np.lexsort((hashes, bucket))
        arrays = {f"{name}.{key}": values[order] for key, values in {"hashes": hashes, **columns}.items()}
        return arrays | {f"{name}.directory": bucket[order].searchsorted(np.arange(2**bits + 1)).astype(np.int32)}

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, column: str) -> Array:
        return self.columns[column]

    def find(self, wanted: Array) -> Array:
        """The row of each hash, or -1."""
        found = np.empty(len(wanted), np.int64)
        _find_all(*self.buckets, np.ascontiguousarray(wanted), found)
        return found

    def at(self, column: str, rows: Array) -> Array:
        """Zeros for the rows that are -1."""
        if column not in self._with_zeros:
            values = self[column]
            self._with_zeros[column] = np.concatenate((values, np.zeros((1, *values.shape[1:]), values.dtype)))
        values = self._with_zeros[column]
        return values[rows] if values.ndim == 1 else values.take(rows, 0)

    def get(self, column: str, wanted: Array) -> Array:
        """Zeros for a hash that is absent."""
        return self.at(column, self.find(wanted))
