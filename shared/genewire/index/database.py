"""Opening the index, and its transactions."""

import atexit
import os
import shutil
import sqlite3
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any, TypeAlias

from sqlalchemy import URL, Connection, Engine, Row, create_engine, event, inspect, make_url, select
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError

from genewire.errors import GenewireError
from genewire.index.schema import REVISION, workers
from genewire.settings import Settings, hide_passwords

Found: TypeAlias = Row[*tuple[Any, ...]]
"""One row of a query's result."""

CLIENT_NAME = "genewire"
"""The `application_name` of a connection to PostgreSQL."""

SQLITE_PRAGMAS = (
    "synchronous = NORMAL",
    "cache_size = -65536",  # KiB
    "wal_autocheckpoint = 8192",  # pages; a page that several batches touch is then copied once
    "journal_size_limit = 134217728",
)
SQLITE_NEW_FILE = ("page_size = 8192", "journal_mode = WAL")  # smaller pages hold only one or two citations
SQLITE_LOADING_CACHE = "cache_size = -393216"
"""Enough for the pages that a daily file changes in an index of two million records."""
SQLITE_SHARED_BYTES = 32768


_engines: weakref.WeakSet[Engine] = weakref.WeakSet()


def _disconnect() -> None:
    for engine in _engines:
        engine.dispose()


os.register_at_fork(before=_disconnect)  # a connection of either kind is unsafe in a forked child
atexit.register(_disconnect)  # SQLite then empties its log into the index, and leaves one file
sqlite3.register_adapter(date, date.isoformat)  # as SQLAlchemy writes dates
# Without these, sqlite3 searches for a way to adapt each such value, which takes longer than storing it.
sqlite3.register_adapter(bool, int)
sqlite3.register_adapter(type(None), lambda none: none)


class NoIndexError(GenewireError):
    """Nothing has been indexed here yet."""


class IndexUnavailableError(GenewireError):
    """The database is down, full, read-only or damaged. The work in hand is not at fault."""


class EarlierWorkersError(GenewireError):
    """An upgrade would pull the index, or the model, from under the workers of an earlier release."""


def open_index(settings: Settings, *, create: bool = False, migrate: bool = True, client: str = CLIENT_NAME) -> Engine:
    """Connect, and migrate an index of an earlier release. One on which that release's workers run is refused."""
    url = _url(settings)
    path = Path(url.database or "") if url.drivername == "sqlite" else None
    remedy = "make one with `genewire run FILE`, or an empty one with `genewire migrate`"
    missing = NoIndexError(f"there is no index at {_name(url)}; {remedy}")
    if path and create:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(path.parent, os.W_OK):
            raise GenewireError(f"{path.parent}: the folder is read-only, so the index cannot be written")
    elif path and not path.exists():
        raise missing
    engine = _sqlite_engine(url, path, create) if path else _postgres_engine(url, client)
    event.listen(engine, "handle_error", _explain)
    _engines.add(engine)
    try:
        with engine.connect() as connection:
            revision = _revision(connection)
            if revision and revision < REVISION:
                _refuse_earlier_workers(connection, settings.lease_seconds)
        if not revision and not create:
            raise missing
        if revision and revision > REVISION:
            raise GenewireError(f"{_name(url)}: the index was written by a newer genewire; upgrade this one")
        if migrate and revision != REVISION:
            from genewire.index.migrations import upgrade

            with writing(engine) as connection:
                upgrade(connection)
    except BaseException:
        engine.dispose()
        raise
    return engine


def _revision(connection: Connection) -> str | None:
    stamped = inspect(connection).has_table("alembic_version")
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() if stamped else None


def _refuse_earlier_workers(connection: Connection, lease_seconds: float) -> None:
    leased = select(workers.c.stage).where(workers.c.seen_at > now(connection) - lease_seconds)
    stages = sorted(set(connection.scalars(leased)))
    if stages and _revision(connection) != REVISION:  # another process may have migrated it meanwhile
        raise EarlierWorkersError(
            f"{_name(connection.engine.url)}: workers of an earlier release are using the index ({', '.join(stages)}), "
            "so it was not migrated; stop them, take a backup and run `genewire migrate`. "
            f"A worker that was killed counts for {lease_seconds:g} seconds more"
        )


@contextmanager
def writing(engine: Engine) -> Iterator[Connection]:
    """A transaction that may write. On SQLite it waits its turn behind other writers, however long they take."""
    last_steps: list[Callable[[], None]] = []
    with engine.connect().execution_options(writing=True, last_steps=last_steps) as connection, connection.begin():
        yield connection
        for step in last_steps:
            step()


def before_commit(connection: Connection, step: Callable[[], None]) -> None:
    """Have `step` called at the end of this `writing` transaction, unless that fails."""
    connection.get_execution_options()["last_steps"].append(step)


