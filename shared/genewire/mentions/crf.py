"""Decodes with the weights that CRFsuite learnt: Viterbi labels, marginals, and the probability of any span.

Arrays by token are (tokens, lanes), with a lane for each label.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from genewire.mentions.emissions import Emitter
from genewire.mentions.tag_scheme import OUTSIDE, Labels, begin_label, continuing
from genewire.numeric.hashing import HashTable
from genewire.numeric.instructions import ROWS_AHEAD, prefetch
from genewire.numeric.kernels import in_place, inlined, kernel
from genewire.numeric.lanes import (
    filled,
    lane_count,
    larger,
    lined_up,
    load,
    minus,
    over,
    plus,
    spread,
    store,
    times,
    where_above,
    width_of,
)
from genewire.numeric.ragged import Array

MAX_MENTION_TOKENS = 24
_SIDE_BY_SIDE = 8
_RANGE = np.float32(40)
_begin_label = inlined(begin_label)


class Posterior(NamedTuple):
    marginals: Array
    carries: Array
    """Given a token's label, the probability that the next token continues its mention."""
    labels: Labels

    def inside(self, tokens: Array, type_number: int) -> Array:
        """The probability that each token is part of a mention of this type."""
        begin = begin_label(type_number)
        marginals = self.marginals.take(tokens, 0)
        return np.asarray(marginals[:, begin] + marginals[:, begin + 1])


@inlined
def _longest(offsets: Array) -> int:
    longest = 0
    for text in range(len(offsets) - 1):
        longest = max(longest, offsets[text + 1] - offsets[text])
    return longest


@inlined
def _best_arrivals(scores: Any, transitions: Array, labels: Labels) -> Any:
    """For each label, the highest of a label's score plus the transition from it."""
    width = lane_count(labels)
    best = plus(spread(scores, OUTSIDE), load(transitions, OUTSIDE * width, labels))
    for begin in range(1, len(labels), 2):
        from_begin = plus(spread(scores, begin), load(transitions, begin * width, labels))
        from_inside = plus(spread(scores, begin + 1), load(transitions, (begin + 1) * width, labels))
        best = larger(best, larger(from_begin, from_inside))
    return best


@kernel
def _viterbi(emissions: Array, offsets: Array, transitions: Array, labels: Labels) -> Array:
    """`transitions` is (labels, lanes). Scores are kept small by taking off that of "outside"."""
    width = lane_count(labels)
    path = np.zeros(len(emissions), np.uint8)
    arriving = np.zeros((_longest(offsets) + 1, width), np.float32)
    for text in range(len(offsets) - 1):
        first, size = offsets[text], offsets[text + 1] - offsets[text]
        best = load(arriving, 0, labels)
        for t in range(size):
            own = load(emissions, (first + t) * width, labels)
            best = _best_arrivals(plus(best, minus(own, spread(own, OUTSIDE))), transitions, labels)
            store(arriving, (t + 1) * width, best)
        label = -1
        for t in range(size - 1, -1, -1):
            if label == OUTSIDE and arriving[np.uint64(t + 1), OUTSIDE] == arriving[np.uint64(t), OUTSIDE]:
                continue
            score, source = np.float32(-np.inf), OUTSIDE
            for other in range(len(labels)):
                reached = arriving[t, other] + (emissions[first + t, other] - emissions[first + t, OUTSIDE])
                reached += transitions[other, label] if label >= 0 else np.float32(0)
                if reached > score:
                    score, source = reached, other
            path[first + t] = label = source
    return path


@inlined
def _product(lanes: Any, matrix: Array, labels: Labels) -> Any:
    """A vector times a (labels, lanes) matrix."""
    width = lane_count(labels)
    total = times(spread(lanes, OUTSIDE), load(matrix, OUTSIDE * width, labels))
    for begin in range(1, len(labels), 2):
        from_begin = times(spread(lanes, begin), load(matrix, begin * width, labels))
        from_inside = times(spread(lanes, begin + 1), load(matrix, (begin + 1) * width, labels))
        total = plus(total, plus(from_begin, from_inside))
    return total


@in_place
def _make_relative(emissions: Array, labels: Labels) -> None:
    """To "outside", and within a range that keeps single precision finite."""
    lowest, highest, width = filled(-_RANGE, labels), filled(_RANGE, labels), lane_count(labels)
    for t in range(len(emissions)):
        lanes = load(emissions, t * width, labels)
        relative = larger(minus(lanes, spread(lanes, OUTSIDE)), lowest)
        store(emissions, t * width, where_above(relative, highest, highest, relative))


