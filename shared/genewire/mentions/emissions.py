"""Adds up the CRF's weights for each token's features, all labels at once."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from genewire.mentions.position_features import COMMON, bias_buckets, context, template_bits
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.tag_scheme import Labels
from genewire.mentions.word_features import REACH, WINDOW
from genewire.numeric.arrays import release
from genewire.numeric.hashing import HashTable, frozen
from genewire.numeric.instructions import count_bits, prefetch
from genewire.numeric.kernels import in_place
from genewire.numeric.lanes import lane_count, lined_up, load, plus, store, width_of
from genewire.numeric.ragged import Array

_STRETCH = 8192
"""Texts are scored about so many tokens at a time, so that their features stay in the cache."""
_BLOCK = 512
_WORDS_AHEAD = 4
_ENTRY_BUCKETS = 32
_FAR_BEFORE, _BEFORE, _CENTRE, _AFTER, _FAR_AFTER = range(WINDOW)
"""The offsets: where a word lies from the token that it scores."""


class _Weights(NamedTuple):
    around: Array
    """For each row, a score for each offset and label. Row 0 is zeros."""
    own: Array
    """The same for a token's own offset alone, which is all that most templates have."""
    biases: Array
    """The lanes of a text's first token, and of any other. They rule out the labels that the corpus never had."""


class _Templates(NamedTuple):
    """The word templates that count, by reach."""

    near: Array
    far: Array
    here: Array


@in_place
def _fill_rows(directory: Array, buckets: Array, entries: Array, rows: Array) -> None:
    """`entries` is room for a block's. With those fetched first, the rest can be done for many buckets at once."""
    top = _ENTRY_BUCKETS - 1
    for first in range(0, len(buckets), len(entries)):
        block, found = buckets[first : first + len(entries)], rows[first:]
        for at in range(len(block)):
            entries[at] = directory[np.uint32(block[at]) // _ENTRY_BUCKETS]
        for at in range(len(block)):
            below = np.int32(entries[at] << (top - (block[at] & top)))  # its bit, as the sign, and those before it
            found[at] = ((entries[at] >> _ENTRY_BUCKETS) + count_bits(below)) & (below >> top)


@in_place
def _fill_word_scores(rows: Array, weights: _Weights, templates: _Templates, labels: Labels, scores: Array) -> None:
    """Each word's scores by offset and label, from its row for each template."""
    (around, own, _), (near, far, here) = weights, templates
    step, width, per_word = len(labels), lane_count(labels), scores.shape[1]
    for w in range(len(rows)):
        coming = min(w + _WORDS_AHEAD, len(rows) - 1)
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
            prefetch(around, rows[coming, template] * WINDOW * step)
            prefetch(around, (rows[coming, template] + 1) * WINDOW * step - 1)
        for template in here:
            centre = plus(centre, load(own, rows[w, template] * width, labels))
            prefetch(own, rows[coming, template] * width)
        # Each overwrites the spare lanes of the one before.
        for offset, lanes in enumerate((far_before, before, centre, after, far_after)):
            store(scores, w * per_word + offset * step, lanes)


@in_place
def _fill_emissions(
    word: Array, offsets: Array, scores: Array, common: Array, weights: _Weights, labels: Labels, emissions: Array
) -> None:
    """From the words' scores, whose last row is zeros, and the `common` rows of the tokens from `offsets[0]` on.

    Each word adds to the sums of the five tokens around it, which are named by where they lie from it. The earliest
    is then complete, and the others move up by one.
    """
    step, width, per_word, origin = len(labels), lane_count(labels), scores.shape[1], offsets[0]
    opening, later = load(weights.biases, 0, labels), load(weights.biases, width, labels)
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1]
        far_before = before = after = later
        centre = opening
        for t in range(first, last + REACH):
            place = (word[np.uint64(t)] if t < last else len(scores) - 1) * per_word
            lanes = plus(far_before, load(scores, place + _FAR_AFTER * step, labels))
            far_before = plus(before, load(scores, place + _AFTER * step, labels))
            before = plus(centre, load(scores, place + _CENTRE * step, labels))
            centre = plus(after, load(scores, place + _BEFORE * step, labels))
            after = plus(later, load(scores, place + _FAR_BEFORE * step, labels))
            if t - REACH >= first:
                row = np.uint64(t - REACH - origin)
                for at in range(len(COMMON)):
                    lanes = plus(lanes, load(weights.own, common[row, at] * width, labels))
                store(emissions, (t - REACH) * width, lanes)


