"""Genes' names that give away the species of an article which does not name it: daf-16 is a worm's, Atg19 a yeast's."""

import re
from collections import defaultdict
from itertools import compress
from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.species import filed_under, tax_id
from genewire.mentions.reading import Reading
from genewire.numeric.ragged import Flags, Rows, among
from genewire.text.keys import ENDS_WITH_DIGIT, HAS_GREEK, HAS_LOWER, INNER_UPPER

_ENOUGH = 2
"""Different names, or one name and the word for the organism. One alone is too often something else."""
_FEWEST_LETTERS = 3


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


def _numbered_names(reading: Reading, lexicon: Lexicon) -> set[tuple[int, str, int]]:
    """The article, spelling and row of the listed names that open as "Atg" or "daf" do, and end in a digit."""
    tokens, (first, last, row) = reading.tokens, reading.listed(lexicon).matches
    traits = tokens.keys.traits
    (match,) = (traits[tokens.word[last - 1]] & ENDS_WITH_DIGIT > 0).nonzero()
    opening = first[match]
    case = traits[tokens.word[opening]] & (INNER_UPPER | HAS_LOWER | HAS_GREEK)
    is_long = tokens.end[opening] - tokens.start[opening] >= _FEWEST_LETTERS
    match = match[is_long & (case > 0) & (case & INNER_UPPER == 0)]
    if not len(match):
        return set()
    first, last, row = first[match], last[match], row[match]
    return set(zip(tokens.text_of(first).tolist(), reading.strings(first, last), row.tolist(), strict=True))


def telltales(reading: Reading, lexicon: Lexicon) -> list[tuple[int, int]]:
    """Each article that has enough of a species' own symbols, with that species' position in the lexicon's."""
    names, found = _numbered_names(reading, lexicon), []
    for style in _STYLES:
        styled = [(article, name, row) for article, name, row in names if style.symbol.fullmatch(name)]
        if not styled:
            continue
        symbols = defaultdict(set)
        for article, name, _ in compress(styled, _is_own_symbol(lexicon, np.array([row for *_, row in styled]), style)):
            symbols[article].add(name)
        for article, some in symbols.items():
            if len(some) + bool(style.word.search(reading.texts[article])) >= _ENOUGH:
                (columns,) = among(lexicon.species, list(filed_under(style.taxon))).nonzero()
                found += [(article, column) for column in columns.tolist()]
    return found


def _is_own_symbol(lexicon: Lexicon, rows: Rows, style: _Style) -> Flags:
    """Whether each name is a symbol in this species, and in no other but its relatives."""
    name, entry = lexicon.entries(rows)
    is_symbol = lexicon.entry_kind[entry] == Kind.SYMBOL.value
    name, taxon = name[is_symbol], lexicon.tax_id[lexicon.entry_gene[entry[is_symbol]]]
    is_own = among(taxon, list(filed_under(style.taxon)))
    is_foreign = ~is_own & ~among(taxon, style.relatives)
    own, foreign = (np.bincount(name[flags], minlength=len(rows)) for flags in (is_own, is_foreign))
    return np.asarray((own > 0) & (foreign == 0))
