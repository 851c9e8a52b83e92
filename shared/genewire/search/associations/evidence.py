"""How strongly articles tie each concept to the anchors, which are the concepts that were asked about."""

from typing import NamedTuple

import numpy as np

from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.ragged import Array
from genewire.search.associations.digest import Digest


class Weights(NamedTuple):
    """Chosen by `benchmarks.gene_ranking`."""

    passing: float = 0.25
    """What a passing mention is worth, where the article's subject is worth 1."""
    apart: float = 0.5
    """What an article is worth if no sentence of it has both."""
    narrower: float = 0.25
    """What an anchor is worth that is only below the one asked about."""
    damping: float = 0.25
    """The power of each side's number of articles by which the evidence is divided."""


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
    evidence: Array
    first_year: Array
    """0 if no article has a year."""


class Pairs(NamedTuple):
    """For each wanted concept of each article."""

    article: Array
    concept: Array
    weight: Array
    same_sentence: Array


def tally(digest: Digest, scope: Scope) -> Tally:
    found = Tally(*(np.zeros(len(digest.numbers), kind) for kind in (np.int32, np.int32, np.float64, np.int16)))
    _tally(digest, scope, found)
    return found


def pairs(digest: Digest, scope: Scope) -> Pairs:
    most = (digest.starts[scope.articles + 1] - digest.starts[scope.articles]).sum()
    found = Pairs(*(np.empty(most, kind) for kind in (np.int32, np.int32, np.float64, np.bool_)))
    count = _pairs(digest, scope, found)
    return Pairs(*(column[:count] for column in found))


def scores(evidence: Array, totals: Array, anchor_total: int, weights: Weights) -> Array:
    """The same whichever of the two is the anchor."""
    score: Array = evidence / np.maximum(totals * anchor_total, 1) ** weights.damping
    return score


@inlined
def _prominence(digest: Digest, scope: Scope, row: int) -> float:
    passing = scope.weights.passing
    prominence: float = digest.confidence[row] * (passing + (1 - passing) * digest.subject[row])
    return prominence


@inlined
def _anchor(digest: Digest, scope: Scope, article: int) -> tuple[float, int]:
    """The prominence of the article's most prominent anchor, and the sentences that name any."""
    best, sentences = 0.0, 0
    for row in range(digest.starts[article], digest.starts[article + 1]):
        if scope.is_anchor[digest.concept[row]] and digest.confidence[row] >= scope.min_confidence:
            worth = scope.weights.narrower if scope.is_narrower[digest.concept[row]] else 1.0
            best = max(best, worth * _prominence(digest, scope, row))
            sentences |= digest.sentences[row]
    return best if best else 1.0, sentences


@inlined
def _weight(digest: Digest, scope: Scope, row: int, anchor: float, together: bool) -> float:
    return anchor * _prominence(digest, scope, row) * (1.0 if together else scope.weights.apart)


@inlined
def _counts(digest: Digest, scope: Scope, row: int) -> bool:
    counts: bool = scope.is_wanted[digest.concept[row]] and digest.confidence[row] >= scope.min_confidence
    return counts


@kernel
def _tally(digest: Digest, scope: Scope, found: Tally) -> None:
    for article in scope.articles:
        anchor, sentences = _anchor(digest, scope, article)
        year = digest.years[article]
        for row in range(digest.starts[article], digest.starts[article + 1]):
            if _counts(digest, scope, row):
                concept, together = digest.concept[row], digest.sentences[row] & sentences != 0
                found.articles[concept] += 1
                found.same_sentence[concept] += together
                found.evidence[concept] += _weight(digest, scope, row, anchor, together)
                if year and not 0 < found.first_year[concept] <= year:
                    found.first_year[concept] = year


@kernel
def _pairs(digest: Digest, scope: Scope, found: Pairs) -> int:
    """Returns how many places of `found` it has filled."""
    count = 0
    for article in scope.articles:
        anchor, sentences = _anchor(digest, scope, article)
        for row in range(digest.starts[article], digest.starts[article + 1]):
            if _counts(digest, scope, row):
                together = digest.sentences[row] & sentences != 0
                found.article[count], found.concept[count] = article, digest.concept[row]
                found.weight[count] = _weight(digest, scope, row, anchor, together)
                found.same_sentence[count] = together
                count += 1
    return count
