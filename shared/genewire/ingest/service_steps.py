"""What the parse, tag and score services do with a job. Each step can be repeated, and only one attempt commits."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, Engine, delete, select, update

from genewire.documents.annotations import Table
from genewire.documents.tag_options import TagOptions
from genewire.errors import InputError
from genewire.formats import inputs
from genewire.index import jobs, schema
from genewire.index.annotation_blobs import unpack_annotations
from genewire.index.bulk import put
from genewire.index.database import Found, writing
from genewire.index.files import decode_options, printable, set_state
from genewire.index.following import submissions
from genewire.index.reissues import is_reissued, take_back_earlier_issues
from genewire.index.rows import Row
from genewire.index.turns import lock_index, wait_for_turn
from genewire.ingest import batches
from genewire.ingest.annotation_reuse import reuse_annotations
from genewire.ingest.batch_commit import annotator_of, commit_batch, put_aside
from genewire.ingest.batches import Batch, SetAside, Tally
from genewire.ingest.joining import join_ahead
from genewire.ingest.spool import Spool, SpoolLossError, TaggedBatch, folder_of, tagged
from genewire.models.manifest import ModelError
from genewire.models.model import Model
from genewire.models.model_store import ModelStore
from genewire.models.rules_stamp import rules_stamp
from genewire.settings import Settings
from genewire.system.checksums import md5_of

BATCH_ATTEMPTS = 3
FILE_ATTEMPTS = 5

log = logging.getLogger(__name__)


class Work(NamedTuple):
    """What a step got done."""

    records: int = 0
    mentions: int = 0
    assignments: Table | None = None


class Steps:
    def __init__(self, settings: Settings, engine: Engine, store: ModelStore) -> None:
        self.engine = engine
        self.store = store
        self.spool = Spool(settings.spool)
        self._scoring: Model | None = None

    def parse(self, job: Found) -> Work:
        """Spool a file's batches. They become jobs together, once all of it has parsed."""
        file = self._file(job.file_id)
        tally = Tally(file.rank, file.id)
        names: list[str] = []
        skipped: list[SetAside] = []
        annotated: list[int] = []
        try:
            if job.attempts > FILE_ATTEMPTS:
                raise InputError(file.path, f"could not be parsed in {FILE_ATTEMPTS} attempts: {job.error}")
            for batch in _batches(self._input(job, file), decode_options(file.options), skipped, annotated):
                tally.stamp(batch.rows)
                names.append(self.spool.write(f"{job.payload}/{len(names)}", batch))
            batches.check_usable(file.path, tally, skipped)
        except InputError as error:
            with writing(self.engine) as connection:
                jobs.remove(connection, job)
                set_state(connection, file.id, "failed", error=printable(f"{file.path}: {error.cause}"))
            self.spool.remove_folder(job.payload)
            log.error("%s: %s", file.path, error.cause)
            return Work()
        with writing(self.engine) as connection:
            if not names:
                lock_index(connection)
            jobs.remove(connection, job)
            jobs.add(connection, "tag", names, job.priority, file.id)
            put_aside(connection, skipped, file.id)
            state = "parsed" if names else "done"
            set_state(connection, file.id, state, **tally.columns(), annotated=sum(annotated), hidden=0)
            if not names:
                take_back_earlier_issues(connection, file.id, annotator_of(self.store.current()))
        if not names:
            self.spool.remove_folder(job.payload)
        return Work(tally.records)

    def tag(self, job: Found) -> Work:
        from genewire.models import stages

        if job.attempts > BATCH_ATTEMPTS:
            return self._narrow(job)
        try:
            batch = self.spool.read(job.payload, Batch)
        except SpoolLossError:
            return self._parse_again(job)
        model = self.store.current()
        join_ahead(self.engine, batch.rows)
        records = batch.untagged()
        reuse_annotations(self.engine, records, model.version)
        content, mentions = b"", len(unpack_annotations(records).mentions)
        fresh = batch.untagged()
        if batches.full_text_bytes(fresh) > batches.FULL_TEXT_BYTES:
            # Their findings would fill the memory, so they are scored here too, a part at a time.
            batches.annotate(model, batch, fresh, batches.citations_of(fresh))
            mentions = len(unpack_annotations(records).mentions)
        elif fresh:
            with _isolating(model, batch, fresh):
                found = stages.tag(model, batches.citations_of(fresh), batch.options)
                content, mentions = found.to_bytes(), mentions + found.mentions
        self.spool.write(tagged(job.payload), TaggedBatch(model.version, batch, content, rules_stamp()))
        with writing(self.engine) as connection:
            jobs.move(connection, job, "score", model.version, job.attempts - 1)
        return Work(len(records), mentions)

    def score(self, job: Found) -> Work:
        """Score with the version that tagged, whichever is current by now."""
        from genewire.models import stages

        if job.attempts > BATCH_ATTEMPTS:
            return self._narrow(job)
        try:
            work = self.spool.read(tagged(job.payload), TaggedBatch)
            if not self._scoring or self._scoring.version != work.model:
                self._scoring = self.store.open(work.model)
            if work.rules != rules_stamp():
                raise SpoolLossError("it was tagged by another release")
        except (SpoolLossError, ModelError) as error:
            log.warning("tagging a batch again: %s", batches.reason_for(error))
            with writing(self.engine) as connection:
                jobs.move(connection, job, "tag", attempts=job.attempts - 1)
            return Work()
        if work.findings:
            fresh = work.batch.untagged()
            with _isolating(self._scoring, work.batch, fresh):
                found = stages.Tagged.from_bytes(self._scoring, work.findings)
                work.batch.attach(fresh, stages.score(self._scoring, found), work.model)
        assigned = [row for row in work.batch.rows if row.assignments]
        for row, citation in zip(assigned, batches.citations_of(assigned), strict=True):
            row.add_terms(citation)
        self._finish(job, work.batch, self._scoring)
        written = unpack_annotations(work.batch.rows)
        return Work(sum(not row.deleted for row in work.batch.rows), len(written.mentions), written.assignments)

    def _finish(self, job: Found, batch: Batch, model: Model) -> None:
        with writing(self.engine) as connection:
            if job.file_id is not None and is_reissued(connection, job.file_id):
                lock_index(connection)
            jobs.remove(connection, job)
            hidden = commit_batch(connection, batch, model=model)
            wait_for_turn(connection)  # the file's row is shared, and of two last batches one must see the other gone
            if hidden:
                file = schema.files.c
                connection.execute(
                    update(schema.files).where(file.id == job.file_id).values(hidden=file.hidden + hidden)
                )
            last = job.file_id is not None and not jobs.count(connection, schema.jobs.c.file_id == job.file_id)
            if last:
                set_state(connection, job.file_id, "done")
                take_back_earlier_issues(connection, job.file_id, annotator_of(model))
        (self.spool.remove_folder if last else self.spool.remove_batch)(job.payload)
        for record in batch.set_aside:
            log.error("set aside %s: %s", record.place, record.reason)

    def _narrow(self, job: Found) -> Work:
        """Cut up a batch that keeps killing its worker or failing to commit. Only a lone record gets every attempt."""
        try:
            batch = self.spool.read(job.payload, Batch)
        except SpoolLossError:
            return self._parse_again(job)
        rest = Batch(batch.options)
        parts = {f"{job.payload}-{n}": rows for n, rows in enumerate(rest.narrow(batch.rows, job.stage, job.error))}
        if not parts:
            self._finish(job, rest, self.store.current())
            return Work()
        for name, rows in parts.items():
            self.spool.write(name, Batch(batch.options, list(rows)))
        with writing(self.engine) as connection:
            jobs.remove(connection, job)
            for name, rows in parts.items():
                jobs.add(connection, "tag", [name], job.priority, job.file_id, (BATCH_ATTEMPTS - 1) * (len(rows) > 1))
        self.spool.remove_batch(job.payload)
        log.warning("cut a batch of %d into %d parts: %s", len(batch.rows), len(parts), job.error)
        return Work()

    def _parse_again(self, job: Found) -> Work:
        """A lost batch of a rescoring has no file, and is left to the next rescoring."""
        log.warning("batch %s is gone from the spool", job.payload)
        with writing(self.engine) as connection:
            jobs.remove(connection, job)
            if job.file_id is not None:
                _restart_file(connection, job)
        return Work()

    def _file(self, file_id: int) -> Found:
        with self.engine.connect() as connection:
            return connection.execute(select(schema.files).where(schema.files.c.id == file_id)).one()

    def _input(self, job: Found, file: Found) -> Path:
        """The spool's copy or, if that is lost, the original, as long as it is what was submitted."""
        spooled, original = self.spool.input(job.payload, file.name), Path(file.path)
        if spooled.exists():
            return spooled
        with self.engine.connect() as connection:
            md5 = connection.scalar(select(submissions.c.md5).where(submissions.c.file_id == file.id))
        if not original.is_file() or md5 not in (None, md5_of(original)):
            fate = "has changed" if original.is_file() else "is gone"
            raise InputError(
                file.path, f"was lost from the spool before all of it was indexed, and the original {fate}"
            )
        return original


