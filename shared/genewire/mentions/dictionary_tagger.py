"""The dictionary-and-rules tagger of Leonard et al."""

from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Kind, case_mark
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.species import HUMAN, MOUSE
from genewire.mentions.cue_words import CueWords
from genewire.mentions.genetics_filter import GENE_WORDS
from genewire.mentions.organisms import MICROBES, Organisms
from genewire.mentions.reading import Listed, Reading
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Groups, Rows, among, positions
from genewire.text.keys import HAS_DIGIT, HAS_GREEK, HAS_LOWER, HAS_UPPER, INNER_UPPER

_THE, _GENE = CueWords("the"), CueWords("gene")
_GENE_WORDS = name_keys(GENE_WORDS).key
_LETTERS_PER_WORD = 3
"""A name with fewer, such as "Ca" or "a cat", is taken for English."""


class DictionaryMentions(NamedTuple):
    first: Rows
    last: Rows
    gene: Rows
    """-1 for a new symbol."""


class _Entries:
    """One row for each listed name in the text and each gene that has it."""

    def __init__(self, reading: Reading, listed: Listed) -> None:
        self.lexicon, _, matches = listed
        self.match, entry = self.lexicon.entries(matches.row)
        self.first, self.last = matches.first[self.match], matches.last[self.match]
        self.keys = reading.keys(self.first, self.last)
        self.gene, self.kind = self.lexicon.entry_gene[entry], self.lexicon.entry_kind[entry]
        self.same_case = self.lexicon.entry_case[entry] == case_mark(self.keys.cased)


def chosen_dictionaries(species: Array, organisms: Organisms, tax_ids: tuple[int, ...] = ()) -> Array:
    """(articles, species): the one species named, or human and mouse, or else all. `tax_ids` narrow the choice."""
    present = organisms.evidence[:, :MICROBES] > 0
    own, count = present[:, : len(species)], present.sum(axis=1)
    single = (count == 1) & own.any(axis=1)
    human_and_mouse = (count == 2) & (own[:, among(species, (HUMAN, MOUSE))].sum(axis=1) == 2)
    wanted = among(species, tax_ids) | (not tax_ids)
    dictionaries = np.where((single | human_and_mouse)[:, None], own, True) & wanted
    return np.where(dictionaries.any(axis=1, keepdims=True), dictionaries, wanted)


def _before_gene_word(reading: Reading) -> Array:
    """For each token, whether "gene" or its like follows it in its article."""
    tokens = reading.tokens
    before = np.zeros(len(tokens.word) + 1, bool)
    before[:-2] = among(tokens.keys.key, _GENE_WORDS)[tokens.word[1:]]
    before[tokens.offsets - 1] = False
    return before[:-1]


def _reads_as_a_name(reading: Reading, entries: _Entries, before_gene: Flags) -> Array:
    """An English word counts only as an official name before "gene", or in capitals where its species writes it so."""
    keys = entries.keys
    symbolic = keys.traits & (HAS_DIGIT | HAS_GREEK | INNER_UPPER) > 0
    too_short = ~symbolic & (keys.length < _LETTERS_PER_WORD * keys.words)
    english = too_short | ((keys.words == 1) & reading.english[reading.tokens.word[entries.first]])
    official = before_gene[entries.last - 1] & (entries.kind >= Kind.FULL_NAME)
    has_letters = keys.traits & (HAS_UPPER | HAS_LOWER) > 0
    return np.asarray(has_letters & (~english | official | (entries.same_case & symbolic)))


def _preference(entries: _Entries) -> Array:
    """The most cited gene. Being human, an official symbol and the right case are each worth some doublings."""
    lexicon = entries.lexicon
    doublings = np.log2(1 + lexicon.citations[lexicon.lead[entries.gene]])
    human, symbol = lexicon.tax_id[entries.gene] == HUMAN, entries.kind == Kind.SYMBOL
    return np.asarray(doublings + 1.5 * human + symbol + entries.same_case / 4)


def _may_be_a_new_symbol(reading: Reading) -> Array:
    """For each token: it has a digit or a capital, and is neither English, a MeSH term nor an organism."""
    keys, vocabulary = reading.tokens.keys, reading.vocabulary
    lettered = keys.traits & (HAS_UPPER | HAS_LOWER) > 0
    symbol = lettered & (keys.traits & (HAS_DIGIT | HAS_UPPER) > 0) & (keys.length > 1) & ~reading.english
    unknown = (vocabulary.terms.find(keys.key) < 0) & (vocabulary.organisms.find(keys.key) < 0)
    return (symbol & unknown)[reading.tokens.word]


def dictionary_mentions(
    reading: Reading, listed: Listed, organisms: Organisms, tax_ids: tuple[int, ...] = ()
) -> DictionaryMentions:
    lexicon, entries, before_gene = listed.lexicon, _Entries(reading, listed), _before_gene_word(reading)
    dictionaries = chosen_dictionaries(lexicon.species, organisms, tax_ids)
    in_dictionary = dictionaries[reading.tokens.text_of(entries.first), lexicon.species_column(entries.gene)]
    kept = (in_dictionary & _reads_as_a_name(reading, entries, before_gene)).nonzero()[0]
    best = kept[Groups(entries.match[kept]).argmax(_preference(entries)[kept])]
    new = np.setdiff1d((before_gene & _may_be_a_new_symbol(reading)).nonzero()[0], entries.last[best] - 1)
    known = entries.first[best], entries.last[best], entries.gene[best]
    columns = np.hstack((known, (new, new + 1, np.full(len(new), -1))))
    return DictionaryMentions(*columns.take(columns[0].argsort(), axis=1))


def called_genes(reading: Reading, listed: Listed) -> tuple[Array, Array]:
    """The uses of an official name that the article calls "the ... gene", in a species that it names.

    The CRF takes names such as fly's "white" for English.
    """
    (lexicon, _, found), tokens, organisms = listed, reading.tokens, reading.organisms
    if len(called := _GENE.places(tokens)):
        called = positions(found.last, called)
        called = called[called >= 0]
        called = called[_THE.are_at(tokens, found.first[called] - 1)]
    if not len(called):
        return called, called
    called = called[tokens.text_of(found.first[called] - 1) == tokens.text_of(found.last[called])]
    article, row = tokens.text_of(found.first[called]), found.row[called]
    name, entry = lexicon.entries(row)
    named = pair_keys(tokens.text_of(organisms.first), reading.vocabulary.organisms["tax_id"][organisms.row])
    of_named_species = among(pair_keys(article[name], lexicon.tax_id[lexicon.entry_gene[entry]]), named)
    vouched = name[of_named_species & (lexicon.entry_kind[entry] >= Kind.FULL_NAME.value)]
    (uses,) = among(found.row, row[vouched]).nonzero()
    uses = uses[among(pair_keys(tokens.text_of(found.first[uses]), found.row[uses]), pair_keys(article, row)[vouched])]
    return found.first[uses], found.last[uses]
