"""EP's words: lower-cased runs of letters and digits, each counted once per article."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import EMPTY, extend, slot
from genewire.numeric.instructions import either
from genewire.numeric.kernels import in_place
from genewire.numeric.ragged import Array, Rows
from genewire.text.characters import QUESTION_MARK, Narrowed, narrowed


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
def _distinct_words(
    characters: Array, origins: Array, marked: Array, first_mark: Array, texts: Array, table: Array, bits: int,
    out: Words,
) -> None:  # fmt: skip
    """`marked` has what the question marks stand for: in lower case, or 0 for what is not a letter or digit.

    `table` has `2 ** bits` places, which start as zeros and point just past a word in `out.hashes`.
    """
    offsets, hashes, fingerprints = out
    for article, text in enumerate(texts):
        hashed, first, passed = EMPTY, offsets[article], first_mark[text]
        listed = count = first
        for character in characters[origins[text] : origins[text + 1] if text >= 0 else 0]:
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
            while hashes[np.uint64(either(table[place] <= first, count, table[place] - 1))] != hashed:
                place = (place + 1) & (len(table) - 1)
            is_new = table[place] <= first
            table[place] = either(is_new, count + 1, table[place])
            fingerprint += either(is_new, np.uint64(slot(hashed, 63)), EMPTY)
            count += is_new
        offsets[article + 1], fingerprints[article] = count, fingerprint


def words_of(narrow: Narrowed, texts: Rows) -> Words:
    """Of an article for each of these texts. One that is -1 has no words."""
    characters, origins, marks, originals = narrow
    marked, sizes = np.array(list(map(_lowered, originals)), np.uint32), (origins[1:] - origins[:-1])[texts].tolist()
    bits, articles = max(sizes, default=0).bit_length() + 1, len(texts)
    hashes = np.empty(sum(sizes) // 2 + articles + 1, np.uint64)
    offsets, fingerprints = np.zeros(articles + 1, np.int64), np.empty(articles, np.uint64)
    table, out = np.zeros(2**bits, np.int64), Words(offsets, hashes, fingerprints)
    _distinct_words(characters, origins, marked, marks.searchsorted(origins), texts, table, bits, out)
    return Words(offsets, hashes[: offsets[-1]].copy(), fingerprints)


def article_words(texts: Sequence[str]) -> Words:
    return words_of(narrowed(texts), np.arange(len(texts)))
