"""Making jobs for the services: of files, and of what was set aside."""

import logging
import time
from itertools import groupby
from pathlib import Path

import msgspec
from sqlalchemy import Connection, Engine, delete, exists, insert, select

from genewire.errors import InputError
from genewire.index import files, jobs, schema
from genewire.index.database import Found, take_lock, writing
from genewire.index.following import submissions
from genewire.index.rows import Row
from genewire.ingest.batches import BATCH_RECORDS, Batch
from genewire.ingest.spool import Spool

MAX_COPIED_BYTES = 2 << 30

log = logging.getLogger(__name__)


def queue_file(
    engine: Engine, spool: Spool, path: Path, arrival: files.Arrival, priority: jobs.Priority | None = None
) -> int:
    """Put a file where every host can read it, and return its ID. One of NLM's is queued only once."""
    if not path.is_file():
        raise InputError(path, "is not a file")
    with engine.connect() as connection:
        if earlier := files.loaded_as(connection, arrival):
            return int(earlier.id)
    _wait_for_room(engine, spool)
    folder = spool.new_folder()
    try:
        md5 = spool.copy_input(folder, arrival.name, path)
    except BaseException:
        spool.remove_folder(folder)
        raise
    with writing(engine) as connection:
        take_lock(connection, "intake")
        if earlier := files.loaded_as(connection, arrival):
            spool.remove_folder(folder)
            return int(earlier.id)
        _, file_id = files.register(connection, arrival)
        connection.execute(insert(submissions).values(file_id=file_id, md5=md5, losses=0))
        jobs.add(connection, "parse", [folder], priority or jobs.Priority(arrival.baseline), file_id)
    return file_id


def failed_files(connection: Connection) -> list[Found]:
    failed = select(schema.files).where(files.latest_loads, schema.files.c.state == "failed")
    return list(connection.execute(failed.order_by(schema.files.c.id)))


def set_aside_batches(connection: Connection) -> list[tuple[int, list[int], Batch]]:
    """The records that can be tried again, as (file ID, IDs in `set_aside`, batch)."""
    aside = schema.set_aside
    query = select(aside, schema.files.c.options).join(schema.files, schema.files.c.id == aside.c.file_id)
    records = connection.execute(query.where(aside.c.entry.is_not(None)).order_by(aside.c.file_id, aside.c.id))
    found = []
    for (file_id, options), group in groupby(records, lambda record: (record.file_id, record.options)):
        members = list(group)
        for start in range(0, len(members), BATCH_RECORDS):
            part = members[start : start + BATCH_RECORDS]
            rows = [msgspec.msgpack.decode(record.entry, type=Row) for record in part]
            found.append((file_id, [record.id for record in part], Batch(files.decode_options(options), rows)))
    return found


def forget_set_aside(connection: Connection, ids: list[int]) -> None:
    connection.execute(delete(schema.set_aside).where(schema.set_aside.c.id.in_(ids)))


def forget_failures(connection: Connection) -> tuple[int, int]:
    """Give up on the failed files and the set-aside records, and return their numbers."""
    forgotten = len(failed_files(connection))
    with_records = schema.citations, schema.layers, schema.full_texts
    left_none = (~exists().where(table.c.file_id == schema.files.c.id) for table in with_records)
    connection.execute(delete(schema.files).where(schema.files.c.state == "failed", *left_none))
    return forgotten, connection.execute(delete(schema.set_aside)).rowcount


def queue_set_aside(engine: Engine, spool: Spool) -> tuple[set[int], int]:
    """Returns the IDs of the files, and the number of records."""
    with writing(engine) as connection:
        take_lock(connection, "intake")
        found = set_aside_batches(connection)
        for file_id, ids, batch in found:
            forget_set_aside(connection, ids)
            jobs.add(connection, "tag", [spool.write(f"{spool.new_folder()}/0", batch)], jobs.Priority.UPDATE, file_id)
            files.set_state(connection, file_id, "parsed")
    return {file_id for file_id, _, _ in found}, sum(len(ids) for _, ids, _ in found)


def _wait_for_room(engine: Engine, spool: Spool) -> None:
    told = False
    while spool.copied_bytes() > MAX_COPIED_BYTES:
        with engine.connect() as connection:
            if not jobs.count(connection, schema.jobs.c.file_id.is_not(None)):
                return
        if not told:
            log.warning("waiting for the workers to finish some of the files copied to %s", spool.root)
            told = True
        time.sleep(1)
