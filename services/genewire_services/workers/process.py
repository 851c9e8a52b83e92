"""One worker process: it takes jobs under a lease, and in the background renews the lease and looks for lost work."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import structlog
from sqlalchemy import Connection, select

from genewire.errors import GenewireError
from genewire.index import jobs, schema
from genewire.index.database import Found, IndexUnavailableError, now, open_index, writing
from genewire.index.frozen_clients import client_name, drop_frozen_clients
from genewire.ingest.batches import reason_for
from genewire.ingest.service_steps import Steps, Work
from genewire.models.manifest import ModelError
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire_services.monitoring.metrics import WorkerMetrics
from genewire_services.workers.broker import Broker, BrokerUnavailableError
from genewire_services.workers.shared_home import announce_home

BEATS_PER_LEASE = 10

Result = TypeVar("Result")
log = structlog.get_logger(__name__)


@dataclass(frozen=True)
class Service:
    stage: str
    work: Callable[["Process", Found], Work]
    time_limit: int | None
    """Seconds, after which the process is killed and the attempt has failed."""
    warm_up: Callable[[ModelStore], None] = lambda store: None
    """Runs before the processes are forked, and again in each that is spawned."""
    chore: Callable[["Process"], None] = lambda process: None
    """Runs in the background, once in the span of a lease."""


class StoppingError(GenewireError):
    """The worker was told to stop."""


class Process:
    def __init__(
        self,
        settings: Settings,
        service: Service,
        store: ModelStore,
        metrics: WorkerMetrics,
        family: str,
        stopping: Callable[[], bool],
    ) -> None:
        """`family` names the parent, and is unique over hosts and restarts."""
        self.settings = settings
        self.stopping = stopping
        self._service = service
        self._metrics = metrics
        self._family = family
        self._id = f"{family}:{os.getpid()}"
        self._pause = settings.lease_seconds / BEATS_PER_LEASE
        self.engine = patiently(lambda: open_index(settings, client=client_name(self._id)), self._pause, stopping)
        self.steps = Steps(settings, self.engine, store)
        self._broker = Broker(settings, self.engine)
        self._model: str | None = None
        self._in_touch_since = self._last_beat = time.monotonic()
        self._left = False
        self.write(self._beat)
        threading.Thread(target=self._repeat, args=(self._keep_watch,), daemon=True).start()
        threading.Thread(target=self._repeat, args=(self._reconcile,), daemon=True).start()
        threading.Thread(target=self._repeat, args=(self._chore, BEATS_PER_LEASE), daemon=True).start()

    def run(self, job_id: int) -> None:
        with structlog.contextvars.bound_contextvars(job=job_id):
            try:
                self._attempt(job_id)
            except jobs.LeaseLostError:
                log.warning("the job had gone to another worker")
            except (IndexUnavailableError, ModelError, OSError, StoppingError) as error:
                log.warning("the job will be tried again", error=str(error))
                self._release(error, at_fault=False)
            except Exception as error:
                log.exception("the job failed")
                self._release(error, at_fault=True)
            with suppress(BrokerUnavailableError, IndexUnavailableError):  # the background threads report these
                self._broker.dispatch()

    def write(self, action: Callable[[Connection], Result]) -> Result:
        """Run a transaction, waiting for the database if it is away."""

        def transaction() -> Result:
            with writing(self.engine) as connection:
                return action(connection)

        return patiently(transaction, self._pause, self.stopping)

    def leave(self) -> None:
        self._left = True
        with suppress(IndexUnavailableError), writing(self.engine) as connection:
            jobs.forget_workers(connection, schema.workers.c.id == self._id)

    def _attempt(self, job_id: int) -> None:
        with writing(self.engine) as connection:
            job = jobs.claim(connection, job_id, self._service.stage, self._id)
        if job is None:
            return
        if time.monotonic() - self._last_beat > self.settings.lease_seconds / 2:
            self._renew()
        started = time.monotonic()
        with self._metrics.task(retry=job.attempts > 1):
            work = self._service.work(self, job)
        self._metrics.finished(*work)
        log.info("job done", file=job.file_id, records=work.records, seconds=round(time.monotonic() - started, 3))

    def _release(self, error: Exception, *, at_fault: bool) -> None:
        delay = self._pause * (0 if isinstance(error, StoppingError) else 0.5 if at_fault else 2)
        with suppress(IndexUnavailableError):  # only when stopping; the lease then lapses
            self.write(lambda c: jobs.release(c, self._id, reason_for(error), at_fault=at_fault, delay=delay))

    def _repeat(self, task: Callable[[], None], beats: int = 1) -> None:
        complaint = None
        while not self._left:
            try:
                task()
                complaint = None
            except Exception as error:
                if complaint != str(error):
                    log.warning("upkeep failed", error=str(error), exc_info=not isinstance(error, GenewireError))
                complaint = str(error)
            time.sleep(self._pause * beats)

    def _beat(self, connection: Connection) -> None:
        if not self._left:
            jobs.heartbeat(connection, self._id, self._service.stage, self._model)

    def _renew(self) -> None:
        with writing(self.engine) as connection:
            self._beat(connection)
        if time.monotonic() - self._last_beat > self.settings.lease_seconds / 2:
            self._in_touch_since = time.monotonic()
        self._last_beat = time.monotonic()

    def _keep_watch(self) -> None:
        """The other threads may be waiting for a frozen process's locks, so this one frees them."""
        self._renew()
        with self.engine.connect() as connection:
            dropped = drop_frozen_clients(connection, self.settings.lease_seconds, self._id)
        if dropped:
            log.warning("ended the transactions of frozen processes", postgresql_pids=dropped)

    def _reconcile(self) -> None:
        if self._service.stage in ("tag", "score"):
            self._model = self.steps.store.current().version
        workers, lease = schema.workers.c, self.settings.lease_seconds
        with writing(self.engine) as connection:
            siblings = connection.scalars(
                select(workers.id).where(workers.id.startswith(self._family, autoescape=True))
            )
            gone = workers.id.in_([sibling for sibling in siblings if not _alive(int(sibling.rpartition(":")[2]))])
            # After the database has been away, nobody could renew: all get a whole lease to show up again.
            in_touch = time.monotonic() - self._last_beat < lease / 2 and self._last_beat - self._in_touch_since > lease
            lost = jobs.forget_workers(
                connection, gone | (workers.seen_at < now(connection) - lease) if in_touch else gone
            )
        if lost:
            log.warning("taking back the jobs of lost workers", jobs=lost)
        self._broker.resend_lost()
        announce_home(self.settings, self._broker)

    def _chore(self) -> None:
        self._service.chore(self)


def patiently(action: Callable[[], Result], pause: float, stopping: Callable[[], bool] = lambda: False) -> Result:
    """Wait out a database that is down, starting or full."""
    complaint = None
    while True:
        try:
            return action()
        except IndexUnavailableError as error:
            if stopping():
                raise
            if complaint != str(error):
                log.warning("waiting for the database", error=str(error))
            complaint = str(error)
            time.sleep(pause)


def _alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
