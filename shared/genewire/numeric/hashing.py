"""The 64-bit hashes that stand for words and names. Models store them, so they never change."""

from collections.abc import Mapping

import numpy as np

from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.ragged import Array, take

BASE = np.uint64(0x9E3779B97F4A7C15)
EMPTY = np.uint64(0)
ONE = np.uint64(1)


@inlined
def extend(hashed: np.uint64, value: int | np.integer) -> np.uint64:
    """A polynomial hash, so that the hash of `a + b` is `hash(a) * BASE ** len(b) + hash(b)`."""
    return np.uint64(hashed) * BASE + np.uint64(value)


@inlined
def slot(hashed: np.uint64, bits: int) -> np.int64:
    """A well-spread number below `2 ** bits`."""
    mixed = (hashed ^ (hashed >> np.uint64(31))) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(mixed >> np.uint64(64 - bits))


def combine(first: Array, second: Array) -> Array:
    """One hash for each pair of numbers."""
    mixed = first.astype(np.uint64) * BASE
    combined: Array = (mixed ^ (mixed >> np.uint64(29))) * BASE + second.astype(np.uint64)
    return combined


@kernel
def slots(hashes: Array, bits: int) -> Array:
    found = np.empty(len(hashes), np.int64)
    for i in range(len(hashes)):
        found[i] = slot(hashes[i], bits)
    return found


@inlined
def find(hashes: Array, directory: Array, bits: int, wanted: np.uint64) -> int:
    """The position of a hash in a `HashTable`, or -1."""
    bucket = slot(wanted, bits)
    found = -1
    for at in range(directory[bucket], directory[bucket + 1]):
        if hashes[at] == wanted:
            found = at
    return found


@kernel
def _find_all(hashes: Array, directory: Array, bits: int, wanted: Array) -> Array:
    found = np.empty(len(wanted), np.int64)
    for i in range(len(wanted)):
        found[i] = find(hashes, directory, bits, wanted[i])
    return found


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
        self.directory = self.columns["directory"]
        self.bits = (len(self.directory) - 1).bit_length() - 1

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
        return _find_all(self.hashes, self.directory, self.bits, np.ascontiguousarray(wanted))

    def get(self, column: str, wanted: Array) -> Array:
        """Zeros for a hash that is absent."""
        return take(self[column], self.find(wanted))
