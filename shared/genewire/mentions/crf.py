"""Decodes with the weights that CRFsuite learnt: Viterbi labels, marginals, and the probability of any span."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from genewire.mentions.emissions import LABELS, Emitter
from genewire.numeric.hashing import HashTable
from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.lanes import WIDTH, larger, load, minus, over, plus, spread, store, times
from genewire.numeric.ragged import Array

OUTSIDE, BEGIN_GENE, BEGIN_FAMILY = 0, 1, 3
MAX_MENTION_TOKENS = 24
_N = len(LABELS)
_RANGE = np.float32(40)


class Posterior(NamedTuple):
    """Both are (tokens, WIDTH), and the lanes after the labels mean nothing."""

    marginals: Array
    carries: Array
    """Given a token's label, the probability that the next token continues its mention."""


@inlined
def _longest(offsets: Array) -> int:
    longest = 0
    for text in range(len(offsets) - 1):
        longest = max(longest, offsets[text + 1] - offsets[text])
    return longest


@kernel
def _viterbi(emissions: Array, offsets: Array, transitions: Array) -> Array:
    """`transitions` is padded to (labels, WIDTH). Scores are kept small by taking off that of "outside"."""
    labels = np.zeros(len(emissions), np.uint8)
    arriving = np.zeros((_longest(offsets) + 1, WIDTH), np.float32)
    from_outside, from_gene, in_gene = load(transitions, 0), load(transitions, WIDTH), load(transitions, 2 * WIDTH)
    from_family, in_family = load(transitions, 3 * WIDTH), load(transitions, 4 * WIDTH)
    for text in range(len(offsets) - 1):
        first, size = offsets[text], offsets[text + 1] - offsets[text]
        best = load(arriving, 0)
        for t in range(size):
            own = load(emissions, (first + t) * WIDTH)
            best = plus(best, minus(own, spread(own, OUTSIDE)))
            gene = larger(plus(spread(best, 1), from_gene), plus(spread(best, 2), in_gene))
            family = larger(plus(spread(best, 3), from_family), plus(spread(best, 4), in_family))
            best = larger(larger(plus(spread(best, 0), from_outside), gene), family)
            store(arriving, (t + 1) * WIDTH, best)
        label = -1
        for t in range(size - 1, -1, -1):
            if label == OUTSIDE and arriving[np.uint64(t + 1), OUTSIDE] == arriving[np.uint64(t), OUTSIDE]:
                continue
            score, source = np.float32(-np.inf), OUTSIDE
            for other in range(_N):
                reached = arriving[t, other] + (emissions[first + t, other] - emissions[first + t, OUTSIDE])
                reached += transitions[other, label] if label >= 0 else np.float32(0)
                if reached > score:
                    score, source = reached, other
            labels[first + t] = label = source
    return labels


@inlined
def _product(lanes: Any, matrix: Array) -> Any:
    """A vector times a (labels, WIDTH) matrix."""
    outside = times(spread(lanes, 0), load(matrix, 0))
    gene = plus(times(spread(lanes, 1), load(matrix, WIDTH)), times(spread(lanes, 2), load(matrix, 2 * WIDTH)))
    family = plus(times(spread(lanes, 3), load(matrix, 3 * WIDTH)), times(spread(lanes, 4), load(matrix, 4 * WIDTH)))
    return plus(plus(outside, gene), family)


@kernel
def _relative(emissions: Array) -> Array:
    """To "outside", and within a range that keeps single precision finite."""
    relative = np.empty_like(emissions)
    for t in range(len(emissions)):
        lanes = load(emissions, t * WIDTH)
        store(relative, t * WIDTH, minus(lanes, spread(lanes, OUTSIDE)))
    flat = relative.ravel()
    for at in range(len(flat)):
        flat[at] = min(max(flat[at], -_RANGE), _RANGE)
    return relative


