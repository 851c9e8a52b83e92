"""Which species an article names, and where."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from genewire.documents.document import Document
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import Matches, NameTable
from genewire.lexicon.protein_concepts import is_on_humans_alone, products_of
from genewire.lexicon.species import HUMAN, SPECIES, VIRUSES, reference_taxon, tax_id
from genewire.lexicon.vocabulary import MICROBE
from genewire.mentions.reading import Reading
from genewire.mentions.telltales import telltales
from genewire.mentions.window_context import with_context, without_reagents
from genewire.numeric.kernels import in_place
from genewire.numeric.ragged import Array, Flags, Floats, Rows, among, positions
from genewire.text.keys import HAS_LOWER
from genewire.text.tokens import tokenise

OUTSIDE, MICROBES = _OTHER_COLUMNS = -2, -1
"""The columns after those of the lexicon's species: any other organism, and bacteria and viruses."""
_PLAINLY = 2
"""How often an organism is named, the title counting twice, in an article that is plainly about it."""
_EXPERIMENTS = 0.2, 0.85
"""The shares of an abstract between which it tells what was done. Its opening and its close speak of patients."""


class Organisms(NamedTuple):
    """Counts are (articles, columns), with a column for each of the lexicon's species."""

    named: Floats
    """How often each is named in the text or by MeSH. One that only its genes' names give away counts as named once."""
    signs: Floats
    """How often a word such as "patients" or "HeLa" points to it."""
    evidence: Floats
    """Their sum."""
    in_title: Floats
    in_experiments: Floats
    viruses: Floats
    """How often a virus of the lexicon is named. The other counts have it among the microbes, as no host's rival."""
    elsewhere: Flags
    """Whether each article is plainly about an animal or well-known species outside the lexicon, and none in it."""
    first: Rows
    """With `last` and `column`, one row for each name or sign in the text."""
    last: Rows
    column: Rows


def local_species(species: Array, organisms: Organisms, tax_ids: tuple[int, ...] = ()) -> Array:
    """(articles, species): those asked for, or else those that each article points to."""
    if tax_ids:
        return np.broadcast_to(among(species, tax_ids), (len(organisms.named), len(species)))
    return np.asarray((organisms.evidence + organisms.viruses)[:, :OUTSIDE] > 0)


class _Taxa:
    """What each of the vocabulary's organisms is to a lexicon."""

    def __init__(self, lexicon: Lexicon, taxa: Array, animal: Flags) -> None:
        self.width = len(lexicon.species) + len(_OTHER_COLUMNS)
        self._columns = dict.fromkeys((MICROBE, tax_id("E. coli")), self.width + MICROBES)
        self._columns |= {reference_taxon(number): at for at, number in enumerate(lexicon.species.tolist())}
        self.virus_column = np.where(among(taxa, VIRUSES), positions(lexicon.species, taxa), -1)
        self._columns |= dict.fromkeys(VIRUSES, self.width + MICROBES)
        self.column = np.array([self.column_of(number) for number in taxa.tolist()], np.int64)
        self.telling = animal | among(taxa, list(SPECIES))
        """Other plants and fungi mostly yield drugs, and are not what the article's genes belong to."""

    def column_of(self, taxon: int) -> int:
        return self._columns.get(reference_taxon(taxon), self.width + OUTSIDE)


@lru_cache(maxsize=2)
def _taxa(lexicon: Lexicon, table: NameTable) -> _Taxa:
    return _Taxa(lexicon, table["tax_id"], table["animal"])


def without_acronyms(reading: Reading, found: Matches) -> Matches:
    """An English word in capitals is no organism: FISH, PIG-A."""
    word = reading.tokens.word[found.first]
    capitals = reading.tokens.keys.traits[word] & HAS_LOWER == 0
    if not np.count_nonzero(capitals):
        return found
    kept = ~(reading.english[word] & capitals & (found.last == found.first + 1))
    return Matches(found.first[kept], found.last[kept], found.row[kept])


class _Counts(NamedTuple):
    """(articles, columns): of the names and signs in the text itself."""

    named: Floats
    signs: Floats
    in_title: Floats
    in_experiments: Floats
    telling: Floats
    """Those in the title count twice."""
    viruses: Floats


