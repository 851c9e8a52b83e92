"""Annotations from plain rows, for a type that finds its mentions by rule."""

from collections import defaultdict
from collections.abc import Iterable
from math import nan
from typing import NamedTuple

import numpy as np

from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations
from genewire.documents.concepts import Concept, EntityType


class Sighting(NamedTuple):
    """One mention. Offsets count over its document's `text`."""

    article: int
    start: int
    end: int
    type: EntityType
    concepts: tuple[Concept, ...]
    probability: float = 1.0
    subject: float = 0.5
    """The probability that the article is about its concepts, if the mention is right."""


def annotations_of(sightings: Iterable[Sighting]) -> Annotations:
    """An assignment has the highest probabilities of its mentions."""
    ordered = sorted(sightings, key=lambda seen: (seen.article, seen.start))
    links, concepts, by_pair = [], {}, defaultdict(list)
    for mention, seen in enumerate(ordered):
        for number, concept in {concept.number: concept for concept in seen.concepts}.items():
            concepts[number] = concept
            links.append((mention, number))
            by_pair[seen.article, number].append(seen)
    mentions = [(seen.article, seen.start, seen.end, seen.type.code, seen.probability) for seen in ordered]
    assignments = []
    for (article, number), some in sorted(by_pair.items()):
        confidence = max(seen.probability for seen in some)
        subject = max(seen.probability * seen.subject for seen in some)
        assignments.append((article, number, 0, len(some), nan, confidence, subject))
    return Annotations(np.array(mentions, MENTION), np.array(links, LINK), np.array(assignments, ASSIGNMENT), concepts)
