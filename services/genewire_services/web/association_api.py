"""The API's rankings and enrichment. A name that does not resolve is left out, and `notes` says so."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Response

from genewire.search.association_results import ConceptRanking, Enrichment, GeneRanking, KnownGenes
from genewire.search.remembering import remembering
from genewire_services.web.association_parameters import (
    AssociatedFilters,
    EnrichmentParameters,
    KnownFilters,
    RankingFilters,
)
from genewire_services.web.examples import example
from genewire_services.web.fields import chosen
from genewire_services.web.parameters import Choosing, GeneName, TheIndex, named_gene
from genewire_services.web.rendering import as_json

router = APIRouter(prefix="/api", tags=["API"])


class ChosenRanking(Choosing, RankingFilters):
    pass


class ChosenKnown(Choosing, KnownFilters):
    pass


class ChosenAssociated(Choosing, AssociatedFilters):
    pass


class ChosenEnrichment(Choosing, EnrichmentParameters):
    pass


def _answer(found: GeneRanking | KnownGenes | ConceptRanking | Enrichment, given: Choosing) -> Response:
    return as_json(replace(found, rows=chosen(found.rows, found.row_type, given.fields)))


@router.get("/ranking", response_model=GeneRanking, openapi_extra=example("/api/ranking?topic=mutation&limit=5"))
def ranking(index: TheIndex, filters: Annotated[ChosenRanking, Query()]) -> Response:
    """The genes that go with a disease, a chemical or a topic, best first; with `since`, the newly reported ones."""
    return _answer(filters.ranking(index)[1], filters)


@router.get("/known", response_model=KnownGenes, openapi_extra=example("/api/known?genes=BRCA1,CFTR&topic=cancer"))
@remembering()
def known(index: TheIndex, filters: Annotated[ChosenKnown, Query()]) -> Response:
    """Whether each of the `genes` is known with a disease or a topic, studied elsewhere, or unstudied."""
    return _answer(filters.known(index)[1], filters)


@router.get(
    "/genes/{gene_id}/associated", response_model=ConceptRanking, openapi_extra=example("/api/genes/672/associated")
)
def associated(index: TheIndex, gene_id: GeneName, filters: Annotated[ChosenAssociated, Query()]) -> Response:
    """The diseases, chemicals and variants that go with a gene, each type's best first."""
    named = named_gene(index, gene_id)
    found = filters.associated(index, named.asked)
    return _answer(replace(found, notes=named.notes + found.notes), filters)


@router.get("/enrich", response_model=Enrichment, openapi_extra=example("/api/enrich?genes=BRCA1,BRCA2,TP53"))
def enrich(index: TheIndex, given: Annotated[ChosenEnrichment, Query()]) -> Response:
    """The diseases and chemicals that a list of `genes` is enriched for, allowing for how much each is studied."""
    return _answer(given.enrichment(index)[1], given)


@router.post(
    "/enrich", response_model=Enrichment, openapi_extra=example("/api/enrich", genes=["BRCA1", "BRCA2", "TP53"])
)
def enrich_posted(index: TheIndex, given: ChosenEnrichment) -> Response:
    """The same, for a longer list or background than an address holds."""
    return enrich(index, given)
