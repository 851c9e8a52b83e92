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
from genewire.numeric.instructions import prefetch
from genewire.numeric.kernels import in_place
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Groups, positions, take
from genewire.text.word_sets import Words

_PRIOR_ARTICLES = 5.0
_LARGEST_PRODUCT = 1e250


class Relevance(NamedTuple):
    """One row per (article, gene). `ep` and `lift` are NaN where the gene has no profile."""

    ep: Array
    lift: Array
    """The mean of log(p(word | gene) / p(word)), smoothed. Unlike EP, it keeps its scale as the profiles grow."""
    articles: Array
    """Those in the gene's profile."""


@in_place
def _score_pairs(
    article: Array, profile: Array, own: Array, size: Array, word_offsets: Array, word: Array, background: Array,
    weight: Array, total: Array, offsets: Array, steps: Array, counts: Array, with_gene: Array, scores: Array,
) -> None:  # fmt: skip
    """Fills (2, pairs) with EP and the lift. Pairs are in order of profile.

    `word` and `background` run over each article's words; `own` is 1 where the profile counted the article; `weight`
    is, for each profile, what an article outside it counts for. `with_gene` is room for each word and for the
    unknown ones. It points just past a word's latest entry in `counts`, so it need not be cleared for each profile.
    """
    for number in word:
        with_gene[number] = 0
    current = -1
    for pair in range(len(article)):
        if size[pair] <= 0:
            scores[0, pair] = scores[1, pair] = np.nan
            continue
        if profile[pair] != current:
            current, at = profile[pair], 0
            for i in range(offsets[current], offsets[current + 1]):
                prefetch(counts, i)
                at += steps[np.uint64(i)]
                with_gene[np.uint64(at)] = i + 1
        first, last = word_offsets[article[pair]], word_offsets[article[pair] + 1]
        unlikely, gain, log_gain = 1.0, 1.0, 0.0
        for i in range(np.uint64(first), np.uint64(last)):
            entry = with_gene[word[i]] - 1
            is_listed = entry >= offsets[current]
            both = max(counts[np.uint64(entry * is_listed)] - own[pair], 0) * is_listed
            unlikely *= 1 - both / max(both + (background[i] - both) * weight[current], 1)
            gain *= 1 + both * total[article[pair]] / (max(background[i], 1) * _PRIOR_ARTICLES)
            if gain > _LARGEST_PRODUCT:
                gain, log_gain = 1.0, log_gain + np.log(gain)
        scores[0, pair] = 1 - unlikely
        scores[1, pair] = (log_gain + np.log(gain)) / max(last - first, 1) - np.log1p(size[pair] / _PRIOR_ARTICLES)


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
        self._number_by_row = np.append(self.words["number"], -1).astype(np.int32)
        self._background_by_row = take(self.background, self._number_by_row)
        """By row of `words`, and last for a word that is absent."""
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
        self._entry_type = np.int32 if len(arrays["counts"]) <= np.iinfo(np.int32).max else np.int64

    def profile(self, position: int) -> tuple[Array, Array]:
        """The numbers of a gene's words, and how many of its articles have each."""
        offsets, steps, counts = self._rows
        within = slice(offsets[position], offsets[position + 1])
        return steps[within].cumsum(dtype=np.int64), counts[within]

    def _background(self, words: Words) -> tuple[Array, Array, Array]:
        """Each word's number (or -1) and the other articles that have it; and whether each article was counted."""
        counted = (positions(self.counted, words.fingerprints) >= 0).astype(np.int64)
        row = self.words.find(words.hashes)
        others = self._background_by_row[row] - counted.repeat(words.offsets[1:] - words.offsets[:-1])
        return self._number_by_row[row], others, counted

    def _own(self, fingerprint: Array, gene_id: Array) -> Array:
        """1 where the gene's profile counted the article."""
        return (positions(self.links, combine(fingerprint, gene_id)) >= 0).astype(np.int64)

    def relevance(self, words: Words, article: Array, gene_id: Array) -> Relevance:
        """No article counts toward its own score."""
        pairs = Groups(pair_keys(gene_id, article))
        article, gene_id = article[pairs.first], gene_id[pairs.first]
        profile, own = positions(self.gene_ids, gene_id), self._own(words.fingerprints[article], gene_id)
        size = take(self.articles, profile) - own
        word, background, counted = self._background(words)
        with_gene, scores = np.empty(len(self.background) + 1, self._entry_type), np.empty((2, len(pairs)))
        _score_pairs(
            article, profile, own, size, words.offsets, word, background,
            self.weights, len(self.counted) - counted, *self._rows, with_gene, scores,
        )  # fmt: skip
        return Relevance(scores[0][pairs.of_row], scores[1][pairs.of_row], size[pairs.of_row])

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
