"""Finds many keys at once in a table that is in order of key, as the senses and the habits are."""

import numpy as np

from genewire.lexicon.mesh_keys import KEYS
from genewire.numeric.hashing import frozen
from genewire.numeric.instructions import prefetch
from genewire.numeric.kernels import in_place
from genewire.numeric.ragged import Array, Rows, ranges

_BUCKETS = 1 << 16
_BUCKET_WIDTH = KEYS // _BUCKETS
"""Keys are hashes, so buckets of one width have about as many each."""
_AHEAD = 16


@in_place
def _bounds(keys: Array, directory: Array, wanted: Array, first: Array, last: Array) -> None:
    """Fills each wanted key's first row and the row after its last. `directory` has each bucket's first row."""
    for at in range(len(wanted)):
        bucket = wanted[at] // _BUCKET_WIDTH
        first[at], last[at] = directory[bucket], directory[bucket + 1]
    for at in range(len(wanted)):
        ahead = min(at + _AHEAD, len(wanted) - 1)
        prefetch(keys, first[ahead])
        prefetch(keys, last[ahead] - 1)
        lower = not_higher = first[at]
        for row in range(np.uint64(first[at]), np.uint64(last[at])):
            lower += keys[row] < wanted[at]
            not_higher += keys[row] <= wanted[at]
        first[at], last[at] = lower, not_higher


class KeyIndex:
    def __init__(self, keys: Array) -> None:
        self._keys = frozen(keys)
        self._directory = keys.searchsorted(np.arange(_BUCKETS + 1) * _BUCKET_WIDTH).astype(np.int32)

    def rows(self, wanted: Array) -> tuple[Rows, Rows]:
        """For each row that has a wanted key: the key's position in `wanted`, and the row. All are below `KEYS`."""
        first, last = np.empty(len(wanted), np.int64), np.empty(len(wanted), np.int64)
        _bounds(self._keys, self._directory, np.ascontiguousarray(wanted), first, last)
        return ranges(first, last)
