"""The dictionary-and-rules tagger of Leonard et al."""

import numpy as np

from genewire.lexicon.name_index import Kind, case_mark
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.species import HUMAN, MOUSE
from genewire.mentions.genetics_filter import GENE_WORDS
from genewire.mentions.organisms import MICROBES, Organisms
from genewire.mentions.reading import Reading
from genewire.numeric.ragged import Array, Groups, positions, take
from genewire.text.keys import HAS_DIGIT, HAS_GREEK, HAS_LOWER, HAS_UPPER, INNER_UPPER

_THE, _GENE, *_ = _WORDS = name_keys(["the", *GENE_WORDS]).key


def chosen_dictionaries(species: Array, organisms: Organisms) -> Array:
    """(articles, species): the one species named, or human and mouse, or else all of them."""
    present = (organisms.named + organisms.signs)[:, :MICROBES] > 0
    own, count = present[:, : len(species)], present.sum(axis=1)
    single = (count == 1) & own.any(axis=1)
    human_and_mouse = (count == 2) & (own[:, np.isin(species, (HUMAN, MOUSE))].sum(axis=1) == 2)
    return np.where((single | human_and_mouse)[:, None], own, True)


def _before_gene_word(reading: Reading) -> Array:
    """For each token, whether "gene" or its like follows it in its article."""
    tokens = reading.tokens
    before = np.zeros(len(tokens.word) + 1, bool)
    before[:-2] = np.isin(tokens.keys.key, _WORDS[1:])[tokens.word[1:]]
    before[tokens.offsets - 1] = False
    return before[:-1]


def called_genes(reading: Reading) -> tuple[Array, Array]:
    """The uses of an official name that the article calls "the ... gene", in a species that it names.

    The CRF takes names such as fly's "white" for English.
    """
    lexicon, tokens, found, organisms = reading.lexicon, reading.tokens, reading.genes, reading.organisms
    called = (tokens.keys.key == _GENE).take(tokens.word.take(found.last, mode="clip")).nonzero()[0]
    called = called[tokens.keys.key[tokens.word[found.first[called] - 1]] == _THE]
    if not len(called):
        return called, called
    article = tokens.text_of(found.first)
    called = called[tokens.text_of(found.first[called] - 1) == tokens.text_of(found.last[called])]
    match, entry = lexicon.entries(found.row[called])
    named = tokens.text_of(organisms.first) << 32 | reading.vocabulary.organisms["tax_id"][organisms.row]
    listed = np.isin(article[called[match]] << 32 | lexicon.tax_id[lexicon.entry_gene[entry]], named)
    vouched = called[match[listed & (lexicon.entry_kind[entry] >= Kind.FULL_NAME)]]
    names = article << 32 | found.row
    uses = positions(np.sort(names[vouched]), names) >= 0
    return found.first[uses], found.last[uses]


def _new_symbols(reading: Reading, before_gene: Array, taken: Array) -> Array:
    """Unknown words before "gene" that have a digit or a capital, and are neither English nor an organism."""
    keys = reading.tokens.keys
    lettered = keys.traits & (HAS_UPPER | HAS_LOWER) > 0
    symbol = lettered & (keys.traits & (HAS_DIGIT | HAS_UPPER) > 0) & (keys.length > 1) & ~reading.english
    symbol &= (reading.vocabulary.terms.find(keys.key) < 0) & (reading.vocabulary.organisms.find(keys.key) < 0)
    return (before_gene & symbol[reading.tokens.word] & ~taken).nonzero()[0]


def dictionary_mentions(reading: Reading, organisms: Organisms, tax_ids: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """Each mention's first and last token, and its gene: -1 for a new symbol."""
    lexicon, tokens, found = reading.lexicon, reading.tokens, reading.genes
    dictionaries = chosen_dictionaries(lexicon.species, organisms)
    if tax_ids:
        wanted = np.isin(lexicon.species, tax_ids)
        dictionaries &= wanted
        dictionaries[~dictionaries.any(axis=1)] = wanted
    keys, before_gene = reading.keys(found.first, found.last), _before_gene_word(reading)
    match, entry = lexicon.entries(found.row)
    gene, article = lexicon.entry_gene[entry], tokens.text_of(found.first)[match]
    listed = dictionaries[article, lexicon.species.searchsorted(lexicon.tax_id[gene])]
    # An English word is a symbol only before "gene", or in capitals in a species that writes it so: SET, not set.
    same_case = lexicon.entry_case[entry] == case_mark(keys.cased)[match]
    symbolic = keys.traits & (HAS_DIGIT | HAS_GREEK | INNER_UPPER) > 0
    plain = ~symbolic & (keys.length < 3 * keys.words)  # "Ca", "a cat"
    english = (plain | ((keys.words == 1) & reading.english[tokens.word[found.first]]))[match]
    official = before_gene[found.last - 1][match] & (lexicon.entry_kind[entry] >= Kind.FULL_NAME)
    marked = official | (same_case & symbolic[match])
    kept = (listed & (~english | marked) & (keys.traits & (HAS_UPPER | HAS_LOWER) > 0)[match]).nonzero()[0]
    preference = np.log2(1 + lexicon.citations[lexicon.lead[gene]]) + 1.5 * (lexicon.tax_id[gene] == HUMAN)
    preference += (lexicon.entry_kind[entry] == Kind.SYMBOL) + same_case / 4
    best = kept[Groups(match[kept]).argmax(preference[kept])]
    first, last = found.first[match[best]], found.last[match[best]]
    taken = np.zeros(len(tokens.word), bool)
    taken[last - 1] = True
    new = _new_symbols(reading, before_gene, taken)
    order = np.concatenate((first, new)).argsort()
    genes = take(gene[best], np.where(order < len(best), order, -1), -1)
    return np.concatenate((first, new))[order], np.concatenate((last, new + 1))[order], genes
