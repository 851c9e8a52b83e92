"""Keeps EP's scale as profiles grow.

Each gene keeps its prior. That is not enough alone, since new articles are never quite like the old: they bring rare
words that had seemed to be one gene's own, or are on other subjects. So one factor, common to all genes, is fitted to
leave the median EP of a sample of the new articles where it was.
"""

import heapq
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.evaluation.predictions import Predictions
from genewire.models.model import Model
from genewire.numeric.arrays import load_arrays, save_arrays
from genewire.numeric.ragged import Array, positions
from genewire.relevance.ep import Profiles, gene_given_word
from genewire.text.word_sets import Words, article_words
from genewire.training.profile_training import Linked

_SAMPLE = 10_000
_TYPICAL_ARTICLES = 1000
_FEWEST = 100
"""A median of fewer EPs says too little to fit anything to."""
_NEAR_ENOUGH = 0.02
"""A factor that leaves the median within this share stays as it is."""
_FACTORS = np.geomspace(1e-3, 1e3, 1401).tolist()


class Assigned(NamedTuple):
    """Real articles, and one row for each gene that they name."""

    words: Words
    article: Array
    gene_id: Array


class ArticleSample:
    """Some of the articles that pass by, picked by their identifiers."""

    def __init__(self) -> None:
        self._heap: list[tuple[int, int, Document]] = []

    def watch(self, articles: Iterable[Linked]) -> Iterator[Linked]:
        for number, (citation, genes) in enumerate(articles):
            keep = heapq.heappush if len(self._heap) < _SAMPLE else heapq.heappushpop
            keep(self._heap, (zlib.crc32(str(citation.pmid).encode()), number, citation))
            yield citation, genes

    def assigned(self, model: Model) -> Assigned:
        citations = list({citation.pmid: citation for *_, citation in self._heap}.values())
        position = {str(citation.pmid): at for at, citation in enumerate(citations)}
        pairs = Predictions.of(model, citations, TagOptions()).labels(model.cutoff).pairs
        rows = np.array(sorted((position[article], gene_id) for article, gene_id in pairs), np.int64).reshape(-1, 2)
        return Assigned(article_words([citation.text for citation in citations]), *rows.T)


def hold_scale(folder: Path, base: Profiles, serving: Profiles | None = None, real: Assigned | None = None) -> None:
    """Give the profiles in `folder`, which grew from `base`, its scale. `serving` has the priors of later genes."""
    arrays = load_arrays(folder)
    grown = Profiles(arrays)
    if (len(grown.counted), len(grown.links)) == (len(base.counted), len(base.links)):
        save_arrays(folder, base.scale)
        return
    priors = _first_priors(grown, [base, *filter(None, [serving])])

    def scaled(factor: float) -> Profiles:
        return Profiles(arrays | {"priors": priors, "factor": np.array([factor])})

    factor = 1.0
    if median_ep := (real and _real_median(base, real)) or _typical_median(base):
        last = float((serving or base).scale.get("factor", [1])[0])
        factor = _fitted(lambda factor: median_ep(scaled(factor)), median_ep(base), last)
    save_arrays(folder, scaled(factor).scale)


def _fitted(median_at: Callable[[float], float], wanted: float, last: float) -> float:
    if not 0 < wanted < 1 or abs(median_at(last) / wanted - 1) <= _NEAR_ENOUGH:
        return last
    at = bisect_left(_FACTORS, True, key=lambda factor: median_at(factor) <= wanted)
    return float(_FACTORS[min(at, len(_FACTORS) - 1)])


def _first_priors(grown: Profiles, earlier: Sequence[Profiles]) -> Array:
    priors = np.array(grown.priors)
    for profiles in reversed(earlier):
        at = positions(profiles.gene_ids, grown.gene_ids)
        priors[at >= 0] = profiles.priors[at[at >= 0]]
    return priors


def _real_median(base: Profiles, real: Assigned) -> Callable[[Profiles], float] | None:
    """Over the assignments that have an EP in `base`."""
    known = ~np.isnan(base.relevance(*real).ep)
    if known.sum() < _FEWEST:
        return None
    return lambda profiles: float(np.median(profiles.relevance(*real).ep[known]))


def _typical_median(base: Profiles) -> Callable[[Profiles], float] | None:
    """For new articles that name too few genes. A model holds no text, so words are drawn from the genes' profiles."""
    sizes = np.where(base.articles > 1, base.articles, 0)  # a gene's only article has no EP
    if sizes.sum() < _FEWEST:
        return None
    random = np.random.default_rng(0)
    hashes = base.words.hashes[base.words["number"].argsort()]
    articles = []
    for position in random.choice(len(sizes), _TYPICAL_ARTICLES, p=sizes / sizes.sum()).tolist():
        numbers, counts = base.profile(position)
        drawn = random.random(len(counts)) * sizes[position] < counts
        articles.append((base.gene_ids[position], hashes[numbers[drawn]]))
    return lambda profiles: float(np.median([_own_ep(profiles, *article) for article in articles]))


def _own_ep(profiles: Profiles, gene_id: int, hashes: Array) -> float:
    """That of an article with these words which the gene's profile has counted."""
    position = int(profiles.gene_ids.searchsorted(gene_id))
    words = profiles.words["number"][profiles.words.find(hashes)]
    numbers, counts = profiles.profile(position)
    both, background = counts[numbers.searchsorted(words)] - 1, profiles.background[words] - 1
    return float(1 - np.prod(1 - gene_given_word(both, background, profiles.weights[position])))
