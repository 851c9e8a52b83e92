"""The gene list's page and its download. Both have one row for each row given."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from genewire.formats.row_outputs import cell
from genewire.grounding.groundings import COLUMNS, Grounding, described
from genewire.search import Index
from genewire.search.remembering import remembering
from genewire.search.search_results import GeneSummary, ListSummary
from genewire_services.web.bounds import summarize
from genewire_services.web.links import feed_link, list_link
from genewire_services.web.parameters import Asked, ListFilters, TheIndex
from genewire_services.web.rendering import as_download, render

_COVERING = 10

router = APIRouter()


@dataclass
class ListRow:
    given: Grounding
    genes: list[GeneSummary]
    """Each gene that the name was taken for, followed by its orthologs if they were asked for."""

    def cells(self) -> list[str]:
        own = [gene for gene in self.genes if gene.gene_id == self.given.gene_id]
        others = [gene for gene in self.genes if gene.gene_id != self.given.gene_id]
        return [
            *self.given.cells(),
            "".join(str(gene.articles) for gene in own),
            "|".join(str(paper.pmid) for gene in own for paper in gene.top),
            "|".join(f"{described(gene)}: {gene.articles}" for gene in others),
        ]


@router.get("/list")
@remembering()
def linked_list(request: Request, index: TheIndex, filters: Annotated[ListFilters, Query()]) -> Response:
    asked = filters.ask(index)
    filters = filters.for_links(index, asked.found.gene_ids)
    summary = summarize(index, asked.query, _COVERING) if filters.genes else None
    return render(
        request,
        "list.html",
        filters=filters,
        found=asked.found,
        # What each name was taken for stands in its row.
        notes=[*asked.found.remarks, *index.notes(asked.query)],
        summary=summary,
        rows=list(_rows(index, asked, summary)) if summary else [],
        feed=feed_link(filters, asked.found) if summary else None,
        same_list=partial(list_link, filters=filters, found=asked.found),
    )


@router.post("/list")
def pasted_list(request: Request, index: TheIndex, filters: Annotated[ListFilters, Form()]) -> Response:
    return linked_list(request, index, filters)


@router.get("/list.tsv")
def download(index: TheIndex, filters: Annotated[ListFilters, Query()]) -> Response:
    asked = filters.ask(index)
    rows = _rows(index, asked, summarize(index, asked.query, _COVERING))
    table = [[*COLUMNS, "articles", "pmids", "other_genes"], *(row.cells() for row in rows)]
    text = "".join("\t".join(map(cell, row)) + "\n" for row in table)
    return as_download(text, "genes.tsv")


def _rows(index: Index, asked: Asked, summary: ListSummary) -> Iterator[ListRow]:
    summaries = {gene.gene_id: gene for gene in summary.genes}
    grounder = index.model.grounder
    for row in asked.found.rows:
        genes = [part.gene for part in row.parts or [row] if part.gene]
        if asked.query.orthologs:
            genes = [member for gene in genes for member in (gene, *grounder.orthologs(gene.gene_id))]
        gene_ids = dict.fromkeys(gene.gene_id for gene in genes)
        yield ListRow(row, [summaries[gene_id] for gene_id in gene_ids])
