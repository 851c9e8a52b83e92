"""Mentions of a type whose concepts are a list, and the annotations that they make."""

from typing import NamedTuple

import numpy as np

from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations
from genewire.lexicon.listed_concepts import ListedConcepts
from genewire.mentions.reading import Reading
from genewire.mentions.spans import first_come
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Floats, Groups, Rows

TABLE = "names"
"""Of a part's arrays, those that the tagger matches."""
LIKELY = 0.5
"""The probability from which a mention is reported, unless another is asked for."""
_SUBJECT_IN_TITLE = 0.9
_SUBJECT_PER_MENTION = 0.2


class Found(NamedTuple):
    first: Rows
    last: Rows
    concept: Rows
    """Its position in the list, or -1 for a name that has no ID."""
    probability: Floats

    def at(self, rows: Array) -> "Found":
        return Found(self.first[rows], self.last[rows], self.concept[rows], self.probability[rows])

    def before(self, others: "Found") -> "Found":
        """Both, in reading order. Where two overlap, the longer stays, and of two as long the one of these."""
        both = Found._make(map(np.concatenate, zip(self, others, strict=True)))
        both = both.at(first_come(both.first, both.last, (both.first - both.last).argsort(kind="stable")))
        return both.at(both.first.argsort())


def annotated(reading: Reading, found: Found, listed: ListedConcepts, floor: float | None) -> Annotations:
    """`found` is in reading order. An assignment is as sure as its surest mention.

    Its subject score is a rule of thumb.
    """
    found = found.at(found.probability >= (LIKELY if floor is None else floor))
    if not len(found.first):
        return Annotations()
    article, start, end = reading.locate(found.first, found.last)
    mentions = np.empty(len(found.first), MENTION)
    mentions["article"], mentions["start"], mentions["end"] = article, start, end
    mentions["type"], mentions["probability"] = listed.kind.code, found.probability
    (with_concept,) = (found.concept >= 0).nonzero()
    if not len(with_concept):
        return Annotations(mentions)
    positions = found.concept[with_concept].tolist()
    concepts = {at: listed[at] for at in sorted(set(positions))}
    numbers = {at: concept.number for at, concept in concepts.items()}
    number = np.array([numbers[at] for at in positions], np.int64)
    links = np.empty(len(with_concept), LINK)
    links["mention"], links["concept"] = with_concept, number

    article, start = article[with_concept], start[with_concept]
    pairs = Groups(pair_keys(article, Groups(number).of_row))
    uses, confidence = pairs.size(), pairs.max(found.probability[with_concept].astype(np.float32))
    in_title = (start < reading.title_ends[article])[pairs.first]
    by_count = np.minimum(1 - (1 - _SUBJECT_PER_MENTION) ** uses, _SUBJECT_IN_TITLE)
    assignments = np.zeros(len(pairs), ASSIGNMENT)
    assignments["article"], assignments["concept"] = article[pairs.first], number[pairs.first]
    assignments["mentions"], assignments["ep"], assignments["confidence"] = uses, np.nan, confidence
    assignments["subject"] = confidence * np.where(in_title, _SUBJECT_IN_TITLE, by_count)
    return Annotations(mentions, links, assignments, {numbers[at]: concept for at, concept in concepts.items()})
