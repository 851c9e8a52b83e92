"""Where the search box leads: to the gene, the concept, the article or the list that was meant, or to the choice."""

import re
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from genewire.documents.records import whole_number
from genewire.grounding.groundings import UNKNOWN
from genewire.models.entity_types.sequence_variants import VARIANT
from genewire.models.type_taggers import types_named
from genewire.search import Index
from genewire_services.web.completions import concepts_called
from genewire_services.web.links import concept_link, link
from genewire_services.web.parameters import Narrowing, TheIndex, known_article
from genewire_services.web.rendering import render

_CALLED_A_PMID = re.compile(
    r"""
    (?:
        (?:pmids?|pubmed(?:\ id)?) [\s:]*
      | (?:https?://)? (?:www\.)?
        (?: pubmed\.ncbi\.nlm\.nih\.gov | ncbi\.nlm\.nih\.gov/(?:m/)?pubmed | pubmed\.gov
          | europepmc\.org/(?:article|abstract)/med ) /
    )
    ([0-9]{1,18}) (?:\.[0-9]*)? /? (?:[?\#].*)?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_GENE_ADDRESS = re.compile(
    r"(?:https?://)?(?:www\.)?ncbi\.nlm\.nih\.gov/(?:datasets/)?gene/(?:\?term=)?([0-9]{1,18})/?(?:[?#].*)?",
    re.IGNORECASE,
)
_DOI_OR_PMCID = re.compile(r"(?:^|doi[\s:]*|doi\.org/)10\.[0-9]{4,9}/\S+|\bPMC[0-9]{4,}", re.IGNORECASE)
_LIST_ITEM = re.compile(r"(?:pmids?[\s:]*)?[^\s,;]+", re.IGNORECASE)
_USUAL_PMIDS = range(1_000_000, 100_000_000)
"""Few gene IDs have seven or eight digits, and most PMIDs do."""
_SIMILAR = 12

router = APIRouter()


class Sought(Narrowing):
    q: str = Field("", max_length=20_000)


@router.get("/genes/{name}")
def gene_by_name(name: str, filters: Annotated[Narrowing, Query()]) -> Response:
    return _see("/find", filters, q=name)


@router.get("/find")
def find(request: Request, index: TheIndex, filters: Annotated[Sought, Query()]) -> Response:
    """The filters are those of the page on which the box was used, and go on to the next."""
    typed = filters.q.strip()
    if not typed:
        return RedirectResponse("/", 303)
    if called := _CALLED_A_PMID.fullmatch(typed):
        return _see(f"/articles/{int(called[1])}", filters)
    if address := _GENE_ADDRESS.fullmatch(typed):
        return _see(f"/genes/{int(address[1])}", filters)
    if identifier := _DOI_OR_PMCID.search(typed):
        return _see(f"/articles/{known_article(index, identifier[0], None).pmid}", filters)
    if pmids := _several_pmids(typed):
        articles = {article.pmid: article for article in index.articles(pmids)}
        return render(request, "pmids.html", filters=filters, pmids=pmids, articles=articles)
    return _by_name(request, index, typed, filters)


def _several_pmids(typed: str) -> list[int]:
    """Empty unless the text is a list of numbers that are called PMIDs, or that all look like them."""
    items = _LIST_ITEM.findall(typed)
    called = [_CALLED_A_PMID.fullmatch(item) for item in items]
    numbers = [whole_number(match[1] if match else item) or 0 for item, match in zip(items, called, strict=True)]
    are_pmids = all(numbers) and (any(called) or all(number in _USUAL_PMIDS for number in numbers))
    return list(dict.fromkeys(numbers)) if are_pmids and len(numbers) > 1 else []


def _by_name(request: Request, index: Index, typed: str, filters: Narrowing) -> Response:
    grounder = index.model.grounder
    found = grounder.resolve(typed)
    concepts = concepts_called(index, typed, types_named(None))
    is_list = len(found.rows) != 1 or bool(found.rows[0].parts)
    if is_list and (not concepts or all(row.status == "exact" for row in found.rows)):
        return _see("/list", filters.model_copy(update={"with_families": False}), genes=typed)
    (named,) = grounder.ground([typed]) if is_list else found.rows
    # The genes' grounder finds BRAF in BRAF V600E, which is more than the gene.
    is_variant = named.status != "exact" and any(concept.type == VARIANT for concept in concepts)
    genes = [named.gene, *named.rivals] if named.gene and not is_variant else []
    pmid = whole_number(typed)
    article = index.article(pmid) if pmid else None
    lacks_article = pmid is not None and not article and (pmid in _USUAL_PMIDS or not genes)
    if article and not genes:
        return _see(f"/articles/{article.pmid}", filters)
    if len(concepts) == 1 and not genes:
        return RedirectResponse(concept_link(concepts[0].type.name, concepts[0].id, {"q": typed, **filters.kept}), 303)
    if len(genes) == 1 and not article and not lacks_article and (named.status == "exact" or not concepts):
        return _see(f"/genes/{genes[0].gene_id}", filters, q=typed if named.note() else None)

    is_known = bool(genes or concepts)
    choices = genes if is_known or pmid else grounder.complete(typed, _SIMILAR)
    concepts = concepts if is_known or pmid else index.complete(typed, limit=_SIMILAR)
    return render(
        request,
        "choice.html",
        status=200 if choices or concepts else 404,
        typed=typed,
        filters=filters,
        named=named,
        cause=named.why if named.status == "unresolved" and named.why != UNKNOWN and not (pmid or is_known) else "",
        is_known=is_known,
        choices=choices,
        concepts=concepts,
        counts=index.counts([gene.gene_id for gene in choices], filters.query(with_families=False)),
        article=article,
        lacks_article=lacks_article,
    )


def _see(path: str, filters: Narrowing, **others: str | None) -> Response:
    return RedirectResponse(link(path, **others, **filters.kept), 303)
