"""What can be read off a batch of documents before any learnt model. One reading serves every type."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from genewire.documents.document import Document
from genewire.documents.table_rows import TextTable
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import Matches, NameTable
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.affixes import find_cuts
from genewire.numeric.ragged import Array, Flags, Rows, distinct
from genewire.text.abbreviations import Abbreviations, find_abbreviations
from genewire.text.characters import narrowed
from genewire.text.cuts import cut_tokens
from genewire.text.keys import SpanKeys, span_keys
from genewire.text.name_steps import name_steps
from genewire.text.sentences import sentence_starts
from genewire.text.tokens import tokens_of
from genewire.text.word_sets import Words, words_of

Result = TypeVar("Result")

LONGEST_NAME = 200
"""Only this many characters of a mention are looked up."""


class Listed(NamedTuple):
    """Where a lexicon's names stand in a reading."""

    lexicon: Lexicon
    word_row: Rows
    """Each word's row among the lexicon's names."""
    matches: Matches


class Stems(NamedTuple):
    """The genes' names that were cut from an affix, in order."""

    first: Rows
    last: Rows
    affix: Rows
    """Its token."""


_NO_STEMS = Stems(*np.zeros((len(Stems._fields), 0), np.int64))


class Reading:
    """An article is a position in `documents`. A range of tokens is `first:last`, counted over the whole batch.

    The windows of a long text are articles too. Their `opening` is the first of them; another article's is itself.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        vocabulary: Vocabulary,
        opening: Rows | None = None,
        tables: Sequence[Sequence[TextTable]] = (),
    ) -> None:
        self.tables = dict(enumerate(tables))
        """By window."""
        self.opening: Rows = np.arange(len(documents)) if opening is None else opening
        self.in_body: Flags = self.opening != np.arange(len(documents))
        self.has_windows = bool(np.count_nonzero(self.in_body))
        self.documents = documents
        self.texts = [document.text for document in documents]
        self.vocabulary = vocabulary
        self._narrowed = narrowed(self.texts)
        self.tokens = tokens_of(self._narrowed)
        self.stems = _NO_STEMS
        if vocabulary.genes:
            self._cut_affixes(vocabulary.genes)
        self.english: Flags = vocabulary.english.find(self.tokens.keys.lowered) >= 0
        """For each word."""
        self._steps = name_steps(self.tokens)
        self._known: dict[Hashable, Any] = {}
        self.terms = self.matches(vocabulary.terms)
        self.organisms = self.matches(vocabulary.organisms)
        self.abbreviations = self._shared_abbreviations() if self.has_windows else find_abbreviations(self.tokens)
        self.title_ends = np.array([len(document.title) for document in documents], np.int64)

    def _cut_affixes(self, genes: Lexicon) -> None:
        cuts = find_cuts(self.texts, self.tokens, genes, self.vocabulary)
        if len(cuts.token):
            self.tokens = cut_tokens(self.tokens, cuts.token, cuts.at)
            first, last = self.tokens.start.searchsorted((cuts.start, cuts.end))
            self.stems = Stems(first, last, affix=np.where(cuts.at == cuts.end, last, first - 1))

    def _shared_abbreviations(self) -> Abbreviations:
        """A short form that one window defines is known in all."""
        tokens = self.tokens
        found = find_abbreviations(tokens._replace(offsets=tokens.offsets[np.append(~self.in_body, True)]))
        is_whole = tokens.text_of(found.use_first) == tokens.text_of(found.use_last - 1)
        uses = ("use_first", "use_last", "use_definition")
        return replace(found, **{column: getattr(found, column)[is_whole] for column in uses})

    def whole_text_of(self, token: Rows) -> Rows:
        """Each token's article; in a long text, its opening window."""
        return self.opening[self.tokens.text_of(token)]

    def once(self, work: Callable[..., Result], *arguments: Hashable) -> Result:
        """`work(self, *arguments)`, which is kept for the other types that ask for it. They must not change it."""
        key = work, arguments
        if key not in self._known:
            self._known[key] = work(self, *arguments)
        result: Result = self._known[key]
        return result

    def citation_words(self, articles: Rows) -> Words:
        """For EP: those of these articles' titles and abstracts. The other articles have none."""
        texts = np.full(len(self.texts), -1)
        texts[articles] = self.opening[articles]
        return self.once(Reading._words_of, texts.tobytes())

    def _words_of(self, texts: bytes) -> Words:
        return words_of(self._narrowed, np.frombuffer(texts, np.int64).copy())

    def matches(self, table: NameTable) -> Matches:
        return self.once(Reading._matches, table)

    def _matches(self, table: NameTable) -> Matches:
        return table.matches(self.tokens, self._steps)

    def listed(self, lexicon: Lexicon) -> Listed:
        return self.once(Reading._listed, lexicon)

    def _listed(self, lexicon: Lexicon) -> Listed:
        word_row = lexicon.names.find(self.tokens.keys.key)
        return Listed(lexicon, word_row, lexicon.names.matches(self.tokens, self._steps, word_row))

    def keys(self, first: Rows, last: Rows) -> SpanKeys:
        return span_keys(self.tokens.word, self.tokens.keys, first, last)

    def locate(self, first: Rows, last: Rows) -> tuple[Array, Array, Array]:
        """The article, start and end of token ranges."""
        article = self.tokens.text_of(first)
        origin = self.tokens.origins[article]
        return article, self.tokens.start[first] - origin, self.tokens.end[last - 1] - origin

    def touched(self, article: Rows, start: Array, end: Array) -> tuple[Array, Array]:
        """The reverse of `locate`: the ranges of the tokens that some characters touch."""
        tokens = self.tokens
        origin = tokens.origins[article]
        return tokens.end.searchsorted(origin + start, "right"), tokens.start.searchsorted(origin + end)

    def strings(self, first: Rows, last: Rows) -> list[str]:
        article, start, end = self.locate(first, last)
        located = zip(article.tolist(), start.tolist(), np.minimum(end, start + LONGEST_NAME).tolist(), strict=True)
        texts = self.texts
        return [texts[article][start:end] for article, start, end in located]

    def sentences(self, articles: Rows) -> Array:
        """The first token of each sentence of these articles, in order. Each passage begins a sentence."""
        starts = []
        for article in distinct(articles).tolist():
            text, origin = self.texts[article], self.tokens.origins.item(article)
            for passage in self.documents[article].passages:
                starts += [origin + start for start in sentence_starts(text, passage.start, passage.end)]
        return self.tokens.start.searchsorted(np.array(starts, np.int64))
