"""Learns the two species priors: from the species that unlabelled articles name, and from annotated genes' species."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from genewire.documents.document import Document
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.vocabulary import Vocabulary
from genewire.linking.species_priors import ANNOTATED, ANY_OTHER, BITS, NAMED, word_buckets
from genewire.mentions.organisms import MICROBES, Organisms, find_organisms
from genewire.mentions.reading import Reading
from genewire.numeric.ragged import Array, positions, take
from genewire.system.batching import batched
from genewire.training.examples import Example
from genewire.training.profile_training import Linked

_BATCH = 2000
_PLAIN_MAJORITY = 0.7


class SpeciesShares(NamedTuple):
    """One row per article and species."""

    words: sparse.csr_array
    taxon: Array
    share: Array


def _words(
    citations: Sequence[Document], lexicon: Lexicon, vocabulary: Vocabulary
) -> Iterator[tuple[sparse.csr_array, Organisms]]:
    """By batch: each article's weighted buckets, and its organisms."""
    for batch in batched(citations, _BATCH):
        reading = Reading(batch, vocabulary)
        organisms = find_organisms(reading, lexicon)
        buckets = word_buckets(reading, organisms, np.arange(len(batch)))
        weights = buckets.weights.astype(np.float32).repeat(np.diff(buckets.offsets))
        yield sparse.csr_array((weights, buckets.bucket, buckets.offsets), (len(batch), 2**BITS)), organisms


def word_table(citations: Sequence[Document], lexicon: Lexicon, vocabulary: Vocabulary) -> sparse.csr_array:
    """(articles, buckets)"""
    blocks = [block for block, _ in _words(citations, lexicon, vocabulary)]
    return sparse.vstack([sparse.csr_array((0, 2**BITS), dtype=np.float32), *blocks], "csr")


def _fit(
    name: str, words: sparse.csr_array, taxon: Array, weight: Array, *, per_species: int, per_word: int, freedom: float
) -> dict[str, Array]:
    """Nothing, unless two species have `per_species` articles each and some article has another."""
    taxa, counts = np.unique(taxon, return_counts=True)
    taxon = np.where(np.isin(taxon, taxa[counts < per_species]), ANY_OTHER, taxon)
    if len(np.unique(taxon)) < 3 or ANY_OTHER not in taxon:
        return {}
    articles = np.bincount(words.indices, minlength=2**BITS)
    used = (articles >= per_word).nonzero()[0]
    rarity = (1 + np.log(len(taxon) / articles[used])).astype(np.float32)
    with threadpool_limits(1), warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        fitted = LogisticRegression(C=freedom, max_iter=60).fit((words[:, used] * rarity).tocsr(), taxon, weight)
    weights = np.zeros((len(fitted.classes_), 2**BITS), np.float32)
    weights[:, used] = (fitted.coef_ * rarity).astype(np.float16)  # the rounding halves the packed size
    parts = {"taxa": fitted.classes_, "weights": weights, "bias": fitted.intercept_.astype(np.float64)}
    return {f"{name}.{part}": values for part, values in parts.items()}


def named_prior(citations: Sequence[Document], lexicon: Lexicon, vocabulary: Vocabulary) -> dict[str, Array]:
    """From the articles that plainly name one species, with that name hidden."""
    blocks, named = [sparse.csr_array((0, 2**BITS), dtype=np.float32)], [np.zeros(0, np.int64)]
    for words, organisms in _words(citations, lexicon, vocabulary):
        evidence = (organisms.named + organisms.signs / 2)[:, :MICROBES]
        plain = (evidence.max(axis=1) > _PLAIN_MAJORITY * evidence.sum(axis=1)).nonzero()[0]
        blocks.append(words[plain])
        named.append(np.append(lexicon.species, ANY_OTHER)[evidence[plain].argmax(axis=1)])
    taxon = np.concatenate(named)
    return _fit(
        NAMED, sparse.vstack(blocks, "csr"), taxon, np.ones(len(taxon)), per_species=100, per_word=10, freedom=0.4
    )


def by_species(articles: Iterable[Linked], lexicon: Lexicon, vocabulary: Vocabulary) -> SpeciesShares | None:
    """An article counts for each species by its share of the article's genes."""
    citations, taxon, share = [], [], []
    for citation, gene_ids in articles:
        genes = np.array([*gene_ids], np.int64)
        for tax_id, count in sorted(
            Counter(take(lexicon.tax_id, positions(lexicon.gene_id, genes), ANY_OTHER).tolist()).items()
        ):
            citations.append(citation)
            taxon.append(tax_id)
            share.append(count / len(genes))
    if not citations:
        return None
    return SpeciesShares(word_table(citations, lexicon, vocabulary), np.array(taxon), np.array(share))


def annotated_prior(some: Sequence[Example], lexicon: Lexicon, vocabulary: Vocabulary) -> dict[str, Array]:
    articles = ((e.citation, {gene for label in e.labels for gene in label.gene_ids}) for e in some)
    shares = by_species(articles, lexicon, vocabulary)
    return _fit(ANNOTATED, *shares, per_species=10, per_word=3, freedom=1.2) if shares else {}
