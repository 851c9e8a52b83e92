"""Loading files on this machine. Forked processes parse, tag and score; the caller's process cuts the files and writes.

The imports inside functions let the children load the model while the parent loads SQLAlchemy.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.errors import InputError
from genewire.formats import inputs
from genewire.index.rows import Row
from genewire.ingest.batches import Batch, Piece, annotate, citations_of, start_batch
from genewire.models.model import Model
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire.system.processes import Workers

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from genewire.ingest.loader import Outcome

_SPARE_PIECES = 14
"""Enough work for the processes during a large index's checkpoint, or a merge of its terms."""


def load(
    settings: Settings,
    paths: Sequence[Path],
    options: TagOptions = TagOptions(),  # noqa: B008 (it is frozen)
    *,
    baseline: bool = False,
    processes: int | None = None,
    progress: Callable[[Path, int, int], None] = lambda path, position, records: None,
) -> Iterator["Outcome"]:
    """Index each file in one transaction, and yield how it went. A bad file changes nothing and stops no other."""
    model = ModelStore(settings.models).current()
    with ExitStack() as afterwards, Workers(partial(_piece_worker, settings, model, options), processes) as workers:
        from genewire.index.database import open_index
        from genewire.ingest.loader import Loader

        engine = open_index(settings, create=True)
        afterwards.callback(engine.dispose)  # the last connection to close frees SQLite's log, even on a full disk
        process = partial(workers.map, spare=_SPARE_PIECES)
        yield from Loader(engine, model, options, baseline, progress).load(paths, process)


def batch_worker(model: Model) -> Callable[[Batch], Batch]:
    """A `Workers` setup that finishes batches of untagged rows."""
    from genewire.models import stages

    stages.warm_up(model)
    return lambda batch: _finish(model, batch, batch.rows, citations_of(batch.rows))


def _piece_worker(settings: Settings, model: Model, options: TagOptions) -> Callable[[Piece], Piece]:
    from genewire.models import stages

    stages.warm_up(model, options)
    inputs.warm_up()

    @cache
    def engine() -> "Engine":
        from genewire.index.database import open_index

        return open_index(settings)

    def work(piece: Piece) -> Piece:
        if not isinstance(piece.content, list):
            return piece
        try:
            batch, citations = start_batch([record for chunk in piece.content for record in chunk.records()], options)
        except InputError as error:
            return piece._replace(content=error)
        rows = batch.untagged()
        if piece.may_repeat:
            from genewire.ingest.annotation_reuse import reuse_annotations
            from genewire.ingest.joining import join_ahead

            if join_ahead(engine(), batch.rows):
                rows = batch.untagged()
                citations = citations_of(rows)
            reuse_annotations(engine(), rows, model.version)
        return piece._replace(content=_finish(model, batch, rows, citations))

    return work


def _finish(model: Model, batch: Batch, rows: list[Row], citations: list[Document]) -> Batch:
    fresh = [(row, citation) for row, citation in zip(rows, citations, strict=True) if row.untagged]
    if fresh:
        untagged, texts = zip(*fresh, strict=True)
        annotate(model, batch, untagged, texts)
    for row, citation in zip(rows, citations, strict=True):
        row.add_terms(citation)
    return batch
