"""How strongly articles tie each concept to the anchors, which are the concepts that were asked about."""

from typing import NamedTuple

import numpy as np

from genewire.numeric.kernels import kernel
from genewire.numeric.ragged import Array
from genewire.search.associations.digest import Digest

_READ_AHEAD = 128
"""Articles."""
_SCATTERED = 0.2
"""A smaller share of all articles lie too far apart for the processor to read ahead by itself."""


class Weights(NamedTuple):
    """Chosen by `benchmarks.gene_ranking`, but for `body`."""

    passing: float = 0.25
    """What a passing mention is worth, where the article's subject is worth 1."""
    apart: float = 0.5
    """What an article is worth if no sentence of it has both."""
    narrower: float = 0.25
    """What an anchor is worth that is only below the one asked about."""
    damping: float = 0.25
    """The power of each side's number of articles by which the evidence is divided."""
    body: float = 0.1
    """What a concept is worth that only a full text's body names. A body names about ten times as many."""


class Scope(NamedTuple):
    """What to count."""

    articles: Array
    is_anchor: Array
    """For each concept. Where an article has no anchor, as under a topic, it has its full weight."""
    is_narrower: Array
    is_wanted: Array
    min_confidence: np.float32
    weights: Weights


class Tally(NamedTuple):
    """For each concept."""

    articles: Array
    same_sentence: Array
    in_abstract: Array
    """The articles whose title and abstract name both it and an anchor."""
    evidence: Array
    first_year: Array
    """0 if no article has a year."""


class Pairs(NamedTuple):
    """For each wanted concept of each article."""

    article: Array
    concept: Array
    weight: Array
    same_sentence: Array
    in_abstract: Array

    def taken(self, which: Array) -> "Pairs":
        return Pairs(*(column[which] for column in self))


def tally(digest: Digest, found: Pairs) -> Tally:
    sums = Tally(
        *(np.zeros(len(digest.numbers), kind) for kind in (np.int32, np.int32, np.int32, np.float64, np.int16))
    )
    _tally(found, digest.years, sums)
    return sums


def pairs(digest: Digest, scope: Scope) -> Pairs:
    most = (digest.starts[scope.articles + 1] - digest.starts[scope.articles]).sum()
    found = Pairs(*(np.empty(most, kind) for kind in (np.int32, np.int32, np.float32, np.bool_, np.bool_)))
    count = _pairs(digest, scope, found)
    return Pairs(*(column[:count] for column in found))


def scores(evidence: Array, totals: Array, anchor_total: int, weights: Weights) -> Array:
    """The same whichever of the two is the anchor."""
    score: Array = evidence / np.maximum(totals * anchor_total, 1) ** weights.damping
    return score


@kernel
def _tally(found: Pairs, years: Array, sums: Tally) -> None:
    for at, concept in enumerate(found.concept):
        sums.articles[concept] += 1
        sums.same_sentence[concept] += found.same_sentence[at]
        sums.in_abstract[concept] += found.in_abstract[at]
        sums.evidence[concept] += found.weight[at]
        year = years[found.article[at]]
        if year and not 0 < sums.first_year[concept] <= year:
            sums.first_year[concept] = year


@kernel
def _read_ahead(digest: Digest, articles: Array) -> bool:
    """Brings their rows into the processor's cache. These reads overlap, which halves the time of `_pairs`."""
    total = 0.0
    for article in articles:
        for row in (digest.starts[article], digest.starts[article + 1] - 1):
            total += digest.concept[row] + digest.confidence[row] + digest.subject[row] + digest.sentences[row]
    return total > 0


@kernel
def _pairs(digest: Digest, scope: Scope, found: Pairs) -> int:
    """Returns how many places of `found` it has filled.

    It multiplies by flags, and writes every row but keeps only some, since a branch here is mostly mispredicted.
    """
    weights, count = scope.weights, 0
    sentences = np.empty(len(digest.numbers), np.uint32)  # of the rows kept of one article
    is_scattered = len(scope.articles) < _SCATTERED * len(digest.pmids)
    for place, article in enumerate(scope.articles):
        if is_scattered and place % _READ_AHEAD == 0:
            sentences[0] = _read_ahead(digest, scope.articles[place : place + _READ_AHEAD])  # stored, so that it is run
        first, anchor, anchor_sentences, anchor_in_abstract = count, 0.0, 0, False
        for row in range(digest.starts[article], digest.starts[article + 1]):
            concept, confidence = digest.concept[row], digest.confidence[row]
            is_sure = confidence >= scope.min_confidence
            prominence = confidence * (weights.passing + (1 - weights.passing) * digest.subject[row])
            prominence *= 1 - (1 - weights.body) * digest.body_only[row]
            is_anchor = scope.is_anchor[concept] & is_sure
            worth = 1 - (1 - weights.narrower) * scope.is_narrower[concept]
            anchor = max(anchor, is_anchor * worth * prominence)
            anchor_sentences |= is_anchor * digest.sentences[row]
            anchor_in_abstract |= is_anchor & (not digest.body_only[row])
            found.concept[count], found.weight[count] = concept, prominence
            found.in_abstract[count] = not digest.body_only[row]
            sentences[count - first] = digest.sentences[row]
            count += scope.is_wanted[concept] & is_sure
        for at in range(first, count):
            together = sentences[at - first] & anchor_sentences != 0
            found.article[at], found.same_sentence[at] = article, together
            found.in_abstract[at] &= anchor_in_abstract or not anchor
            found.weight[at] *= (anchor or 1.0) * (1.0 if together else weights.apart)
    return count
