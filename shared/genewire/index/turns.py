"""How writers of different articles work at the same time on PostgreSQL, and still look like one writer to a reader.

A transaction goes through four steps, and only the last excludes other writers:

1. It locks its articles, and writes their citations and terms. This is the long part.
2. When it ends, it takes a place in line, which gives it a range of change numbers and the time.
3. It inserts the rows that carry those, while others in the line insert theirs.
4. When all before it have ended, it has its turn: it adds to the rows that all writers share, and commits.

So change numbers and `first_indexed` ascend in the order of commits. All four steps are one transaction, and a crash
leaves only a gap in the numbers. A writer that has locked the whole index, as SQLite's always has, puts nothing off.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, select, text, update

from genewire.index.bulk import use_indexes
from genewire.index.cursors import record_run
from genewire.index.database import before_commit, is_postgres, now, take_lock
from genewire.index.schema import totals

update_totals = update(totals)

_INDEX_LOCK = "articles"

_NUMBERING_LOCK = int.from_bytes(b"gw", "big") << 48
"""The key of an advisory lock. A place in line is a lock too, whose key is this one plus its last change number."""

# One statement, so that the server never waits for the client while it holds the numbering lock.
_TAKE_PLACE = text("""
    WITH entered AS MATERIALIZED (SELECT pg_advisory_lock(:numbering)),
    numbered AS MATERIALIZED (
        SELECT setval('change_numbers', greatest(nextval('change_numbers') - 1, last_change) + :count) AS last,
            date_part('epoch', clock_timestamp()) AS clock
        FROM totals, entered
    ),
    placed AS MATERIALIZED (SELECT last, clock, pg_advisory_xact_lock(:numbering + last) FROM numbered)
    SELECT last, clock, pg_advisory_unlock(:numbering) FROM placed
""")
_WAIT_FOR_EARLIER_PLACES = text("""
    WITH held AS MATERIALIZED (
        SELECT (classid::bigint << 32) + objid::bigint AS key FROM pg_locks
        WHERE locktype = 'advisory' AND objsubid = 1 AND mode = 'ExclusiveLock'
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    )
    SELECT pg_advisory_xact_lock_shared(key) FROM held WHERE key > :numbering AND key < :numbering + :last
""")
_PATIENCE_IN_LINE = "60s"
"""The server drops a client that has frozen or vanished, since all behind it wait."""
_PATIENCE_AT_WORK = "15min"
"""The same before it is in line, when it may be tagging and only the writers of its articles wait."""


class Place(NamedTuple):
    """What a write's rows are stamped with."""

    first_change: int
    clock: float


class _Numbered(NamedTuple):
    changes: int
    insert: Callable[[Place], None]


@dataclass
class _Writer:
    alone: bool
    has_turn: bool = False
    written: set[int] = field(default_factory=set)
    """The PMIDs whose assignments it has put off."""
    numbered: list[_Numbered] = field(default_factory=list)
    shared: list[Callable[[], None]] = field(default_factory=list)


def lock_articles(connection: Connection, pmids: Collection[int]) -> None:
    """Become the one writer of these articles until the `writing` transaction ends, whether they exist or not.

    Writers cannot deadlock if each locks all that it needs in one call. To lock again what is held does no harm.
    """
    use_indexes(connection)
    if _writer(connection).alone:
        return
    # PostgreSQL has room for only a few thousand advisory locks. But whoever inserts a key waits for any open
    # transaction that has inserted the same, even if that has deleted it again.
    in_order = (sorted(set(pmids)),)
    connection.exec_driver_sql("INSERT INTO article_locks SELECT unnest(%s::bigint[])", in_order)
    connection.exec_driver_sql("DELETE FROM article_locks WHERE pmid = ANY(%s::bigint[])", in_order)


def lock_index(connection: Connection) -> None:
    """Become the one writer of all articles, until the `writing` transaction ends.

    Call it first. After `lock_articles` it may meet a deadlock, for which PostgreSQL rolls one of the writers back.
    """
    writer = _writer(connection, alone=True)
    if not writer.alone:
        take_lock(connection, _INDEX_LOCK)
        _publish(connection, writer)
        writer.alone = True


def prepare_to_sync(connection: Connection, pmids: Collection[int]) -> None:
    """Call it before reading assignments in order to replace them. To do so twice for an article locks the index."""
    writer = _writer(connection)
    if writer.has_turn or not writer.written.isdisjoint(pmids):
        lock_index(connection)
    if not writer.alone:
        writer.written.update(pmids)


def in_line(connection: Connection, changes: int, insert: Callable[[Place], None]) -> None:
    """Have `insert` called with the first of so many change numbers, by the end of the transaction."""
    writer = _writer(connection)
    writer.numbered.append(_Numbered(changes, insert))
    if writer.alone:
        _publish(connection, writer)


def in_turn(connection: Connection, step: Callable[[], None]) -> None:
    """Have `step` called while no other writer has its turn, by the end of the transaction. Keep it short."""
    writer = _writer(connection)
    if writer.alone or writer.has_turn:
        step()
    else:
        writer.shared.append(step)


def wait_for_turn(connection: Connection) -> None:
    """Do now what was put off. From here to the commit, all that the other writers have committed stays as it is."""
    writer = _writer(connection)
    if not (writer.alone or writer.has_turn):
        _drop_if_idle(connection, _PATIENCE_IN_LINE)
        _publish(connection, writer)


def _writer(connection: Connection, *, alone: bool = False) -> _Writer:
    """The transaction's own. The first call takes the lock on the index: `alone`, or else shared with other writers."""
    writer: _Writer | None = connection.get_execution_options().get("writer")
    if writer is None:
        writer = _Writer(alone or not is_postgres(connection))
        take_lock(connection, _INDEX_LOCK, shared=not writer.alone)
        if not writer.alone:
            _drop_if_idle(connection, _PATIENCE_AT_WORK)
        connection.execution_options(writer=writer)
        before_commit(connection, partial(wait_for_turn, connection))
    return writer


def _drop_if_idle(connection: Connection, patience: str) -> None:
    connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{patience}'")


def _publish(connection: Connection, writer: _Writer) -> None:
    numbered, shared = writer.numbered, writer.shared
    writer.numbered, writer.shared = [], []
    changes = sum(part.changes for part in numbered)
    queued = bool(changes) and not writer.alone
    place = _take_place(connection, changes) if queued else _next_place(connection)
    last_change = place.first_change - 1
    for part in numbered:
        part.insert(place._replace(first_change=last_change + 1))
        last_change += part.changes
    if changes:
        record_run(connection, place.first_change)
    if queued:
        connection.execute(_WAIT_FOR_EARLIER_PLACES, {"numbering": _NUMBERING_LOCK, "last": last_change})

    # The lock on this row is the turn.
    connection.execute(update_totals.values(last_change=last_change if changes else totals.c.last_change))
    writer.has_turn = True
    for step in shared:
        step()


def _next_place(connection: Connection) -> Place:
    return Place(connection.execute(select(totals.c.last_change)).scalar_one() + 1, now(connection))


def _take_place(connection: Connection, changes: int) -> Place:
    try:
        taken = connection.execute(_TAKE_PLACE, {"numbering": _NUMBERING_LOCK, "count": changes}).one()
    except BaseException:
        connection.invalidate()  # the numbering lock would outlast a rollback
        raise
    return Place(taken.last - changes + 1, taken.clock)
