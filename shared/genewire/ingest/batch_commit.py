"""Writing a finished batch."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection, delete, insert

from genewire.documents.concepts import Concept
from genewire.documents.tag_options import TagOptions
from genewire.index.annotator import Annotator
from genewire.index.files import printable
from genewire.index.rows import Row
from genewire.index.schema import set_aside
from genewire.index.stored_concepts import store_concepts
from genewire.index.writes import write_rows
from genewire.ingest.batches import Batch, SetAside, annotate, citations_of
from genewire.models.model import Model


def commit_batch(connection: Connection, batch: Batch, file_id: int = 0, *, model: Model) -> int:
    """Returns how many of an own file's records stay hidden because NLM has deleted their articles."""
    tagged = [row for row in batch.rows if not row.untagged]
    hidden = write_rows(connection, tagged, annotator_of(model))
    store_concepts(connection, batch.concepts)
    put_aside(connection, batch.set_aside, file_id)
    return hidden


def annotator_of(model: Model) -> Annotator:
    def tag(rows: Sequence[Row], options: TagOptions) -> dict[int, Concept]:
        batch = Batch(options)
        annotate(model, batch, rows, citations_of(rows))
        return batch.concepts

    return Annotator(model.version, model.cutoff, model.catalog.successor, tag)


def put_aside(connection: Connection, records: Sequence[SetAside], file_id: int = 0) -> None:
    """`file_id` is for the records that have no row to say it."""
    for record in records:
        owner, place = record.row.file_id if record.row else file_id, printable(record.place)
        if record.row:
            connection.execute(delete(set_aside).where(set_aside.c.file_id == owner, set_aside.c.place == place))
        entry = record.row and msgspec.msgpack.encode(record.row)
        values = {"place": place, "stage": record.stage, "reason": printable(record.reason), "entry": entry}
        connection.execute(insert(set_aside), {"file_id": owner, **values})
