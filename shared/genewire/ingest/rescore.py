"""Tagging stored citations again: those of another model or other rules, and those that were set aside.

Each batch is its own transaction and keeps its citations' rank, so the index answers throughout, a revision that
arrives meanwhile wins, and an interrupted run goes on from what is left.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from sqlalchemy import Engine, func, select, tuple_

from genewire.index import jobs
from genewire.index.database import writing
from genewire.index.files import decode_options
from genewire.index.rows import Row
from genewire.index.schema import citations, files
from genewire.index.status import is_stale, stale_citations
from genewire.index.turns import lock_index
from genewire.ingest.batch_commit import commit_batch
from genewire.ingest.batches import BATCH_RECORDS, Batch
from genewire.ingest.intake import forget_set_aside, set_aside_batches
from genewire.ingest.local_run import batch_worker
from genewire.ingest.spool import Spool
from genewire.models.model import Model
from genewire.system.processes import Workers


def count_stale(engine: Engine, version: str, rules: Collection[str] = ()) -> int:
    with engine.connect() as connection:
        return stale_citations(connection, version, rules)


def rescore_here(engine: Engine, model: Model, processes: int | None = None) -> Iterator[int]:
    return tag_here(engine, model, stale_batches(engine, model.version), processes)


def tag_here(engine: Engine, model: Model, batches: Iterable[Batch], processes: int | None = None) -> Iterator[int]:
    """Yields the size of each batch as it commits."""
    batches = iter(batches)
    if (first := next(batches, None)) is None:
        return
    with Workers(partial(batch_worker, model), processes) as workers:
        for batch in workers.map(chain([first], batches)):
            with writing(engine) as connection:
                commit_batch(connection, batch, model=model)
            yield len(batch.rows)


def queue_batch(engine: Engine, spool: Spool, batch: Batch) -> int:
    """Leave a batch for the workers, behind all other work, and return how many such batches are unfinished."""
    name = spool.write(f"{spool.new_folder()}/0", batch)
    with writing(engine) as connection:
        jobs.add(connection, "tag", [name], jobs.Priority.RESCORE, None)
        return jobs.count(connection, jobs.rescoring)


def retry_here(engine: Engine, model: Model) -> int:
    """Try the records that were set aside, and return their number."""
    with engine.connect() as connection:
        found = set_aside_batches(connection)
    if found:
        with Workers(partial(batch_worker, model)) as workers:
            for (_, ids, _), batch in zip(found, workers.map(batch for _, _, batch in found), strict=True):
                with writing(engine) as connection:
                    lock_index(connection)
                    forget_set_aside(connection, ids)
                    commit_batch(connection, batch, model=model)
    return sum(len(ids) for _, ids, _ in found)


def stale_batches(engine: Engine, version: str, rules: Collection[str] = ()) -> Iterator[Batch]:
    """Each under the options that its files were loaded with."""
    options_file = func.coalesce(citations.c.full_text_file, citations.c.file_id)
    options = select(files.c.options).where(files.c.id == options_file).scalar_subquery()
    key = tuple(citations.primary_key)
    stale = ~citations.c.deleted, is_stale(citations, version, rules)
    query = select(options, citations).where(*stale).order_by(*key).limit(BATCH_RECORDS)
    after = (0, 0)
    while True:
        with engine.connect() as connection:
            stored: Any = connection.execute(query.where(tuple_(*key) > after)).all()
        if not stored:
            return
        after = stored[-1].pmid, stored[-1].version
        groups = defaultdict(list)
        for encoded, *columns in stored:
            groups[encoded].append(Row(*columns).for_rescoring())
        yield from (Batch(decode_options(encoded), rows) for encoded, rows in groups.items())
