"""Puts citations and their full texts together before they are tagged, so that the writer need not tag them.

It is only a forecast. The writer joins them again from what is stored by then, and tags whatever comes out otherwise.
"""

from collections.abc import Sequence

from sqlalchemy import Engine

from genewire.index.bulk import use_indexes
from genewire.index.full_texts import Shelf, attached, citations_near
from genewire.index.rows import Row


def join_ahead(engine: Engine, rows: Sequence[Row]) -> bool:
    """Give each arriving row the record that it will become. False if none has changed."""
    arriving = [row for row in rows if not (row.deleted or row.rescored or row.model or row.alone)]
    texts = [row for row in arriving if row.is_full_text]
    records = [row for row in arriving if not row.is_full_text]
    with engine.connect() as connection:
        use_indexes(connection)
        stored_texts, stored_citations = Shelf.near(connection, records), citations_near(connection, texts)

    for row in records:
        if (text := stored_texts.text_of(row)) and text.salt == row.salt:
            row.become(attached(row, text))
    arriving_texts = Shelf(texts)
    pairs = [(citation, arriving_texts.text_of(citation)) for citation in stored_citations]
    for citation, text in pairs:
        if text and not text.alone:
            text.become(attached(citation, text))
    return any(row.alone for row in arriving)
