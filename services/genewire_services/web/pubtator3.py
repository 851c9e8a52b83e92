"""The routes of PubTator3's API that the index can answer, so that a script need only change its base URL."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import ConfigDict, Field, field_validator

from genewire.documents.concepts import DEFAULT_TYPES, GENE, GENE_PREFIX, EntityType
from genewire.documents.records import whole_number
from genewire.formats.outputs import outputs_for
from genewire.grounding.accessions import concept_accession, variant_parts
from genewire.index.identifiers import pmc_number
from genewire.models.entity_types.sequence_variants import VARIANT
from genewire.models.type_taggers import types_named
from genewire.search import Index
from genewire.search import Query as IndexQuery
from genewire.search.excerpts import without_body
from genewire_services.web import pubtator3_layouts as layouts
from genewire_services.web.completions import completions
from genewire_services.web.examples import PMCID, PMID, example
from genewire_services.web.parameters import FILTER_OF_TYPE, MAX_OFFSET, TOO_DEEP, Parameters, TheIndex
from genewire_services.web.rendering import HEADERS, as_json

PREFIX = "/research/pubtator3-api"
MAX_PMIDS = 1000
MAX_FULL_TEXTS = 100
_EXPORTS = ("pubtator", "biocxml", "biocjson")
_ORDERS: dict[str, Any] = {"score desc": "relevance", "date desc": "newest"}
_SEARCHED = [kind for kind in types_named(None) if kind.accession_prefix]
_ONLY_ACCESSIONS = (
    "Only searches for entities are supported: @GENE_BRAF, @DISEASE_Melanoma, @CHEMICAL_Cisplatin, "
    "@VARIANT_p.V600E_BRAF_human, or several joined all by AND or all by OR."
)

router = APIRouter(tags=["PubTator3"])


class FromClient(Parameters):
    api_key: str = Field("", description="Clients send their key for NCBI. None is needed here.")


class OfConcepts(FromClient):
    concepts: str = Field("", max_length=200, description="Such as gene,disease. By default all.")


class Export(OfConcepts):
    pmids: list[str] = Field([], description=f"Up to {MAX_PMIDS:,}: separated by commas, or one to a parameter.")
    full: bool = Field(False, description="Add the full text, where the index has it and as far as its licence allows.")


class PmcExport(OfConcepts):
    pmcids: list[str] = Field([], description=f"Up to {MAX_FULL_TEXTS}: separated by commas, or one to a parameter.")


class PostedExport(Export):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @field_validator("pmids", mode="before")
    @classmethod
    def _as_list(cls, given: object) -> object:
        return _listed(given)


class PostedPmcExport(PmcExport):
    @field_validator("pmcids", mode="before")
    @classmethod
    def _as_list(cls, given: object) -> object:
        return _listed(given)


def _listed(given: object) -> object:
    return given if isinstance(given, list) else [given]


class Autocomplete(FromClient):
    query: str = Field(max_length=256)
    concept: str = Field("", max_length=200, description="gene, disease, chemical or variant. By default all four.")
    limit: int = Field(10, ge=1, le=200)


class Search(FromClient):
    text: str = Field(max_length=4096, description="Such as @DISEASE_Melanoma, or several joined by AND or by OR.")
    page: int = Field(1, ge=1)
    size: int = Field(10, ge=1, le=MAX_PMIDS, description="Articles to a page.")
    sort: str = Field("score desc", description=" or ".join(_ORDERS))
    filters: str = Field("{}", description="Not supported.")
    sections: str = Field("", max_length=200, description="Such as title,abstract: where the entities are named.")


@router.get(
    "/publications/export/{layout}",
    response_class=Response,
    openapi_extra=example(f"/publications/export/biocjson?pmids={PMID}"),
)
def export(index: TheIndex, layout: str, given: Annotated[Export, Query()]) -> Response:
    """Articles as `pubtator`, `biocxml` or `biocjson`. PMIDs that the index lacks are left out."""
    numbers = [whole_number(pmid) or 0 for pmid in ",".join(given.pmids).split(",") if pmid.strip()]
    if not 0 < len(numbers) <= MAX_PMIDS or not all(numbers):
        raise HTTPException(400, f"pmids must be 1 to {MAX_PMIDS} numbers, separated by commas.")
    return _exported(index, layout, numbers, given.concepts, full=given.full, asked_by="PMIDs")


def _exported(index: Index, layout: str, pmids: list[int], concepts: str, *, full: bool, asked_by: str) -> Response:
    if layout not in _EXPORTS:
        raise HTTPException(400, f"The format must be one of {', '.join(_EXPORTS)}.")
    kinds = [_type_called(label, types_named(None)) for label in concepts.split(",") if label.strip()]
    kinds = [*kinds, *DEFAULT_TYPES] if GENE in kinds else kinds or types_named(None)
    found = index.articles(list(dict.fromkeys(pmids)), types=[kind.name for kind in kinds])
    if not (articles := list(found if full else map(without_body, found))):
        raise HTTPException(404, f"None of these {asked_by} is in this index.")
    if sum(bool(article.passages) for article in articles) > MAX_FULL_TEXTS:
        raise HTTPException(400, f"Ask for at most {MAX_FULL_TEXTS} full texts at a time.")
    if layout == "biocjson":
        return as_json({"PubTator3": layouts.documents(articles, kinds)})
    output = outputs_for(kinds)[layout]
    return Response(b"".join(output.write([articles])), headers=HEADERS, media_type=output.media_type)


@router.post(
    "/publications/export/{layout}",
    response_class=Response,
    openapi_extra=example("/publications/export/biocjson", pmids=[PMID]),
)
def export_posted(index: TheIndex, layout: str, given: PostedExport) -> Response:
    """The same, with the parameters as JSON."""
    return export(index, layout, given)


@router.get(
    "/publications/pmc_export/{layout}",
    response_class=Response,
    openapi_extra=example(f"/publications/pmc_export/biocjson?pmcids={PMCID}"),
)
def pmc_export(index: TheIndex, layout: str, given: Annotated[PmcExport, Query()]) -> Response:
    """As `export` with `full=true`, by PMCID."""
    pmcids = [pmcid for pmcid in ",".join(given.pmcids).split(",") if pmcid.strip()]
    if not 0 < len(pmcids) <= MAX_FULL_TEXTS or not all(map(pmc_number, pmcids)):
        raise HTTPException(400, f"pmcids must be 1 to {MAX_FULL_TEXTS} IDs such as PMC123, separated by commas.")
    pmids = list(index.pmids_of(pmcids).values())
    return _exported(index, layout, pmids, given.concepts, full=True, asked_by="PMCIDs")


@router.post(
    "/publications/pmc_export/{layout}",
    response_class=Response,
    openapi_extra=example("/publications/pmc_export/biocjson", pmcids=[PMCID]),
)
def pmc_export_posted(index: TheIndex, layout: str, given: PostedPmcExport) -> Response:
    """The same, with the parameters as JSON."""
    return pmc_export(index, layout, given)


@router.get("/entity/autocomplete/", openapi_extra=example("/entity/autocomplete/?query=BRAF&concept=gene"))
def autocomplete(index: TheIndex, given: Annotated[Autocomplete, Query()]) -> Response:
    """Entities by the beginning of a name, each with the `_id` that `/search/` takes."""
    kinds = [_type_called(given.concept, _SEARCHED)] if given.concept else _SEARCHED
    found = completions(index, given.query, kinds, given.limit, near_misses=False)
    return as_json([layouts.entity(index.model.catalog, one.concept) for one in found])


@router.get("/search/", openapi_extra=example("/search/?text=@GENE_BRAF&size=5"))
def search(index: TheIndex, given: Annotated[Search, Query()]) -> Response:
    """The articles on entities. `notes` says what was taken for a name that is not exact."""
    words = _without_brackets(given.text)
    joins = {word.upper() for word in words[1::2]}
    if len(words) % 2 == 0 or not (joins <= {"AND"} or joins <= {"OR"}):
        raise HTTPException(400, _ONLY_ACCESSIONS)
    terms = _by_type(words[::2])
    if joins == {"OR"} and len(terms) > 1:
        raise HTTPException(400, "OR joins only entities of one type.")
    if given.sort not in _ORDERS or given.filters != "{}":
        raise HTTPException(400, f"filters are not supported, and sort must be {' or '.join(_ORDERS)}.")
    offset = (given.page - 1) * given.size
    if offset > MAX_OFFSET:
        raise HTTPException(400, TOO_DEEP)
    genes = _gene_names(index, terms.pop(GENE)) if GENE in terms else None
    concepts: dict[str, Any] = {
        FILTER_OF_TYPE[kind.name]: [_concept_name(index, kind, name) for name in names] for kind, names in terms.items()
    }
    query = IndexQuery(
        genes=genes, **concepts, all_genes=joins == {"AND"}, section=given.sections, order=_ORDERS[given.sort]
    )
    results = index.search(query, limit=given.size, offset=offset)
    count = index.count(query) if results.total is None else results.total
    return as_json(
        {
            "results": layouts.search_results(results.hits),
            "count": count,
            "total_pages": -(-count // given.size),
            "current": given.page,
            "page_size": given.size,
            "notes": index.notes(query),
        }
    )


def _type_called(label: str, kinds: list[EntityType]) -> EntityType:
    """The earlier PubTator called a variant a mutation."""
    wanted = label.strip().lower().replace("mutation", "variant")
    for kind in kinds:
        if kind.is_called(wanted):
            return kind
    raise HTTPException(400, f"The concept must be one of {', '.join(kind.label.lower() for kind in kinds)}.")


def _by_type(accessions: list[str]) -> dict[EntityType, list[str]]:
    """What follows the prefix of each."""
    kinds = {kind.accession_prefix: kind for kind in _SEARCHED}
    terms: dict[EntityType, list[str]] = {}
    for accession in accessions:
        prefix, _, name = accession.partition("_")
        if not name or not (kind := kinds.get(f"{prefix.upper()}_")):
            raise HTTPException(400, _ONLY_ACCESSIONS)
        terms.setdefault(kind, []).append(name)
    return terms


def _gene_names(index: Index, names: list[str]) -> list[str]:
    # Among symbols, a bare ID could be taken for a spreadsheet's date.
    written = index.model.grounder.ground(GENE_PREFIX * name.isdecimal() + name for name in names)
    # PubTator3 writes HLA-A as HLA_A.
    return [named.name if named.status == "exact" else named.name.replace("_", "-") for named in written]


def _concept_name(index: Index, kind: EntityType, name: str) -> str:
    """What a query takes for it: the ID of the concept whose own accession it is, since a name may have rivals."""
    if kind == VARIANT and (parts := variant_parts(name)):
        form, gene, species = parts
        (named,) = index.model.grounder.ground(_gene_names(index, [gene]), [species.replace("_", " ")])
        if not named.gene:
            raise HTTPException(400, f"The variant's gene {gene[:60]!r} is not known: {named.why}.")
        name = f"{named.id} {form}"
        return index.ground(name, kind.name)[0].id or name
    (answer,) = index.ground(name, kind.name)
    for concept in filter(None, (answer.concept, *answer.rivals)):
        if concept_accession(index.model.catalog, concept) == kind.accession_prefix + name:
            return concept.id
    return name


def _without_brackets(text: str) -> list[str]:
    """With one kind of operator, brackets change nothing. Those in a symbol, as in Su(H), stay."""
    if text.count("(") != text.count(")"):
        raise HTTPException(400, "The search's brackets do not pair up.")
    words = []
    for word in re.sub(r"(?<![^\s(])\(", " ", text).split():
        closing = max(word.count(")") - word.count("("), 0)
        words.append(word.removesuffix(")" * closing))
    return list(filter(None, words))


def unsupported(_: Request) -> Response:
    """A plain route, so that this is the answer whatever the parameters."""
    raise HTTPException(400, "Relations are not supported: genewire indexes entities.")


router.add_route("/relations", unsupported, ["GET", "POST"], include_in_schema=False)
