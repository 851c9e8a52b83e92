"""Which species an article names, and where."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genewire.documents.document import Document
from genewire.lexicon.name_tables import Matches
from genewire.lexicon.species import HUMAN, SPECIES, reference_taxon, tax_id
from genewire.lexicon.vocabulary import MICROBE
from genewire.mentions.reading import Reading
from genewire.numeric.ragged import Array, positions, take
from genewire.text.keys import HAS_LOWER
from genewire.text.tokens import tokenise

_E_COLI = tax_id("E. coli")
_WELL_KNOWN = np.sort(list(SPECIES))

OUTSIDE, MICROBES = -2, -1
"""The columns after those of the lexicon's species: any other organism, and bacteria and viruses."""


@dataclass(frozen=True)
class Organisms:
    named: Array
    """(articles, columns): how often each is named in the text or by MeSH."""
    signs: Array
    """(articles, columns): how often a word such as "patients" or "HeLa" points to it."""
    in_title: Array
    elsewhere: Array
    """Whether each article is plainly about an animal or well-known species outside the lexicon, and none in it."""
    first: Array
    """With `last` and `column`, one row for each name or sign in the text."""
    last: Array
    column: Array

    def around(self, reading: Reading, first: Array, last: Array) -> tuple[Array, Array, Array]:
        """The columns of the organisms before and closest to each token range (or -1), and the latter's distance."""
        after = self.first.searchsorted(first)
        rows = np.stack((after - 1, np.where(after < len(self.first), after, -1)))
        before_last, after_first = take(self.last, rows[0], -1), take(self.first, rows[1], -1)
        distance = np.stack((first - before_last, after_first - last + 1)).clip(0)
        article = reading.tokens.text_of(first)
        absent = reading.tokens.text_of(np.stack((before_last - 1, after_first))) != article
        distance[absent] = 10_000
        side, each = distance.argmin(axis=0), np.arange(len(first))
        column = take(self.column, np.where(absent, -1, rows).ravel(), -1).reshape(2, -1)
        return column[0], column[side, each], distance[side, each]


def find_organisms(reading: Reading, citations: Sequence[Document], presumed: Sequence[int] = ()) -> Organisms:
    """An article that points to no species is taken to name the `presumed` ones."""
    table = reading.vocabulary.organisms
    species = np.array([reference_taxon(number) for number in reading.lexicon.species.tolist()])
    width, order = len(species) + 2, species.argsort()

    def columns(taxa: Array) -> Array:
        column = take(order, positions(species[order], taxa), width + OUTSIDE)
        microbe = (taxa == MICROBE) | (taxa == _E_COLI)
        return np.where(microbe & (column == width + OUTSIDE), width + MICROBES, column)

    def count(article: Array, column: Array, counted: Array) -> Array:
        return np.bincount(article * width + column, counted, len(citations) * width).reshape(-1, width)

    found, tokens = reading.organisms, reading.tokens
    word = tokens.word[found.first]
    acronym = reading.english[word] & (tokens.keys.traits[word] & HAS_LOWER == 0) & (found.last == found.first + 1)
    found = Matches(*(values[~acronym] for values in found))  # FISH, PIG-A
    article, start, _ = reading.locate(found.first, found.last)
    column, sign = columns(table["tax_id"][found.row]), table["sign"][found.row]
    strain = found.last - found.first > 1  # "knockout mice" says more than "mice"
    named, signs = count(article, column, ~sign), count(article, column, sign | strain)
    titled = start < np.array([len(citation.title) for citation in citations])[article]
    in_title = count(article, column, titled)
    telling = positions(_WELL_KNOWN, table["tax_id"][found.row]) >= 0  # other plants and fungi mostly yield drugs
    if "animal" in table.columns:
        telling |= table["animal"][found.row]
    elsewhere = count(article, column, telling * (1 + titled))[:, OUTSIDE] >= 2
    if any(citation.mesh for citation in citations):
        headings = tokenise(["; ".join(citation.mesh) for citation in citations])
        indexed = table.matches(headings)
        taxa = table["tax_id"][indexed.row]
        # Indexers add "Humans" to most work on disease, whatever its animal.
        weak = table["sign"][indexed.row] | (taxa == HUMAN)
        named = named + (count(headings.text_of(indexed.first), columns(taxa), ~weak) > 0)
        signs = signs + (count(headings.text_of(indexed.first), columns(taxa), weak) > 0)
    if presumed:
        silent = ((named + signs)[:, :MICROBES].sum(axis=1) == 0).nonzero()[0]
        named[np.ix_(silent, columns(np.array([reference_taxon(number) for number in presumed])))] = 1
    elsewhere &= (named + signs)[:, :OUTSIDE].sum(axis=1) == 0
    return Organisms(named, signs, in_title, elsewhere, found.first, found.last, column)
