"""Ranges of tokens that may be mentions."""

from typing import NamedTuple

import numpy as np

from genewire.mentions.crf import Posterior, likely_spans, span_probabilities
from genewire.mentions.reading import Listed, Reading
from genewire.numeric.hashing import combine
from genewire.numeric.kernels import in_place
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import Array, Floats, Rows, among, distinct

PLAUSIBLE = 0.02
WEAKEST = 0.1
"""A span below this probability is not even tried against the lexicon."""
OWN, KINDRED = range(2)
"""A tagger's CRF knows the tagger's own type, and one that is easily taken for it: genes, and their families."""


class Spans(NamedTuple):
    first: Rows
    last: Rows
    own: Floats
    """The probability that just these tokens are a mention of the tagger's own type."""
    kindred: Floats

    def at(self, rows: Array) -> "Spans":
        rows = rows.nonzero()[0] if rows.dtype == bool else rows
        return Spans(self.first[rows], self.last[rows], self.own[rows], self.kindred[rows])

    def joined(self, more: "Spans") -> "Spans":
        return Spans._make(map(np.concatenate, zip(self, more, strict=True)))

    @property
    def either(self) -> Floats:
        return self.own + self.kindred

    @property
    def keys(self) -> Array:
        """One sortable number for each range."""
        return pair_keys(self.first, self.last)


def crf_spans(posterior: Posterior, first: Rows, last: Rows) -> Spans:
    probabilities = span_probabilities(posterior, first, last)
    return Spans(first, last, probabilities[OWN], probabilities[KINDRED])


def plausible_spans(reading: Reading, listed: Listed, posterior: Posterior) -> Spans:
    """The CRF's own, and the other places in the article where one of those stands as a name or a short form."""
    likely_first, likely_last = likely_spans(posterior, PLAUSIBLE)
    likely, tokens = reading.keys(likely_first, likely_last).cased, reading.tokens
    first, last, _ = listed.matches
    (maybe,) = (among(tokens.keys.cased, likely)[tokens.word[first]] | (last - first > 1)).nonzero()
    first = np.concatenate((likely_first, first[maybe], reading.abbreviations.use_first))
    last = np.concatenate((likely_last, last[maybe], reading.abbreviations.use_last))
    spelling = combine(reading.whole_text_of(first), reading.keys(first, last).cased)
    kept = among(spelling, spelling[: len(likely_first)])
    return crf_spans(posterior, *unpair(distinct(pair_keys(first, last)[kept])))


@in_place
def _choose_free(first: Array, last: Array, order: Array, taken: Array, chosen: Array) -> None:
    for span in order:
        is_free = True
        for token in range(first[span], last[span]):
            is_free &= not taken[token]
        for token in range(first[span], last[span]):
            taken[token] |= is_free
        chosen[span] = is_free


def first_come(first: Array, last: Array, order: Array) -> Array:
    """Whether each range is chosen, if they are offered in this order and none may overlap an earlier one."""
    taken, chosen = np.zeros(last.max(initial=0), bool), np.zeros(len(first), bool)
    _choose_free(first, last, order, taken, chosen)
    return chosen


def likeliest(first: Array, last: Array, probability: Floats) -> Rows:
    """Of ranges in reading order, those that stay if the likeliest are chosen first and none may overlap."""
    overlaps = first[1:] < np.maximum.accumulate(last)[:-1]
    if not np.count_nonzero(overlaps):
        return np.arange(len(first))
    is_contested = np.zeros(len(first), bool)
    is_contested[1:] = overlaps
    is_contested[:-1] |= overlaps
    (contested,) = is_contested.nonzero()
    order = contested[(-probability[contested]).argsort(kind="stable")]
    return (first_come(first, last, order) | ~is_contested).nonzero()[0]


def without_overlaps(spans: Spans) -> Spans:
    """Where spans overlap, the likeliest stays. They come back in reading order."""
    order = spans.first.argsort(kind="stable")
    return spans.at(order[likeliest(spans.first[order], spans.last[order], spans.either[order])])
