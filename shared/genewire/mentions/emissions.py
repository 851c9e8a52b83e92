"""Adds up the CRF's weights for each token's features, all labels at once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from genewire.mentions.position_features import (
    COMMON,
    RARE_BUCKET,
    RARE_ROWS,
    RARE_TOKEN,
    Context,
    PositionTemplate,
    bias_bucket,
    common_buckets,
    context,
    is_active,
    rare_buckets,
    template_bits,
)
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.tag_scheme import Labels
from genewire.mentions.word_features import REACH, WINDOW
from genewire.numeric.hashing import HashTable, frozen
from genewire.numeric.instructions import count_bits
from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.lanes import lane_count, load, plus, store, width_of
from genewire.numeric.ragged import Array

_BLOCK = 512
_RARE_PER_BLOCK = _BLOCK * len(PositionTemplate)
_ENTRY_BUCKETS = 32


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
    top = _ENTRY_BUCKETS - 1
    for at in range(np.uint64(count)):
        bucket = np.uint32(buckets[at])
        entry = directory[bucket // _ENTRY_BUCKETS]
        below = np.int32(entry << (top - (bucket & top)))  # this bucket's bit, as the sign, and those before it
        buckets[at] = ((entry >> _ENTRY_BUCKETS) + count_bits(below)) & (below >> top)


@inlined
def _scores_per_word(labels: Labels) -> int:
    """Room for each offset's labels, and for the spare lanes of the last."""
    size: int = (WINDOW - 1) * len(labels) + lane_count(labels)
    return size


@kernel
def _word_scores(of_word: Array, weights: _Weights, near: Array, far: Array, here: Array, labels: Labels) -> Array:
    """Each word's scores by offset and label. `near`, `far` and `here` list the templates by reach."""
    directory, around, own, _ = weights
    step, per_word = len(labels), _scores_per_word(labels)
    scores = np.empty((len(of_word), per_word), np.float32)
    for block in range(0, len(of_word), _BLOCK):
        rows = of_word[block : block + _BLOCK].copy()
        _to_rows(directory, rows.ravel(), rows.size)
        for w in range(len(rows)):
            far_before = before = centre = after = far_after = load(own, 0, labels)
            for template in far:
                middle = (rows[w, template] * WINDOW + REACH) * step
                far_before = plus(far_before, load(around, middle - REACH * step, labels))
                far_after = plus(far_after, load(around, middle + REACH * step, labels))
            for template in near:
                middle = (rows[w, template] * WINDOW + REACH) * step
                before = plus(before, load(around, middle - step, labels))
                centre = plus(centre, load(around, middle, labels))
                after = plus(after, load(around, middle + step, labels))
            for template in here:
                centre = plus(centre, load(own, rows[w, template] * lane_count(labels), labels))
            # Each overwrites the spare lanes of the one before.
            for offset, lanes in enumerate((far_before, before, centre, after, far_after)):
                store(scores, (block + w) * per_word + offset * step, lanes)
    return scores


@kernel
def _emissions(known: Context, word_scores: Array, weights: _Weights, active: int, labels: Labels) -> Array:
    """`active` has a bit for each position template that counts."""
    directory, _, own, bias = weights
    word, offsets, width, per_word = known.word, known.offsets, lane_count(labels), _scores_per_word(labels)
    emissions = np.empty((len(word), width), np.float32)
    rare = np.empty((RARE_ROWS, _RARE_PER_BLOCK), np.int32)
    common = np.empty((_BLOCK, len(COMMON)), np.int32)
    flat_common = common.ravel()
    biases = np.array([bias_bucket(False), bias_bucket(True)], np.int32)
    _to_rows(directory, biases, len(biases))
    later = plus(load(bias, 0, labels), load(own, biases[0] * width, labels))
    opening = plus(load(bias, 0, labels), load(own, biases[1] * width, labels))
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1]
        for since in range(first, last, _BLOCK):
            until = min(since + _BLOCK, last)
            common_buckets(known, first, last, since, until, common)
            count = rare_buckets(known, first, last, since, until, active, rare)
            _to_rows(directory, flat_common, (until - since) * len(COMMON))
            _to_rows(directory, rare[RARE_BUCKET], count)
            for at in range(len(COMMON)):
                if not is_active(active, COMMON[at]):
                    for row in range(_BLOCK):
                        common[row, at] = 0
            for t in range(since, until):
                lanes, inner = opening if t == first else later, first + REACH <= t < last - REACH
                for offset in range(WINDOW):
                    other = t + offset - REACH
                    if inner or first <= other < last:
                        place = word[np.uint64(other)] * per_word + offset * len(labels)
                        lanes = plus(lanes, load(word_scores, place, labels))
                for at in range(len(COMMON)):
                    lanes = plus(lanes, load(own, common[np.uint64(t - since), at] * width, labels))
                store(emissions, t * width, lanes)
            for at in range(count):
                place, weight = rare[RARE_TOKEN, at] * width, load(own, rare[RARE_BUCKET, at] * width, labels)
                store(emissions, place, plus(load(emissions, place, labels), weight))
    return emissions


def _directory(rows: Array) -> Array:
    """`rows` has each bucket's row of weights, or 0. Rows are in order of bucket."""
    bits = np.packbits(rows > 0, bitorder="little").view("<u4")
    counts = np.bitwise_count(bits).astype(np.int64)
    return frozen((counts.cumsum() - counts) << _ENTRY_BUCKETS | bits)


class Emitter:
    def __init__(self, arrays: Mapping[str, Array], clusters: HashTable) -> None:
        self._clusters = clusters
        around, labels = arrays["weights"], len(arrays["bias"])
        spare = np.zeros(width_of(labels), np.float32)
        own = np.pad(around[:, REACH * labels : (REACH + 1) * labels], ((0, 0), (0, len(spare) - labels)))
        self._weights = _Weights(
            directory=_directory(arrays["rows"]),
            around=frozen(np.append(around, spare)),
            own=frozen(own.ravel()),
            bias=frozen(np.append(arrays["bias"], spare)),
        )
        self._labels = tuple(range(labels))
        offsets = arrays["word_active"].sum(axis=1)
        near, far, here = offsets > 1, offsets == WINDOW, offsets == 1
        self._templates = [wanted.nonzero()[0].astype(np.uint8) for wanted in (near, far, here)]
        self._active = template_bits(arrays["position_active"])

    def emissions(self, reading: Reading, listed: Listed) -> Array:
        """(tokens, lanes): a score for each label."""
        known = context(reading, listed, self._clusters)
        near, far, here = self._templates
        scores = _word_scores(known.of_word, self._weights, near, far, here, self._labels)
        return _emissions(known, scores, self._weights, self._active, self._labels)
