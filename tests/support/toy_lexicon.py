"""A few invented facts about a few genes, for testing rules and features without the starter's weights."""

from functools import cache

import numpy as np

from genewire.documents.document import Document
from genewire.lexicon.gene import Gene
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.usage import Tally, Usage
from genewire.lexicon.vocabulary import Vocabulary
from genewire.linking.forms import Forms
from genewire.linking.meanings import Meanings
from genewire.linking.orthologs import Orthologs
from genewire.linking.senses import Thesaurus
from genewire.linking.species_priors import ANNOTATED, NAMED, SpeciesPrior
from genewire.mentions.organisms import find_organisms
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans

# ID, taxon, symbol, full name, synonyms, citations
GENES = [
    (1, 9606, "AR", "androgen receptor", (), 900),
    (2, 9606, "MAPK1", "mitogen-activated protein kinase 1", ("ERK", "ERK2"), 600),
    (3, 9606, "MAPK3", "mitogen-activated protein kinase 3", ("ERK", "ERK1"), 300),
    (4, 9606, "IL6", "interleukin 6", (), 800),
    (5, 9606, "PAX8", "paired box 8", (), 50),
    (6, 9606, "PAX8-AS1", "PAX8 antisense RNA 1", (), 5),
    (7, 9606, "MET", "hepatocyte growth factor receptor", (), 400),
    (8, 10090, "Il6", "interleukin 6", (), 0),
    (9, 10116, "Il6", "interleukin 6", (), 0),
    (10, 7227, "w", "white", (), 0),
    (11, 9606, "MATK", "megakaryocyte-associated tyrosine kinase", ("HYL",), 20),
    (12, 2697049, "S", "surface glycoprotein", ("spike",), 0),
    (13, 559292, "FUS3", "", ("ERK1",), 0),
]
ENGLISH = ["the", "gene", "white", "met", "pig", "allergic", "rhinitis", "and", "in", "of", "rose", "spike"]


@cache
def lexicon():
    genes = [Gene(*row[:4], "protein-coding", row[4]) for row in GENES]
    return Lexicon(Lexicon.build(genes, np.array([[4, 8], [4, 9]]), np.array([row[5] for row in GENES])))


@cache
def vocabulary():
    return Vocabulary(Vocabulary.build(ENGLISH, []))


def read(title, abstract="", mesh=()):
    return Reading([Document(1, title, abstract, mesh=mesh)], vocabulary())


def spans_of(reading, *names):
    """The last place where each name stands, as sure mentions. Give them in reading order."""
    start = np.array([reading.texts[0].rindex(name) for name in names])
    first, last = reading.touched(np.zeros(len(names), int), start, start + [len(name) for name in names])
    return Spans(first, last, np.ones(len(names), np.float32), np.zeros(len(names), np.float32))


def whole_batch(*texts_and_names):
    """A reading of several texts, and each one's name as a sure mention."""
    reading = Reading([Document(1, text) for text, _ in texts_and_names], vocabulary())
    start = np.array([text.rindex(name) for text, name in texts_and_names])
    end = start + [len(name) for _, name in texts_and_names]
    first, last = reading.touched(np.arange(len(start)), start, end)
    return reading, Spans(first, last, np.ones(len(first), np.float32), np.zeros(len(first), np.float32))


def meanings(title, *names, abstract=""):
    """The table that a linker's features and rules take, with these names as the text's mentions."""
    reading = read(title, abstract)
    thesaurus = Thesaurus(lexicon(), Usage(Usage.build(Tally(), Tally())))
    return Meanings(reading, thesaurus, Forms(reading, spans_of(reading, *names)), find_organisms(reading, lexicon()))


def orthologs(title, *names, abstract=""):
    """The table that the species' features take."""
    table = meanings(title, *names, abstract=abstract)
    priors = SpeciesPrior({}, NAMED), SpeciesPrior({}, ANNOTATED)
    return Orthologs(table, find_organisms(table.reading, lexicon()), priors, (), None)


def by_symbol(table, function):
    """A feature's or a rule's value for each of a table of meanings."""
    return dict(zip([GENES[lead][2] for lead in table.lead], function(table).tolist(), strict=True))


def by_taxon(table, function):
    """The same for a table of orthologs."""
    return dict(zip(table.tax_id.tolist(), function(table).tolist(), strict=True))
