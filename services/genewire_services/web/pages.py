"""The pages, but for the search box's and the gene list's."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response
from pydantic import Field

from genewire import limits
from genewire.documents.concepts import FAMILY
from genewire.documents.tag_options import ALL_TYPES
from genewire.errors import GenewireError
from genewire.models.article_tagging import explain_article
from genewire.search import Query as IndexQuery
from genewire.search.moments import as_moment
from genewire.search.remembering import remembering
from genewire.search.search_results import Results
from genewire_services.web import association_pages, curation_pages
from genewire_services.web.bounds import NAMED_WITH_SAMPLE
from genewire_services.web.examples import curl_command
from genewire_services.web.links import FEED, concept_link, exact_name, feed_link, link, list_link
from genewire_services.web.parameters import (
    FILTER_OF_TYPE,
    Filters,
    Narrowing,
    Paging,
    Text,
    TheIndex,
    known_article,
    known_concept,
    known_gene,
)
from genewire_services.web.rendering import render

_NEIGHBOURS = 12

router = APIRouter()


class PageFilters(Paging, Narrowing):
    q: str = Field("", max_length=20_000, description="What was typed in the search box, if that led here.")


class GeneFilters(PageFilters):
    also: list[int] = Field([], max_length=limits.GENE_LIST_NAMES, description="Other genes that an article must have.")


class ConceptFilters(PageFilters):
    with_gene: bool = Field(False, description="Only the articles that have a gene, as a ranking counts them.")


class PastedText(Text):
    types: str = Field(ALL_TYPES, max_length=200)


@router.get("/")
def home(request: Request) -> Response:
    return render(request, "home.html")


@router.get("/genes/{gene_id:int}")
@remembering()
def gene(request: Request, index: TheIndex, gene_id: int, filters: Annotated[GeneFilters, Query()]) -> Response:
    shown = known_gene(index, gene_id)
    grounder = index.model.grounder
    others = [known_gene(index, other) for other in filters.also]
    genes = [gene_id, *filters.also]
    query = filters.query(genes=genes, all_genes=bool(others), order=filters.order or "relevance")
    results = index.search(query, limit=filters.limit, offset=filters.offset)
    filters = filters.for_links(index, genes)
    taken = [named.note() for named in grounder.ground([filters.q]) if named.gene == shown and named.note()]
    return render(
        request,
        "gene.html",
        gene=shown,
        notes=taken + index.notes(query),
        others=others,
        families=index.families(replace(query, genes=[gene_id])),
        feed=link(FEED, genes=",".join(map(str, genes)), all_genes=bool(others) or None, **filters.kept),
        associated=association_pages.beside_gene(index, filters, query),
        orthologs=grounder.orthologs(shown.gene_id),
        overview=index.overview(query, limit=_NEIGHBOURS, sample=NAMED_WITH_SAMPLE),
        **_listing(filters, results, partial(link, request.url.path, also=filters.also, **filters.kept)),
    )


@router.get("/concepts/{type_name}/{name:path}")
@remembering()
def concept(
    request: Request, index: TheIndex, type_name: str, name: str, filters: Annotated[ConceptFilters, Query()]
) -> Response:
    shown = known_concept(index, type_name, name)
    kind = shown.type
    own_filter = FILTER_OF_TYPE[kind.name]
    if own_filter in filters.kept:
        raise GenewireError(f"The page of one {kind.noun} takes no {own_filter} filter. Use /new, which takes several.")
    is_exact = exact_name(kind.name, shown.id) in filters.exactly
    narrowed = filters.kept if is_exact else filters.kept | {own_filter: [shown.id]}
    species = index.species() if filters.with_gene else ()
    query = filters.query(**narrowed, species=species, order=filters.order or "relevance")
    results = index.search(query, limit=filters.limit, offset=filters.offset)
    same_filters = partial(
        link, concept_link(kind.name, shown.id, {}), with_gene=filters.with_gene or None, **filters.kept
    )
    members = index.model.families.members(shown) if kind == FAMILY else []
    taken = [named.note() for named in index.ground([name, filters.q], kind.name) if named.concept == shown]
    return render(
        request,
        "concept.html",
        concept=shown,
        notes=[*filter(None, taken), *results.notes],
        narrowed=narrowed,
        ranked=association_pages.beside_concept(index, filters, query),
        members=[known for member in members if (known := index.model.catalog.get(member))],
        feed=link(FEED, **narrowed),
        overview=index.overview(query, limit=_NEIGHBOURS, sample=NAMED_WITH_SAMPLE),
        **_listing(filters, results, same_filters),
    )


@router.get("/articles/{pmid:path}")
def article(request: Request, index: TheIndex, pmid: str, filters: Annotated[Narrowing, Query()]) -> Response:
    """The confidence chooses the concepts shown. The other filters go on to their pages."""
    shown = known_article(index, pmid, filters.min_confidence)
    values: dict[str, Any] = {"article": shown, "reasons": index.explain(shown), "kept": filters.kept}
    values |= curation_pages.corrections_of(request, int(shown.pmid))
    return render(request, "article.html", catalog=index.model.catalog, **values)


@router.get("/new")
@remembering()
def new(request: Request, index: TheIndex, filters: Annotated[Filters, Query()]) -> Response:
    asked = filters.ask(index, filters.order or "relevance")
    filters = filters.for_links(index, asked.found.gene_ids)
    since = filters.since or _yesterday()
    query = replace(asked.query, since=since)
    if not filters.order and not index.is_small(query):  # best first, unless that would mean sorting very many
        query = replace(query, order="indexed")
    results = index.search(query, limit=filters.limit, offset=filters.offset)
    if results.total is None:
        results.total = index.count(query)
    return render(
        request,
        "new.html",
        since=since,
        start=f"{as_moment(since):%Y-%m-%d %H:%M}".removesuffix(" 00:00"),
        found=asked.found,
        notes=asked.notes,
        feed=feed_link(filters, asked.found),
        **_listing(filters, results, partial(list_link, "/new", filters, asked.found, since=since)),
    )


@router.get("/tag")
def text_form(request: Request) -> Response:
    return render(request, "tag.html", article=None)


@router.post("/tag")
def pasted_text(request: Request, index: TheIndex, given: Annotated[PastedText, Form()]) -> Response:
    if given.is_blank:
        return text_form(request)
    if given.title and not given.abstract:  # the form has one box for a whole text or the abstract under a title
        given = given.model_copy(update={"text": None, "abstract": given.text})
    tagged = given.tagged(index)
    reasons = explain_article(index.model, tagged, given.options(index))
    kept = {"min_confidence": given.min_confidence}
    return render(request, "tag.html", article=tagged, reasons=reasons, kept=kept, catalog=index.model.catalog)


@router.get("/docs")
def api_reference(request: Request, index: TheIndex) -> Response:
    hits = index.search(IndexQuery(order="newest"), limit=1).hits
    call = partial(
        curl_command,
        base_url=str(request.base_url),
        pmid=hits[0].article.pmid if hits else 1,
        pmcid=index.latest_pmcid() or "PMC1",
    )
    return render(request, "docs.html", schema=request.app.openapi(), call=call)


def error_page(request: Request, status: int, message: str) -> Response:
    """The page that was asked for, with its form as it was sent, if it has one."""
    index, path = request.app.state.index, request.url.path
    refused = partial(render, request, status=status, error=message)
    if path in ("/new", "/list", "/tag", "/genes", "/known", "/enrich") or (
        path == "/curate" and request.app.state.curating
    ):
        return refused(f"{path[1:]}.html", since=None)
    if gene_id := request.path_params.get("gene_id"):
        with suppress(HTTPException):
            return refused(
                "associated.html" if path.endswith("/associated") else "gene.html", gene=known_gene(index, gene_id)
            )
    if "type_name" in request.path_params:
        with suppress(HTTPException, GenewireError):
            return refused("concept.html", concept=known_concept(index, **request.path_params))
    return refused("error.html")


def _yesterday() -> date:
    return datetime.now(UTC).date() - timedelta(days=1)


def _listing(filters: Paging, results: Results, same_filters: Callable[..., str]) -> dict[str, Any]:
    def page(offset: int) -> str:
        return same_filters(
            **filters.model_dump(include={"order", "limit"}, exclude_defaults=True), offset=offset or None
        )

    following = filters.next_offset(results.more)
    return {
        "filters": filters,
        "results": results,
        "previous": page(max(filters.offset - filters.limit, 0)) if filters.offset else None,
        "following": following and page(following),
    }
