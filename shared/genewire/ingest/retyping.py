"""Changing the entity types that loaded files ask for. Their citations become stale, and rescoring does the rest."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Table,
    Update,
    and_,
    func,
    select,
    union,
    update,
)

from genewire.errors import GenewireError
from genewire.index import jobs
from genewire.index.database import writing
from genewire.index.files import decode_options
from genewire.index.held_types import Types
from genewire.index.rows import NO_RULES, Row
from genewire.index.schema import assignments, citations, files, full_texts, layers, set_aside
from genewire.index.schema import jobs as job_table
from genewire.index.turns import lock_index
from genewire.index.writes import add_to_model_counts
from genewire.ingest.batches import options_salt


def retype(engine: Engine, types: Types) -> None:
    """Each file is its own transaction, so an interrupted change can be repeated."""
    with engine.connect() as connection:
        loads = connection.execute(select(files.c.id, files.c.options).order_by(files.c.id)).all()
    for load in loads:
        if decode_options(load.options).types != types:
            with writing(engine) as connection:
                lock_index(connection)
                _retype_file(connection, load.id, types)


def _retype_file(connection: Connection, file_id: int, types: Types) -> None:
    if jobs.count(connection, job_table.c.file_id == file_id):
        raise GenewireError("the workers are still loading a file with other types; repeat this when they are done")
    before = decode_options(connection.execute(select(files.c.options).where(files.c.id == file_id)).scalar_one())
    after = replace(before, types=types)
    connection.execute(update(files).where(files.c.id == file_id).values(options=msgspec.json.encode(after).decode()))

    # The options are part of every hash of inputs, by which stored annotations are used again.
    difference = options_salt(before) ^ options_salt(after)
    for tagged_so in _tagged_under(file_id):
        _count_as_stale(connection, tagged_so)
        connection.execute(_resalt(citations, difference).where(tagged_so).values(rules=NO_RULES))
    connection.execute(_resalt(layers, difference).where(layers.c.file_id == file_id, ~layers.c.deleted))
    connection.execute(_resalt(full_texts, difference).where(full_texts.c.file_id == file_id))
    _resalt_set_aside(connection, file_id, difference)


def _tagged_under(file_id: int) -> Iterator[ColumnElement[bool]]:
    """The citations that have this file's options: its own, and those with its full texts. Indexes find both."""
    citation, text = citations.c, full_texts.c
    yield and_(citation.file_id == file_id, citation.full_text_file.is_(None), ~citation.deleted)
    keys = ("pmid", "pmcid", "doi")
    near = union(
        *(
            select(citation.pmid).join(full_texts, text[key] == citation[key]).where(text.file_id == file_id)
            for key in keys
        )
    )
    yield and_(citation.pmid.in_(near), citation.full_text_file == file_id)


def _resalt(table: Table, difference: int) -> Update:
    """SQLite has no exclusive or."""
    hashed = table.c.input_hash
    return update(table).values(input_hash=hashed.bitwise_or(difference) - hashed.bitwise_and(difference))


def _resalt_set_aside(connection: Connection, file_id: int, difference: int) -> None:
    aside = set_aside.c
    entries = select(aside.id, aside.entry).where(aside.file_id == file_id, aside.entry.is_not(None))
    for number, entry in connection.execute(entries).all():
        row = msgspec.msgpack.decode(entry, type=Row)
        row.input_hash ^= difference
        connection.execute(update(set_aside).where(aside.id == number).values(entry=msgspec.msgpack.encode(row)))


def _count_as_stale(connection: Connection, chosen: ColumnElement[bool]) -> None:
    """Move these citations, and their genes' assignments, to the counts of NO_RULES."""
    genes = select(func.count()).where(assignments.c.pmid == citations.c.pmid, citations.c.live).scalar_subquery()
    stamp = citations.c.model, citations.c.rules
    counts = connection.execute(select(*stamp, func.count(), func.sum(genes)).where(chosen).group_by(*stamp))
    for model, rules, tagged, assigned in counts.all():
        add_to_model_counts(connection, (model, rules), -tagged, -int(assigned))
        add_to_model_counts(connection, (model, NO_RULES), tagged, int(assigned))
