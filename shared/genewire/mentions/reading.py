"""What can be read off a batch of texts before any learnt model: tokens, known names and abbreviations."""

from collections.abc import Sequence
from dataclasses import dataclass

from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import Matches
from genewire.lexicon.vocabulary import Vocabulary
from genewire.numeric.ragged import Array
from genewire.text.abbreviations import Abbreviations, find_abbreviations
from genewire.text.keys import SpanKeys, span_keys
from genewire.text.tokens import Tokens, tokenise

LONGEST_NAME = 200
"""Only this many characters of a mention are looked up."""


@dataclass(frozen=True)
class Reading:
    texts: Sequence[str]
    lexicon: Lexicon
    vocabulary: Vocabulary
    tokens: Tokens
    english: Array
    """Whether each word is English."""
    word_row: Array
    """Each word's row among the lexicon's names, or -1."""
    genes: Matches
    terms: Matches
    organisms: Matches
    abbreviations: Abbreviations

    def keys(self, first: Array, last: Array) -> SpanKeys:
        return span_keys(self.tokens.word, self.tokens.keys, first, last)

    def locate(self, first: Array, last: Array) -> tuple[Array, Array, Array]:
        """The article, start and end of token ranges."""
        article = self.tokens.text_of(first)
        origin = self.tokens.origins[article]
        return article, self.tokens.start[first] - origin, self.tokens.end[last - 1] - origin

    def strings(self, first: Array, last: Array) -> list[str]:
        located = (column.tolist() for column in self.locate(first, last))
        return [self.texts[article][start:end][:LONGEST_NAME] for article, start, end in zip(*located, strict=True)]


def read_texts(texts: Sequence[str], lexicon: Lexicon, vocabulary: Vocabulary) -> Reading:
    tokens = tokenise(texts)
    english = vocabulary.english.find(tokens.keys.lowered) >= 0
    word_row = lexicon.names.find(tokens.keys.key)
    matches = (
        lexicon.names.matches(tokens, word_row),
        vocabulary.terms.matches(tokens),
        vocabulary.organisms.matches(tokens),
    )
    return Reading(texts, lexicon, vocabulary, tokens, english, word_row, *matches, find_abbreviations(tokens))
