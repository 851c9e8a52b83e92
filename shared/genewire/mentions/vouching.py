"""The rules that make a name a mention whatever the CRF says, because of the words around it."""

import re

import numpy as np

from genewire.lexicon.name_index import Kind
from genewire.lexicon.name_tables import name_keys
from genewire.mentions.dictionary_tagger import called_genes
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Array, Flags, among

VOUCHED = 0.8
"""The probability of such a mention."""

_CHANGES = name_keys(["mutation", "mutations", "variant", "variants", "deletion", "deletions", "duplications"]).key
_IN_THE_GENE = re.compile(
    r"(?:in|within) (?:the )?(?P<symbol>[A-Z][A-Z\d]{2,})"
    r"(?=[.,;:)]| \(| ?$| (?:gene|and|or|are|is|were|was|have|has|that|which|can|cause|lead|result|account|underlie))"
)


def _mutated_genes(reading: Reading, listed: Listed) -> tuple[Array, Array]:
    """The official symbol in "mutations in DMD", but not in "mutations in DMD patients"."""
    (lexicon, word_row, _), tokens = listed, reading.tokens
    (change,) = among(tokens.keys.key, _CHANGES).take(tokens.word).nonzero()
    if not len(change):
        return change, change
    article, _, end = reading.locate(change, change + 1)
    found = [
        (at, *phrase.span("symbol"))
        for at, offset in zip(article.tolist(), end.tolist(), strict=True)
        if (phrase := _IN_THE_GENE.match(reading.texts[at], offset + 1))
    ]
    first, last = reading.touched(*np.array(found, np.int64).reshape(-1, 3).T)
    word = tokens.word[first]
    official = (lexicon.kind(word_row[word]) == Kind.SYMBOL) & lexicon.same_case(
        word_row[word], tokens.keys.cased[word]
    )
    return first[official], last[official]


def _hold_an_affix(reading: Reading, spans: Spans) -> Flags:
    affixes = reading.stems.affix
    return np.asarray(affixes.searchsorted(spans.first) < affixes.searchsorted(spans.last))


def with_vouched(reading: Reading, listed: Listed, spans: Spans) -> Spans:
    """These spans and the vouched ones, which may overlap them. What was cut from a symbol is in no span."""
    stems = reading.stems.first, reading.stems.last
    first, last = map(
        np.concatenate, zip(called_genes(reading, listed), _mutated_genes(reading, listed), stems, strict=True)
    )
    vouched = Spans(first, last, np.full(len(first), VOUCHED, np.float32), np.zeros(len(first), np.float32))
    return spans.at(~_hold_an_affix(reading, spans)).joined(vouched)
