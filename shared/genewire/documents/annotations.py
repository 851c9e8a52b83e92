"""What the model says of a batch of documents, as arrays. `article` is always a position in the batch."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genewire.documents.concepts import Concept, type_codes
from genewire.numeric.pairs import pair_keys

Table = NDArray[np.void]

CONFIDENCE_FLOOR = 0.05
"""Assignments below this are never reported or stored."""

_TYPE_CODES = 256

MENTION = np.dtype([("article", "i4"), ("start", "i4"), ("end", "i4"), ("type", "u1"), ("probability", "f4")])
LINK = np.dtype([("mention", "i4"), ("concept", "i8")])
ASSIGNMENT = np.dtype(
    [
        ("article", "i4"),
        ("concept", "i8"),
        ("tax_id", "i4"),  # a gene's species, else 0
        ("mentions", "i4"),
        ("ep", "f8"),  # NaN where the concept has no profile
        ("confidence", "f4"),  # that the article names this concept
        ("subject", "f4"),  # that the concept is what the article is about, not a passing mention
    ]
)


def _concatenated(tables: Sequence[Table]) -> Table:
    """As bytes, since `np.concatenate` copies field by field, which takes twenty times as long."""
    return np.frombuffer(bytearray().join([table.tobytes() for table in tables]), tables[0].dtype)


def _ranks(numbers: NDArray[Any]) -> NDArray[Any]:
    """For each number, how many different ones are lower."""
    order = numbers.argsort()
    ordered, ranks = numbers[order], np.zeros(len(numbers), np.int64)
    ranks[order[1:]] = (ordered[1:] != ordered[:-1]).cumsum()
    return ranks


@dataclass(frozen=True)
class Annotations:
    """Mentions by (article, start), links by mention, and assignments by (article, concept).

    A mention may have no link or several (BRCA1/2). Every link has an assignment, and every assignment a link
    unless a curator has added it.
    A `type` is an entity type's code, and a `concept` a concept's number.
    """

    mentions: Table = field(default_factory=lambda: np.zeros(0, MENTION))
    links: Table = field(default_factory=lambda: np.zeros(0, LINK))
    assignments: Table = field(default_factory=lambda: np.zeros(0, ASSIGNMENT))
    concepts: Mapping[int, Concept] = field(default_factory=dict)
    """By number: those that are not genes. A gene's name is in the model's catalog."""

    @classmethod
    def joined(cls, parts: Sequence["Annotations"]) -> "Annotations":
        """Of one batch, by several taggers."""
        parts = [part for part in parts if len(part.mentions) or len(part.assignments) or part.concepts] or parts[:1]
        if len(parts) == 1:
            return parts[0]
        mentions = _concatenated([part.mentions for part in parts])
        order = pair_keys(mentions["article"], mentions["start"]).argsort(kind="stable")
        links = _concatenated([part.links for part in parts])
        earlier = np.array([0, *accumulate(len(part.mentions) for part in parts[:-1])])
        links["mention"] = order.argsort()[links["mention"] + earlier.repeat([len(part.links) for part in parts])]
        assignments = _concatenated([part.assignments for part in parts])
        return cls(
            mentions.take(order),
            links.take(links["mention"].argsort(kind="stable")),
            assignments.take(np.lexsort((assignments["concept"], assignments["article"]))),
            {number: concept for part in parts for number, concept in part.concepts.items()},
        )

    def assignment_of_links(self) -> NDArray[Any]:
        ranks = _ranks(np.concatenate((self.assignments["concept"], self.links["concept"])))
        assigned = pair_keys(self.assignments["article"], ranks[: len(self.assignments)])
        linked = pair_keys(self.mentions["article"].take(self.links["mention"]), ranks[len(self.assignments) :])
        return assigned.searchsorted(linked)

    def above(self, min_confidence: float) -> "Annotations":
        """Drop the less confident assignments. Their mentions stay, unlinked."""
        kept = self.assignments["confidence"] >= np.float32(min_confidence)
        if kept.all():
            return self
        links = self.links.compress(kept[self.assignment_of_links()])
        return Annotations(self.mentions, links, self.assignments.compress(kept), self.concepts)

    def of_types(self, codes: Collection[int]) -> "Annotations":
        """A mention's links are to concepts of its own type."""
        is_wanted = np.zeros(_TYPE_CODES, bool)
        is_wanted[list(codes)] = True
        kept, assigned = is_wanted.take(self.mentions["type"]), is_wanted[type_codes(self.assignments["concept"])]
        if np.count_nonzero(kept) == len(kept) and np.count_nonzero(assigned) == len(assigned):
            return self
        links = self.links.compress(kept[self.links["mention"]])
        links["mention"] = (kept.cumsum() - 1)[links["mention"]]
        return Annotations(self.mentions.compress(kept), links, self.assignments.compress(assigned), self.concepts)
