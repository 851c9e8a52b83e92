"""Distant supervision from NLM's indexers, who name an article's main genes with their species."""

from collections.abc import Iterable, Iterator

from genewire.documents.document import Document
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.protein_concepts import products_of
from genewire.linking.indexed_genes import indexed_gene_ids
from genewire.system.batching import batched
from genewire.training.profile_training import Linked

_BATCH = 2000
_HELD_OUT_ONE_IN = 10


def is_held_out(citation: Document) -> bool:
    """No profile or usage learns the substances of these records, so that a model can be measured by them."""
    return isinstance(citation.pmid, int) and citation.pmid % _HELD_OUT_ONE_IN == 0


def teaches_by_substances(citation: Document) -> bool:
    return bool(products_of(citation)) and not is_held_out(citation)


def with_indexed_genes(articles: Iterable[Linked], lexicon: Lexicon) -> Iterator[Linked]:
    for batch in batched(articles, _BATCH):
        named = indexed_gene_ids([citation for citation, _ in batch], lexicon)
        for (citation, genes), more in zip(batch, named, strict=True):
            yield citation, genes if is_held_out(citation) else {*genes, *more}
