"""Running a service as a Celery worker, whether the platform forks its processes or spawns them."""

import gc
import os
import socket
from functools import cached_property
from importlib import import_module
from typing import Any
from uuid import uuid4

import structlog
from billiard.sharedctypes import RawValue
from celery import current_app, shared_task, signals

from genewire.index import jobs
from genewire.index.database import open_index
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire.system.processes import keep_freed_memory
from genewire_services.logs import configure_logging
from genewire_services.monitoring.metrics import WorkerMetrics
from genewire_services.workers.broker import make_app, task_name
from genewire_services.workers.process import Process, Service, patiently
from genewire_services.workers.shared_home import require_shared_home

log = structlog.get_logger(__name__)


class Family:
    """What the processes of one worker have in common. A forked one inherits it, and a spawned one builds it anew."""

    def __init__(self, settings: Settings, stage: str, name: str, stop_flag: Any, metrics: WorkerMetrics) -> None:
        self.settings = settings
        self.name = name
        self.stop_flag = stop_flag
        self.service: Service = import_module(f"genewire_services.{stage}").service
        self._metrics = metrics
        self._store = ModelStore(settings.models)
        self.service.warm_up(self._store)
        keep_freed_memory()
        gc.freeze()

    def __reduce__(self) -> tuple[Any, ...]:
        return _spawned_family, (self.settings, self.service.stage, self.name, self.stop_flag)

    @cached_property
    def process(self) -> Process:
        """For the children only: each makes its own."""
        return Process(
            self.settings, self.service, self._store, self._metrics, self.name, lambda: bool(self.stop_flag.value)
        )


def serve(settings: Settings, stage: str, processes: int, metrics_address: str | None, *, adopt_home: bool) -> int:
    """Work until told to stop, and return the exit status."""
    app = make_app(settings)
    configure_logging(settings, stage)
    metrics = WorkerMetrics(stage, metrics_address)
    engine = patiently(lambda: open_index(settings, create=True), pause=1)
    patiently(lambda: require_shared_home(settings, engine, adopt=adopt_home), pause=1)
    engine.dispose()
    settings.spool.mkdir(parents=True, exist_ok=True)
    name = f"{stage}@{socket.gethostname()}:{uuid4().hex[:8]}"
    family = Family(settings, stage, name, RawValue("b", 0), metrics)
    app.conf.update(family=family, task_time_limit=family.service.time_limit)
    signals.worker_ready.connect(lambda **_: log.info("ready", worker=name, processes=processes), weak=False)
    signals.worker_shutting_down.connect(lambda **_: setattr(family.stop_flag, "value", 1), weak=False)
    worker = app.Worker(
        hostname=name,
        queues=[stage],
        concurrency=processes,
        pool="prefork",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Celery prints some remarks rather than log them
    worker.start()
    return int(worker.exitcode or 0)


def _spawned_family(settings: Settings, stage: str, name: str, stop_flag: Any) -> Family:
    configure_logging(settings, stage)
    return Family(settings, stage, name, stop_flag, WorkerMetrics(stage, address=None))  # the parent serves them


def _this_process() -> Process:
    family: Family = current_app.conf.family
    return family.process


def _run(job_id: int) -> None:
    _this_process().run(job_id)


# These are set up on import, because importing is all that a spawned process repeats of its parent's work.
for _stage in jobs.STAGES:
    shared_task(name=task_name(_stage))(_run)
signals.setup_logging.connect(lambda **_: None, weak=False)  # keeps Celery from replacing ours
signals.worker_process_init.connect(lambda **_: _this_process(), weak=False)
signals.worker_process_shutdown.connect(lambda **_: _this_process().leave(), weak=False)
