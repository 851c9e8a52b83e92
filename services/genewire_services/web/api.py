"""The JSON API."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, StrictFloat, StrictInt

from genewire.documents.article import Article
from genewire.documents.concepts import GENE
from genewire.documents.tag_options import ALL_TYPES
from genewire.errors import GenewireError
from genewire.grounding.groundings import Status
from genewire.lexicon.gene import Gene
from genewire.lexicon.species import species_name
from genewire.models.type_taggers import type_named, type_names, types_named
from genewire.search import Index
from genewire.search import Query as IndexQuery
from genewire.search.index_history import Changes, ConceptChanges, Coverage
from genewire.search.search_results import GeneSummary, Hit, Overview
from genewire_services.web.bounds import NAMED_WITH_SAMPLE, summarize
from genewire_services.web.completions import Completed, completions
from genewire_services.web.examples import PMID, example
from genewire_services.web.fields import chosen
from genewire_services.web.links import concept_link
from genewire_services.web.parameters import (
    FILTER_OF_TYPE,
    TOO_DEEP,
    Choosing,
    Filters,
    GeneName,
    InSpecies,
    ListFilters,
    Narrowing,
    OfTypes,
    Paging,
    Parameters,
    Text,
    TheIndex,
    known_article,
    named_gene,
)
from genewire_services.web.rendering import as_json

router = APIRouter(prefix="/api", tags=["API"])

Notes = Annotated[list[str], Field(description="How the request was read, wherever that is not just as written.")]


@dataclass
class GeneEntry:
    gene_id: int
    symbol: str
    name: str
    tax_id: int
    species: str
    synonyms: tuple[str, ...]
    xrefs: tuple[str, ...]


@dataclass
class GeneDetails:
    gene: GeneEntry
    orthologs: list[GeneEntry]
    overview: Overview
    notes: Notes


@dataclass
class Page:
    hits: list[Hit]
    total: int | None
    next_offset: int | None
    more: Annotated[bool, Field(description="With a null next_offset, the articles go on deeper than paging does.")]
    notes: Notes


class Rival(BaseModel):
    gene_id: int
    symbol: str
    tax_id: int


class Grounded(BaseModel):
    """Documents `Grounding.to_dict`."""

    name: str
    status: Status
    id: str | None
    gene_id: int | None
    symbol: str | None
    tax_id: int | None
    species: str | None
    rivals: list[Rival]
    why: str
    parts: list["Grounded"] = Field(description="For a name that holds several, as BRCA1/2 does.")


class ConceptRival(BaseModel):
    id: str
    symbol: str


class GroundedConcept(BaseModel):
    """Documents `ConceptGrounding.to_dict`."""

    name: str
    status: Status
    id: str | None
    gene_id: int | None = Field(description="A variant's gene.")
    symbol: str | None = Field(description="The concept's own name.")
    type: str
    rivals: list[ConceptRival]
    why: str


@dataclass
class Suggestion:
    type: str
    id: str
    name: str
    about: Annotated[str, Field(description="A few words that tell it from the others.")]
    page: str
    filter: Annotated[str, Field(description="The parameter that takes its ID.")]


@dataclass
class Summary:
    genes: list[GeneSummary]
    covering: list[Hit]
    sample: int | None
    unresolved: list[str]
    dates: list[str]
    notes: Notes


class Completion(InSpecies):
    q: str = Field(max_length=200, description="A symbol, synonym, name or ID, or its beginning.")
    limit: int = Field(10, ge=1, le=200)
    offset: int = Field(0, ge=0, le=1000)


class AnyCompletion(Parameters):
    q: str = Field(max_length=200, description="A name or an ID, or the beginning of a name.")
    types: str = Field(ALL_TYPES, max_length=200, description="all, or entity types separated by commas.")
    limit: int = Field(10, ge=1, le=200)


class OfOneType(InSpecies):
    type: str = Field(GENE.name, max_length=200, description="An entity type, such as disease.")


class Names(OfOneType):
    names: list[str] = Field(description="One name to a parameter.")


class PostedNames(OfOneType):
    names: list[str | StrictInt | StrictFloat | None]


class ArticleFilters(Choosing, Filters):
    pass


class ArticleOptions(Choosing, OfTypes):
    pass


class PostedText(Choosing, Text):
    pass


class GeneArticles(Choosing, Paging, Narrowing, InSpecies):
    all_genes: bool = Field(False, description="Makes no difference for one gene.")


class SummaryFilters(Choosing, ListFilters):
    limit: int = Field(20, ge=1, le=200, description="Of the articles that cover most of the list.")


def _entry(gene: Gene) -> GeneEntry:
    species = species_name(gene.tax_id)
    return GeneEntry(gene.gene_id, gene.symbol, gene.name, gene.tax_id, species, gene.synonyms, gene.xrefs)


def _grounded(index: Index, given: Names | PostedNames) -> Response:
    if (kind := type_named(given.type)) == GENE:
        return as_json([found.to_dict() for found in index.model.grounder.ground(given.names, given.tax_ids(index))])
    if given.species:
        raise GenewireError(f"species applies to genes, and not to the type {kind.name}")
    return as_json([found.to_dict() for found in index.ground(given.names, kind.name)])


def _suggestion(found: Completed, typed: str) -> Suggestion:
    (kind, concept_id, name), gene = found
    if not gene:
        page = concept_link(kind.name, concept_id, {})
        return Suggestion(kind.name, concept_id, name, kind.noun, page, FILTER_OF_TYPE[kind.name])
    start = typed.strip().casefold()
    matched = next((known for known in (name, *gene.synonyms) if known.casefold().startswith(start)), name)
    about = (species_name(gene.tax_id), f"also {matched}" if matched != name else "", gene.name)
    return Suggestion(kind.name, concept_id, name, " · ".join(filter(None, about)), f"/genes/{gene.gene_id}", "genes")


def _page(index: Index, query: IndexQuery, paging: ArticleFilters | GeneArticles, notes: list[str]) -> Response:
    results = index.search(query, limit=paging.limit, offset=paging.offset)
    following = paging.next_offset(results.more)
    ending = [TOO_DEEP] if results.more and following is None else []
    hits = chosen(results.hits, Hit, paging.fields)
    return as_json(Page(hits, results.total, following, results.more, notes + ending))


@router.get(
    "/ground",
    response_model=list[Grounded] | list[GroundedConcept],
    openapi_extra=example("/api/ground?names=TNF-alpha&names=p53"),
)
def ground(index: TheIndex, given: Annotated[Names, Query()]) -> Response:
    """The gene, or concept of a `type`, that each name means, in order, with a status, its rivals and why."""
    return _grounded(index, given)


@router.post(
    "/ground",
    response_model=list[Grounded] | list[GroundedConcept],
    openapi_extra=example("/api/ground", names=["IL-1β", "connexin 26"], species="human"),
)
def ground_posted(index: TheIndex, given: PostedNames) -> Response:
    """The same, for more names than an address holds."""
    return _grounded(index, given)


@router.get("/genes", response_model=list[GeneEntry], openapi_extra=example("/api/genes?q=BRCA"))
def complete(index: TheIndex, given: Annotated[Completion, Query()]) -> Response:
    """The genes that a name or its beginning could mean, starting with the one that a search would take."""
    genes = index.model.grounder.complete(given.q, given.offset + given.limit, given.tax_ids(index))
    return as_json(list(map(_entry, genes[given.offset :])))


@router.get("/complete", response_model=list[Suggestion], openapi_extra=example("/api/complete?q=cystic"))
def complete_any(index: TheIndex, given: Annotated[AnyCompletion, Query()]) -> Response:
    """The genes and other concepts that a name or its beginning could mean, as the search box offers them."""
    found = completions(index, given.q, types_named(type_names(given.types)), given.limit)
    return as_json([_suggestion(one, given.q) for one in found])


@router.get("/genes/{gene_id}", response_model=GeneDetails, openapi_extra=example("/api/genes/672"))
def gene(index: TheIndex, gene_id: GeneName, filters: Annotated[Narrowing, Query()]) -> Response:
    """A gene, its orthologs, its articles per year and the genes most often named with it."""
    found, asked, taken = named_gene(index, gene_id)
    query = filters.query(genes=[asked])
    orthologs = list(map(_entry, index.model.grounder.orthologs(found.gene_id)))
    overview = index.overview(query, sample=NAMED_WITH_SAMPLE)
    return as_json(GeneDetails(_entry(found), orthologs, overview, taken + index.notes(query)))


@router.get(
    "/genes/{gene_id}/articles", response_model=Page, openapi_extra=example("/api/genes/672/articles?order=newest")
)
def gene_articles(index: TheIndex, gene_id: GeneName, filters: Annotated[GeneArticles, Query()]) -> Response:
    """One gene's articles: `/api/articles` for its ID."""
    species = filters.tax_ids(index)
    named = named_gene(index, gene_id, species)
    query = filters.query(genes=[named.asked], species=species, order=filters.order or "relevance")
    return _page(index, query, filters, named.notes + index.notes(query))


