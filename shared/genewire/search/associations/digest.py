"""Which articles name which concepts. SQL takes seconds to count what these arrays give in milliseconds.

A digest is a large layer, and over it a small one with the articles that have changed since. So a change of the index
costs time by its own size, and not by that of the index.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from genewire.index.topics import membership
from genewire.numeric.ragged import Array, distinct, members, positions
from genewire.search.associations.layers import Layer


class Placed(NamedTuple):
    """A layer within a digest."""

    layer: Layer
    first: int
    """The digest's article for the layer's first."""
    concepts: Array
    """The digest's concept for each of the layer's; -1 for one that only its replaced articles have."""


class Digest:
    """An article is a position in `pmids`, and a concept, which may be a gene, a position in `numbers`.

    `numbers` ascend. `pmids` ascend within each layer, and include the base's replaced articles, which must not count.
    """

    def __init__(self, base: Layer, recent: Layer, changed: Array) -> None:
        """`changed` has the PMIDs that the base no longer speaks for."""
        self.replaced = base.articles_with(changed)
        numbers = distinct(np.concatenate([base.numbers, recent.numbers]))
        totals = np.zeros(len(numbers), np.int64)
        totals[numbers.searchsorted(base.numbers)] = np.diff(base.holder_starts) - _replaced_rows(base, self.replaced)
        totals[numbers.searchsorted(recent.numbers)] += np.diff(recent.holder_starts)
        self.numbers, self.totals = numbers[totals > 0], totals[totals > 0]
        self.base = Placed(base, 0, positions(self.numbers, base.numbers).astype(np.int32))
        self.recent = Placed(recent, len(base.pmids), positions(self.numbers, recent.numbers).astype(np.int32))
        self.layers = self.base, self.recent

    def __len__(self) -> int:
        return self.recent.first + len(self.recent.layer.pmids)

    @cached_property
    def pmids(self) -> Array:
        return _joined(self.base.layer.pmids, self.recent.layer.pmids)

    @cached_property
    def years(self) -> Array:
        """0 if unknown."""
        return _joined(self.base.layer.years, self.recent.layer.years)

    @cached_property
    def reviews(self) -> Array:
        return _joined(self.base.layer.reviews, self.recent.layer.reviews)

    @cached_property
    def _is_current(self) -> Array:
        return self.everything()

    def everything(self) -> Array:
        """A new flag for each article, which is set unless the article has been replaced."""
        flags = np.ones(len(self), bool)
        flags[self.replaced] = False
        return flags

    def with_pmids(self, pmids: Array) -> Array:
        """For each article, whether it has one of these."""
        flags = membership(pmids)(self.pmids)
        flags[self.replaced] = False
        return flags

    def naming(self, numbers: Array) -> Array:
        """For each article, whether it has a concept with one of these numbers."""
        flags = np.concatenate([placed.layer.naming(numbers) for placed in self.layers])
        flags[self.replaced] = False
        return flags

    def articles_of(self, concept: int) -> Array:
        """They ascend."""
        holders = [np.zeros(0, np.int64)]
        for layer, first, _ in self.layers:
            if (own := positions(layer.numbers, self.numbers[concept : concept + 1])[0]) >= 0:
                holders.append(layer.articles_of(own) + first)
        articles = np.concatenate(holders)
        current: Array = articles[self._is_current[articles]]
        return current

    def by_layer(self, articles: Array) -> Iterator[tuple[Placed, Array]]:
        """Each layer with its share of these ascending articles, as positions in the layer."""
        split = articles.searchsorted(self.recent.first)
        yield self.base, articles[:split]
        yield self.recent, articles[split:] - self.recent.first

    def sure_of(self, articles: Array, is_asked: Array, min_confidence: float) -> Array:
        """For each of these ascending articles, whether it has one of the flagged concepts with this confidence."""
        flags = [
            layer.sure_of(own, concepts, is_asked, np.float32(min_confidence))
            for (layer, _, concepts), own in self.by_layer(articles)
        ]
        return np.concatenate(flags)

    def totals_where(self, is_counted: Callable[[Layer], Array]) -> Array:
        """Each concept's number of articles, by the assignments that the function flags in a layer."""
        totals = np.zeros(len(self.numbers), np.int64)
        for placed in self.layers:
            layer, is_held = placed.layer, placed.concepts >= 0
            counts = np.require(is_counted(layer), requirements="W")
            if placed is self.base:
                counts[members(layer.starts, self.replaced)[1]] = False
            totals[placed.concepts[is_held]] += layer.totals_where(counts)[is_held]
        return totals


def _replaced_rows(base: Layer, replaced: Array) -> Array:
    """For each of its concepts, how many of these articles have it."""
    _, rows = members(base.starts, replaced)
    return np.bincount(base.concept[rows], minlength=len(base.numbers))


def _joined(base: Array, recent: Array) -> Array:
    """Read-only either way, so that a kernel is compiled once."""
    joined = np.concatenate([base, recent]) if len(recent) else base
    joined.flags.writeable = False
    return joined
