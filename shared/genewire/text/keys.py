"""A name's key: the hash of its spelling without case or joining marks, Greek letters as Roman, numerals as digits.

IL-4 and IL4 have one key, and so have PKC-alpha, PKCα and PKCA. British spellings become American.
A span's key is put together from its words' keys.
"""

from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import BASE, EMPTY, ONE, extend
from genewire.numeric.instructions import ROWS_AHEAD, either, prefetch
from genewire.numeric.kernels import in_place, inlined
from genewire.numeric.ragged import Array
from genewire.text.characters import IS_ALNUM, IS_DIGIT, IS_LOWER, IS_UPPER, LOWERED

_INSIDE_WORDS = {
    **{name: name[0] for name in ("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "kappa", "lambda", "sigma")},
    "theta": "q",
    "tumour": "tumor",
    "haem": "hem",
    "aemi": "emi",
    "oestr": "estr",
    "sulph": "sulf",
}
_WHOLE_WORDS = {
    "eta": "h",
    "iota": "i",
    "mu": "m",
    "I": "1",
    "II": "2",
    "III": "3",
    "IV": "4",
    "VI": "6",
    "VII": "7",
    "VIII": "8",
    "IX": "9",
    "XI": "11",
    "XII": "12",
    "XIII": "13",
}
_REWRITES = np.array(
    [[list(text.encode().ljust(8, b"\0")) for text in pair] for pair in (_INSIDE_WORDS | _WHOLE_WORDS).items()]
)
_LENGTHS = (_REWRITES > 0).sum(axis=2)
_FIRST_WHOLE_WORD = len(_INSIDE_WORDS)
_FULL_STOP = ord(".")
_ALPHABET = 32
"""Divided by this, a letter leaves the same remainder in either case."""
_OPENINGS = np.zeros((_ALPHABET,) * 3, bool)
"""By those remainders, the three characters with which a rewrite may begin."""
_OPENINGS[tuple(_REWRITES[:, 0, :3].T % _ALPHABET)] = True

STARTS_WITH_DIGIT, ENDS_WITH_DIGIT, HAS_DIGIT, HAS_UPPER, INNER_UPPER, HAS_LOWER, HAS_GREEK = (1 << i for i in range(7))
CASE = HAS_UPPER | INNER_UPPER | HAS_LOWER
_TRAITS = IS_DIGIT * (STARTS_WITH_DIGIT | HAS_DIGIT | ENDS_WITH_DIGIT) | IS_UPPER * (HAS_UPPER | INNER_UPPER)
_TRAITS |= IS_LOWER * HAS_LOWER
"""What each character may give its word."""


class Keys(NamedTuple):
    """One row per word."""

    key: Array
    cased: Array
    """The same, with letter case kept."""
    scale: Array
    """`BASE ** length`."""
    length: Array
    """Of the key: 0 for punctuation."""
    traits: Array
    lowered: Array
    """The hash of the word in lower case, with nothing rewritten."""
    stem: Array
    """The key without its last character."""


@inlined
def _remainder_at(letters: Array, at: int, end: int) -> int:
    return int(either(at < end, letters[np.uint64(min(at, end - 1))] % _ALPHABET, 0))


@inlined
def _rewrite_at(letters: Array, first: int, at: int, end: int) -> int:
    """Which rewrite applies at this place in a word, or -1."""
    if _OPENINGS[letters[at] % _ALPHABET, _remainder_at(letters, at + 1, end), _remainder_at(letters, at + 2, end)]:
        for rule in range(len(_REWRITES)):
            size, whole = _LENGTHS[rule, 0], rule >= _FIRST_WHOLE_WORD
            if (at == first and at + size == end) if whole else at + size <= end:
                i = 0
                while i < size and _REWRITES[rule, 0, i] == (letters[at + i] if whole else LOWERED[letters[at + i]]):
                    i += 1
                if i == size:
                    return rule
    return -1


@in_place
def _word_keys(letters: Array, offsets: Array, hashes: Array, sizes: Array) -> None:
    """Fills (5, words) with key, cased, scale, lowered and stem, and (2, words) with length and traits."""
    for word in range(len(offsets) - 1):
        first, end = offsets[word], offsets[word + 1]
        key, cased, scale, lowered, stem = EMPTY, EMPTY, ONE, EMPTY, EMPTY
        length = traits = 0
        unread = first if IS_ALNUM[letters[first]] else end
        for at in range(first, end):
            lowered = extend(lowered, LOWERED[letters[at]])
            if at < unread:
                continue
            rule = _rewrite_at(letters, first, at, end)
            if rule >= 0:
                unread = at + _LENGTHS[rule, 0]
            for i in range(_LENGTHS[rule, 1] if rule >= 0 else 1):
                letter = _REWRITES[rule, 1, i] if rule >= 0 else letters[at]
                stem, key, cased, scale = key, extend(key, LOWERED[letter]), extend(cased, letter), scale * BASE
                own = HAS_GREEK if rule >= 0 and _LENGTHS[rule, 1] == 1 and IS_LOWER[letter] else _TRAITS[letter]
                traits = traits & ~ENDS_WITH_DIGIT | own & ~either(length > 0, STARTS_WITH_DIGIT, INNER_UPPER)
                length += 1
        hashes[0, word], hashes[1, word], hashes[2, word] = key, cased, scale
        hashes[3, word], hashes[4, word], sizes[0, word], sizes[1, word] = lowered, stem, length, traits


def word_keys(letters: Array, offsets: Array) -> Keys:
    hashes = np.empty((5, len(offsets) - 1), np.uint64)
    sizes = np.empty((2, len(offsets) - 1), np.int32)
    _word_keys(letters, offsets, hashes, sizes)
    return Keys(hashes[0], hashes[1], hashes[2], sizes[0], sizes[1], hashes[3], hashes[4])


@inlined
def join(hashed: np.uint64, traits: int, word_hash: np.uint64, word_scale: np.uint64, word_traits: int) -> np.uint64:
    """Add a word to a key whose last word had `traits`. Numbers stay apart: 1-2 is not 12."""
    are_numbers = (traits & ENDS_WITH_DIGIT > 0) & (word_traits & STARTS_WITH_DIGIT > 0)
    return either(are_numbers, extend(hashed, _FULL_STOP), hashed) * word_scale + word_hash


class SpanKeys(NamedTuple):
    """One row per span."""

    key: Array
    cased: Array
    length: Array
    words: Array
    """Punctuation is not counted."""
    traits: Array
    prefixes: Array
    """Not by span, and only if they were asked for: the key so far before each word, and before its last character."""


@in_place
def _span_keys(
    word: Array, first: Array, last: Array, word_key: Array, word_cased: Array, scale: Array, word_length: Array,
    word_traits: Array, stem: Array, hashes: Array, sizes: Array, prefixes: Array,
) -> None:  # fmt: skip
    """Fills (2, spans) with the key and the cased one, (3, spans) with length, words and traits, and any `prefixes`."""
    found = 0
    for span in range(len(first)):
        prefetch(word, first[min(span + ROWS_AHEAD, len(first) - 1)])
        key, cased = EMPTY, EMPTY
        previous = length = words = traits = 0
        for token in range(first[span], last[span]):
            w, before = np.uint64(word[token]), key
            is_word, own = word_length[w] > 0, word_traits[w]
            key = join(key, previous, word_key[w], scale[w], own)  # punctuation leaves it as it is
            cased = join(cased, previous, word_cased[w], scale[w], own)
            previous = either(is_word, own, previous)
            length, words, traits = length + word_length[w], words + is_word, traits | own
            if len(prefixes) and is_word:
                prefixes[found], prefixes[found + 1] = before, stem[w] + (key - word_key[w]) * _INVERSE_BASE
                found += 2
        hashes[0, span], hashes[1, span] = key, cased
        sizes[0, span], sizes[1, span], sizes[2, span] = length, words, traits


def span_keys(word: Array, keys: Keys, first: Array, last: Array, *, with_prefixes: bool = False) -> SpanKeys:
    """The keys of tokens `first[i]:last[i]`. Prefixes are only for spans that do not overlap, and may be `EMPTY`."""
    hashes, sizes = np.empty((2, len(first)), np.uint64), np.empty((3, len(first)), np.int32)
    prefixes = np.zeros(2 * len(word) * with_prefixes, np.uint64)
    key, cased, scale, length, traits, _, stem = keys
    _span_keys(word, first, last, key, cased, scale, length, traits, stem, hashes, sizes, prefixes)
    return SpanKeys(hashes[0], hashes[1], sizes[0], sizes[1], sizes[2], prefixes)


_INVERSE_BASE = np.uint64(pow(int(BASE), -1, 2**64))
