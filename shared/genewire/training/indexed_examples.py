"""Distant supervision from NLM's indexers, who name an article's main genes with their species."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from msgspec.structs import replace

from genewire.documents.concepts import GENE
from genewire.documents.document import Document
from genewire.documents.labels import Label
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.species import HUMAN
from genewire.lexicon.vocabulary import Vocabulary
from genewire.linking.indexed_genes import indexed_gene_ids, indexed_genes
from genewire.mentions.organisms import OUTSIDE, find_organisms
from genewire.mentions.reading import Reading
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import distinct, ranges
from genewire.training.examples import Example
from genewire.training.profile_training import Linked

_BATCH = 2000
_HELD_OUT_ONE_IN = 10


def is_held_out(citation: Document) -> bool:
    """No training learns the substances of these records, so that a model can be measured by them."""
    return isinstance(citation.pmid, int) and citation.pmid % _HELD_OUT_ONE_IN == 0


def with_indexed_genes(articles: Iterable[Linked], lexicon: Lexicon) -> Iterator[Linked]:
    stream = iter(articles)
    while batch := list(islice(stream, _BATCH)):
        named = indexed_gene_ids([citation for citation, _ in batch], lexicon)
        for (citation, genes), more in zip(batch, named, strict=True):
            yield citation, genes if is_held_out(citation) else {*genes, *more}


def _labels(reading: Reading, lexicon: Lexicon) -> dict[int, list[Label]]:
    """By article, the listed names of its indexed genes and of their orthologs."""
    found, named = reading.listed(lexicon).matches, indexed_genes(reading.documents, lexicon)
    article, start, end = reading.locate(found.first, found.last)
    keys = pair_keys(named.article, lexicon.lead[named.gene])
    order = keys.argsort(kind="stable")
    match, entry = lexicon.entries(found.row)
    wanted = pair_keys(article[match], lexicon.lead[lexicon.entry_gene[entry]])
    source, at = ranges(keys[order].searchsorted(wanted), keys[order].searchsorted(wanted, "right"))
    meant = defaultdict(list)
    for row, gene in zip(*unpair(distinct(pair_keys(match[source], named.gene[order[at]]))), strict=True):
        meant[row].append(str(lexicon.gene_id[gene]))
    labels = defaultdict(list)
    for row, gene_ids in meant.items():
        text = reading.texts[article[row]][start[row] : end[row]]
        labels[int(article[row])].append(Label(int(start[row]), int(end[row]), text, GENE.name, ",".join(gene_ids)))
    return labels


def _as_new(citation: Document, *, with_headings: bool) -> Document:
    """Without the substances, which are the answer."""
    return replace(citation, substances=(), mesh=citation.mesh if with_headings else ())


def indexed_examples(citations: Iterable[Document], lexicon: Lexicon, vocabulary: Vocabulary) -> list[Example]:
    """Partly labelled articles whose text points to a species other than human. Every other one keeps its headings.

    The corpora teach enough of the articles that point to none.
    """
    indexed = list({c.pmid: c for c in citations if c.substances and not is_held_out(c)}.values())
    examples = list[Example]()
    for start in range(0, len(indexed), _BATCH):
        batch = indexed[start : start + _BATCH]
        reading = Reading(batch, vocabulary)
        bare = Reading([Document(c.pmid, c.title, c.abstract) for c in batch], vocabulary)
        organisms = find_organisms(bare, lexicon)
        is_telling = np.any((organisms.evidence + organisms.viruses)[:, :OUTSIDE] * (lexicon.species != HUMAN), axis=1)
        for article, labels in sorted(_labels(reading, lexicon).items()):
            if is_telling[article]:
                citation = _as_new(batch[article], with_headings=len(examples) % 2 == 0)
                examples.append(Example(citation, tuple(labels), partial=True))
    return examples
