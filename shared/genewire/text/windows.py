"""Cuts long texts into windows of an abstract's length, which is the length that the model has learnt from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from genewire.documents.annotations import Table
from genewire.documents.document import SECTIONS, Document, Passage
from genewire.documents.table_rows import TextTable, tables_in
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Integers, Rows
from genewire.text.sentences import sentence_starts

LONGEST_ABSTRACT = 12_000
"""Medline's have at most 10,000 characters besides their labels. A longer one is a whole text without sections."""
WINDOW_CHARACTERS = 2500
_ENDS_A_SENTENCE = (".", "?", "!")


class Pieces(NamedTuple):
    """One row for each passage, or part of a long passage, in a window."""

    window: Rows
    start: Integers
    """In its window's text."""
    origin: Integers
    """In its document's text."""
    length: Integers
    section: Integers
    """A position in SECTIONS."""


@dataclass(frozen=True)
class Windows:
    """One row per window, in reading order. A document that is not long is its own only window."""

    document: Rows
    texts: list[str]
    """Empty for a document that is not long."""
    pieces: Pieces

    @property
    def opening(self) -> Rows:
        """Each one's document's first window, which has the title and the abstract."""
        return self.document.searchsorted(self.document)

    @property
    def of_long_text(self) -> Flags:
        return np.array([bool(text) for text in self.texts])

    def tables(self, documents: Sequence[Document]) -> list[list[TextTable]]:
        """Each window's, with offsets in the window. `documents` are those that were cut, which still have tabs."""
        texts = {position: documents[position].text for position in set(self.document[self.pieces.window].tolist())}
        passages: list[list[Passage]] = [[] for _ in self.texts]
        for window, start, origin, length, section in zip(*(column.tolist() for column in self.pieces), strict=True):
            text = texts[int(self.document[window])][origin : origin + length]
            passages[window].append(Passage(SECTIONS[section], start, text))
        return tables_in(passages)

    def pieces_of(self, mentions: Table) -> Rows:
        """Of mentions in long texts' windows, the pieces in which they start."""
        starts = pair_keys(self.pieces.window, self.pieces.start)
        return starts.searchsorted(pair_keys(mentions["article"], mentions["start"]), "right") - 1

    def origins(self, mentions: Table) -> Array:
        """Where they start in their documents."""
        return np.asarray(mentions["start"] + (self.pieces.origin - self.pieces.start)[self.pieces_of(mentions)])


def is_long(document: Document) -> bool:
    return bool(document.body) or max(len(document.title), len(document.abstract)) > LONGEST_ABSTRACT


def cut(documents: Sequence[Document]) -> tuple[list[Document], Windows]:
    """The windows as citations, for the taggers, and where they came from."""
    citations: list[Document] = []
    owners, texts, pieces = [], [], []
    for position, document in enumerate(documents):
        for citation, placed in _windows(document) if is_long(document) else [(document, [])]:
            for start, passage in placed:
                section = passage.section if passage.section in SECTIONS else "other"
                pieces.append((len(citations), start, passage.start, len(passage.text), SECTIONS.index(section)))
            citations.append(citation)
            owners.append(position)
            texts.append(citation.text if placed else "")
    return citations, Windows(np.array(owners), texts, Pieces(*np.array(pieces, np.int64).T.copy()))


def _windows(document: Document) -> Iterator[tuple[Document, list[tuple[int, Passage]]]]:
    """Each with its passages and their starts in it. A passage ends its sentence, and a tab its table's cell."""
    title, abstract, *rest = document.passages
    if len(title.text) > LONGEST_ABSTRACT:  # a pasted text without a full stop is all title
        title, *beyond = _parts(title)
        rest = [Passage("other", part.start, part.text) for part in (*beyond, abstract)] + rest
        abstract = Passage(abstract.section, title.end + 1, "")
    abstract = Passage(abstract.section, abstract.start, abstract.text.rstrip())
    if len(abstract.text) > LONGEST_ABSTRACT:
        abstract, *beyond = _parts(abstract)
        rest = [Passage("other", part.start, part.text) for part in beyond] + rest
    opening = replace(document, title=title.text, abstract=abstract.text, body=())
    yield opening, [(title.start, title), (abstract.start, abstract)]
    text = ""
    placed: list[tuple[int, Passage]] = []
    for part in (part for passage in rest for part in _parts(passage)):
        if text and len(text) + len(part.text) > WINDOW_CHARACTERS:
            yield Document(document.pmid, "", text), placed
            text, placed = "", []
        placed.append((len(text) + 1, part))  # after the empty title and its space
        text += part.text.replace("\t", "|") + (" " if part.text.endswith(_ENDS_A_SENTENCE) else ". ")
    if text:
        yield Document(document.pmid, "", text), placed


def _parts(passage: Passage) -> Iterator[Passage]:
    """None is longer than a window. They end where a sentence does, or failing that a word."""
    text, start = passage.text.rstrip(), 0
    while len(text) - start > WINDOW_CHARACTERS:
        earliest, latest = start + WINDOW_CHARACTERS // 2, start + WINDOW_CHARACTERS
        sentences = sentence_starts(text, earliest, latest)[1:]
        end = sentences[-1] if sentences else text.rfind(" ", earliest, latest) + 1 or latest
        yield Passage(passage.section, passage.start + start, text[start:end].rstrip())
        start = end
    yield Passage(passage.section, passage.start + start, text[start:])
