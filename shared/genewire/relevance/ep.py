"""The estimated probability of Leonard et al.: EP = 1 - product over the article's words of (1 - p(gene | word)).

With p(word) and p(gene) taken over the same articles, p(gene | word) = p(word | gene) p(gene) / p(word) reduces to
(the gene's articles with the word) / (all articles with the word).

That ratio falls whenever the background gains articles that are not the gene's. So profiles that have grown hold each
p(gene) where it first stood, by weighting the articles that are not the gene's: see `training.ep_scale`.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import HashTable, combine, frozen
from genewire.numeric.kernels import kernel
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Groups, positions, take
from genewire.text.word_sets import Words

_PRIOR_ARTICLES = 5.0


class Relevance(NamedTuple):
    """One row per (article, gene). `ep` and `lift` are NaN where the gene has no profile."""

    ep: Array
    lift: Array
    """The mean of log(p(word | gene) / p(word)), smoothed. Unlike EP, it keeps its scale as the profiles grow."""
    articles: Array
    """Those in the gene's profile."""


@kernel
def _sums(
    article: Array, profile: Array, own: Array, size: Array, word_offsets: Array, word: Array, background: Array,
    weight: Array, total: Array, offsets: Array, steps: Array, counts: Array, vocabulary: int,
) -> Array:  # fmt: skip
    """(2, pairs): the sum of log(1 - p(gene | word)), and the lift. Pairs are in order of profile.

    `word` and `background` run over each article's words; `own` is 1 where the profile counted the article; `weight`
    is, for each profile, what an article outside it counts for.
    """
    sums = np.zeros((2, len(article)))
    with_gene = np.zeros(vocabulary + 1, np.int32)  # the last is for unknown words
    done = 0
    while done < len(article):
        current, at = profile[done], 0
        for i in range(offsets[current], offsets[current + 1]):
            at += steps[i]
            with_gene[at] = counts[i]
        while done < len(article) and profile[done] == current:
            first, last = word_offsets[article[done]], word_offsets[article[done] + 1]
            for i in range(first, last):
                both = with_gene[word[i]] - own[done]
                if both > 0:
                    sums[0, done] += np.log1p(-both / (both + (background[i] - both) * weight[current]))
                    sums[1, done] += np.log1p(both * total[article[done]] / (background[i] * _PRIOR_ARTICLES))
            sums[1, done] = sums[1, done] / max(last - first, 1) - np.log1p(size[done] / _PRIOR_ARTICLES)
            done += 1
        at = 0
        for i in range(offsets[current], offsets[current + 1]):
            at += steps[i]
            with_gene[at] = 0
    return sums


def gene_given_word(both: Array, background: Array, weight: Array) -> Array:
    """p(gene | word), from the gene's articles with the word and all articles with it."""
    given: Array = both / (both + (background - both) * weight).clip(1)
    return given


def _odds(probability: Array) -> Array:
    odds: Array = probability / (1 - probability)
    return odds


class Profiles:
    """Words are numbered from the commonest. A profile lists its words as the steps between their numbers."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.words = HashTable(arrays, "words")
        self.background = arrays["background"]
        """The articles with each word."""
        self.counted = arrays["counted"]
        """The background articles' fingerprints, sorted."""
        self.counted_pmids = arrays["counted_pmids"]
        self.links = arrays["links"]
        """The sorted hashes of each (fingerprint, gene ID) that is in a profile."""
        self.gene_ids = arrays["gene_ids"]
        self.articles = arrays["articles"]
        """The training articles of each of `gene_ids`."""
        self.scale = {name: arrays[name] for name in ("priors", "factor") if name in arrays}
        """Empty unless the profiles grew from others."""
        shares = self.articles / max(len(self.counted), 1)
        self.priors = arrays.get("priors", shares)
        """The p(gene) of each."""
        self.weights = np.ones(len(shares)) * arrays.get("factor", 1)
        """For each, what an article that is not the gene's counts for."""
        held = (self.priors != shares) & (self.priors < 1) & (shares < 1)
        self.weights[held] *= _odds(shares[held]) / _odds(self.priors[held])
        self.years = dict(arrays["years"].tolist())
        """Training articles by year of publication, where known."""
        self._rows = frozen(arrays["offsets"]), frozen(arrays["steps"]), frozen(arrays["counts"])

    def profile(self, position: int) -> tuple[Array, Array]:
        """The numbers of a gene's words, and how many of its articles have each."""
        offsets, steps, counts = self._rows
        within = slice(offsets[position], offsets[position + 1])
        return steps[within].cumsum(dtype=np.int64), counts[within]

    def _background(self, words: Words) -> tuple[Array, Array, Array]:
        """Each word's number (or -1) and the other articles that have it; and whether each article was counted."""
        counted = (positions(self.counted, words.fingerprints) >= 0).astype(np.int64)
        word = take(self.words["number"], self.words.find(words.hashes), -1)
        return word, take(self.background, word) - counted.repeat(words.offsets[1:] - words.offsets[:-1]), counted

    def _own(self, fingerprint: Array, gene_id: Array) -> Array:
        """1 where the gene's profile counted the article."""
        return (positions(self.links, combine(fingerprint, gene_id)) >= 0).astype(np.int64)

    def relevance(self, words: Words, article: Array, gene_id: Array) -> Relevance:
        """No article counts toward its own score."""
        pairs = Groups(pair_keys(gene_id, article))
        article, gene_id = article[pairs.first], gene_id[pairs.first]
        profile, own = positions(self.gene_ids, gene_id), self._own(words.fingerprints[article], gene_id)
        size = take(self.articles, profile) - own
        (word, background, counted), known = self._background(words), size > 0
        sums = np.full((2, len(pairs)), np.nan)
        sums[:, known] = _sums(
            article[known], profile[known], own[known], size[known], words.offsets, word, background,
            self.weights, len(self.counted) - counted, *self._rows, len(self.background),
        )  # fmt: skip
        return Relevance(0.0 - np.expm1(sums[0, pairs.of_row]), sums[1, pairs.of_row], size[pairs.of_row])

    def word_probabilities(self, words: Words, gene_ids: Array) -> Iterator[tuple[Array, Array]]:
        """For each gene: the positions of a single article's words that its profile has, and p(gene | word)."""
        word, background, _ = self._background(words)
        order = word.argsort()
        ordered = word[order]
        for position, own in zip(
            positions(self.gene_ids, gene_ids), self._own(words.fingerprints, gene_ids), strict=True
        ):
            numbers, counts = self.profile(position) if position >= 0 else (word[:0], word[:0])
            at = positions(ordered, numbers)
            shared = order[at[at >= 0]]
            both = (counts[at >= 0] - own).clip(0)
            yield shared, gene_given_word(both, background[shared], take(self.weights, np.array([position])))
