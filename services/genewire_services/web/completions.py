"""What a few typed letters could mean, among genes and other concepts together."""

from collections.abc import Collection
from typing import NamedTuple

from genewire.documents.concepts import GENE, Concept, EntityType
from genewire.documents.records import whole_number
from genewire.index.stored_concepts import gene_concept
from genewire.lexicon.gene import Gene
from genewire.search import Index


class Completed(NamedTuple):
    concept: Concept
    gene: Gene | None = None


def concepts_called(index: Index, typed: str, kinds: Collection[EntityType]) -> list[Concept]:
    """Other than genes. A bare number is left to genes and articles, though species and OMIM have numbers too."""
    if whole_number(typed) is not None:
        return []
    called: list[Concept] = []
    for answer in (index.ground(typed, kind.name)[0] for kind in kinds if kind != GENE):
        called += [answer.concept] if answer.concept else []
        called += answer.rivals if answer.status == "ambiguous" else ()
    return called


def completions(
    index: Index, typed: str, kinds: Collection[EntityType], limit: int, *, near_misses: bool = True
) -> list[Completed]:
    """Genes come first, unless the whole name is a concept's and no gene's own. Each side may fill half."""
    grounder = index.model.grounder
    found = grounder.complete(typed, limit, near_misses=near_misses) if GENE in kinds else []
    genes = [Completed(gene_concept(gene.gene_id, gene.symbol), gene) for gene in found]
    called = concepts_called(index, typed, kinds)
    begun = index.complete(typed, types=[kind.name for kind in kinds], limit=limit)
    others = [Completed(concept) for concept in dict.fromkeys((*called, *begun))]
    others_lead = called and not (found and _is_named(found[0], typed))
    first, second = (others, genes) if others_lead else (genes, others)
    room = min(len(second), limit // 2)
    return [*first[: limit - room], *second][:limit]


def _is_named(gene: Gene, typed: str) -> bool:
    return typed.strip().casefold() == gene.symbol.casefold() or typed.strip() in gene.synonyms