@in_place
def _smooth(
    factors: Array, offsets: Array, order: Array, forward: Array, backward: Array, carrying: Array, labels: Labels,
    carries: Array,
) -> None:  # fmt: skip
    """Backward, then forward. All are exponentiated. `factors` becomes the marginals, and `carries` is filled.

    Each step waits for the one before it, so a few texts take their steps in turn. `order` has the longest last.
    """
    width, zeros, ones = lane_count(labels), filled(0, labels), filled(1, labels)
    for group in range(0, len(order), _SIDE_BY_SIDE):
        texts = order[group : group + _SIDE_BY_SIDE]
        longest = offsets[texts[-1] + 1] - offsets[texts[-1]]
        for step in range(longest - 1, 0, -1):
            for text in texts:
                t = offsets[np.uint64(text)] + step
                if t < offsets[np.uint64(text + 1)]:
                    onward = _product(load(factors, t * width, labels), backward, labels)
                    store(carries, (t - 1) * width, onward)
                    lanes = times(load(factors, (t - 1) * width, labels), over(onward, spread(onward, OUTSIDE)))
                    store(factors, (t - 1) * width, lanes)
        for text in texts:
            if offsets[text] < offsets[text + 1]:
                lanes, total = load(factors, offsets[text] * width, labels), zeros
                for label in labels:
                    total = plus(total, spread(lanes, label))
                store(factors, offsets[text] * width, over(lanes, total))
                store(carries, (offsets[text + 1] - 1) * width, zeros)
        for step in range(1, longest):
            for text in texts:
                t = offsets[np.uint64(text)] + step
                if t < offsets[np.uint64(text + 1)]:
                    lanes, onward = load(factors, t * width, labels), load(carries, (t - 1) * width, labels)
                    store(carries, (t - 1) * width, over(_product(lanes, carrying, labels), onward))
                    leaving = times(load(factors, (t - 1) * width, labels), over(ones, onward))
                    store(factors, t * width, times(lanes, _product(leaving, forward, labels)))


@inlined
def _span_probability(marginals: Array, carries: Array, first: int, last: int, begin: int) -> tuple[float, float]:
    """That a mention covers `first:last` from its beginning; and that it also ends there."""
    reached, label = marginals[first, begin], begin
    for t in range(first, last - 1):
        reached, label = reached * carries[t, label], begin + 1
    return reached, max(reached * (1 - carries[last - 1, label]), 0)


@inlined
def _prefetch_token(marginals: Array, carries: Array, token: int) -> None:
    prefetch(marginals, token * marginals.shape[1])
    prefetch(carries, token * carries.shape[1])


@in_place
def _fill_probabilities(marginals: Array, carries: Array, first: Array, last: Array, probabilities: Array) -> None:
    for span in range(len(first)):
        _prefetch_token(marginals, carries, first[min(span + ROWS_AHEAD, len(first) - 1)])
        for kind in range(len(probabilities)):
            _, exact = _span_probability(marginals, carries, first[span], last[span], _begin_label(kind))
            probabilities[kind, span] = exact


def span_probabilities(posterior: Posterior, first: Array, last: Array) -> Array:
    """(types, spans): that exactly tokens `first[i]:last[i]` are a mention of each type."""
    probabilities = np.empty((len(posterior.labels) // 2, len(first)), np.float32)
    _fill_probabilities(posterior.marginals, posterior.carries, first, last, probabilities)
    return probabilities


@in_place
def _list_likely(marginals: Array, carries: Array, labels: Labels, floor: float, firsts: Array, found: Array) -> int:
    """Fills (2, spans) as far as it has room, and returns how many there are. `firsts` is room for each token."""
    begun = count = 0
    for first in range(len(marginals)):
        begins = 0.0
        for begin in range(1, len(labels), 2):
            begins += marginals[first, begin]
        firsts[np.uint64(begun)] = first
        begun += begins >= floor
    for at in range(begun):
        first = firsts[at]
        _prefetch_token(marginals, carries, firsts[min(at + ROWS_AHEAD, begun - 1)])
        for last in range(first + 1, first + 1 + MAX_MENTION_TOKENS):
            going_on = ending = 0.0
            for begin in range(1, len(labels), 2):
                reached, exact = _span_probability(marginals, carries, first, last, begin)
                going_on += reached - exact
                ending += exact
            if count < found.shape[1]:
                found[0, count], found[1, count] = first, last
            count += ending >= floor
            if not going_on >= floor:
                break
    return count


def likely_spans(posterior: Posterior, floor: float) -> tuple[Array, Array]:
    """The first and last tokens of the spans that are a mention of some type with this probability, in order."""
    firsts, room = np.empty(len(posterior.marginals), np.int64), len(posterior.marginals) // 2
    while True:
        found = np.empty((2, room), np.int64)
        count = _list_likely(*posterior, floor, firsts, found)
        if count <= room:
            return found[0, :count], found[1, :count]
        room = count


def _in_lanes(matrix: Array) -> Array:
    return np.pad(matrix, ((0, 0), (0, width_of(len(matrix)) - len(matrix)))).astype(np.float32, order="C")


class Crf:
    """For any number of types; see `tag_scheme` for their labels."""

    def __init__(self, arrays: Mapping[str, Array], clusters: HashTable) -> None:
        self.clusters = clusters
        self.emissions = Emitter(arrays, clusters).emissions
        transitions = arrays["transitions"] - arrays["transitions"][OUTSIDE, OUTSIDE]
        label = np.arange(len(transitions))
        factors = np.exp(transitions)
        carrying = factors * (label == continuing(label)[:, None])
        self._labels = tuple(label.tolist())
        self._transitions = _in_lanes(transitions)
        self._factors = _in_lanes(factors), _in_lanes(factors.T), _in_lanes(carrying.T)

    def labels(self, emissions: Array, offsets: Array) -> Array:
        return _viterbi(emissions, offsets, self._transitions, self._labels)

    def posterior(self, emissions: Array, offsets: Array) -> Posterior:
        """It uses up `emissions`, whose memory becomes that of the marginals."""
        _make_relative(emissions, self._labels)
        factors = np.exp(emissions, out=emissions)
        carries, by_length = lined_up(*factors.shape), (offsets[1:] - offsets[:-1]).argsort()
        _smooth(factors, offsets, by_length, *self._factors, self._labels, carries)
        return Posterior(marginals=factors, carries=carries, labels=self._labels)
