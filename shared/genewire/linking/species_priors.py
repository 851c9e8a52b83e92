"""Which species an article is about, judged by its other words: "knockout" suggests mice, and "biopsies" people."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from genewire.mentions.organisms import Organisms
from genewire.mentions.reading import Reading
from genewire.numeric.hashing import frozen, slot
from genewire.numeric.kernels import kernel
from genewire.numeric.ragged import Array, Floats, Rows, positions, ranges

BITS = 18
NAMED, ANNOTATED = "prior", "annotated_prior"
"""One is learnt from the species that articles name, the other from those of the genes in annotated corpora."""
ANY_OTHER = 0
"""The class of the species that had too few articles for one of their own."""


class Buckets(NamedTuple):
    """Some articles' distinct words, hashed."""

    offsets: Array
    bucket: Array

    @property
    def weights(self) -> Array:
        """Of each word of each article."""
        return np.asarray(1 / np.sqrt(1 + self.offsets[1:] - self.offsets[:-1]))


@kernel
def _distinct_buckets(word: Array, offsets: Array, hashes: Array, counted: Array, articles: Array) -> Buckets:
    seen_in = np.zeros(2**BITS, np.int32)
    ends, found = np.zeros(len(articles) + 1, np.int64), np.empty(len(word), np.int32)
    for at, article in enumerate(articles):
        count = ends[at]
        for token in range(offsets[article], offsets[article + 1]):
            bucket = slot(hashes[word[token]], BITS)
            found[count] = bucket
            if counted[token] and seen_in[bucket] <= at:
                seen_in[bucket] = at + 1
                count += 1
        ends[at + 1] = count
    return Buckets(ends, found[: ends[-1]])


@kernel
def _sums(buckets: Buckets, weights: Array) -> Array:
    sums = np.zeros((len(weights), len(buckets.offsets) - 1))
    for row in range(len(weights)):
        for article in range(sums.shape[1]):
            for bucket in buckets.bucket[buckets.offsets[article] : buckets.offsets[article + 1]]:
                sums[row, article] += weights[row, bucket]
    return sums


def word_buckets(reading: Reading, organisms: Organisms, articles: Array) -> Buckets:
    """Words that name an organism are left out. No article may be listed twice."""
    tokens = reading.tokens
    counted = (tokens.keys.length > 1)[tokens.word]
    counted[ranges(organisms.first, organisms.last)[1]] = False
    return _distinct_buckets(tokens.word, tokens.offsets, tokens.keys.cased, counted, articles)


class Odds(NamedTuple):
    """For each candidate, the probability that its article is about some species."""

    own: Floats
    outside: Floats
    """One that has no class of its own; 0 if the candidate's has none either."""
    likeliest: Floats


class SpeciesPrior:
    """A multinomial logistic model. Without one, every species is as likely as any other."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self._taxa = arrays.get(f"{name}.taxa", np.array([ANY_OTHER]))
        self._weights = frozen(arrays.get(f"{name}.weights", np.zeros((1, 2**BITS), np.float32)))
        self._bias = arrays.get(f"{name}.bias", np.zeros(1))

    def odds(self, buckets: Buckets, article: Rows, tax_id: Array) -> Odds:
        """`article` is a position in `buckets`."""
        odds = np.exp(_sums(buckets, self._weights) * buckets.weights + self._bias[:, None])
        probability = odds / odds.sum(axis=0)
        own = np.maximum(positions(self._taxa, tax_id), 0)
        return Odds(probability[own, article], probability[0, article] * (own > 0), probability.max(axis=0)[article])
