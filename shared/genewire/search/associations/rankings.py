"""The genes that go with a disease, a chemical or a topic, and the concepts that go with a gene."""

from datetime import UTC, datetime

import numpy as np

from genewire.index import stored_concepts
from genewire.models.entity_types.sequence_variants import VARIANT
from genewire.numeric.ragged import Array
from genewire.search.association_results import ConceptRanking, GeneRanking, RankedConcept, RankedGene
from genewire.search.associations.association import Association
from genewire.text.wording import counted


def rank_genes(association: Association, page: slice, pmids: int | None, first_year_from: int | None) -> GeneRanking:
    selection, ranked = association.selection, association.ranked(first_year_from)
    is_news = selection.since is not None
    if is_news and selection.query.order == "indexed":
        ranked = ranked[np.argsort(-association.arrivals[ranked], kind="stable")]
    gene_ids = association.literature.digest.numbers[ranked[page]].tolist()
    genes = [RankedGene(**fields) for fields in association.gene_fields([[one] for one in gene_ids], pmids)]
    notes = association.notes
    if not len(ranked):
        notes += association.why_none("gene", first_year_from)
    elif is_news:
        notes.append("These genes are new to this index with it. Their first year says when they were published.")
        for gene, moment in zip(genes, association.arrivals[ranked[page]].tolist(), strict=True):
            gene.first_indexed = datetime.fromtimestamp(moment, UTC)
    return GeneRanking(genes, len(ranked), association.articles_with(ranked), notes)


def rank_concepts(association: Association, page: slice, pmids: int | None) -> ConceptRanking:
    literature, ranked, notes = association.literature, association.ranked(), association.notes
    if not len(ranked):
        notes += association.why_none("concept")
    elif association.selection.gene_ids:
        ranked, on_variants = _own_variants_first(association, ranked)
        notes += on_variants
    shown = [at for kind in association.kinds for at in ranked[literature.of_types(kind)[ranked]][page].tolist()]
    numbers = literature.digest.numbers[shown].tolist()
    named = stored_concepts.by_number(association.connection, numbers)
    concepts = [named[number] for number in numbers]
    support = association.support(shown, [[concept.id] for concept in concepts], pmids)
    rows = [
        RankedConcept(type=concept.type.name, id=concept.id, name=concept.name, **fields)
        for concept, fields in zip(concepts, support, strict=True)
    ]
    return ConceptRanking(rows, len(ranked), association.articles_with(ranked), notes)


def _own_variants_first(association: Association, ranked: Array) -> tuple[Array, list[str]]:
    """Without the variants of other genes, and what to say of that."""
    literature = association.literature
    genes = literature.variant_genes(association.connection, ranked)
    is_own, is_untied = np.isin(genes, association.selection.gene_ids), genes == 0
    notes = []
    if others := int(np.count_nonzero(~is_own & ~is_untied)):
        notes.append(f"This leaves out {counted(others, 'variant')} of other genes in the same articles.")
    if literature.of_types(VARIANT)[ranked[is_untied]].any():
        notes.append("rs numbers and mitochondrial variants come last, since they may be of another gene.")
    return np.concatenate([ranked[is_own], ranked[is_untied]]), notes
