"""The API for corrections and the queue. Only the log can be read without a token."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from genewire.curation.curating import Curation
from genewire.curation.curation_results import CORRECTION_COLUMNS, NextArticle, correction_row
from genewire.errors import GenewireError
from genewire.index.corrections.log import Action, Correction
from genewire.search.search_results import Hit
from genewire_services.web import curation_parameters as taken
from genewire_services.web.access import TheCuration
from genewire_services.web.api import Notes
from genewire_services.web.examples import PMID, example
from genewire_services.web.fields import chosen
from genewire_services.web.parameters import TheIndex
from genewire_services.web.rendering import as_json

_PREFIX = "/api/curation"
_PREVIEWED_PMIDS = 100

log_router = APIRouter(prefix="/api", tags=["API"])
router = APIRouter(prefix=_PREFIX, tags=["Curation"])


class CorrectionEntry(BaseModel):
    """Documents the CORRECTION_COLUMNS, and a summary of them."""

    correction: int = Field(description="Its ID.")
    made_at: datetime
    curator: str
    action: Action
    pmid: int | None = Field(description="Null for one that covers a name.")
    covered_name: str
    type: str
    id: str
    name: str
    replacement_id: str
    replacement_name: str
    words: list[str] = Field(description="The article's names for the concept, on which it rests.")
    model: str
    confidence: float | None = Field(description="What that model had said of the concept.")
    note: str
    source: str
    undoes: int | None
    undone_by: int | None
    species: int | None = Field(description="For `seen`, the taxonomy ID of the only species that it is for.")
    summary: str = Field(description="What it does, in words.")


@dataclass
class QueuePage:
    hits: list[Hit]
    total: int
    second_looks: Annotated[list[CorrectionEntry], Field(description="Those whose words a revision has removed.")]
    notes: Notes


@dataclass
class Touched:
    articles: int
    pmids: Annotated[list[int], Field(description=f"Up to {_PREVIEWED_PMIDS} of them.")]


@dataclass
class SignedIn:
    curator: str


def _entry(curation: Curation, correction: Correction) -> dict[str, object]:
    columns = dict(zip(CORRECTION_COLUMNS, correction_row(correction), strict=True))
    return columns | {"summary": curation.summary(correction)}


def _entries(curation: Curation, corrections: Iterable[Correction]) -> list[dict[str, object]]:
    return [_entry(curation, correction) for correction in corrections]


@log_router.get("/corrections", response_model=list[CorrectionEntry], openapi_extra=example("/api/corrections?limit=5"))
def corrections(index: TheIndex, filters: Annotated[taken.LogFilters, Query()]) -> Response:
    """The curators' latest corrections, in the order in which they were made."""
    curation = Curation(index)
    return as_json(_entries(curation, curation.corrections(**filters.model_dump())))


@router.get("/curator", response_model=SignedIn, openapi_extra=example(f"{_PREFIX}/curator"))
def curator(curation: TheCuration) -> Response:
    """Whose token this is."""
    return as_json(SignedIn(curation.curator))


@router.get("/queue", response_model=QueuePage, openapi_extra=example(f"{_PREFIX}/queue?species=human&limit=5"))
def queue(curation: TheCuration, filters: Annotated[taken.QueuePaging, Query()]) -> Response:
    """The new articles that nobody has seen, and the corrections that need another look."""
    asked = filters.ask(curation.index)
    if problems := asked.found.problems():
        raise GenewireError(" ".join(problems))
    found = curation.queue(asked.query, order=filters.order, limit=filters.limit, offset=filters.offset)
    notes = list(dict.fromkeys((*asked.notes, *found.notes)))
    hits = chosen(found.hits, Hit, filters.fields)
    return as_json(
        {"hits": hits, "total": found.total, "second_looks": _entries(curation, found.second_looks), "notes": notes}
    )


@router.post("/next", response_model=NextArticle, openapi_extra=example(f"{_PREFIX}/next?species=human", skip=[]))
def next_article(
    curation: TheCuration, filters: Annotated[taken.QueueFilters, Query()], given: taken.Skipping
) -> Response:
    """Open the first article of the queue that no other curator has open."""
    return as_json(curation.open_next(filters.ask(curation.index).query, order=filters.order, skip=given.skip))


@router.post(
    "/accept", response_model=CorrectionEntry, openapi_extra=example(f"{_PREFIX}/accept", pmid=PMID, concept="BRCA1")
)
def accept(curation: TheCuration, given: taken.Decision) -> Response:
    """Vouch for a concept that an article has, at any confidence."""
    return as_json(_entry(curation, curation.accept(**given.options())))


@router.post(
    "/reject", response_model=CorrectionEntry, openapi_extra=example(f"{_PREFIX}/reject", pmid=PMID, concept="BRCA1")
)
def reject(curation: TheCuration, given: taken.Decision) -> Response:
    """Take a concept off an article."""
    return as_json(_entry(curation, curation.reject(**given.options())))


@router.post("/add", response_model=CorrectionEntry, openapi_extra=example(f"{_PREFIX}/add", pmid=PMID, concept="TP53"))
def add(curation: TheCuration, given: taken.Addition) -> Response:
    """Give an article a concept that the model missed."""
    return as_json(_entry(curation, curation.add(**given.options())))


@router.post(
    "/replace",
    response_model=CorrectionEntry,
    openapi_extra=example(f"{_PREFIX}/replace", pmid=PMID, concept="TP53", species="mouse"),
)
def replace(curation: TheCuration, given: taken.Replacement) -> Response:
    """Give a concept's mentions to a `replacement`, or to its ortholog in a `species`."""
    return as_json(_entry(curation, curation.replace(**given.options())))


@router.post("/seen", response_model=CorrectionEntry, openapi_extra=example(f"{_PREFIX}/seen", pmid=PMID))
def seen(curation: TheCuration, given: taken.Sighting) -> Response:
    """Take an article out of every queue, or out of those of one `species`."""
    return as_json(_entry(curation, curation.seen(given.pmid, species=given.species_names, note=given.note)))


@router.get("/name", response_model=Touched, openapi_extra=example(f"{_PREFIX}/name?name=PC1&concept=PKD1"))
def preview_name(curation: TheCuration, given: Annotated[taken.CoveredName, Query()]) -> Response:
    """The articles that this correction of a name would change. It writes nothing."""
    pmids = curation.preview_name(**given.options()).pmids
    return as_json(Touched(len(pmids), pmids[:_PREVIEWED_PMIDS]))


@router.post(
    "/name", response_model=CorrectionEntry, openapi_extra=example(f"{_PREFIX}/name", name="PC1", concept="PKD1")
)
def correct_name(curation: TheCuration, given: taken.NameCorrection) -> Response:
    """In every article, now and later, this name is not this concept; or else it is the `replacement`."""
    return as_json(_entry(curation, curation.correct_name(**given.options())))


@router.post("/undo", response_model=list[CorrectionEntry], openapi_extra=example(f"{_PREFIX}/undo", ids=[1]))
def undo(curation: TheCuration, given: taken.Undoing) -> Response:
    """Take back all of these corrections, or none. The undoings stay in the log."""
    return as_json(_entries(curation, curation.undo(*given.ids, note=given.note)))
