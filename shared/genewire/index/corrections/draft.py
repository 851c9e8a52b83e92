"""One article's annotations, in a form that a correction can edit."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from math import nan

import numpy as np

from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations
from genewire.documents.concepts import NUMBERS_PER_TYPE
from genewire.index.annotation_blobs import Packed, Scores, pack_annotations, unpack_annotations, unpack_assignments

CERTAIN = 1.0
"""The confidence of what a curator has accepted or added."""
_JOINING_MARKS = re.compile(r"[\s\-‐‑–]")


@dataclass(eq=False)
class Span:
    """A mention, with the numbers of the concepts that it names."""

    start: int
    end: int
    type: int
    probability: float
    concepts: list[int]


class Draft:
    def __init__(self, text: str, packed: Packed) -> None:
        annotations = unpack_annotations([packed])
        self.text = text
        self.spans = [Span(*mention[1:], concepts=[]) for mention in annotations.mentions.tolist()]  # type: ignore[misc]
        for mention, number in annotations.links.tolist():
            self.spans[mention].concepts.append(number)
        self.scores = {found.concept: found for found in unpack_assignments(packed.assignments)}

    def packed(self) -> Packed:
        spans = sorted(self.spans, key=lambda span: span.start)
        mentions = [(0, span.start, span.end, span.type, span.probability) for span in spans]
        links = [(mention, number) for mention, span in enumerate(spans) for number in span.concepts]
        assignments = [(0, *self.scores[number][1:]) for number in sorted(self.scores)]
        arrays = np.array(mentions, MENTION), np.array(links, LINK), np.array(assignments, ASSIGNMENT)
        return pack_annotations(Annotations(*arrays), 1)[0]

    def words_at(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def spans_of(self, number: int) -> list[Span]:
        return [span for span in self.spans if number in span.concepts]

    def names_of(self, number: int) -> list[str]:
        return list(dict.fromkeys(map(self.words_at, self.spans_of(number))))

    def spans_called(self, name: str, number: int) -> list[Span]:
        """The concept's mentions by this name."""
        return [span for span in self.spans_of(number) if spelling(self.words_at(span)) == spelling(name)]

    def has_words(self, words: str) -> bool:
        return any(self.words_at(span) == words for span in self.spans) or bool(occurrences(words, self.text))

    def numbers_of(self, number: int, current: Callable[[int], int]) -> list[int]:
        """Those under which the article has this concept, for a stale article may have it under a retired ID."""
        return [stored for stored in self.scores if current(stored) == current(number)]

    def drop(self, number: int) -> None:
        """Its mentions stay, unlinked."""
        for span in self.spans_of(number):
            span.concepts.remove(number)
        del self.scores[number]

    def unlink(self, number: int, spans: Collection[Span]) -> None:
        """A concept that is left without a mention is dropped."""
        for span in spans:
            span.concepts.remove(number)
        if self.spans_of(number):
            self._count_mentions(number)
        else:
            self.drop(number)

    def link(self, number: int, spans: Collection[Span], tax_id: int, confidence: float, subject: float) -> None:
        """Assign a concept, or raise its scores to these."""
        known = self.scores.get(number) or Scores(0, number, tax_id, 0, nan, 0, 0)
        raised = {"confidence": max(known.confidence, confidence), "subject": max(known.subject, subject)}
        self.scores[number] = known._replace(**raised)  # type: ignore[arg-type]
        if unlinked := [span for span in spans if number not in span.concepts]:
            for span in unlinked:
                span.concepts.append(number)
            self._count_mentions(number)

    def spans_for(self, number: int, words: Collection[str]) -> list[Span]:
        """The mentions of the concept's type that have these words. If the concept would have none, they are made."""
        type_code = number // NUMBERS_PER_TYPE
        spans = [span for span in self.spans if span.type == type_code and self.words_at(span) in words]
        if spans or self.spans_of(number):
            return spans
        places = sorted({place for name in words for place in occurrences(name, self.text)})
        return list(dict.fromkeys(self._span_at(start, end, type_code) for start, end in places))

    def _span_at(self, start: int, end: int, type_code: int) -> Span:
        for span in self.spans:
            if span.type == type_code and span.start < end and start < span.end:
                return span
        self.spans.append(Span(start, end, type_code, CERTAIN, []))
        return self.spans[-1]

    def _count_mentions(self, number: int) -> None:
        self.scores[number] = self.scores[number]._replace(mentions=len(self.spans_of(number)))


def spelling(name: str) -> str:
    """PC-1 is PC1. Case is kept, because it tells a mouse's gene from a human's, and CAT from cat."""
    return _JOINING_MARKS.sub("", name)


def occurrences(words: str, text: str, *, any_case: bool = False) -> list[tuple[int, int]]:
    """The offsets of these words wherever they are not part of a longer word."""
    if not words:
        return []
    pattern = rf"(?<![^\W_]){re.escape(words)}(?![^\W_])"
    return [found.span() for found in re.finditer(pattern, text, re.IGNORECASE if any_case else re.NOFLAG)]
