"""The pages of rankings and enrichment, their downloads, and the short rankings beside a list of articles."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response

from genewire.search import Index
from genewire.search import Query as IndexQuery
from genewire.search.association_results import (
    DISCOVERY_FDR,
    ConceptRanking,
    GeneRanking,
)
from genewire.search.remembering import remembering
from genewire_services.web.association_parameters import (
    MOST_ROWS,
    AssociatedFilters,
    EnrichmentParameters,
    KnownDownload,
    KnownFilters,
    RankingDownload,
    RankingFilters,
    RowPaging,
)
from genewire_services.web.links import GENE_FEED, feed_link, link, list_link
from genewire_services.web.parameters import Narrowing, TheIndex, known_gene
from genewire_services.web.rendering import as_download, render

_BESIDE_CONCEPT, _BESIDE_GENE = 12, 5
_PATIENCE = 2.0
"""Seconds for which a page of articles waits for the digest of the index, before it goes without its rankings."""

router = APIRouter()


@router.get("/genes")
def ranked_genes(request: Request, index: TheIndex, filters: Annotated[RankingFilters, Query()]) -> Response:
    if not filters.has_subject:
        return render(request, "genes.html", filters=filters, found=None)
    listed, found = filters.ranking(index)
    same = partial(list_link, filters=filters, found=listed, first_year_from=filters.first_year_from)
    return render(
        request,
        "genes.html",
        filters=filters,
        found=found,
        feed=same(GENE_FEED, since=None),
        download=same("/genes.tsv"),
        most_rows=MOST_ROWS,
        **_paging(filters, found.total, partial(same, "/genes")),
    )


@router.get("/genes.tsv")
def ranked_genes_download(index: TheIndex, filters: Annotated[RankingDownload, Query()]) -> Response:
    return as_download("".join(filters.ranking(index)[1].tsv_lines()), "ranked-genes.tsv")


@router.get("/known")
@remembering()
def known(request: Request, index: TheIndex, filters: Annotated[KnownFilters, Query()]) -> Response:
    if not (filters.genes and filters.has_subject):
        return render(request, "known.html", filters=filters, found=None)
    listed, found = filters.known(index)
    return render(
        request,
        "known.html",
        filters=filters,
        found=found,
        feed=feed_link(filters, listed),
        same_list=partial(list_link, filters=filters, found=listed),
        enrich=link("/enrich", genes=[row.name for row in listed.rows], species=filters.species),
    )


@router.post("/known")
def known_pasted(request: Request, index: TheIndex, filters: Annotated[KnownFilters, Form()]) -> Response:
    return known(request, index, filters)


@router.get("/known.tsv")
def known_download(index: TheIndex, filters: Annotated[KnownDownload, Query()]) -> Response:
    return as_download("".join(filters.known(index)[1].tsv_lines()), "known-genes.tsv")


@router.get("/genes/{gene_id:int}/associated")
def associated(
    request: Request, index: TheIndex, gene_id: int, filters: Annotated[AssociatedFilters, Query()]
) -> Response:
    gene = known_gene(index, gene_id)
    found = filters.associated(index, gene.gene_id)
    same = partial(link, request.url.path, types=filters.types, **filters.kept)
    return render(
        request,
        "associated.html",
        gene=gene,
        filters=filters,
        found=found,
        **_paging(filters, 0 if "," in filters.types else found.total, same),
    )


@router.get("/enrich")
def enrich(request: Request, index: TheIndex, given: Annotated[EnrichmentParameters, Query()]) -> Response:
    if not any(map(str.strip, given.genes)):
        return render(request, "enrich.html", found=None)
    listed, found = given.enrichment(index)
    names = [row.name for row in listed.rows]
    same = partial(link, genes=names, species=given.species)
    return render(request, "enrich.html", found=found, given=given, same_list=same, level=DISCOVERY_FDR)


@router.post("/enrich")
def enrich_pasted(request: Request, index: TheIndex, given: Annotated[EnrichmentParameters, Form()]) -> Response:
    return enrich(request, index, given)


@router.post("/enrich.tsv")
def enrich_download(index: TheIndex, given: Annotated[EnrichmentParameters, Form()]) -> Response:
    _, found = given.model_copy(update={"limit": MOST_ROWS}).enrichment(index)
    return as_download("".join(found.tsv_lines()), "enrichment.tsv")


def beside_gene(index: Index, filters: Narrowing, query: IndexQuery) -> ConceptRanking | None:
    return index.associated(query, limit=_BESIDE_GENE, pmids=0) if _is_quick(index, filters) else None


def beside_concept(index: Index, filters: Narrowing, query: IndexQuery) -> GeneRanking | None:
    return index.genes(query, limit=_BESIDE_CONCEPT, pmids=0) if _is_quick(index, filters) else None


def _is_quick(index: Index, filters: Narrowing) -> bool:
    """Whether a ranking can obey the page's filters, and would not hold the page up."""
    return filters.suit_associations and not (filters.topic or filters.mesh) and index.prepare_associations(_PATIENCE)


def _paging(filters: RowPaging, total: int, same_filters: Callable[..., str]) -> dict[str, Any]:
    def page(offset: int) -> str:
        return same_filters(**filters.model_dump(include={"limit"}, exclude_defaults=True), offset=offset or None)

    following = filters.offset + filters.limit
    return {
        "previous": page(max(filters.offset - filters.limit, 0)) if filters.offset else None,
        "following": page(following) if following < total else None,
    }
