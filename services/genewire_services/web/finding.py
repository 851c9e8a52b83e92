"""Where the search box leads: to the gene, the article or the list that was meant, or to the choice."""

import re
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from genewire.documents.records import whole_number
from genewire_services.web.links import link
from genewire_services.web.parameters import TheIndex
from genewire_services.web.rendering import render

_CALLED_A_PMID = re.compile(
    r"""
    (?:
        (?:pmid|pubmed(?:\ id)?) [\s:]*
      | (?:https?://)? (?:www\.)?
        (?: pubmed\.ncbi\.nlm\.nih\.gov | ncbi\.nlm\.nih\.gov/(?:m/)?pubmed | pubmed\.gov
          | europepmc\.org/(?:article|abstract)/med ) /
    )
    ([0-9]{1,18}) (?:\.[0-9]*)? /? (?:[?\#].*)?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_USUAL_PMIDS = range(1_000_000, 100_000_000)
"""Few gene IDs have seven or eight digits, and most PMIDs do."""
_SIMILAR_GENES = 12

router = APIRouter()


@router.get("/find")
def find(request: Request, index: TheIndex, q: Annotated[str, Query(max_length=20_000)] = "") -> Response:
    typed = q.strip()
    if not typed:
        return _see("/")
    if called := _CALLED_A_PMID.fullmatch(typed):
        return _see(f"/articles/{int(called[1])}")

    grounder = index.model.grounder
    found = grounder.resolve(typed)
    if len(found.rows) != 1 or found.rows[0].parts:
        return _see(link("/list", genes=typed))
    (named,) = found.rows
    genes = [named.gene, *named.rivals] if named.gene else []
    pmid = whole_number(typed)
    article = index.article(pmid) if pmid else None
    lacks_article = pmid is not None and not article and (pmid in _USUAL_PMIDS or not genes)
    if article and not genes:
        return _see(f"/articles/{article.pmid}")
    if len(genes) == 1 and not article and not lacks_article:
        return _see(link(f"/genes/{genes[0].gene_id}", q=typed if named.note() else None))

    choices = genes or ([] if pmid else grounder.complete(typed, _SIMILAR_GENES))
    return render(
        request,
        "choice.html",
        status=200 if choices else 404,
        typed=typed,
        named=named,
        choices=choices,
        counts=index.counts([gene.gene_id for gene in choices]),
        article=article,
        lacks_article=lacks_article,
    )


def _see(url: str) -> Response:
    return RedirectResponse(url, 303)
