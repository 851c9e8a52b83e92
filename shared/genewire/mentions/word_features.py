"""The CRF's word features, for training and decoding alike. A feature is a bucket: a hash of template and value.

A word feature depends on one word, and counts for the tokens at some offsets from it. A position feature (see
`position_features`) counts for its own token. Bucket 0 means that a template has no value.
"""

from typing import NamedTuple

import numpy as np

from genewire.mentions.reading import Listed, Reading
from genewire.numeric.hashing import EMPTY, HashTable, extend, slot
from genewire.numeric.instructions import either
from genewire.numeric.kernels import Number, in_place, inlined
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
_NUMBERLESS = np.where(IS_DIGIT, _DIGIT, LOWERED)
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
def bucket_of(template: int, first: Number, second: Number) -> np.int64:
    return slot(extend(extend(extend(extend(EMPTY, template + 1), first), second), 0), BITS)


@inlined
def _hash(letters: Array, start: int, end: int) -> np.uint64:
    hashed = EMPTY
    for at in range(start, end):
        hashed = extend(hashed, LOWERED[letters[np.uint64(at)]])
    return hashed


class Spelling(NamedTuple):
    """What each word's letters say, whatever the model."""

    buckets: Array
    """(words, the templates before the clusters')"""
    shape: Array
    """The hash of each word's shape."""


@in_place
def _fill_spelling(letters: Array, offsets: Array, out: Array, shapes: Array) -> None:
    for w in range(len(out)):
        start, end = offsets[w], offsets[w + 1]
        size, upper, lower, digits, previous = end - start, 0, 0, 0, -1
        cased, shape, long_shape, numberless = EMPTY, EMPTY, EMPTY, EMPTY
        for at in range(start, end):
            letter = int(letters[np.uint64(at)])
            upper, lower, digits = upper + IS_UPPER[letter], lower + IS_LOWER[letter], digits + IS_DIGIT[letter]
            kind = int(_SHAPES[letter])
            cased = extend(cased, letter)
            shape = either(kind != previous, extend(shape, kind), shape)
            long_shape = either(at < start + _LONG_SHAPE, extend(long_shape, kind), long_shape)
            is_repeated = (kind == _DIGIT) & (previous == _DIGIT)
            numberless = either(is_repeated, numberless, extend(numberless, _NUMBERLESS[letter]))
            previous = kind
        initial = IS_UPPER[letters[start]]
        orthography = (
            initial & (lower == size - 1) & (size > 1), upper == size, (upper > initial) & (lower > 0), digits > 0,
            digits == size, (digits > 0) & (digits < size), initial & (size == 1), size == 1,
            not IS_ALNUM[letters[start]],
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
        shapes[w] = shape


def spelling(reading: Reading) -> Spelling:
    tokens, words = reading.tokens, len(reading.english)
    found = Spelling(np.zeros((words, _FACTS), np.int32), np.empty(words, np.uint64))
    _fill_spelling(tokens.letters, tokens.letter_offsets, *found)
    return found


@in_place
def _fill_features(
    spelt: Spelling, cluster: Array, english: Array, weight: Array, kind: Array, fame: Array, out: Array
) -> None:
    """`weight` is the word's in long names. `kind` and `fame` are those of the word as a name."""
    for w in range(len(out)):
        for template in range(_FACTS):
            out[w, template] = spelt.buckets[w, template]
        for i in range(_CLUSTER_SIZES):
            out[w, _FACTS + i] = bucket_of(_FACTS + i, cluster[w, i], either(cluster[w, i] == 0, spelt.shape[w], EMPTY))
        classes = np.int64(english[w]), np.int64(np.ceil(weight[w] / 2)), 2 * kind[w] + (fame[w] > _FAMOUS)
        for template, value in enumerate(classes, _FACTS + _CLUSTER_SIZES):
            out[w, template] = bucket_of(template, value, spelt.shape[w])


def cluster_keys(keys: Keys) -> Array:
    """Case is ignored in a word's first letter only: "Light" is "light", but "eGFR" is not "EGFR"."""
    return np.where(keys.traits & INNER_UPPER, keys.cased, keys.lowered)


def _common_facts(reading: Reading) -> tuple[Array, Array]:
    """Each word's key among the clusters, and its class as English."""
    keys = reading.tokens.keys
    return cluster_keys(keys), 2 * np.minimum(keys.length, _LONG_WORD) + reading.english


def word_features(reading: Reading, listed: Listed, clusters: HashTable) -> Array:
    """(words, word templates)"""
    (lexicon, row, _), spelt, (cluster_key, english) = listed, reading.once(spelling), reading.once(_common_facts)
    cluster = clusters.get("clusters", cluster_key)
    weight = lexicon.fuzzy.terms.get("weight", reading.tokens.keys.key)
    features = np.empty((len(row), WORD_COLUMNS), np.int32)
    _fill_features(spelt, cluster, english, weight, lexicon.kind(row), lexicon.fame(row), features)
    return features
