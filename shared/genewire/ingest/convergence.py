"""Brings the index up to the current model and rules unasked, in the time that new files leave."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from filelock import FileLock, Timeout
from sqlalchemy import Engine, select

from genewire.index import jobs, schema
from genewire.index.database import now
from genewire.index.staleness import lost_notice, own_and_later_rules
from genewire.index.status import is_stale
from genewire.ingest import rescore
from genewire.ingest.batches import Batch, SetAside
from genewire.ingest.spool import Spool
from genewire.models.model_store import ModelStore
from genewire.settings import Settings

_POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


def rescoring_lock(settings: Settings) -> FileLock:
    """Held by the one process that is sending stale citations to be tagged."""
    settings.home.mkdir(parents=True, exist_ok=True)
    return FileLock(settings.home / "rescore.lock", timeout=0)


class Convergence:
    """Keep one for the life of the process: it remembers how far through the index it has come."""

    def __init__(self, settings: Settings, engine: Engine) -> None:
        self._settings = settings
        self._engine = engine
        self._store = ModelStore(settings.models)
        self._version = ""
        self._batches: Iterator[Batch] | None = None
        self._hopeless: tuple[str, int] | None = None
        """The version and the number of stale citations, when nothing could be done about them."""

    def advance(self, deadline: float = math.inf, stopping: Callable[[], bool] = lambda: False) -> int:
        """Rescore until nothing is stale or `time.monotonic()` passes `deadline`, and return how many citations.

        With a broker they are queued for the workers, behind all other work. Otherwise they are tagged here.
        """
        model = self._store.current()
        with self._engine.connect() as connection:
            rules = own_and_later_rules(connection)
        stale = rescore.count_stale(self._engine, model.version, rules)
        if not stale or self._hopeless == (model.version, stale):
            return 0
        if obstacle := self.obstacle():
            log.warning("%s", obstacle)
            self._hopeless = model.version, stale
            return 0

        def wanted() -> bool:
            return not stopping() and self._store.current().version == model.version

        with suppress(Timeout), rescoring_lock(self._settings):
            if self._settings.broker and not self._workers_are_ready(model.version, rules):
                return 0
            from_the_start = self._batches is None or self._version != model.version
            if from_the_start:
                log.info("rescoring %d citations with model %s", stale, model.version)
                self._version, self._batches = model.version, self._not_set_aside(model.version, rules)
            batches = self._next_batches(deadline, wanted)
            if self._settings.broker:
                done = sum(self._queue(batch, wanted) for batch in batches)
            else:
                done = sum(rescore.tag_here(self._engine, model, batches))
            if from_the_start and not done and self._batches is None:
                self._hopeless = model.version, stale
            return done
        return 0

    def obstacle(self) -> str:
        """Why nothing may be rescored unasked, if so."""
        with self._engine.connect() as connection:
            return lost_notice(connection, self._store)

    def _next_batches(self, deadline: float, wanted: Callable[[], bool]) -> Iterator[Batch]:
        """At least one, so that a short interval still makes progress."""
        for batch in self._batches or ():
            yield batch
            if time.monotonic() > deadline or not wanted():
                return
        self._batches = None

    def _not_set_aside(self, version: str, rules: list[str]) -> Iterator[Batch]:
        """What the model has failed on waits for `genewire retry`, and is not tried for ever."""
        aside = schema.set_aside.c
        with self._engine.connect() as connection:
            failed = set(connection.execute(select(aside.file_id, aside.place).where(aside.entry.is_not(None))))
        for batch in rescore.stale_batches(self._engine, version, rules):
            batch.rows = [row for row in batch.rows if (row.file_id, SetAside.of(row, "", "").place) not in failed]
            if batch.rows:
                yield batch

    def _workers_are_ready(self, version: str, rules: list[str]) -> bool:
        """Not while earlier batches are under way, nor while a tag worker would answer with rows that are stale."""
        workers = schema.workers.c
        with self._engine.connect() as connection:
            live = workers.seen_at > now(connection) - self._settings.lease_seconds
            behind = select(is_stale(schema.workers, version, rules)).where(workers.stage == "tag", live)
            return not jobs.count(connection, jobs.rescoring) and set(connection.scalars(behind)) == {False}

    def _queue(self, batch: Batch, wanted: Callable[[], bool]) -> int:
        queued = rescore.queue_batch(self._engine, Spool(self._settings.spool), batch)
        while queued >= self._settings.max_backlog and wanted():
            time.sleep(_POLL_SECONDS)
            with self._engine.connect() as connection:
                queued = jobs.count(connection, jobs.rescoring)
        return len(batch.rows)