def expect_many_writes(connection: Connection) -> None:
    """Let SQLite keep the changed pages in memory, where it would write them to its log and read them back."""
    if not is_postgres(connection):
        connection.exec_driver_sql(f"PRAGMA {SQLITE_LOADING_CACHE}")


def is_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def take_lock(connection: Connection, name: str, *, shared: bool = False) -> None:
    """Wait for other `writing` transactions that hold the lock of this name, unless theirs and this are `shared`.

    SQLite's run one at a time anyway.
    """
    if is_postgres(connection):
        lock = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
        connection.exec_driver_sql(f"SELECT {lock}(hashtext(%s))", (f"genewire {name}",))


def now(connection: Connection) -> float:
    """The one clock that all hosts share."""
    if is_postgres(connection):
        return float(connection.exec_driver_sql("SELECT date_part('epoch', clock_timestamp())").scalar_one())
    return time.time()


def unavailable(url: URL, error: BaseException) -> IndexUnavailableError:
    cause = str(error).strip().partition("\n")[0]
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
        with suppress(OSError):  # SQLite says "disk I/O error" where there is no room even for its shared memory
            if shutil.disk_usage(Path(str(url.database)).parent).free < SQLITE_SHARED_BYTES:
                cause = "the disk is full, and even reading needs a little room"
    return IndexUnavailableError(hide_passwords(f"{_name(url)}: {cause}"))


def _url(settings: Settings) -> URL:
    if not settings.db:
        return URL.create("sqlite", database=str(settings.home / "index.sqlite"))
    try:
        url = make_url(settings.db)
    except (ArgumentError, ValueError):
        raise GenewireError("GENEWIRE_DB is not a valid database URL") from None
    if "@" in (url.host or ""):
        raise GenewireError("GENEWIRE_DB has an @ in its password; write it as %40")
    if not url.drivername.startswith("sqlite"):
        return url.set(drivername="postgresql+psycopg")
    if url.database in (None, "", ":memory:"):
        raise GenewireError("GENEWIRE_DB must name a file, as in sqlite:///index.sqlite")
    return url.set(drivername="sqlite")


def _name(url: URL) -> str:
    if url.drivername == "sqlite":
        return str(url.database)
    return hide_passwords(url.set(drivername="postgresql").render_as_string())


def _explain(context: ExceptionContext) -> None:
    error = context.original_exception
    if context.is_pre_ping or context.engine is None or not isinstance(error, Exception):
        return
    if getattr(error, "sqlite_errorname", "") == "SQLITE_INTERRUPT":
        raise KeyboardInterrupt
    if (
        context.is_disconnect
        or type(error) is sqlite3.DatabaseError
        or isinstance(error, context.dialect.loaded_dbapi.OperationalError)
        or getattr(error, "sqlstate", None) in ("25006", "42501")  # read-only, not permitted
    ):
        raise unavailable(context.engine.url, error) from error


def _postgres_engine(url: URL, client: str) -> Engine:
    # Without these, a server that vanishes leaves its clients waiting for hours.
    limits = {"connect_timeout": "10", "keepalives_idle": "30", "keepalives_interval": "10", "keepalives_count": "3"}
    arguments = {name: value for name, value in limits.items() if name not in url.query}
    arguments["application_name"] = client
    # A prepared statement keeps a plan that was made when its table was small, or for a gene that is seldom cited.
    return create_engine(url, pool_pre_ping=True, connect_args={"prepare_threshold": None, **arguments})


def _sqlite_engine(url: URL, path: Path, create: bool) -> Engine:
    # SQLite cannot read a WAL database in a read-only folder unless told that nobody writes to it.
    frozen = not create and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()

    def connect() -> sqlite3.Connection:
        uri = path.absolute().as_uri() + ("?immutable=1" if frozen else "")
        connection = sqlite3.connect(uri, uri=True, timeout=0.5, isolation_level=None, check_same_thread=False)
        try:
            for pragma in (*SQLITE_NEW_FILE, *SQLITE_PRAGMAS) if create else SQLITE_PRAGMAS:
                _patiently(connection, f"PRAGMA {pragma}")
        except BaseException:
            connection.close()
            raise
        # Python handles signals only while it runs Python code. An exception in here stops the statement.
        connection.set_progress_handler(lambda: None, 1_000_000)
        return connection

    def begin(connection: Connection) -> None:
        statement = "BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN"
        try:
            _patiently(connection.connection.driver_connection, statement)
        except sqlite3.DatabaseError as error:
            raise unavailable(url, error) from error

    engine = create_engine(url, creator=connect)
    event.listen(engine, "begin", begin)
    return engine


def _patiently(connection: Any, statement: str) -> None:
    """Wait for the lock in short spells, since Ctrl-C cannot interrupt SQLite's own waiting."""
    while True:
        try:
            connection.execute(statement).fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.005)
