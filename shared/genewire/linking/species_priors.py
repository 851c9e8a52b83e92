"""Which species an article is about, judged by its other words: "knockout" suggests mice, and "biopsies" people."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from genewire.mentions.organisms import Organisms
from genewire.mentions.reading import Reading
from genewire.numeric.hashing import slot
from genewire.numeric.instructions import prefetch
from genewire.numeric.kernels import in_place
from genewire.numeric.ragged import Array, Floats, Rows, positions, ranges

BITS = 18
_BYTE = np.uint64(8)
NAMED, ANNOTATED = "prior", "annotated_prior"
"""One is learnt from the species that articles name, the other from those of the genes in annotated corpora."""
ANY_OTHER = 0
"""The class of the species that had too few articles for one of their own."""


class Buckets(NamedTuple):
    """Some articles' distinct words, hashed."""

    offsets: Array
    bucket: Array
    weights: Array
    """Of each word of each article."""


@in_place
def _distinct_buckets(
    word: Array, offsets: Array, hashes: Array, length: Array, left_out: Array, articles: Array, ends: Array,
    found: Array, seen: Array,
) -> None:  # fmt: skip
    """Fills `found` with the buckets, and `ends` with their offsets. `seen` has a clear bit for each bucket."""
    count = 0
    for at in range(len(articles)):
        for token in range(np.uint64(offsets[articles[at]]), np.uint64(offsets[articles[at] + 1])):
            own = np.uint64(word[token])
            bucket, is_counted = np.uint64(slot(hashes[own], BITS)), (length[own] > 1) & ~left_out[token]
            found[count] = bucket
            byte, bit = bucket // _BYTE, np.uint8(is_counted) << bucket % _BYTE
            count += bit & ~seen[byte] != 0
            seen[byte] |= bit
        ends[at + 1] = count
        for kept in range(ends[at], count):
            seen[np.uint64(found[kept]) // _BYTE] = 0


@in_place
def _add_weights(offsets: Array, bucket: Array, is_wanted: Array, row: Array, weights: Array, sums: Array) -> None:
    """`row` has each bucket's row in `weights`, which is (rows, classes). `sums` is (articles, classes)."""
    for article in range(len(sums)):
        if not is_wanted[article]:
            continue
        words = range(np.uint64(offsets[article]), np.uint64(offsets[article + 1]))
        for at in words:
            prefetch(row, bucket[at])
        for at in words:
            prefetch(weights, row[np.uint64(bucket[at])] * weights.shape[1])
        for at in words:
            own = np.uint64(row[np.uint64(bucket[at])])
            for taxon in range(np.uint64(weights.shape[1])):
                sums[article, taxon] += weights[own, taxon]


def word_buckets(reading: Reading, organisms: Organisms, articles: Array) -> Buckets:
    """Words that name an organism are left out. No article may be listed twice."""
    tokens, keys = reading.tokens, reading.tokens.keys
    left_out = np.zeros(len(tokens.word), bool)
    left_out[ranges(organisms.first, organisms.last)[1]] = True
    ends, found = np.zeros(len(articles) + 1, np.int64), np.empty(len(tokens.word), np.int32)
    seen = np.zeros(2**BITS // _BYTE, np.uint8)
    _distinct_buckets(tokens.word, tokens.offsets, keys.cased, keys.length, left_out, articles, ends, found, seen)
    return Buckets(ends, found[: ends[-1]], 1 / np.sqrt(1 + ends[1:] - ends[:-1]))


class Odds(NamedTuple):
    """Its properties give, for each candidate, the probability that its article is about some species."""

    probability: Floats
    """(articles, classes)"""
    article: Rows
    taxon: Rows
    """The class of the candidate's species."""

    @property
    def own(self) -> Floats:
        return self.probability[self.article, self.taxon]

    @property
    def outside(self) -> Floats:
        """One that has no class of its own; 0 if the candidate's has none either."""
        return np.asarray(self.probability[self.article, 0] * (self.taxon > 0))

    @property
    def likeliest(self) -> Floats:
        return np.asarray(self.probability.max(axis=1)[self.article])


class SpeciesPrior:
    """A multinomial logistic model. Without one, every species is as likely as any other."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self._taxa = arrays.get(f"{name}.taxa", np.array([ANY_OTHER]))
        self._bias = arrays.get(f"{name}.bias", np.zeros(1))
        stored = arrays.get(f"{name}.weights", np.zeros((1, 2**BITS), np.float32))
        (used,) = (stored != 0).any(axis=0).nonzero()
        self._weights = np.zeros((1 + len(used), len(stored)), np.float32)
        """A row for each of the few buckets that have weights, after one of zeros for all others."""
        self._weights[1:] = stored.take(used, axis=1).T
        self._row = np.zeros(2**BITS, np.int32)
        self._row[used] = np.arange(1, len(self._weights))

    def odds(self, buckets: Buckets, article: Rows, tax_id: Array) -> Odds:
        """`article` is a position in `buckets`."""
        sums, is_wanted = np.zeros((len(buckets.weights), len(self._taxa))), np.zeros(len(buckets.weights), bool)
        is_wanted[article] = True
        _add_weights(buckets.offsets, buckets.bucket, is_wanted, self._row, self._weights, sums)
        odds = np.exp(sums * buckets.weights[:, None] + self._bias)
        return Odds(odds / odds.sum(axis=1, keepdims=True), article, np.maximum(positions(self._taxa, tax_id), 0))
