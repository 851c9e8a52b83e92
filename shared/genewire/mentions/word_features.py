"""The CRF's word features, for training and decoding alike. A feature is a bucket: a hash of template and value.

A word feature depends on one word, and counts for the tokens at some offsets from it. A position feature (see
`position_features`) counts for its own token. Bucket 0 means that a template has no value.
"""

import numpy as np

from genewire.mentions.reading import Listed, Reading
from genewire.numeric.hashing import EMPTY, HashTable, extend, slot
from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.ragged import Array
from genewire.text.characters import IS_ALNUM, IS_DIGIT, IS_LOWER, IS_UPPER, LOWERED
from genewire.text.keys import INNER_UPPER, Keys

BITS = 22
REACH = 2
WINDOW = 2 * REACH + 1
_TRIGRAMS = 10
_SHAPES = np.select((IS_UPPER, IS_LOWER, IS_DIGIT), list(b"Aa0"), np.arange(256))
_HERE, _NEAR, _FAR = range(REACH + 1)
_DIGIT = ord("0")
_LONG_SHAPE = 8
_AFFIX_LENGTHS = (2, 3, 4)
_CLUSTER_SIZES = 3
_LONG_WORD = 7
_FAMOUS = 5

# How far each template reaches, in the order in which the kernels fill them.
_ORTHOGRAPHIC = ["CAPITALIZED", "ALLCAPS", "MIXEDCAPS", "CONTAINSDIGITS", "ALLDIGITS", "ALPHANUMERIC", "LONELYINITIAL"]
_ORTHOGRAPHIC += ["SINGLECHAR", "PUNC"]
WORD_TEMPLATES = {
    **dict.fromkeys(_ORTHOGRAPHIC, _HERE),
    "word": _FAR,
    "cased": _HERE,
    "shape": _FAR,
    "long shape": _HERE,
    "without numbers": _NEAR,
    "prefix 2": _HERE,
    "suffix 2": _HERE,
    "prefix 3": _HERE,
    "suffix 3": _NEAR,
    "prefix 4": _HERE,
    "suffix 4": _HERE,
    **{f"trigram {i}": _HERE for i in range(_TRIGRAMS)},
    "coarse cluster": _FAR,
    "cluster": _NEAR,
    "fine cluster": _NEAR,
    "english": _HERE,
    "in long names": _NEAR,
    "is a name": _NEAR,
}
WORD_COLUMNS = len(WORD_TEMPLATES)
WORD, SHAPE, _PREFIX, _TRIGRAM, _FACTS, CLUSTER = (
    list(WORD_TEMPLATES).index(name) for name in ("word", "shape", "prefix 2", "trigram 0", "coarse cluster", "cluster")
)


@inlined
def bucket_of(template: int, first: int | np.integer, second: int | np.integer) -> np.int64:
    return slot(extend(extend(extend(extend(EMPTY, template + 1), first), second), 0), BITS)


@inlined
def _hash(letters: Array, start: int, end: int) -> np.uint64:
    hashed = EMPTY
    for at in range(start, end):
        hashed = extend(hashed, LOWERED[letters[np.uint64(at)]])
    return hashed


@kernel
def _word_features(letters: Array, offsets: Array, facts: Array) -> Array:
    """`facts` (6, words) holds three clusters and three lexicon classes."""
    out = np.zeros((facts.shape[1], WORD_COLUMNS), np.int32)
    for w in range(len(out)):
        start, end = offsets[w], offsets[w + 1]
        size, upper, lower, digits, previous = end - start, 0, 0, 0, -1
        cased, shape, long_shape, numberless = EMPTY, EMPTY, EMPTY, EMPTY
        for at in range(start, end):
            letter = int(letters[np.uint64(at)])
            upper, lower, digits = upper + IS_UPPER[letter], lower + IS_LOWER[letter], digits + IS_DIGIT[letter]
            kind = int(_SHAPES[letter])
            cased = extend(cased, letter)
            if kind != previous:
                shape = extend(shape, kind)
            if at < start + _LONG_SHAPE:
                long_shape = extend(long_shape, kind)
            if kind != _DIGIT or previous != _DIGIT:
                numberless = extend(numberless, _DIGIT if kind == _DIGIT else int(LOWERED[letter]))
            previous = kind
        initial = IS_UPPER[letters[start]]
        orthography = (
            initial and lower == size - 1 and size > 1, upper == size, upper > initial and lower > 0, digits > 0,
            digits == size, 0 < digits < size, initial and size == 1, size == 1, not IS_ALNUM[letters[start]],
        )  # fmt: skip
        for template in range(WORD):
            out[w, template] = bucket_of(template, 0, 0) * orthography[template]
        for i, value in enumerate((_hash(letters, start, end), cased, shape, long_shape, numberless)):
            out[w, WORD + i] = bucket_of(WORD + i, value, 0)
        for i, length in enumerate(_AFFIX_LENGTHS):
            if length >= size:
                break
            template = _PREFIX + 2 * i  # and the suffix's follows it
            out[w, template] = bucket_of(template, _hash(letters, start, start + length), 0)
            out[w, template + 1] = bucket_of(template + 1, _hash(letters, end - length, end), 0)
        for i in range(min(size - 4, _TRIGRAMS)):
            out[w, _TRIGRAM + i] = bucket_of(_TRIGRAM, _hash(letters, end - 4 - i, end - 1 - i), 0)
        for i in range(WORD_COLUMNS - _FACTS):
            out[w, _FACTS + i] = bucket_of(
                _FACTS + i, facts[i, w], shape if i >= _CLUSTER_SIZES or not facts[i, w] else EMPTY
            )
    return out


def cluster_keys(keys: Keys) -> Array:
    """Case is ignored in a word's first letter only: "Light" is "light", but "eGFR" is not "EGFR"."""
    return np.where(keys.traits & INNER_UPPER, keys.cased, keys.lowered)


def word_features(reading: Reading, listed: Listed, clusters: HashTable) -> Array:
    """(words, word templates)"""
    tokens, keys, (lexicon, row, _) = reading.tokens, reading.tokens.keys, listed
    coarse, medium, fine = clusters.get("clusters", cluster_keys(keys)).T
    english = 2 * np.minimum(keys.length, _LONG_WORD) + reading.english
    in_long_names = np.ceil(lexicon.fuzzy.terms.get("weight", keys.key) / 2)
    is_a_name = 2 * lexicon.kind(row) + (lexicon.fame(row) > _FAMOUS)
    facts = np.array((coarse, medium, fine, english, in_long_names, is_a_name), np.int32)
    return _word_features(tokens.letters, tokens.letter_offsets, facts)
