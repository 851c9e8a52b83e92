"""The train service: one training run at a time, on request or when the model is due to learn.

A run has a process of its own, so that CRFsuite cannot hold up the renewal of the lease, and its memory is returned.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from sqlalchemy import select

from genewire.errors import GenewireError
from genewire.index import jobs, schema
from genewire.index.database import Found, IndexUnavailableError, now, open_index, take_lock, writing
from genewire.index.files import printable
from genewire.ingest.service_steps import Work
from genewire.learning.round_outcome import Outcome
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire_services.workers.process import Process, Service, StoppingError
from genewire_services.workers.submitting import dispatch, poll
from genewire_services.workers.training_run import Request

if TYPE_CHECKING:
    from genewire.training.recipe import Recipe

ATTEMPTS = 3


def train_on_worker(settings: Settings, recipe: "Recipe", *, activate: bool = True, force: bool = False) -> Outcome:
    """Queue a training run and wait for it. The run goes on if the caller is interrupted."""
    return _ask(settings, Request(recipe.to_json(), activate, force))


def learn_on_worker(settings: Settings) -> Outcome:
    """The same for a round of learning."""
    return _ask(settings, Request())


def _ask(settings: Settings, request: Request) -> Outcome:
    engine = open_index(settings, create=True)
    with writing(engine) as connection:
        [job_id] = jobs.add(connection, "train", [msgspec.json.encode(request).decode()], jobs.Priority.UPDATE, None)
    dispatch(settings, engine)
    finished = select(schema.jobs).where(schema.jobs.c.id == job_id, ~jobs.unfinished)
    looks = poll(settings, engine, lambda connection: connection.execute(finished).first(), needed=["train"])
    job = next(filter(None, looks))
    if job.state == "failed":
        raise GenewireError(job.error)
    return Outcome(job.state, job.model, job.error)


def _train(process: Process, job: Found) -> Work:
    if job.attempts > ATTEMPTS:
        result = Outcome("failed", reason=f"training did not finish in {ATTEMPTS} attempts: {job.error}")
    else:
        result = _run_apart(process, job)
    outcome = {"state": result.state, "model": result.version, "error": result.reason and printable(result.reason)}
    process.write(lambda connection: jobs.change(connection, job, finished_at=now(connection), **outcome))
    return Work()


def _run_apart(process: Process, job: Found) -> Outcome:
    """The run's temporary files go with it, however it ends."""
    command = [sys.executable, "-P", "-m", "genewire_services.workers.training_run", job.payload]
    store = ModelStore(process.settings.models)
    try:
        with (
            store.workspace() as scratch,
            subprocess.Popen(  # it ends with its stdin
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"TMPDIR": str(scratch)},
                process_group=0,
            ) as run,
        ):
            try:
                _wait(process, job, run)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(run.pid, signal.SIGKILL)  # and the processes that it started
                run.wait()
            answer = run.stdout.read() if run.stdout else b""
    finally:
        store.clear_workspaces()
    if not answer:
        raise GenewireError(f"the training process ended with status {run.returncode}; is memory short?")
    return msgspec.json.decode(answer, type=Outcome)


def _wait(process: Process, job: Found, run: "subprocess.Popen[bytes]") -> None:
    holder = select(schema.jobs.c.worker).where(schema.jobs.c.id == job.id)
    while True:
        with suppress(subprocess.TimeoutExpired):
            run.wait(1)
            return
        if process.stopping():
            raise StoppingError("the worker was stopped")
        with suppress(IndexUnavailableError), process.engine.connect() as connection:
            if connection.scalar(holder) != job.worker:
                raise jobs.LeaseLostError


def _learn_if_due(process: Process) -> None:
    from genewire.learning.schedule import is_due

    training = schema.jobs.c.stage == "train"
    with process.engine.connect() as connection:
        if jobs.count(connection, training):
            return
    if is_due(process.settings, process.engine):
        with writing(process.engine) as connection:
            take_lock(connection, "intake")
            if not jobs.count(connection, training):
                jobs.add(connection, "train", [msgspec.json.encode(Request()).decode()], jobs.Priority.UPDATE, None)


service = Service("train", _train, time_limit=None, chore=_learn_if_due)
