"""The index's citations, as the profiles read them."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Engine, select

from genewire.documents.concepts import NUMBERS_PER_TYPE
from genewire.documents.document import Document
from genewire.documents.sections import assignment_sections, is_body_only, outline_of
from genewire.index.annotation_blobs import Scores, unpack_annotations, unpack_assignments
from genewire.index.rows import unpack_citations
from genewire.index.schema import citations

_PAGE = 2000
_USABLE = citations.c.live & ~citations.c.retracted


def live_articles(engine: Engine, *conditions: ColumnElement[bool]) -> Iterator[tuple[Document, list[Scores]]]:
    """The latest title, abstract and their genes, for every article that is neither deleted nor retracted, by PMID.

    Each page is its own transaction, so that a long reading holds back no writer's checkpoint or vacuum.
    """
    query = select(*citations.c["pmid", "record", "mentions", "links", "assignments"]).where(_USABLE, *conditions)
    last = -1
    while True:
        with engine.connect() as connection:
            rows = connection.execute(
                query.where(citations.c.pmid > last).order_by(citations.c.pmid).limit(_PAGE)
            ).all()
        if not rows:
            return
        for row, citation in zip(rows, unpack_citations([row.record for row in rows]), strict=True):
            yield _opening(citation, row) if citation.body else (citation, _genes(row.assignments))
        last = rows[-1].pmid


def _opening(citation: Document, row: Any) -> tuple[Document, list[Scores]]:
    """Profiles are of titles and abstracts, so a full text's body and the genes that only it names are left out."""
    in_body_only = body_only_concepts(citation, row)
    return replace(citation, body=()), [gene for gene in _genes(row.assignments) if gene.concept not in in_body_only]


def body_only_concepts(citation: Document, row: Any) -> set[int]:
    """Their numbers, from anything that has the columns `mentions`, `links` and `assignments`."""
    sections = assignment_sections(unpack_annotations([row]), [outline_of(citation)])
    assignments = zip(unpack_assignments(row.assignments), sections, strict=True)
    return {found.concept for found, bits in assignments if is_body_only(bits)}


def _genes(blob: bytes) -> list[Scores]:
    return [found for found in unpack_assignments(blob) if found.concept < NUMBERS_PER_TYPE]
