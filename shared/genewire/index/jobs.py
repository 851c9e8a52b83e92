"""The services' record of unfinished work. A message only names a job; what is true of it is here."""

from collections.abc import Sequence
from enum import IntEnum

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from genewire.index.database import Found, now, take_lock
from genewire.index.files import printable
from genewire.index.schema import jobs, workers
from genewire.models.rules_stamp import rules_stamp

STAGES = ("parse", "tag", "score", "train")
BATCHES_PER_FILE = 15
"""What a file that is being parsed counts for in the backlog."""

unfinished = jobs.c.finished_at.is_(None)


class Priority(IntEnum):
    UPDATE = 0
    BASELINE = 1
    RESCORE = 2
    FULL_TEXT = 3
    """Those that the feed fetches."""


rescoring = jobs.c.priority == int(Priority.RESCORE)


class LeaseLostError(Exception):
    """The job has gone to another worker."""


def add(
    connection: Connection, stage: str, payloads: Sequence[str], priority: int, file_id: int | None, attempts: int = 0
) -> list[int]:
    if not payloads:
        return []
    common = {"stage": stage, "state": "waiting", "priority": int(priority), "file_id": file_id, "attempts": attempts}
    common["ready_at"] = now(connection)
    rows = [{"payload": payload, **common} for payload in payloads]
    return list(connection.scalars(insert(jobs).returning(jobs.c.id), rows))


def claim(connection: Connection, job_id: int, stage: str, worker: str) -> Found | None:
    """Take the job and count an attempt. None if the message is a duplicate, or late."""
    free = (jobs.c.id == job_id, jobs.c.stage == stage, jobs.c.state == "waiting")
    taken = update(jobs).where(*free).values(state="running", worker=worker, attempts=jobs.c.attempts + 1)
    return connection.execute(taken.returning(jobs)).first()


def change(connection: Connection, job: Found, **values: object) -> None:
    """End the lease on a claimed job. Do this first in the transaction that records the job's result."""
    if not connection.execute(update(jobs).where(*_held(job)).values(worker=None, sent_at=None, **values)).rowcount:
        raise LeaseLostError


def move(connection: Connection, job: Found, stage: str, model: str | None = None, attempts: int = 0) -> None:
    change(connection, job, stage=stage, state="waiting", model=model, attempts=attempts, ready_at=now(connection))


def remove(connection: Connection, job: Found) -> None:
    if not connection.execute(delete(jobs).where(*_held(job))).rowcount:
        raise LeaseLostError


def release(connection: Connection, worker: str, error: str, *, at_fault: bool, delay: float) -> None:
    """Give back whatever the worker holds. The attempt counts only if the job may be at fault."""
    values = {"error": printable(error), "attempts": jobs.c.attempts - int(not at_fault), "sent_at": None}
    held = update(jobs).where(jobs.c.worker == worker)
    connection.execute(held.values(state="waiting", worker=None, ready_at=now(connection) + delay, **values))


def heartbeat(connection: Connection, worker: str, stage: str, model: str | None) -> None:
    values = {"stage": stage, "model": model, "rules": rules_stamp(), "seen_at": now(connection)}
    if not connection.execute(update(workers).where(workers.c.id == worker).values(values)).rowcount:
        connection.execute(insert(workers).values(id=worker, **values))


def forget_workers(connection: Connection, gone: ColumnElement[bool]) -> list[int]:
    """Drop these workers, and put back the jobs of all that are not known. Returns the jobs' IDs.

    A job whose worker has frozen in mid-transaction is left for a later call. To wait for it would stop all dispatch.
    """
    take_lock(connection, "dispatch")
    connection.execute(delete(workers).where(gone))
    orphans = select(jobs.c.id).where(jobs.c.state == "running", jobs.c.worker.not_in(select(workers.c.id)))
    lost = update(jobs).where(jobs.c.id.in_(orphans.with_for_update(skip_locked=True).correlate(None)))
    values = {"state": "waiting", "worker": None, "sent_at": None, "error": "its worker was killed or timed out"}
    return list(connection.scalars(lost.values(values).returning(jobs.c.id)))


def forget_messages(connection: Connection, stages: Sequence[str], older_than: float) -> None:
    """Make due again the jobs that were sent to these queues and that nobody took."""
    take_lock(connection, "dispatch")
    lost = (jobs.c.stage.in_(stages), jobs.c.state == "waiting", jobs.c.sent_at < now(connection) - older_than)
    connection.execute(update(jobs).where(*lost).values(sent_at=None))


def take_due(connection: Connection, max_backlog: int) -> list[tuple[str, int]]:
    """Mark as sent, and return as (stage, id), the jobs that should now be in the queues.

    A stage is sent three jobs per worker, and no file is parsed while the backlog of batches is full. Both limits
    count only work of the same or a higher priority, which is how an update gets past a baseline.
    """
    take_lock(connection, "dispatch")
    clock = now(connection)
    staff = {
        row[0]: row[1] for row in connection.execute(select(workers.c.stage, func.count()).group_by(workers.c.stage))
    }
    ordered = select(*jobs.c["id", "stage", "state", "priority", "sent_at", "ready_at"]).order_by(
        jobs.c.priority, jobs.c.id
    )
    unsent_file = (jobs.c.stage == "parse") & (jobs.c.state == "waiting") & jobs.c.sent_at.is_(None)
    begun = connection.execute(ordered.where(unfinished, ~unsent_file)).all()
    next_files = connection.execute(ordered.where(unsent_file, jobs.c.ready_at <= clock).limit(8)).all()
    out = [job for job in begun if job.state == "running" or job.sent_at is not None]
    unsent = [job for job in begun if job.state == "waiting" and job.sent_at is None and job.ready_at <= clock]
    due: list[Found] = []
    full = set()
    for job in (*unsent, *next_files):
        if job.stage in full:
            continue
        ahead = sum(other.stage == job.stage and other.priority <= job.priority for other in (*out, *due))
        room: float = 1 if job.stage == "train" else 3 * max(staff.get(job.stage, 0), 1)
        if job.stage == "parse":
            batches = sum(other.stage in ("tag", "score") and other.priority <= job.priority for other in begun)
            room = min(room, (max_backlog - batches) / BATCHES_PER_FILE)
        if ahead < room:
            due.append(job)
        else:
            full.add(job.stage)
    if due:
        marked = update(jobs).where(jobs.c.id.in_([job.id for job in due]), jobs.c.state == "waiting")
        connection.execute(marked.values(sent_at=clock))
    return [(job.stage, job.id) for job in due]


def count(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).where(unfinished, *conditions)).scalar_one()


def versions_in_flight(connection: Connection) -> set[str]:
    """The model versions that tagged batches which have yet to be scored."""
    return set(connection.scalars(select(jobs.c.model).where(jobs.c.stage == "score").distinct()))


def _held(job: Found) -> tuple[ColumnElement[bool], ...]:
    return jobs.c.id == job.id, jobs.c.worker == job.worker