@contextmanager
def _isolating(model: Model, batch: Batch, rows: list[Row]) -> Iterator[None]:
    """If a stage fails, do both here as `genewire run` does, which sets aside the records at fault."""
    try:
        yield
    except Exception:
        batches.annotate(model, batch, rows, batches.citations_of(rows))


def _restart_file(connection: Connection, job: Found) -> None:
    for table in (schema.jobs, schema.set_aside):
        connection.execute(delete(table).where(table.c.file_id == job.file_id))
    losses = 1 + (connection.scalar(select(submissions.c.losses).where(submissions.c.file_id == job.file_id)) or 0)
    put(connection, submissions, file_id=job.file_id, losses=losses)
    if losses < FILE_ATTEMPTS:
        jobs.add(connection, "parse", [folder_of(job.payload)], job.priority, job.file_id)
        set_state(connection, job.file_id, "waiting")
    else:
        path = connection.scalar(select(schema.files.c.path).where(schema.files.c.id == job.file_id))
        cause = f"its batches were missing from the spool {losses} times; do all workers share one GENEWIRE_HOME?"
        set_state(connection, job.file_id, "failed", error=f"{path}: {cause}")


def _is_full(rows: list[Row]) -> bool:
    """The last chunk takes a batch past these bounds, so full texts get only half of what can be tagged at once."""
    too_large = sum(len(row.record) for row in rows) > batches.BATCH_BYTES
    return (
        len(rows) >= batches.BATCH_RECORDS or too_large or batches.full_text_bytes(rows) > batches.FULL_TEXT_BYTES / 2
    )


def _batches(path: Path, options: TagOptions, skipped: list[SetAside], annotated: list[int]) -> Iterator[Batch]:
    """Adds to `skipped`, and to `annotated` each chunk's number of records that came with annotations."""
    batch = Batch(options)
    for chunk in inputs.split(path):
        part, _ = batches.start_batch(chunk.records(), options)
        batch.rows += part.rows
        skipped += part.set_aside
        annotated.append(chunk.annotated)
        if _is_full(batch.rows):
            yield batch
            batch = Batch(options)
    if batch.rows:
        yield batch
