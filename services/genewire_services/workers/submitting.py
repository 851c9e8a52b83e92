"""Handing work to the services, and waiting for it."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection, Engine, func, select

from genewire.documents.tag_options import TagOptions
from genewire.index import files, full_text_notices, jobs, schema
from genewire.index.bulk import among
from genewire.index.database import Found, IndexUnavailableError
from genewire.index.status import unattended_stages
from genewire.ingest.intake import queue_file
from genewire.ingest.rescore import queue_batch, stale_batches
from genewire.ingest.spool import Spool
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire_services.workers.broker import Broker, BrokerUnavailableError
from genewire_services.workers.shared_home import require_shared_home

POLL_SECONDS = 0.25
PIPELINE = ("parse", "tag", "score")

Result = TypeVar("Result")
log = logging.getLogger(__name__)

_broker = cache(Broker)


def submit(
    settings: Settings,
    engine: Engine,
    path: Path,
    options: TagOptions = TagOptions(),  # noqa: B008 (it is frozen)
    *,
    baseline: bool = False,
    priority: jobs.Priority | None = None,
) -> int:
    """Queue a file, and return its ID. It is safe once this returns, even if Redis is down."""
    arrival = files.describe(path, ModelStore(settings.models).current().version, options, baseline)
    file_id = queue_file(engine, Spool(settings.spool), path, arrival, priority)
    dispatch(settings, engine)
    return file_id


def dispatch(settings: Settings, engine: Engine) -> None:
    """Wake the workers now, rather than leave them to find the new jobs."""
    try:
        _broker(settings, engine).dispatch()
    except BrokerUnavailableError as error:
        log.warning("%s; the work is recorded, and starts when Redis is back", error)


def rescore_on_workers(settings: Settings, engine: Engine, version: str) -> Iterator[int]:
    """Yields the size of each batch as it is queued, behind all other work, and ends when all are done."""
    require_shared_home(settings, engine)
    spool = Spool(settings.spool)
    queued = poll(settings, engine, lambda connection: jobs.count(connection, jobs.rescoring))

    def wait_until_at_most(batches: int) -> None:
        while next(queued) > batches:
            pass

    wait_until_at_most(0)  # what an interrupted run had queued
    for batch in stale_batches(engine, version):
        full = queue_batch(engine, spool, batch) >= settings.max_backlog
        dispatch(settings, engine)
        if full:
            wait_until_at_most(settings.max_backlog // 2)
        yield len(batch.rows)
    wait_until_at_most(0)


def poll(
    settings: Settings, engine: Engine, look: Callable[[Connection], Result], needed: Collection[str] = PIPELINE
) -> Iterator[Result]:
    """Look again and again, through any restart of the database, and say so if a `needed` stage has no worker."""
    said: list[str] = []
    impatient = time.monotonic() + settings.lease_seconds
    while True:
        try:
            with engine.connect() as connection:
                seen = look(connection)
                stages = unattended_stages(connection, settings.lease_seconds) if time.monotonic() > impatient else []
        except IndexUnavailableError as error:
            complaints = [f"{error}; still waiting"]
        else:
            yield seen
            complaints = [
                f"work is waiting for `genewire worker {stage}`, which is not running"
                for stage in stages
                if stage in needed
            ]
        for complaint in complaints:
            if complaint not in said:
                log.warning("%s", complaint)
        said = complaints
        time.sleep(POLL_SECONDS)


def file_progress(connection: Connection, file_ids: Collection[int]) -> list[Found]:
    """Rows of `files`, each with its `batches_left`, its records `set_aside` and the counts of its full texts."""
    file_id = schema.files.c.id
    counts = {"batches_left": schema.jobs, "set_aside": schema.set_aside}
    columns = [select(func.count()).where(t.c.file_id == file_id).scalar_subquery().label(n) for n, t in counts.items()]
    columns += full_text_notices.counts_of_load(file_id)
    return list(connection.execute(select(schema.files, *columns).where(among(connection, file_id, file_ids))))
