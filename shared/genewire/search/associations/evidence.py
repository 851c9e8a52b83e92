"""How strongly articles tie each concept to the anchors, which are the concepts that were asked about."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from genewire.numeric.instructions import prefetch
from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.ragged import Array
from genewire.search.associations.digest import Digest, Placed
from genewire.search.associations.layers import Layer
from genewire.system.processes import default_processes

_BLOCK = 256
"""So many articles go through each step together, while their rows are in the processor's cache."""
_WORTH_A_THREAD = 20_000
"""Articles. The kernel mostly waits for memory, so several cores share it well."""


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

    def with_concepts(self, concepts: Array | list[int], concept_count: int) -> Array:
        """The positions of the pairs that have one of these."""
        is_asked, places = np.zeros(concept_count, bool), np.empty(len(self.concept) + 1, np.int64)
        is_asked[concepts] = True
        return places[: _list_flagged(self.concept, is_asked, places)]


def tally(digest: Digest, found: Pairs) -> Tally:
    sums = Tally(
        *(np.zeros(len(digest.numbers), kind) for kind in (np.int32, np.int32, np.int32, np.float64, np.int16))
    )
    _tally(found, digest.years, sums)
    return sums


def pairs(digest: Digest, scope: Scope) -> Pairs:
    threads = min(len(scope.articles) // _WORTH_A_THREAD + 1, default_processes())
    shares = [share for some in np.array_split(scope.articles, threads) for share in digest.by_layer(some)]
    with ThreadPoolExecutor(threads) as pool:
        parts = pool.map(lambda share: _pairs_in(share[0], scope._replace(articles=share[1])), shares)
        return Pairs(*pool.map(np.concatenate, zip(*parts, strict=True)))


def _pairs_in(placed: Placed, scope: Scope) -> Pairs:
    most = _count_rows(placed.layer.starts, scope.articles)
    found = Pairs(*(np.empty(most, kind) for kind in (np.int32, np.int32, np.float32, np.bool_, np.bool_)))
    count = _pairs(*placed, scope, found)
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
def _list_flagged(concept: Array, is_asked: Array, places: Array) -> int:
    count = 0
    for at in range(len(concept)):
        places[count] = at
        count += is_asked[np.uint32(concept[at])]
    return count


@kernel
def _count_rows(starts: Array, articles: Array) -> int:
    rows = 0
    for article in articles:
        rows += starts[article + 1] - starts[article]
    return rows


@kernel
def _rows_of(layer: Layer, articles: Array) -> tuple[Array, Array]:
    """The rows of these articles, and for each the place of its article among them. They are fetched meanwhile."""
    size = _count_rows(layer.starts, articles)
    rows, owners, count = np.empty(size, np.uint64), np.empty(size, np.uint32), 0
    for owner, article in enumerate(articles):
        layer_rows = range(layer.starts[article], layer.starts[article + 1])
        for end in layer_rows.start, layer_rows.stop - 1:
            prefetch(layer.concept, end)
            prefetch(layer.confidence, end)
            prefetch(layer.subject, end)
            prefetch(layer.sentences, end)
        prefetch(layer.body_only, layer_rows.start)
        for row in layer_rows:
            rows[count], owners[count] = row, owner
            count += 1
    return rows, owners


@kernel
def _anchors_and_wanted(layer: Layer, concepts: Array, scope: Scope, rows: Array) -> tuple[Array, Array]:
    """Two lists of places in `rows`. It writes each and keeps only some, since a branch would be mispredicted."""
    anchors, wanted = np.empty(len(rows), np.uint32), np.empty(len(rows), np.uint32)
    anchor_count = wanted_count = 0
    for at, row in enumerate(rows):
        concept = np.uint32(concepts[np.uint32(layer.concept[row])])  # unsigned, so that no sign is checked
        is_sure = layer.confidence[row] >= scope.min_confidence
        anchors[anchor_count] = wanted[wanted_count] = at
        anchor_count += scope.is_anchor[concept] & is_sure
        wanted_count += scope.is_wanted[concept] & is_sure
    return anchors[:anchor_count], wanted[:wanted_count]


@inlined
def _prominence(layer: Layer, row: int, weights: Weights) -> float:
    in_text = layer.confidence[row] * (weights.passing + (1 - weights.passing) * layer.subject[row])
    return float(in_text * (1 - (1 - weights.body) * layer.body_only[row]))


@kernel
def _pairs(layer: Layer, first_article: int, concepts: Array, scope: Scope, found: Pairs) -> int:
    """Fills `found`, and returns the count. The first three arguments are those of a `Placed`."""
    weights, count = scope.weights, 0
    for start in range(0, len(scope.articles), _BLOCK):
        block = scope.articles[start : start + _BLOCK]
        anchor, anchor_sentences = np.zeros(len(block)), np.zeros(len(block), np.uint32)
        anchor_in_abstract = np.zeros(len(block), np.bool_)
        rows, owners = _rows_of(layer, block)
        anchors, wanted = _anchors_and_wanted(layer, concepts, scope, rows)
        for at in anchors:
            row, owner = rows[at], owners[at]
            worth = 1 - (1 - weights.narrower) * scope.is_narrower[concepts[layer.concept[row]]]
            anchor[owner] = max(anchor[owner], worth * _prominence(layer, row, weights))
            anchor_sentences[owner] |= layer.sentences[row]
            anchor_in_abstract[owner] |= not layer.body_only[row]
        for at in wanted:
            row, owner = rows[at], owners[at]
            together = layer.sentences[row] & anchor_sentences[owner] != 0
            found.article[count], found.concept[count] = first_article + block[owner], concepts[layer.concept[row]]
            found.weight[count] = _prominence(layer, row, weights)
            found.weight[count] *= (anchor[owner] or 1.0) * (weights.apart + (1 - weights.apart) * together)
            found.same_sentence[count] = together
            found.in_abstract[count] = (not layer.body_only[row]) & (anchor_in_abstract[owner] | (not anchor[owner]))
            count += 1
    return count