@router.get("/articles", response_model=Page, openapi_extra=example("/api/articles?genes=BRCA1,BRCA2&limit=5"))
def articles(index: TheIndex, filters: Annotated[ArticleFilters, Query()]) -> Response:
    """The articles on `genes` or concepts, best first; else those of a `species` or of all, last indexed first.

    `total` is null where there are thousands and counting them would take long.
    """
    asked = filters.ask_strictly(index)
    return _page(index, asked.query, filters, asked.notes)


@router.get("/articles/{pmid:path}", response_model=Article, openapi_extra=example(f"/api/articles/{PMID}"))
def article(index: TheIndex, pmid: str, given: Annotated[ArticleOptions, Query()]) -> Response:
    """An article with its mentions and concepts, by its PMID, PMCID or DOI.

    Offsets count code points over its passages, joined by one space.
    """
    return as_json(chosen(known_article(index, pmid, given.min_confidence, given.types), Article, given.fields))


@router.get("/summary", response_model=Summary, openapi_extra=example("/api/summary?genes=KRAS,BRAF,TP53"))
def summary(index: TheIndex, filters: Annotated[SummaryFilters, Query()]) -> Response:
    """For a list of `genes`: each one's count and top articles, those that cover most, and the names left out."""
    asked = filters.ask(index)
    summed, found = summarize(index, asked.query, filters.limit), asked.found
    covering = chosen(summed.covering, Hit, filters.fields)
    return as_json(Summary(summed.genes, covering, summed.sample, found.unresolved, found.dates, asked.notes))


@router.post(
    "/tag",
    response_model=Article,
    openapi_extra=example("/api/tag", title="BRCA1 in breast cancer.", abstract="We sequenced TP53 in 40 women."),
)
def tag(index: TheIndex, given: PostedText) -> Response:
    """Tag a `title` and an `abstract`, or a `text`, which comes back as the title. Stores nothing."""
    return as_json(chosen(given.tagged(index), Article, given.fields))


@router.get("/changes", response_model=Changes | ConceptChanges, openapi_extra=example("/api/changes?cursor=0&limit=5"))
def changes(
    index: TheIndex,
    cursor: Annotated[int, Query(ge=0, le=2**62, description="0, or the `cursor` of the last answer.")] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
    types: Annotated[str, Query(max_length=200, description="all, or types; rows then have `type` and `id`.")] = "",
) -> Response:
    """Assignments of any confidence that were added, changed or removed after a cursor, in commit order."""
    return as_json(index.concept_changes(types, cursor, limit=limit) if types else index.changes(cursor, limit=limit))


@router.get("/coverage", response_model=Coverage, openapi_extra=example("/api/coverage"))
def coverage(index: TheIndex) -> Response:
    """How many articles the index holds, and from which files."""
    return as_json(index.coverage())
