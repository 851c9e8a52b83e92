"""One sense for each spelling in a long text. Its windows have each linked it, and here they vote."""

from typing import NamedTuple

import numpy as np

from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Floats, Groups, Rows, among, members, offsets_of

_MINORITY = 0.5
"""A sense with less than this share of the leading one's votes is overruled, unless a window is as sure of it."""
_AS_SURE = 0.95


class WindowLinks(NamedTuple):
    """One row per link."""

    mention: Rows
    verdict: Rows
    """The assignment, in a window, that it comes from."""
    concept: Rows
    sense: Rows
    """Orthologs have one sense. Any other concept is a sense of its own."""
    confidence: Floats
    """0 for a link that the other windows have given the mention."""

    def at(self, rows: Array) -> "WindowLinks":
        return WindowLinks._make(column[rows] for column in self)


def with_shared_senses(links: WindowLinks, spelling: Rows) -> WindowLinks:
    """`spelling` numbers each mention's spelling in its article. A list such as BRCA1/2 has several leading senses."""
    senses = Groups(pair_keys(spelling[links.mention], links.sense))
    votes, surest = senses.sum(links.confidence), senses.max(links.confidence)
    rivals = Groups(spelling[links.mention[senses.first]])
    leader = rivals.argmax(votes)[rivals.of_row]
    is_leading = (votes >= _MINORITY * votes[leader])[senses.of_row]
    own = links.at(is_leading | (links.confidence >= _AS_SURE * surest[leader][senses.of_row]))
    lent = _lent(links.at(is_leading), spelling, (~among(np.arange(len(spelling)), own.mention)).nonzero()[0])
    return WindowLinks._make(map(np.concatenate, zip(own, lent, strict=True)))


def _lent(leading: WindowLinks, spelling: Rows, unlinked: Rows) -> WindowLinks:
    """For the mentions that have no link, their spelling's leading senses, each in the species with most votes."""
    spelt = spelling[leading.mention]
    votes = Groups(pair_keys(spelt, leading.concept)).own_sum(leading.confidence)
    best = Groups(pair_keys(spelt, leading.sense)).argmax(votes)
    mention, at = members(offsets_of(spelt[best], spelling.max(initial=0) + 1), spelling[unlinked])
    return leading.at(best[at])._replace(mention=unlinked[mention], confidence=np.zeros(len(at), np.float32))
