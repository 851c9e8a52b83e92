"""What the index holds, and what is still on its way."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select

from genewire.index.database import Found, now
from genewire.index.files import latest_loads, to_load_again
from genewire.index.full_text_notices import misfiled_pmids, waiting_count, waiting_identifiers
from genewire.index.jobs import STAGES, unfinished
from genewire.index.schema import files, full_texts, gene_counts, jobs, model_counts, set_aside, totals, workers
from genewire.models.rules_stamp import rules_stamp


@dataclass(frozen=True)
class StageStatus:
    waiting: int
    running: int
    oldest_seconds: float | None
    workers: int
    models: list[str]
    error: str | None
    """Why one of its unfinished jobs last failed."""


@dataclass(frozen=True)
class Holdings:
    articles: int
    assignments: int
    """At or above the cutoff, like `genes`."""
    genes: int
    stored_assignments: int
    last_change: int


@dataclass(frozen=True)
class ModelRows:
    citations: int
    """Every version that is not deleted."""
    assignments: int


@dataclass(frozen=True)
class Status:
    holdings: Holdings
    full_texts: int
    full_texts_waiting: int
    """For a citation with their PMCID or DOI."""
    waiting_identifiers: list[str]
    misfiled_pmids: list[int]
    """Those with a full text that seems to be of another article."""
    models: dict[str, ModelRows]
    files: dict[str, int]
    """By state."""
    newest_file: str | None
    recent_files: list[dict[str, Any]]
    failed_files: list[dict[str, Any]]
    to_load_again: list[str]
    """Those of NLM's files of which the index may lack records."""
    stages: dict[str, StageStatus]
    set_aside: int
    set_aside_records: list[dict[str, Any]]
    last_training: dict[str, Any] | None


def holdings(connection: Connection, cutoff: float) -> Holdings:
    """The cutoff counts to the nearest percent."""
    total = connection.execute(select(totals)).one()
    counts = select(func.coalesce(func.sum(gene_counts.c.articles), 0), func.count(gene_counts.c.gene_id.distinct()))
    above = connection.execute(
        counts.where(gene_counts.c.percent >= round(cutoff * 100), gene_counts.c.articles > 0)
    ).one()
    return Holdings(total.articles, above[0], above[1], total.assignments, total.last_change)


def rows_by_model(connection: Connection) -> dict[str, ModelRows]:
    """By the version that made them. Citations that wait to be tagged are under the empty name."""
    row = model_counts.c
    counts = select(row.model, func.sum(row.citations), func.sum(row.assignments)).where(row.citations > 0)
    found = connection.execute(counts.group_by(row.model).order_by(row.model))
    return {model: ModelRows(int(citations), int(assignments)) for model, citations, assignments in found}


def stale_citations(connection: Connection, version: str, rules: Collection[str] = ()) -> int:
    """How many citations a rescoring with this version would tag."""
    stale = select(func.sum(model_counts.c.citations)).where(is_stale(model_counts, version, rules))
    return int(connection.scalar(stale) or 0)


def is_stale(table: Table, version: str, rules: Collection[str] = ()) -> ColumnElement[bool]:
    """A row is from another model, or from other rules than these, which are by default this release's."""
    return (table.c.model != version) | table.c.rules.not_in(rules or [rules_stamp()])


def unattended_stages(connection: Connection, lease_seconds: float) -> list[str]:
    """The stages that have work and no worker."""
    staffed = select(workers.c.stage).where(workers.c.seen_at > now(connection) - lease_seconds)
    return list(connection.scalars(select(jobs.c.stage).where(unfinished, jobs.c.stage.not_in(staffed)).distinct()))


def status(connection: Connection, cutoff: float, lease_seconds: float, limit: int | None = 10) -> Status:
    """`limit` bounds each list."""
    clock = now(connection)
    states = connection.execute(select(files.c.state, func.count()).where(latest_loads).group_by(files.c.state))
    newest = (
        select(files.c.name).where(files.c.state == "done", files.c.year.is_not(None)).order_by(files.c.rank.desc())
    )
    left = select(func.count()).where(jobs.c.file_id == files.c.id, jobs.c.stage != "parse").scalar_subquery()
    columns = files.c["name", "state", "records", "deletions", "finished_at"]
    load = files.alias("load").c
    same_path = load.name == files.c.name, load.path == files.c.path, load.state.in_(("parsed", "done"))
    loads = select(func.count()).where(*same_path).scalar_subquery()
    recent = select(*columns, left.label("batches_left"), loads.label("loads"))
    recent = recent.where(latest_loads, files.c.state.in_(("parsed", "done")))
    failed = select(files.c.path, files.c.error).where(latest_loads, files.c.state == "failed").order_by(files.c.id)
    aside = select(files.c.name.label("file"), *set_aside.c["place", "stage", "reason"]).order_by(set_aside.c.id.desc())
    training = select(*jobs.c["state", "model", "error", "finished_at"]).where(jobs.c.stage == "train")
    open_jobs = connection.execute(select(*jobs.c["stage", "state", "ready_at", "error"]).where(unfinished)).all()
    live = connection.execute(select(workers).where(workers.c.seen_at > clock - lease_seconds)).all()
    recent_files, failed_files, records, trainings = (
        [dict(row) for row in connection.execute(query).mappings()]
        for query in (
            recent.order_by(files.c.state.desc(), files.c.finished_at.desc()).limit(limit),
            failed.limit(limit),
            aside.join_from(set_aside, files, set_aside.c.file_id == files.c.id).limit(limit),
            training.order_by(jobs.c.id.desc()).limit(1),
        )
    )
    return Status(
        holdings=holdings(connection, cutoff),
        full_texts=connection.execute(select(func.count()).select_from(full_texts)).scalar_one(),
        full_texts_waiting=connection.execute(waiting_count()).scalar_one(),
        waiting_identifiers=waiting_identifiers(connection, limit),
        misfiled_pmids=misfiled_pmids(connection)[:limit],
        models=rows_by_model(connection),
        files={row[0]: row[1] for row in states},
        newest_file=connection.scalar(newest.limit(1)),
        recent_files=recent_files,
        failed_files=failed_files,
        to_load_again=to_load_again(connection),
        stages={
            stage: _stage([j for j in open_jobs if j.stage == stage], [w for w in live if w.stage == stage], clock)
            for stage in STAGES
        },
        set_aside=connection.execute(select(func.count()).select_from(set_aside)).scalar_one(),
        set_aside_records=records,
        last_training=trainings[0] if trainings else None,
    )


def _stage(open_jobs: list[Found], live: list[Found], clock: float) -> StageStatus:
    waits = [max(clock - job.ready_at, 0) for job in open_jobs if job.state == "waiting"]
    return StageStatus(
        waiting=len(waits),
        running=len(open_jobs) - len(waits),
        oldest_seconds=max(waits, default=None),
        workers=len(live),
        models=sorted({worker.model for worker in live if worker.model}),
        error=next((job.error for job in open_jobs if job.error), None),
    )
