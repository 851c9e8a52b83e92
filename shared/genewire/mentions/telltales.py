"""Genes' names that give away the species of an article which does not name it: daf-16 is a worm's, Atg19 a yeast's."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.species import filed_under, tax_id
from genewire.mentions.reading import Reading
from genewire.numeric.ragged import Flags, Groups, Rows

_ENOUGH = 2
"""Different names, or one name and the word for the organism. One alone is too often something else."""


class _Style(NamedTuple):
    taxon: int
    symbol: re.Pattern[str]
    """How the species' own field writes its genes."""
    word: re.Pattern[str]
    """A word for the organism that is too vague to count alone."""
    relatives: tuple[int, ...] = ()
    """The other species that a telltale name may belong to as well."""


_STYLES = (
    _Style(tax_id("worm"), re.compile(r"[a-z]{3,4}-[0-9]+"), re.compile(r"\b[Ww]orms?\b")),
    _Style(
        tax_id("yeast"), re.compile(r"[A-Z][a-z]{2}[0-9]+"), re.compile(r"\b[Yy]easts\b"), (tax_id("fission yeast"),)
    ),
)


def telltales(reading: Reading, lexicon: Lexicon) -> Flags:
    """(articles, species): whether the article has enough of the species' own symbols."""
    is_given_away = np.zeros((len(reading.documents), len(lexicon.species)), bool)
    matches = reading.listed(lexicon).matches
    names = Groups(matches.row)
    for style in _STYLES:
        (column,) = np.isin(lexicon.species, list(filed_under(style.taxon))).nonzero()
        is_own = _is_own_symbol(lexicon, matches.row[names.first], style)[names.of_row]
        first, last = matches.first[is_own], matches.last[is_own]
        written = set(zip(reading.tokens.text_of(first).tolist(), reading.strings(first, last), strict=True))
        for article, count in Counter(article for article, name in written if style.symbol.fullmatch(name)).items():
            is_given_away[article, column] = count + bool(style.word.search(reading.texts[article])) >= _ENOUGH
    return is_given_away


def _is_own_symbol(lexicon: Lexicon, rows: Rows, style: _Style) -> Flags:
    """Whether each name is a symbol in this species, and in no other but its relatives."""
    name, entry = lexicon.entries(rows)
    is_symbol = lexicon.entry_kind[entry] == Kind.SYMBOL
    name, taxon = name[is_symbol], lexicon.tax_id[lexicon.entry_gene[entry[is_symbol]]]
    is_own = np.isin(taxon, list(filed_under(style.taxon)))
    is_foreign = ~is_own & ~np.isin(taxon, style.relatives)
    own, foreign = (np.bincount(name[flags], minlength=len(rows)) for flags in (is_own, is_foreign))
    return np.asarray((own > 0) & (foreign == 0))
