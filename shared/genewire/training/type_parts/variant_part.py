"""The `variants` part: the gene that articles customarily write just before each form, as CFTR before F508del."""

from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np

from genewire.formats.inputs import expand, read_citations
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.species import HUMAN
from genewire.lexicon.vocabulary import Vocabulary
from genewire.linking.variant_genes import ArticleGenes, GeneMention, gene_beside
from genewire.linking.variant_mentions import find_variant_mentions
from genewire.mentions.reading import Reading
from genewire.numeric.arrays import save_arrays
from genewire.system.batching import batched
from genewire.training.part_builders import PartBuilder, Section, Workshop

_BATCH = 2000
_FEWEST_ARTICLES = 2


class VariantSection(Section, frozen=True):
    articles: tuple[Path, ...]


def _ties(reading: Reading, lexicon: Lexicon) -> set[tuple[int, str, int]]:
    """(article, form, gene ID) wherever a well-known gene's name stands just before a variant."""
    matches = reading.listed(lexicon).matches
    lead = lexicon.most_cited(matches.row)
    symbolic = (lexicon.tax_id[lead] == HUMAN) & ~reading.english[reading.tokens.word[matches.first]]
    genes: dict[int, list[GeneMention]] = {}
    columns = (*reading.locate(matches.first, matches.last), lexicon.gene_id[lead])
    for article, *place in zip(*(column[symbolic].tolist() for column in columns), strict=True):
        start, end, gene_id = place
        genes.setdefault(article, []).append(GeneMention(start, end, gene_id, confidence=1, subject=1))
    return {
        (variant.article, variant.form, gene_id)
        for variant in find_variant_mentions(reading, lexicon).mentions
        if variant.form and (gene_id := gene_beside(variant, ArticleGenes(genes.get(variant.article, ()))))
    }


def build(section: VariantSection, workshop: Workshop) -> dict[str, int]:
    lexicon, vocabulary = Lexicon(workshop.part("lexicon")), Vocabulary(workshop.part("vocabulary"))
    every = chain.from_iterable(map(read_citations, expand(section.articles)))
    documents = (document for document in every if document.pmid not in workshop.excluded)
    articles = Counter[tuple[str, int]]()
    for batch in batched(documents, _BATCH):
        articles.update((form, gene_id) for _, form, gene_id in _ties(Reading(batch, vocabulary), lexicon))
    kept = sorted((-count, form, gene_id) for (form, gene_id), count in articles.items() if count >= _FEWEST_ARTICLES)
    forms, gene_ids = [form for _, form, _ in kept], [gene_id for _, _, gene_id in kept]
    save_arrays(workshop.folder, {"forms": np.array(forms, str), "gene_ids": np.array(gene_ids, np.int32)})
    return {"ties": len(kept)}


BUILDERS = (PartBuilder("variants", VariantSection, build, needs=("lexicon", "vocabulary")),)
