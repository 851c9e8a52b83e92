"""The genes that a record's indexers name among its substances, as in "Il6 protein, mouse"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genewire.documents.document import Document
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.protein_concepts import products_of
from genewire.lexicon.species import PRESUMED_NAMES_OF
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Flags, Groups, Rows, among

_OWN_SPECIES = 8
"""More than any kind of name, so that a species' own name for a gene comes before one that an ortholog lends."""


class IndexedGenes(NamedTuple):
    """One row per article and gene."""

    article: Rows
    gene: Rows


def indexed_genes(documents: Sequence[Document], lexicon: Lexicon) -> IndexedGenes:
    """A substance that fits two genes of its species equally well names neither."""
    listed = [(at, product) for at, one in enumerate(documents) if one.substances for product in products_of(one)]
    if not listed:
        return IndexedGenes(np.zeros(0, np.int64), np.zeros(0, np.int64))
    articles, tax_ids = np.array([(article, product.tax_id) for article, product in listed], np.int64).T
    substance, entry = lexicon.entries(lexicon.names.find(name_keys([product.name for _, product in listed]).key))

    owner = lexicon.entry_gene[entry]
    source, gene = lexicon.led_by(lexicon.lead[owner])
    substance, entry, owner = substance[source], entry[source], owner[source]
    is_lent = among(lexicon.tax_id[owner], PRESUMED_NAMES_OF)
    kept = (lexicon.tax_id[gene] == tax_ids[substance]) & ((gene == owner) | is_lent)
    fit = (lexicon.entry_kind[entry] + _OWN_SPECIES * (gene == owner))[kept].astype(float)

    pairs = Groups(pair_keys(substance[kept], gene[kept]))
    substance, gene = substance[kept][pairs.first], gene[kept][pairs.first]
    is_best = Groups(substance).margin(pairs.max(fit)) > 0
    return IndexedGenes(articles[substance[is_best]], gene[is_best])


def are_indexed(documents: Sequence[Document], lexicon: Lexicon, article: Rows, gene: Rows) -> Flags:
    named = indexed_genes(documents, lexicon)
    if not len(named.gene):
        return np.zeros(len(gene), bool)
    return among(pair_keys(article, gene), pair_keys(named.article, named.gene))


def indexed_gene_ids(documents: Sequence[Document], lexicon: Lexicon) -> list[set[int]]:
    """For each document."""
    found, gene_ids = indexed_genes(documents, lexicon), [set[int]() for _ in documents]
    for article, gene_id in zip(found.article.tolist(), lexicon.gene_id[found.gene].tolist(), strict=True):
        gene_ids[article].add(gene_id)
    return gene_ids
