"""EP's words: lower-cased runs of letters and digits, each counted once per article."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import EMPTY, extend, slot
from genewire.numeric.kernels import kernel
from genewire.numeric.ragged import Array
from genewire.text.characters import beyond_ascii, code_points


@lru_cache(maxsize=8192)
def _lowered(code: int) -> int:
    return ord(chr(code).lower()[0]) if chr(code).isalnum() else 0


_ASCII = np.array([_lowered(code) for code in range(128)], np.uint32)


class Words(NamedTuple):
    offsets: Array
    hashes: Array
    fingerprints: Array
    """A hash of each article's set of words, by which a profile knows the articles that it counted."""


@kernel
def _distinct_words(codes: Array, origins: Array, beyond: Array, bits: int) -> Words:
    """`beyond` has the codes past ASCII in order: in lower case, or 0 for what is not a letter or digit."""
    offsets = np.zeros(len(origins), np.int64)
    hashes = np.empty(len(codes) // 2 + 1, np.uint64)
    fingerprints = np.zeros(len(origins) - 1, np.uint64)
    table = np.full(1 << bits, -1)
    count = passed = 0
    for text in range(len(origins) - 1):
        hashed = EMPTY
        for code in codes[origins[text] : origins[text + 1]]:
            letter = _ASCII[code] if code < 128 else beyond[passed]
            passed += code >= 128
            if letter:
                hashed = extend(hashed, letter)
            elif hashed:
                place = slot(hashed, bits)
                while table[place] >= offsets[text] and hashes[table[place]] != hashed:
                    place = (place + 1) & (len(table) - 1)
                if table[place] < offsets[text]:
                    table[place], hashes[count] = count, hashed
                    fingerprints[text] += np.uint64(slot(hashed, 63))
                    count += 1
                hashed = EMPTY
        offsets[text + 1] = count
    return Words(offsets, hashes[:count].copy(), fingerprints)


def article_words(texts: Sequence[str]) -> Words:
    codes, origins = code_points(texts)
    _, lowered = beyond_ascii(codes, _lowered)
    return _distinct_words(codes, origins, lowered, int(np.diff(origins).max(initial=2)).bit_length())
