"""The routes of PubTator3's API that a gene index can answer, so that a script need only change its base URL."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import ConfigDict, Field, field_validator

from genewire.documents.concepts import GENE_PREFIX
from genewire.documents.records import whole_number
from genewire.formats.outputs import OUTPUTS
from genewire.grounding.official_names import accession
from genewire.lexicon.species import species_name
from genewire.search import Query as IndexQuery
from genewire_services.web import pubtator3_layouts as layouts
from genewire_services.web.examples import PMID, example
from genewire_services.web.parameters import MAX_OFFSET, TOO_DEEP, Parameters, TheIndex
from genewire_services.web.rendering import HEADERS, as_json

PREFIX = "/research/pubtator3-api"
MAX_PMIDS = 1000
_EXPORTS = ("pubtator", "biocxml", "biocjson")
_ORDERS: dict[str, Any] = {"score desc": "relevance", "date desc": "newest"}

router = APIRouter(tags=["PubTator3"])


class FromClient(Parameters):
    api_key: str = Field("", description="Clients send their key for NCBI. None is needed here.")


class Export(FromClient):
    pmids: list[str] = Field([], description=f"Up to {MAX_PMIDS:,}: separated by commas, or one to a parameter.")
    full: bool = Field(False, description="Gives what there is, which is the title and the abstract.")
    concepts: str = "gene"


class PostedExport(Export):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @field_validator("pmids", mode="before")
    @classmethod
    def _as_list(cls, given: object) -> object:
        return given if isinstance(given, list) else [given]


class Autocomplete(FromClient):
    query: str = Field(max_length=256)
    concept: str = "gene"
    limit: int = Field(10, ge=1, le=200)


class Search(FromClient):
    text: str = Field(max_length=4096, description="@GENE_BRAF, or several joined by AND or by OR.")
    page: int = Field(1, ge=1)
    size: int = Field(10, ge=1, le=MAX_PMIDS, description="Articles to a page.")
    sort: str = Field("score desc", description=" or ".join(_ORDERS))
    filters: str = Field("{}", description="Not supported.")
    sections: str = Field("", description="Not supported.")


@router.get(
    "/publications/export/{layout}",
    response_class=Response,
    openapi_extra=example(f"/publications/export/biocjson?pmids={PMID}"),
)
def export(index: TheIndex, layout: str, given: Annotated[Export, Query()]) -> Response:
    """Articles as `pubtator`, `biocxml` or `biocjson`. PMIDs that the index lacks are left out."""
    if layout not in _EXPORTS:
        raise HTTPException(400, f"The format must be one of {', '.join(_EXPORTS)}.")
    if "gene" not in given.concepts.lower():
        raise HTTPException(400, "Only genes are supported, not other concepts.")
    numbers = [whole_number(pmid) or 0 for pmid in ",".join(given.pmids).split(",") if pmid.strip()]
    if not 0 < len(numbers) <= MAX_PMIDS or not all(numbers):
        raise HTTPException(400, f"pmids must be 1 to {MAX_PMIDS} numbers, separated by commas.")
    articles = index.articles(list(dict.fromkeys(numbers)))
    if not articles:
        raise HTTPException(404, "None of these PMIDs is in this index.")
    if layout == "biocjson":
        return as_json({"PubTator3": layouts.documents(articles)})
    output = OUTPUTS[layout]
    return Response(b"".join(output.write([articles])), headers=HEADERS, media_type=output.media_type)


@router.post(
    "/publications/export/{layout}",
    response_class=Response,
    openapi_extra=example("/publications/export/biocjson", pmids=[PMID]),
)
def export_posted(index: TheIndex, layout: str, given: PostedExport) -> Response:
    """The same, with the parameters as JSON."""
    return export(index, layout, given)


@router.get("/entity/autocomplete/", openapi_extra=example("/entity/autocomplete/?query=BRAF&concept=gene"))
def autocomplete(index: TheIndex, given: Annotated[Autocomplete, Query()]) -> Response:
    """Genes by the beginning of a name, each with the `_id` that `/search/` takes."""
    if given.concept.lower() != "gene":
        raise HTTPException(400, "Only concept=gene is supported.")
    model = index.model
    genes = model.grounder.complete(given.query, given.limit, near_misses=False)
    return as_json(
        [
            {
                "_id": accession(model.catalog, gene.gene_id),
                "biotype": "gene",
                "db_id": str(gene.gene_id),
                "db": "ncbi_gene",
                "name": gene.symbol,
                "description": species_name(gene.tax_id),
            }
            for gene in genes
        ]
    )


@router.get("/search/", openapi_extra=example("/search/?text=@GENE_BRAF&size=5"))
def search(index: TheIndex, given: Annotated[Search, Query()]) -> Response:
    """The articles on genes. `notes` says which gene was taken for a name that is not exact."""
    words = _without_brackets(given.text)
    joins = {word.upper() for word in words[1::2]}
    terms = [re.fullmatch(r"@GENE_(.+)", word, re.IGNORECASE) for word in words[::2]]
    if len(words) % 2 == 0 or not all(terms) or not (joins <= {"AND"} or joins <= {"OR"}):
        raise HTTPException(
            400, "Only gene searches are supported: @GENE_BRAF, or several joined all by AND or all by OR."
        )
    if given.sort not in _ORDERS or given.filters != "{}" or given.sections:
        raise HTTPException(400, f"filters and sections are not supported, and sort must be {' or '.join(_ORDERS)}.")
    offset = (given.page - 1) * given.size
    if offset > MAX_OFFSET:
        raise HTTPException(400, TOO_DEEP)
    grounder = index.model.grounder
    # Among symbols, a bare ID could be taken for a spreadsheet's date.
    written = grounder.ground(GENE_PREFIX * term[1].isdecimal() + term[1] for term in terms if term)
    # PubTator3 writes HLA-A as HLA_A.
    names = [named.name if named.status == "exact" else named.name.replace("_", "-") for named in written]
    query = IndexQuery(genes=names, all_genes=joins == {"AND"}, order=_ORDERS[given.sort])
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
    raise HTTPException(400, "Relations and full text are not supported: genewire indexes genes in abstracts.")


router.add_route("/relations", unsupported, ["GET", "POST"], include_in_schema=False)
router.add_route("/publications/pmc_export/{layout}", unsupported, ["GET", "POST"], include_in_schema=False)