@in_place
def _add_rare(token: Array, rows: Array, own: Array, labels: Labels, emissions: Array) -> None:
    width = lane_count(labels)
    for at in range(len(token)):
        place = token[at] * width
        store(emissions, place, plus(load(emissions, place, labels), load(own, rows[at] * width, labels)))


def _directory(rows: Array) -> Array:
    """For each 32 buckets: a bit for each that has weights, and above those bits the rows before them.

    `rows` has each bucket's row of weights, or 0. Rows are in order of bucket.
    """
    bits = np.packbits(rows > 0, bitorder="little").view("<u4")
    counts = np.bitwise_count(bits).astype(np.int64)
    return frozen((counts.cumsum() - counts) << _ENTRY_BUCKETS | bits)


def _stretches(offsets: Array) -> Iterable[tuple[int, int]]:
    """Ranges of texts."""
    firsts = offsets.searchsorted(np.arange(_STRETCH, offsets.item(-1), _STRETCH))
    return pairwise([0, *firsts.tolist(), len(offsets) - 1])


class Emitter:
    def __init__(self, arrays: Mapping[str, Array], clusters: HashTable) -> None:
        self._clusters, self._directory = clusters, _directory(arrays["rows"])
        around, labels, is_active = arrays["weights"], len(arrays["bias"]), arrays["position_active"]
        self._labels, self._width = tuple(range(labels)), width_of(labels)
        spare = (0, self._width - labels)
        own = lined_up(len(around), self._width)
        own[:, :labels], own[:, labels:] = around[:, REACH * labels : (REACH + 1) * labels], 0
        biases = np.pad(arrays["bias"], spare) + own[self._rows(np.array(bias_buckets(), np.int32))]
        self._weights = _Weights(frozen(np.pad(around.ravel(), spare)), frozen(own.ravel()), frozen(biases))
        offsets = arrays["word_active"].sum(axis=1)
        reaches = offsets > 1, offsets == WINDOW, offsets == 1
        self._templates = _Templates(*(wanted.nonzero()[0].astype(np.uint8) for wanted in reaches))
        self._active = template_bits(is_active)
        self._idle = [at for at, template in enumerate(COMMON) if not is_active[template]]
        release(arrays["rows"])
        release(around)

    def _rows(self, buckets: Array) -> Array:
        """Each bucket's row of weights."""
        rows = np.empty(buckets.shape, np.uint32)
        _fill_rows(self._directory, buckets.ravel(), np.empty(_BLOCK, np.int64), rows.ravel())
        return rows

    def _word_scores(self, of_word: Array) -> Array:
        """A row for each word, and one of zeros. It has each offset's labels, and the spare lanes of the last."""
        scores = np.empty((len(of_word) + 1, (WINDOW - 1) * len(self._labels) + self._width), np.float32)
        scores[-1] = 0
        _fill_word_scores(self._rows(of_word), self._weights, self._templates, self._labels, scores)
        return scores

    def emissions(self, reading: Reading, listed: Listed) -> Array:
        """(tokens, lanes): a score for each label."""
        known, weights, labels = context(reading, listed, self._clusters), self._weights, self._labels
        scores, emissions = self._word_scores(known.of_word), lined_up(len(known.word), self._width)
        for first, last in _stretches(known.offsets):
            offsets = known.offsets[first : last + 1]
            common = self._rows(known.surroundings.common[offsets[0] : offsets[-1]])
            for at in self._idle:
                common[:, at] = 0
            _fill_emissions(known.word, offsets, scores, common, weights, labels, emissions)
            token, buckets = known.rare(first, last, self._active)
            _add_rare(token, self._rows(buckets), weights.own, labels, emissions)
        return emissions
