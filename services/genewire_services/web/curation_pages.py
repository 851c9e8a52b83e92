"""The queue's page, and the part of it that shows one article. `curate.js` fetches that after each decision."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from genewire.curation.curating import Curation
from genewire_services.web.access import check_curating
from genewire_services.web.curation_parameters import QueueFilters
from genewire_services.web.decisions import DecisionRow, decision_rows
from genewire_services.web.parameters import TheIndex, known_article
from genewire_services.web.rendering import render

router = APIRouter(dependencies=[Depends(check_curating)])


def _is_gene(row: DecisionRow) -> bool:
    return row.gene is not None


@router.get("/curate")
def queue(request: Request, index: TheIndex, filters: Annotated[QueueFilters, Query()]) -> Response:
    asked = filters.ask(index)
    return render(request, "curate.html", filters=filters, found=asked.found, notes=asked.notes)


@router.get("/curate/{pmid}")
def article(request: Request, index: TheIndex, pmid: int, filters: Annotated[QueueFilters, Query()]) -> Response:
    query, tax_ids = filters.ask(index).query, filters.tax_ids(index)

    def is_asked(row: DecisionRow) -> bool:
        if not row.gene:
            return False
        return row.gene.gene_id in query.genes if query.genes else not tax_ids or row.gene.tax_id in tax_ids

    shown = known_article(index, pmid, filters.min_confidence)
    values = corrections_of(request, pmid, is_asked)
    return render(request, "curate_article.html", article=shown, reasons=index.explain(shown), **values)


def corrections_of(request: Request, pmid: int, is_asked: Callable[[DecisionRow], bool] = _is_gene) -> dict[str, Any]:
    """What the macros of `curation_parts.html` need."""
    index = request.app.state.index
    curation = Curation(index)
    log = curation.corrections(pmid, history=True)
    rows = decision_rows(index, pmid, log, is_asked) if request.app.state.curating else []
    return {"log": log, "rows": rows, "second_looks": curation.second_looks(pmid) if log else []}
