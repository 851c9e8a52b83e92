"""Splits a batch of texts into tokens: runs of letters and digits, and single other characters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import scrambled
from genewire.numeric.instructions import eight_bytes
from genewire.numeric.kernels import in_place, inlined
from genewire.numeric.ragged import Array, Groups, Hashes
from genewire.text.characters import FIRST_GREEK, GREEK, IS_ALNUM, OTHER_LETTER, SPACE, Narrowed, fold, narrowed
from genewire.text.keys import Keys, word_keys

MAX_WORD_LENGTH = 64
"""A longer token keeps its place, but only this much of it is read."""

_LONGEST_SPELLING = max(map(len, GREEK))
_SPELLINGS = np.array([list(name.encode().ljust(_LONGEST_SPELLING, b"\0")) for name in GREEK], np.uint8)
_ONE = np.array(1)
"""As an array, which numpy takes more quickly than a number."""
_PIECE = 8
_FIRST_BYTES = np.array([256**count - 1 for count in range(_PIECE + 1)], np.uint64)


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
    written: Hashes
    """Each word's `written_hashes`."""
    letters: Array
    """The words end to end, with Greek letters spelt out."""
    letter_offsets: Array
    keys: Keys

    def lengths(self, texts: Array) -> Array:
        lengths: Array = self.offsets[texts + _ONE] - self.offsets[texts]
        return lengths

    def before(self, token: Array) -> Array:
        """The character before each token."""
        character: Array = self.characters[self.start[token] - _ONE]
        return character

    def after(self, token: Array) -> Array:
        character: Array = self.characters[self.end[token]]
        return character

    def text_of(self, token: Array) -> Array:
        text: Array = self.offsets.searchsorted(token, "right") - _ONE
        return text


@in_place
def _split(characters: Array, start: Array, end: Array) -> int:
    """Fills each token's start and end, and returns how many there are. `characters` ends in a space."""
    started = ended = np.uint64(0)
    was_alnum = was_visible = False
    for at, character in enumerate(characters):
        is_alnum, is_visible = IS_ALNUM[character], character > SPACE
        is_boundary = not is_alnum & was_alnum
        start[started] = end[ended] = at
        started += np.uint64(is_boundary & is_visible)
        ended += np.uint64(is_boundary & was_visible)
        was_alnum, was_visible = is_alnum, is_visible
    return int(started)


@inlined
def _piece(characters: Array, at: int, end: int) -> np.uint64:
    """Up to eight of the characters `at:end`, as one number."""
    piece: np.uint64 = eight_bytes(characters, at) & _FIRST_BYTES[np.uint64(min(max(end - at, 0), _PIECE))]
    return piece


@in_place
def _hash_ranges(characters: Array, start: Array, end: Array, hashes: Array) -> None:
    for row in range(len(start)):
        hashed, at = _piece(characters, start[row], end[row]), start[row] + _PIECE
        while True:  # even for a short token, because a test of its length would cost more
            hashed = scrambled(hashed) + _piece(characters, at, end[row])
            at += _PIECE
            if at >= end[row]:
                break
        hashes[row] = hashed


def written_hashes(characters: Array, start: Array, end: Array) -> Hashes:
    """The same for ranges of the same characters, and so for the tokens of one word. No model stores these."""
    hashes = np.empty(len(start), np.uint64)
    _hash_ranges(characters, start, end, hashes)
    return hashes


@in_place
def _spell(characters: Array, start: Array, end: Array, letters: Array, offsets: Array) -> int:
    size = 0
    for word in range(len(start)):
        for at in range(start[word], min(end[word], start[word] + MAX_WORD_LENGTH)):
            character = characters[at]
            if FIRST_GREEK <= character < OTHER_LETTER:
                for i in range(_LONGEST_SPELLING):
                    letters[size] = _SPELLINGS[character - FIRST_GREEK, i]
                    size += letters[size] > 0
            else:
                letters[size] = character
                size += 1
        offsets[word + 1] = size
    return size


def spell(characters: Array, start: Array, end: Array) -> tuple[Array, Array]:
    """The `letters` and `letter_offsets` of these words."""
    letters, offsets = np.empty(len(characters) * _LONGEST_SPELLING, np.uint8), np.zeros(len(start) + 1, np.int64)
    return letters[: _spell(characters, start, end, letters, offsets)].copy(), offsets


def _token_ranges(characters: Array) -> tuple[Array, Array]:
    start, end = np.empty(len(characters), np.int32), np.empty(len(characters), np.int32)
    count = _split(characters, start, end)
    return start[:count].astype(np.int64), end[:count].astype(np.int64)


def tokenise(texts: Sequence[str]) -> Tokens:
    return tokens_of(narrowed(texts))


def tokens_of(narrow: Narrowed) -> Tokens:
    characters, origins = fold(narrow), narrow.origins
    start, end = _token_ranges(characters)
    hashes = written_hashes(characters, start, end)
    words = Groups.of_hashes(hashes)
    letters, letter_offsets = spell(characters, start[words.first], end[words.first])
    offsets, word = start.searchsorted(origins), words.of_row
    keys = word_keys(letters, letter_offsets)
    return Tokens(characters, origins, offsets, start, end, word, hashes[words.first], letters, letter_offsets, keys)
