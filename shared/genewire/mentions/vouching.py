"""The rules that make a name a mention whatever the CRF says, because of the words around it."""

import re

import numpy as np

from genewire.documents.table_rows import cells
from genewire.mentions.cue_words import CueWords
from genewire.mentions.dictionary_tagger import called_genes
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import Spans
from genewire.mentions.viral_proteins import viral_proteins
from genewire.numeric.ragged import Array, Flags, Rows

VOUCHED = 0.8
"""The probability of such a mention."""

_CHANGES = CueWords("mutation mutations variant variants deletion deletions duplications")
_IN_THE_GENE = re.compile(
    r"(?:in|of|within) (?:the )?(?P<symbol>[A-Z][A-Z\d]{2,})"
    r"(?=[.,;:)]| \(| ?$"
    r"| (?:gene|and|or|in\b|are|is|were|was|have|has|that|which|can|cause|lead|result|account|underlie))"
)
_SYMBOL_CELL = re.compile(r"[A-Z][A-Za-z\d]{2,}(?: [a-z*])?")
"""With a footnote's mark, perhaps."""


def _after_changes(reading: Reading, change: Rows) -> Rows:
    """The symbol in "mutations in DMD", but not in "mutations in DMD patients"."""
    article, _, end = reading.locate(change, change + 1)
    found = [
        (at, *phrase.span("symbol"))
        for at, offset in zip(article.tolist(), end.tolist(), strict=True)
        if (phrase := _IN_THE_GENE.match(reading.texts[at], offset + 1))
    ]
    return reading.touched(*np.array(found).T)[0] if found else change[:0]


def _before_changes(reading: Reading, change: Rows) -> Rows:
    """The short form in "DMD mutations". Its definition as the disease misleads the CRF, and guides the linker."""
    before = change[reading.abbreviations.with_short_form(change - 1, change) >= 0] - 1
    return before[reading.tokens.text_of(before) == reading.tokens.text_of(before + 1)] if len(before) else before


def _official_symbols(reading: Reading, listed: Listed, token: Rows) -> tuple[Array, Array]:
    if not len(token):
        return token, token
    (lexicon, word_row, _), word = listed, reading.tokens.word[token]
    name, cased = word_row[word], reading.tokens.keys.cased[word]
    official = token[lexicon.is_symbol(name) & lexicon.same_case(name, cased)]
    return official, official + 1


def _mutated_genes(reading: Reading, listed: Listed) -> tuple[Array, Array]:
    """The official symbols that are said to have mutations."""
    change = _CHANGES.places(reading.tokens)
    if not len(change):
        return change, change
    token = np.concatenate((_after_changes(reading, change), _before_changes(reading, change)))
    return _official_symbols(reading, listed, token)


def _tabled_genes(reading: Reading, listed: Listed) -> tuple[Array, Array]:
    """The official symbols that fill a cell of a table with a column of genes."""
    found = [
        (window, *cell)
        for window, tables in reading.tables.items()
        for table in tables
        if table.has_gene_column
        for row in table.rows
        for cell in cells(row)
        if _SYMBOL_CELL.fullmatch(reading.texts[window], *cell)
    ]
    first, _ = reading.touched(*np.array(found, np.int64).reshape(-1, 3).T)
    return _official_symbols(reading, listed, first)


def _hold_an_affix(reading: Reading, spans: Spans) -> Flags:
    affixes = reading.stems.affix
    return np.asarray(affixes.searchsorted(spans.first) < affixes.searchsorted(spans.last))


def with_vouched(reading: Reading, listed: Listed, spans: Spans) -> Spans:
    """These spans and the vouched ones, which may overlap them. What was cut from a symbol is in no span."""
    stems = reading.stems.first, reading.stems.last
    ranges = called_genes(reading, listed), _mutated_genes(reading, listed), viral_proteins(reading, listed), stems
    tabled = [_tabled_genes(reading, listed)] if reading.has_windows else []
    first, last = map(np.concatenate, zip(*ranges, *tabled, strict=True))
    if not len(first):
        return spans
    vouched = Spans(first, last, np.full(len(first), VOUCHED, np.float32), np.zeros(len(first), np.float32))
    return spans.at(~_hold_an_affix(reading, spans)).joined(vouched)
