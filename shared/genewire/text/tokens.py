"""Splits a batch of texts into tokens: runs of letters and digits, and single other characters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import EMPTY, extend, slot
from genewire.numeric.kernels import kernel
from genewire.numeric.ragged import Array, total_size
from genewire.text.characters import FIRST_GREEK, GREEK, IS_ALNUM, OTHER_LETTER, SPACE, code_points, fold
from genewire.text.keys import Keys, word_keys

MAX_WORD_LENGTH = 64
"""A longer token keeps its place, but only this much of it is read."""

_SPELLINGS = np.array([list(name.encode().ljust(8, b"\0")) for name in GREEK], np.uint8)


class Tokens(NamedTuple):
    """A word is a distinct token. Whatever depends on the word alone is worked out once per batch."""

    characters: Array
    """The folded texts, end to end."""
    origins: Array
    """Where each text starts in `characters`."""
    offsets: Array
    """Each text's first token."""
    start: Array
    end: Array
    word: Array
    letters: Array
    """The words end to end, with Greek letters spelt out."""
    letter_offsets: Array
    keys: Keys

    def lengths(self, texts: Array) -> Array:
        lengths: Array = self.offsets[texts + 1] - self.offsets[texts]
        return lengths

    def before(self, token: Array) -> Array:
        """The character before each token."""
        return self.characters.take(self.start[token] - 1)

    def after(self, token: Array) -> Array:
        return self.characters.take(self.end[token])

    def text_of(self, token: Array) -> Array:
        return self.offsets.searchsorted(token, "right") - 1


@kernel
def _split(characters: Array, bits: int) -> tuple[Array, Array, Array, Array]:
    """Each token's start, end and word, and each word's first token. `characters` ends in a space."""
    start = np.empty(len(characters), np.int32)
    end = np.empty(len(characters), np.int32)
    word = np.empty(len(characters), np.int32)
    first_token = np.empty(1 << bits, np.int32)
    hashes = np.empty(1 << bits, np.uint64)
    table = np.zeros(1 << bits, np.int32)
    tokens = words = at = 0
    while at < len(characters):
        if characters[at] <= SPACE:
            at += 1
            continue
        start[tokens] = at
        hashed = extend(EMPTY, characters[at])
        at += 1
        if IS_ALNUM[characters[at - 1]]:
            while IS_ALNUM[characters[at]]:
                hashed = extend(hashed, characters[at])
                at += 1
        end[tokens] = at
        place = slot(hashed, bits)
        while table[place] and hashes[table[place] - 1] != hashed:
            place = (place + 1) & (len(table) - 1)
        if not table[place]:
            hashes[words] = hashed
            first_token[words] = tokens
            words += 1
            table[place] = words
        word[tokens] = table[place] - 1
        tokens += 1
    return start[:tokens], end[:tokens], word[:tokens], first_token[:words]


@kernel
def spell(characters: Array, start: Array, end: Array) -> tuple[Array, Array]:
    letters = np.empty(total_size(start, end) * _SPELLINGS.shape[1], np.uint8)
    offsets = np.zeros(len(start) + 1, np.int64)
    size = 0
    for word in range(len(start)):
        for at in range(start[word], min(end[word], start[word] + MAX_WORD_LENGTH)):
            character = characters[at]
            if FIRST_GREEK <= character < OTHER_LETTER:
                for letter in _SPELLINGS[character - FIRST_GREEK]:
                    letters[size] = letter
                    size += letter > 0
            else:
                letters[size] = character
                size += 1
        offsets[word + 1] = size
    return letters[:size], offsets


def tokenise(texts: Sequence[str]) -> Tokens:
    codes, origins = code_points(texts)
    characters = fold(codes)
    most_words = len(characters) // 2 + 256
    start, end, word, first_token = _split(characters, most_words.bit_length())
    letters, letter_offsets = spell(characters, start[first_token], end[first_token])
    offsets = start.searchsorted(origins.astype(np.int32))
    return Tokens(
        characters, origins, offsets, start, end, word, letters, letter_offsets, word_keys(letters, letter_offsets)
    )