@kernel
def _posterior(factors: Array, offsets: Array, forward: Array, backward: Array, continuing: Array) -> Posterior:
    """Backward, then forward. All are exponentiated, and `factors` becomes the marginals."""
    carries, ahead = np.empty_like(factors), np.empty((_longest(offsets), WIDTH), np.float32)
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1]
        if first == last:
            continue
        carries[last - 1] = 0
        lanes = load(factors, (last - 1) * WIDTH)
        for t in range(last - 2, first - 1, -1):
            onward = _product(lanes, backward)
            store(ahead, (t - first) * WIDTH, onward)
            store(carries, t * WIDTH, over(_product(lanes, continuing), onward))
            lanes = times(load(factors, t * WIDTH), over(onward, spread(onward, OUTSIDE)))
            store(factors, t * WIDTH, lanes)
        factors[first] /= factors[first, :_N].sum()
        lanes = load(factors, first * WIDTH)
        for t in range(first + 1, last):
            arriving = _product(over(lanes, load(ahead, (t - 1 - first) * WIDTH)), forward)
            lanes = times(load(factors, t * WIDTH), arriving)
            store(factors, t * WIDTH, lanes)
    return Posterior(factors, carries)


@kernel
def span_probabilities(posterior: Posterior, first: Array, last: Array) -> Array:
    """(2, spans): that exactly tokens `first[i]:last[i]` are a gene, and that they are a family."""
    probabilities = np.empty((2, len(first)), np.float32)
    for kind, begin in enumerate((BEGIN_GENE, BEGIN_FAMILY)):
        for span in range(len(first)):
            reached, label = posterior.marginals[first[span], begin], begin
            for t in range(first[span], last[span] - 1):
                reached, label = reached * posterior.carries[t, label], begin + 1
            probabilities[kind, span] = max(reached * (1 - posterior.carries[last[span] - 1, label]), 0)
    return probabilities


@kernel
def likely_spans(posterior: Posterior, floor: float) -> Array:
    """(2, spans): the first and last tokens of the spans that are a gene or a family with at least this probability."""
    marginals, carries = posterior
    spans = []
    for first in range(len(marginals)):
        gene, family, last = marginals[first, BEGIN_GENE], marginals[first, BEGIN_FAMILY], first + 1
        while gene + family >= floor and last <= first + MAX_MENTION_TOKENS:
            inside = last > first + 1
            ending = gene + family
            gene, family = (
                gene * carries[last - 1, BEGIN_GENE + inside],
                family * carries[last - 1, BEGIN_FAMILY + inside],
            )
            if ending - gene - family >= floor:
                spans.append((first, last))
            last += 1
    found = np.empty((2, len(spans)), np.int64)
    for i, (first, last) in enumerate(spans):
        found[0, i], found[1, i] = first, last
    return found


def labelled_spans(labels: Array, offsets: Array) -> tuple[Array, Array]:
    """The first and last tokens of the mentions in a label sequence."""
    continues = np.zeros(len(labels) + 1, bool)
    continues[1:-1] = (labels[1:] != OUTSIDE) & (labels[1:] == labels[:-1] + labels[:-1] % 2)
    continues[offsets] = False
    inside = labels != OUTSIDE
    return (inside & ~continues[:-1]).nonzero()[0], (inside & ~continues[1:]).nonzero()[0] + 1


def _padded(matrix: Array) -> Array:
    return np.pad(matrix, ((0, 0), (0, WIDTH - _N))).astype(np.float32, order="C")


class Crf:
    def __init__(self, arrays: Mapping[str, Array], clusters: HashTable) -> None:
        self.clusters = clusters
        self.emissions = Emitter(arrays, clusters).emissions
        transitions = arrays["transitions"] - arrays["transitions"][OUTSIDE, OUTSIDE]
        self._transitions, factors, label = _padded(transitions), np.exp(transitions), np.arange(_N)
        continuing = factors * (label == (label + label % 2)[:, None])
        self._factors = _padded(factors), _padded(factors.T), _padded(continuing.T)

    def labels(self, emissions: Array, offsets: Array) -> Array:
        return _viterbi(emissions, offsets, self._transitions)

    def posterior(self, emissions: Array, offsets: Array) -> Posterior:
        factors = _relative(emissions)
        return _posterior(np.exp(factors, out=factors), offsets, *self._factors)
