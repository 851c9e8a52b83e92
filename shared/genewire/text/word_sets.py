"""EP's words: lower-cased runs of letters and digits, each counted once per article."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import EMPTY, extend, slot
from genewire.numeric.instructions import either
from genewire.numeric.kernels import in_place
from genewire.numeric.ragged import Array
from genewire.text.characters import QUESTION_MARK, narrowed


@lru_cache(maxsize=8192)
def _lowered(character: str) -> int:
    return ord(character.lower()[0]) if character.isalnum() else 0


_ASCII = np.array([_lowered(chr(code)) for code in range(128)], np.uint32)


class Words(NamedTuple):
    offsets: Array
    hashes: Array
    fingerprints: Array
    """A hash of each article's set of words, by which a profile knows the articles that it counted."""


@in_place
def _distinct_words(characters: Array, origins: Array, marked: Array, table: Array, bits: int, out: Words) -> None:
    """`marked` has what the question marks stand for: in lower case, or 0 for what is not a letter or digit.

    `table` has `2 ** bits` places for a position in `out.hashes`, and starts as -1.
    """
    offsets, hashes, fingerprints = out
    passed = 0
    for text in range(len(origins) - 1):
        hashed, first = EMPTY, offsets[text]
        listed = count = first
        for character in characters[origins[text] : origins[text + 1]]:
            letter = _ASCII[character]
            if character == QUESTION_MARK:
                letter = marked[passed]
                passed += 1
            hashes[np.uint64(listed)] = hashed
            listed += (letter == 0) & (hashed != EMPTY)
            hashed = either(letter > 0, extend(hashed, letter), EMPTY)
        fingerprint = EMPTY
        for at in range(first, listed):
            hashed = hashes[np.uint64(count)] = hashes[np.uint64(at)]
            place = slot(hashed, bits)
            while hashes[np.uint64(either(table[place] < first, count, table[place]))] != hashed:
                place = (place + 1) & (len(table) - 1)
            is_new = table[place] < first
            table[place] = either(is_new, count, table[place])
            fingerprint += either(is_new, np.uint64(slot(hashed, 63)), EMPTY)
            count += is_new
        offsets[text + 1], fingerprints[text] = count, fingerprint


def article_words(texts: Sequence[str]) -> Words:
    characters, origins, _, originals = narrowed(texts)
    marked = np.array(list(map(_lowered, originals)), np.uint32)
    bits = max(map(len, texts), default=0).bit_length() + 1
    words = Words(
        np.zeros(len(origins), np.int64), np.empty(len(characters) // 2, np.uint64), np.empty(len(texts), np.uint64)
    )
    _distinct_words(characters, origins, marked, np.full(2**bits, -1), bits, words)
    return words._replace(hashes=words.hashes[: words.offsets[-1]].copy())
