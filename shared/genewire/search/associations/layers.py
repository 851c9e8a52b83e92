"""Articles and their concepts as arrays, which are written once and then only read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genewire.numeric.instructions import prefetch
from genewire.numeric.kernels import kernel
from genewire.numeric.ragged import Array, members, offsets_from, positions

_AHEAD = 16
"""Articles, for `prefetch`."""


class Part(NamedTuple):
    """Some articles, and one after another their assignments."""

    pmids: Array = np.zeros(0, np.int64)
    years: Array = np.zeros(0, np.int16)
    reviews: Array = np.zeros(0, bool)
    sizes: Array = np.zeros(0, np.int64)
    concept: Array = np.zeros(0, np.int32)
    """A position in `numbers`."""
    confidence: Array = np.zeros(0, np.float32)
    subject: Array = np.zeros(0, np.float32)
    sentences: Array = np.zeros(0, np.uint32)
    body_only: Array = np.zeros(0, bool)
    numbers: Array = np.zeros(0, np.int64)

    def taken(self, articles: Array) -> "Part":
        """These articles, and only their concepts."""
        _, rows = members(offsets_from(self.sizes), articles)
        concept, is_used = self.concept[rows], np.zeros(len(self.numbers), bool)
        is_used[concept] = True
        return Part(
            *(self.pmids[articles], self.years[articles], self.reviews[articles], self.sizes[articles]),
            (is_used.cumsum(dtype=np.int32) - 1)[concept],
            *(self.confidence[rows], self.subject[rows], self.sentences[rows], self.body_only[rows]),
            self.numbers[is_used],
        )


class Layer(NamedTuple):
    """Some articles with their assignments, which can be read by article and by concept.

    An article is a position in `pmids`, and a concept, which may be a gene, a position in `numbers`. Both ascend.
    """

    pmids: Array
    years: Array
    """0 if unknown."""
    reviews: Array
    starts: Array
    """The offsets of each article's assignments in the next five."""
    concept: Array
    confidence: Array
    subject: Array
    sentences: Array
    """A bit for each of the first sentences of the title and the abstract that names the concept."""
    body_only: Array
    """Whether only the body of a full text names it."""
    numbers: Array
    holder_starts: Array
    """The offsets of each concept's articles in `holders`."""
    holders: Array

    @classmethod
    def of(cls, parts: Sequence[Part]) -> "Layer":
        numbers = np.unique(np.concatenate([part.numbers for part in (Part(), *parts)]))
        renumbered = [
            part._replace(concept=numbers.searchsorted(part.numbers).astype(np.int32)[part.concept]) for part in parts
        ]
        whole = Part(*map(np.concatenate, zip(Part(), *renumbered, strict=True)))._replace(numbers=numbers)
        if (np.diff(whole.pmids) < 0).any():
            whole = whole.taken(whole.pmids.argsort(kind="stable"))
        starts, holders = offsets_from(whole.sizes), np.empty(len(whole.concept), np.int32)
        holder_starts = offsets_from(np.bincount(whole.concept, minlength=len(numbers)))
        _list_holders(starts, whole.concept, holder_starts.copy(), holders)
        layer = cls(
            *(whole.pmids, whole.years, whole.reviews, starts),
            *(whole.concept, whole.confidence, whole.subject, whole.sentences, whole.body_only),
            *(numbers, holder_starts, holders),
        )
        for array in layer:  # as one from disk is, so that the kernels are compiled once
            array.flags.writeable = False
        return layer

    def taken(self, articles: Array) -> Part:
        assignments = self.concept, self.confidence, self.subject, self.sentences, self.body_only
        whole = Part(self.pmids, self.years, self.reviews, np.diff(self.starts), *assignments, self.numbers)
        return whole.taken(articles)

    def without(self, pmids: Array) -> Part:
        return self.taken(np.isin(self.pmids, pmids, invert=True).nonzero()[0])

    def articles_of(self, concept: int) -> Array:
        return self.holders[self.holder_starts[concept] : self.holder_starts[concept + 1]]

    def articles_with(self, pmids: Array) -> Array:
        found = positions(self.pmids, pmids)
        articles: Array = found[found >= 0]
        return articles

    def naming(self, numbers: Array) -> Array:
        """For each article, whether it has a concept with one of these numbers."""
        concepts, flags = positions(self.numbers, numbers), np.zeros(len(self.pmids), bool)
        _flag_holders(self.holder_starts, self.holders, concepts[concepts >= 0], flags)
        return flags

    def sure_of(self, articles: Array, places: Array, is_asked: Array, least: np.float32) -> Array:
        """For each, whether it has an asked concept this confidently. `places` finds each concept in `is_asked`."""
        flags = np.zeros(len(articles), bool)
        _flag_sure(self, articles, places, is_asked, least, flags)
        return flags

    def totals_where(self, is_counted: Array) -> Array:
        """Each concept's number of flagged assignments."""
        totals = np.zeros(len(self.numbers), np.int32)
        _count_flagged(self.concept, is_counted, totals)
        return totals


@kernel
def _flag_sure(layer: Layer, articles: Array, places: Array, is_asked: Array, least: np.float32, flags: Array) -> None:
    for at, article in enumerate(articles):
        prefetch(layer.starts, articles[min(at + 2 * _AHEAD, len(articles) - 1)])
        ahead = layer.starts[articles[min(at + _AHEAD, len(articles) - 1)]]
        prefetch(layer.concept, ahead)
        prefetch(layer.confidence, ahead)
        for row in range(layer.starts[article], layer.starts[article + 1]):
            flags[at] |= is_asked[places[layer.concept[row]]] & (layer.confidence[row] >= least)


@kernel
def _count_flagged(concept: Array, is_counted: Array, totals: Array) -> None:
    for row in range(len(concept)):
        totals[np.uint32(concept[row])] += is_counted[row]


@kernel
def _list_holders(starts: Array, concept: Array, next_place: Array, holders: Array) -> None:
    """Fills `holders`. `next_place` starts as each concept's offset in it, and is used up."""
    for article in range(len(starts) - 1):
        for row in range(starts[article], starts[article + 1]):
            holders[next_place[concept[row]]] = article
            next_place[concept[row]] += 1


@kernel
def _flag_holders(holder_starts: Array, holders: Array, concepts: Array, flags: Array) -> None:
    for concept in concepts:
        for article in holders[holder_starts[concept] : holder_starts[concept + 1]]:
            flags[article] = True
