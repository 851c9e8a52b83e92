"""Lists of the places where terms stand, and the compressed blocks in which the index keeps them.

A place is a PMID and a position among that article's terms. Lists are combined by exclusive or: a place that two of
them have under one term is in neither. So an article is taken out of the index by adding its terms a second time.
A block is a stored format: a change needs a migration.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, compress, pairwise
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

Array = NDArray[Any]

REPEAT_MARK = "\U0010ffff".encode()
"""Goes before a word for its places after the first in each article. Only a phrase needs those."""
PAST_ALL_LETTERS = "\U0010fffe".encode()

_POSITION_BITS = 18
_KEY_BITS = 63
_BLOCK_PLACES = 4096
_COMPRESSION_LEVEL = 1
_PMID_BYTES = 4


def places_of(pmids: Array, positions: Array | int) -> Array:
    """A place is one number, and the next word's is one more."""
    places: Array = np.left_shift(pmids, _POSITION_BITS, dtype=np.int64)
    places |= positions
    return places


def pmids_of(places: Array) -> Array:
    pmids: Array = np.empty(len(places), np.int32)
    np.right_shift(places, _POSITION_BITS, out=pmids, casting="unsafe")
    return pmids


def joined(arrays: Sequence[Array]) -> Array:
    """`np.concatenate` of any number of arrays of integers. A lone one is not copied."""
    return arrays[0] if len(arrays) == 1 else np.concatenate([np.zeros(0, np.int64), *arrays])


def unpaired(keys: Array) -> Array:
    """Sorts the keys, and gives once each that came an odd number of times."""
    keys.sort()
    is_new = keys[1:] != keys[:-1]
    if is_new.all():
        return keys
    run_bounds = np.concatenate([[True], is_new, [True]]).nonzero()[0]
    odd: Array = keys.take(run_bounds[:-1][np.diff(run_bounds) % 2 == 1])
    return odd


class TermRange(NamedTuple):
    """Both ends belong to it."""

    first: bytes
    last: bytes


class Block(NamedTuple):
    """The lists of some neighbouring terms, as the columns of `topic_blocks`."""

    first_term: bytes
    last_term: bytes
    terms: bytes
    sizes: bytes
    pmids: bytes
    positions: bytes | None
    """None where they were not fetched."""


class Postings(NamedTuple):
    """The terms ascend, and so do the places of each. Where positions were not read, a place is a bare PMID."""

    terms: list[bytes]
    sizes: Array
    places: Array

    @classmethod
    def of(cls, terms: list[bytes], term: Array, places: Array) -> "Postings":
        """From places in any order, each with a position in the ascending `terms`."""
        place_bits = int(places.max(initial=0)).bit_length()
        sorted_at_once = 1 << (_KEY_BITS - place_bits)
        sizes, kept = [], []
        for first in range(0, len(terms), sorted_at_once):
            count = min(len(terms) - first, sorted_at_once)
            own = slice(None) if count == len(terms) else (term >= first) & (term < first + count)
            keys = np.subtract(term[own], first, dtype=np.int64)
            keys <<= place_bits
            keys |= places[own]
            keys = unpaired(keys)
            sizes.append(np.diff(keys.searchsorted(np.arange(count) << place_bits), append=len(keys)))
            keys &= (1 << place_bits) - 1
            kept.append(keys)
        all_sizes = joined(sizes)
        return cls(list(compress(terms, all_sizes.tolist())), all_sizes[all_sizes > 0], joined(kept))

    @classmethod
    def merged(cls, parts: Sequence["Postings"]) -> "Postings":
        listed = list(chain.from_iterable(part.terms for part in parts))
        numbers = {term: number for number, term in enumerate(sorted(dict.fromkeys(listed)))}
        term = np.fromiter(map(numbers.__getitem__, listed), np.int32, len(listed))
        sizes = joined([part.sizes for part in parts])
        return cls.of(list(numbers), term.repeat(sizes), joined([part.places for part in parts]))

    def where(self, is_kept: Array) -> "Postings":
        """With the flagged places. A term may be left with none."""
        kept = is_kept.nonzero()[0]
        ends = kept.searchsorted(self.sizes.cumsum())
        ends[1:] -= ends[:-1].copy()
        return Postings(self.terms, ends, self.places.take(kept))

    def blocks(self) -> Iterator[Block]:
        """A common term has one to itself, so that a rare one is quick to read."""
        starts = np.concatenate([[0], self.sizes.cumsum()])
        is_common = self.sizes >= _BLOCK_PLACES
        begins_block = is_common | (np.diff(starts[:-1] // _BLOCK_PLACES, prepend=-1) > 0)
        bounds = [*begins_block.nonzero()[0].tolist(), len(self.terms)]
        pmids, positions = pmids_of(self.places), (self.places & ((1 << _POSITION_BITS) - 1)).astype(np.int32)
        pack = zstandard.ZstdCompressor(_COMPRESSION_LEVEL).compress
        for first, end in pairwise(bounds):
            terms, own = self.terms[first:end], slice(starts[first], starts[end])
            columns = b" ".join(terms), _planes(self.sizes[first:end]), _steps(pmids[own]), _planes(positions[own])
            yield Block(terms[0], terms[-1], *map(pack, columns))


def unpack(blocks: Iterator[Block], wanted: Sequence[TermRange]) -> Iterator[Postings]:
    """What each block has of these ranges, which ascend and do not overlap."""
    expand = zstandard.ZstdDecompressor().decompress
    firsts, lasts = [span.first for span in wanted], [span.last for span in wanted]
    for block in blocks:
        terms = expand(block.terms).split(b" ")
        overlapping = wanted[bisect_left(lasts, block.first_term) : bisect_right(firsts, block.last_term)]
        runs = [(bisect_left(terms, first), bisect_right(terms, last)) for first, last in overlapping]
        if not (runs := [(first, end) for first, end in runs if first < end]):
            continue
        sizes, pmids = _numbers(expand(block.sizes)), _from_steps(expand(block.pmids))
        places = places_of(pmids, _numbers(expand(block.positions))) if block.positions else pmids
        ends = sizes.cumsum()
        for first, end in runs:
            yield Postings(terms[first:end], sizes[first:end], places[ends[first] - sizes[first] : ends[end - 1]])


def _steps(pmids: Array) -> bytes:
    """The first, and the step to each from the one before. A common term's steps fit in one byte."""
    steps = np.zeros_like(pmids)
    np.subtract(pmids[1:], pmids[:-1], out=steps[1:])
    return int(pmids[0]).to_bytes(_PMID_BYTES) + _planes(steps)


def _from_steps(packed: bytes) -> Array:
    pmids = _numbers(packed[_PMID_BYTES:])
    pmids[0] = int.from_bytes(packed[:_PMID_BYTES])
    np.cumsum(pmids, out=pmids)
    return pmids


def _planes(numbers: Array) -> bytes:
    """How many bytes the widest number needs with its sign; then all their lowest bytes, all their next, and so on."""
    width = max(int(numbers.max()), ~int(numbers.min()), 0).bit_length() // 8 + 1
    return b"".join([bytes([width]), *((numbers >> 8 * plane).astype(np.uint8).data for plane in range(width))])


def _numbers(packed: bytes) -> Array:
    planes = np.frombuffer(packed, np.uint8, offset=1).reshape(packed[0], -1)
    numbers: Array = planes[-1].view(np.int8).astype(np.int64)
    for plane in range(len(planes) - 2, -1, -1):
        numbers <<= 8
        numbers |= planes[plane]
    return numbers
