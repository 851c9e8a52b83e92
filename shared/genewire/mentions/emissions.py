"""Adds up the CRF's weights for each token's features, all labels at once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from genewire.mentions.position_features import (
    COMMON,
    RARE_ROWS,
    Context,
    bias_bucket,
    common_buckets,
    context,
    rare_buckets,
    template_bits,
)
from genewire.mentions.reading import Reading
from genewire.mentions.word_features import POSITION_COLUMNS, REACH, WINDOW
from genewire.numeric.hashing import HashTable, frozen
from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.lanes import WIDTH, count_bits, load, plus, store
from genewire.numeric.ragged import Array

LABELS = ("outside", "begin gene", "continue gene", "begin family", "continue family")
_N = len(LABELS)
_ROW = WINDOW * _N
_PADDED_ROW = 32
_BLOCK = 512


class _Weights(NamedTuple):
    directory: Array
    """For each 32 buckets: a bit for each that has weights, and above those bits the rows before them."""
    around: Array
    """For each row, a score for each offset and label. Row 0 is zeros."""
    own: Array
    """The same for a token's own offset alone, which is all that most templates have."""
    bias: Array
    """Rules out the labels that the training corpus never had."""


@inlined
def _to_rows(directory: Array, buckets: Array, count: int | np.integer) -> None:
    """In place, and in a loop of its own so that the cache misses overlap."""
    for at in range(np.uint64(count)):
        entry, bit = directory[np.uint32(buckets[at]) >> 5], buckets[at] & 31
        below = np.int32(entry << (31 - bit))  # this bucket's bit, as the sign, and those before it
        buckets[at] = ((entry >> 32) + count_bits(below)) & (below >> 31)


@kernel
def _word_scores(of_word: Array, weights: _Weights, near: Array, far: Array, here: Array) -> Array:
    """Each word's scores by offset and label. The last three list the templates by reach."""
    directory, around, own, _ = weights
    scores = np.empty((len(of_word), _PADDED_ROW), np.float32)
    for block in range(0, len(of_word), _BLOCK):
        rows = of_word[block : block + _BLOCK].copy()
        _to_rows(directory, rows.ravel(), rows.size)
        for w in range(len(rows)):
            a = b = c = d = e = load(own, 0)
            for template in far:
                at = rows[w, template] * _ROW
                a, e = plus(a, load(around, at)), plus(e, load(around, at + 4 * _N))
            for template in near:
                at = rows[w, template] * _ROW
                b, c = plus(b, load(around, at + _N)), plus(c, load(around, at + 2 * _N))
                d = plus(d, load(around, at + 3 * _N))
            for template in here:
                c = plus(c, load(own, rows[w, template] * WIDTH))
            for offset, lanes in enumerate((a, b, c, d, e)):  # each overwrites the spare lanes of the one before
                store(scores, (block + w) * _PADDED_ROW + offset * _N, lanes)
    return scores


@kernel
def _emissions(known: Context, word_scores: Array, weights: _Weights, active: int) -> Array:
    """`active` has a bit for each position template that counts."""
    directory, _, own, bias = weights
    word, offsets = known.word, known.offsets
    emissions = np.empty((len(word), WIDTH), np.float32)
    rare, common = np.empty((RARE_ROWS, _BLOCK * POSITION_COLUMNS), np.int32), np.empty((_BLOCK, len(COMMON)), np.int32)
    flat_common, biases = common.ravel(), np.array([bias_bucket(False), bias_bucket(True)], np.int32)
    _to_rows(directory, biases, 2)
    later, opening = (
        plus(load(bias, 0), load(own, biases[0] * WIDTH)),
        plus(load(bias, 0), load(own, biases[1] * WIDTH)),
    )
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1]
        for since in range(first, last, _BLOCK):
            until = min(since + _BLOCK, last)
            common_buckets(known, first, last, since, until, common)
            count = rare_buckets(known, first, last, since, until, active, rare)
            _to_rows(directory, flat_common, (until - since) * len(COMMON))
            _to_rows(directory, rare[1], count)
            for at in range(len(COMMON)):
                if not active >> COMMON[at] & 1:
                    common[:, at] = 0
            for t in range(since, until):
                lanes, inner = opening if t == first else later, first + REACH <= t < last - REACH
                for offset in range(WINDOW):
                    other = t + offset - REACH
                    if inner or first <= other < last:
                        lanes = plus(lanes, load(word_scores, word[np.uint64(other)] * _PADDED_ROW + offset * _N))
                for at in range(len(COMMON)):
                    lanes = plus(lanes, load(own, common[np.uint64(t - since), at] * WIDTH))
                store(emissions, t * WIDTH, lanes)
            for at in range(count):
                place = rare[0, at] * WIDTH
                store(emissions, place, plus(load(emissions, place), load(own, rare[1, at] * WIDTH)))
    return emissions


def _padded(values: Array) -> Array:
    return frozen(np.append(values, np.zeros(WIDTH, np.float32)))


class Emitter:
    def __init__(self, arrays: Mapping[str, Array], clusters: HashTable) -> None:
        self._clusters = clusters
        bits = np.packbits(arrays["rows"] > 0, bitorder="little").view("<u4")  # rows are in order of bucket
        counts = np.bitwise_count(bits).astype(np.int64)
        around = arrays["weights"]
        own = np.pad(around[:, REACH * _N : (REACH + 1) * _N], ((0, 0), (0, WIDTH - _N)))
        directory = frozen((counts.cumsum() - counts) << 32 | bits)
        self._weights = _Weights(directory, _padded(around), frozen(own.ravel()), _padded(arrays["bias"]))
        reach = arrays["word_active"].sum(axis=1)
        self._templates = [wanted.nonzero()[0].astype(np.uint8) for wanted in (reach > 1, reach == WINDOW, reach == 1)]
        self._active = template_bits(arrays["position_active"])

    def emissions(self, reading: Reading) -> Array:
        """(tokens, WIDTH): a score for each label, and then lanes that mean nothing."""
        known = context(reading, self._clusters)
        scores = _word_scores(known.of_word, self._weights, *self._templates)
        return _emissions(known, scores, self._weights, self._active)
