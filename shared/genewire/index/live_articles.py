"""The index's citations, as the profiles read them."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, Engine, select

from genewire.documents.concepts import NUMBERS_PER_TYPE
from genewire.documents.document import Document
from genewire.index.annotation_blobs import Scores, unpack_assignments
from genewire.index.rows import unpack_citations
from genewire.index.schema import citations

_PAGE = 2000
_USABLE = citations.c.live & ~citations.c.retracted


def live_articles(engine: Engine, *conditions: ColumnElement[bool]) -> Iterator[tuple[Document, list[Scores]]]:
    """The latest text and the genes of every article that is neither deleted nor retracted, by PMID.

    Each page is its own transaction, so that a long reading holds back no writer's checkpoint or vacuum.
    """
    query = select(citations.c.pmid, citations.c.record, citations.c.assignments).where(_USABLE, *conditions)
    last = -1
    while True:
        with engine.connect() as connection:
            rows = connection.execute(
                query.where(citations.c.pmid > last).order_by(citations.c.pmid).limit(_PAGE)
            ).all()
        if not rows:
            return
        assignments = (_genes(row.assignments) for row in rows)
        yield from zip(unpack_citations([row.record for row in rows]), assignments, strict=True)
        last = rows[-1].pmid


def _genes(blob: bytes) -> list[Scores]:
    return [found for found in unpack_assignments(blob) if found.concept < NUMBERS_PER_TYPE]