@in_place
def _count(
    found: Matches, article: Array, start: Array, title_ends: Array, origins: Array, is_sign: Array, column: Array,
    is_telling: Array, virus_column: Array, counts: _Counts,
) -> None:  # fmt: skip
    """`article` and `start` locate what was `found`. The four arrays before `counts` describe the table's rows."""
    for match, row in enumerate(found.row):
        at = article[match]
        cell, title_end = (at, column[row]), title_ends[at]
        is_strain = found.last[match] - found.first[match] > 1  # "knockout mice" says more than "mice"
        is_in_title = start[match] < title_end
        place = (start[match] - title_end) / max(origins[at + 1] - origins[at] - title_end, 1)
        counts.named[cell] += not is_sign[row]
        counts.signs[cell] += is_sign[row] or is_strain
        counts.in_title[cell] += is_in_title
        counts.in_experiments[cell] += _EXPERIMENTS[0] <= place <= _EXPERIMENTS[1]
        counts.telling[cell] += is_telling[row] * (1 + is_in_title)
        if virus_column[row] >= 0:
            counts.viruses[at, virus_column[row]] += 1


def _in_the_text(reading: Reading, taxa: _Taxa, found: Matches) -> _Counts:
    counts = _Counts._make([np.zeros((len(reading.documents), taxa.width)) for _ in _Counts._fields])
    article, start, _ = reading.locate(found.first, found.last)
    of_rows = reading.vocabulary.organisms["sign"], taxa.column, taxa.telling, taxa.virus_column
    _count(found, article, start, reading.title_ends, reading.tokens.origins, *of_rows, counts)
    return counts


def _telling_headings(document: Document) -> Sequence[str]:
    """A heading such as "Drosophila Proteins" comes with a homolog's concept, and is as little to be trusted."""
    if is_on_humans_alone(document):
        return [heading for heading in document.mesh if not heading.endswith(" Proteins")]
    return document.mesh


def _by_indexers(reading: Reading, taxa: _Taxa, articles: list[int]) -> tuple[Array, Array]:
    """What headings and keywords name, and point to. Indexers add "Humans" to most work on disease, in any animal."""
    table, documents = reading.vocabulary.organisms, [reading.documents[article] for article in articles]
    headings = tokenise(["; ".join((*_telling_headings(document), *document.keywords)) for document in documents])
    found = table.matches(headings)
    article, column = np.take(articles, headings.text_of(found.first)), taxa.column[found.row]
    weak = table["sign"][found.row] | (table["tax_id"][found.row] == HUMAN)
    named, signs = np.zeros((2, len(reading.documents), taxa.width), bool)
    named[article[~weak], column[~weak]] = signs[article[weak], column[weak]] = True
    return named, signs


def _of_substances(reading: Reading, taxa: _Taxa, articles: list[int]) -> Array:
    """The species whose proteins the indexers name."""
    named = np.zeros((len(reading.documents), taxa.width), bool)
    for article in articles:
        for product in products_of(reading.documents[article]):
            named[article, taxa.column_of(product.tax_id)] = True
    return named


def _indexed(reading: Reading, wanted: Rows | None) -> list[int]:
    """The articles that have headings, keywords or substances. One window's count in the others of its text."""
    indexed = [at for at, one in enumerate(reading.documents) if one.mesh or one.keywords or one.substances]
    if wanted is None or not indexed:
        return indexed
    return list(compress(indexed, among(reading.opening[indexed], reading.opening[wanted])))


def find_organisms(
    reading: Reading, lexicon: Lexicon, presumed: Sequence[int] = (), wanted: Rows | None = None
) -> Organisms:
    """An article that points to no species is taken to name the `presumed` ones.

    If only some articles are `wanted`, the others' counts are incomplete.
    """
    taxa = _taxa(lexicon, reading.vocabulary.organisms)
    found = without_acronyms(reading, reading.organisms)
    found = without_reagents(reading, found) if reading.has_windows else found
    counts = _in_the_text(reading, taxa, found)
    named, signs = counts.named, counts.signs
    if indexed := _indexed(reading, wanted):
        also_named, also_signs = _by_indexers(reading, taxa, indexed)
        named, signs = named + also_named + _of_substances(reading, taxa, indexed), signs + also_signs
    named, signs = with_context(reading, named), with_context(reading, signs)
    for at, species in telltales(reading, lexicon):
        if not (named[at, species] or signs[at, species] or named[at, OUTSIDE]):
            named[at, species] = signs[at, species] = 1
    if presumed:
        silent = ((named + signs)[:, :MICROBES].sum(axis=1) == 0).nonzero()[0]
        named[np.ix_(silent, list(map(taxa.column_of, presumed)))] = 1
    evidence = named + signs
    elsewhere = with_context(reading, counts.telling)[:, OUTSIDE] >= _PLAINLY
    if np.count_nonzero(elsewhere):
        elsewhere &= ~evidence[:, :OUTSIDE].any(axis=1)
    return Organisms(
        named=named,
        signs=signs,
        evidence=evidence,
        in_title=counts.in_title.take(reading.opening, axis=0),
        in_experiments=with_context(reading, counts.in_experiments),
        viruses=with_context(reading, counts.viruses),
        elsewhere=elsewhere,
        first=found.first,
        last=found.last,
        column=taxa.column[found.row],
    )
