"""A name's key: the hash of its spelling without case or joining marks, Greek letters as Roman, numerals as digits.

IL-4 and IL4 have one key, and so have PKC-alpha, PKCα and PKCA. British spellings become American.
A span's key is put together from its words' keys.
"""

from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import BASE, EMPTY, ONE, extend
from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.ragged import Array, total_size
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
_OPENINGS = np.zeros((256, 256), bool)
_OPENINGS[LOWERED[_REWRITES[:, 0, 0]], LOWERED[_REWRITES[:, 0, 1]]] = True

STARTS_WITH_DIGIT, ENDS_WITH_DIGIT, HAS_DIGIT, HAS_UPPER, INNER_UPPER, HAS_LOWER, HAS_GREEK = (1 << i for i in range(7))
CASE = HAS_UPPER | INNER_UPPER | HAS_LOWER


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
def _rewrite_at(letters: Array, first: int, at: int, end: int) -> int:
    """Which rewrite applies at this place in a word, or -1."""
    found = -1
    if _OPENINGS[LOWERED[letters[at]], LOWERED[letters[at + 1]] if at + 1 < end else 0]:
        for rule in range(len(_REWRITES)):
            size, whole = _LENGTHS[rule, 0], rule >= _FIRST_WHOLE_WORD
            same = (at == first and at + size == end) if whole else at + size <= end
            for i in range(size):
                same = same and _REWRITES[rule, 0, i] == (letters[at + i] if whole else LOWERED[letters[at + i]])
            if same:
                found = rule
    return found


@kernel
def _word_keys(letters: Array, offsets: Array, hashes: Array, sizes: Array) -> None:
    """Fills hashes (5, words) with key, cased, scale, lowered and stem, and sizes (2, words) with length and traits."""
    for word in range(len(offsets) - 1):
        first, end = offsets[word], offsets[word + 1]
        key, cased, scale, lowered, stem = EMPTY, EMPTY, ONE, EMPTY, EMPTY
        length = traits = 0
        at = first if IS_ALNUM[letters[first]] else end
        while at < end:
            rule = _rewrite_at(letters, first, at, end)
            for i in range(_LENGTHS[rule, 1] if rule >= 0 else 1):
                letter = _REWRITES[rule, 1, i] if rule >= 0 else letters[at]
                stem, key, cased, scale = key, extend(key, LOWERED[letter]), extend(cased, letter), scale * BASE
                traits &= ~ENDS_WITH_DIGIT
                if IS_DIGIT[letter]:
                    traits |= HAS_DIGIT | ENDS_WITH_DIGIT | (STARTS_WITH_DIGIT if length == 0 else 0)
                elif IS_UPPER[letter]:
                    traits |= HAS_UPPER | (INNER_UPPER if length else 0)
                elif IS_LOWER[letter]:
                    traits |= HAS_GREEK if rule >= 0 and _LENGTHS[rule, 1] == 1 else HAS_LOWER
                length += 1
            at += _LENGTHS[rule, 0] if rule >= 0 else 1
        for at in range(first, end):
            lowered = extend(lowered, LOWERED[letters[at]])
        hashes[0, word], hashes[1, word], hashes[2, word], hashes[3, word], hashes[4, word] = (
            key,
            cased,
            scale,
            lowered,
            stem,
        )
        sizes[0, word], sizes[1, word] = length, traits


def word_keys(letters: Array, offsets: Array) -> Keys:
    hashes = np.empty((5, len(offsets) - 1), np.uint64)
    sizes = np.empty((2, len(offsets) - 1), np.int32)
    _word_keys(letters, offsets, hashes, sizes)
    return Keys(hashes[0], hashes[1], hashes[2], sizes[0], sizes[1], hashes[3], hashes[4])


@inlined
def join(hashed: np.uint64, traits: int, word_hash: np.uint64, word_scale: np.uint64, word_traits: int) -> np.uint64:
    """Add a word to a key whose last word had `traits`. Numbers stay apart: 1-2 is not 12."""
    if traits & ENDS_WITH_DIGIT and word_traits & STARTS_WITH_DIGIT:
        hashed = extend(hashed, _FULL_STOP)
    return hashed * word_scale + word_hash


class SpanKeys(NamedTuple):
    """One row per span."""

    key: Array
    cased: Array
    length: Array
    words: Array
    """Punctuation is not counted."""
    traits: Array
    prefixes: Array
    """Not by span: the key so far after each word but the last, and before the last character of each."""


@kernel
def span_keys(word: Array, keys: Keys, first: Array, last: Array) -> SpanKeys:
    """The keys of tokens `first[i]:last[i]`."""
    hashes = np.zeros((2, len(first)), np.uint64)
    sizes = np.zeros((3, len(first)), np.int32)
    prefixes = np.empty(2 * total_size(first, last), np.uint64)
    found = 0
    for span in range(len(first)):
        key, cased, previous = EMPTY, EMPTY, 0
        for token in range(first[span], last[span]):
            w = word[token]
            if keys.length[w]:
                traits = keys.traits[w]
                prefixes[found] = key
                key = join(key, previous, keys.key[w], keys.scale[w], traits)
                prefixes[found + 1] = keys.stem[w] + (key - keys.key[w]) * _INVERSE_BASE
                found += 2
                cased = join(cased, previous, keys.cased[w], keys.scale[w], traits)
                previous = traits
                sizes[0, span] += keys.length[w]
                sizes[1, span] += 1
                sizes[2, span] |= traits
        hashes[0, span], hashes[1, span] = key, cased
    return SpanKeys(hashes[0], hashes[1], sizes[0], sizes[1], sizes[2], prefixes[:found])


_INVERSE_BASE = np.uint64(pow(int(BASE), -1, 2**64))
