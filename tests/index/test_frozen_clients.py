"""A process that stops in the middle of a transaction on PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from genewire.index import frozen_clients, jobs
from genewire.index.database import CLIENT_NAME, IndexUnavailableError, open_index, take_lock, writing
from genewire.index.frozen_clients import client_name, drop_frozen_clients
from genewire.index.turns import lock_articles, lock_index
from genewire.settings import Settings
from tests.support.waiting import wait_for

LEASE = 0.1
WORKER = f"{'a-long-host-name' * 5}:1"
STOPS = {
    "between statements": b"SELECT 1",
    "in a copy": b"COPY article_locks FROM STDIN",
    "while it is sent rows": b"SELECT repeat('x', 1000000) FROM generate_series(1, 100)",
}
LOCKS = {
    "articles": lambda connection: lock_articles(connection, [1]),
    "index": lock_index,
    "dispatch": lambda connection: take_lock(connection, "dispatch"),
}


@pytest.fixture
def engine(postgres_url, tmp_path):
    engine = open_index(Settings(tmp_path, postgres_url), create=True)
    yield engine
    engine.dispose()


@contextmanager
def frozen(url, client, lock=lock_index, statement=b"SELECT 1"):
    """A transaction that has sent a statement, and does not read the answer."""
    engine = open_index(Settings(db=url), client=client)
    with engine.connect().execution_options(last_steps=[]) as connection:
        lock(connection)
        connection.connection.driver_connection.pgconn.send_query(statement)
        try:
            yield
        finally:
            connection.invalidate()
    engine.dispose()


def dropped(engine, lease=LEASE, watcher="another"):
    with engine.connect() as connection:
        return drop_frozen_clients(connection, lease, watcher)


def write(engine, work):
    with writing(engine) as connection:
        work(connection)


@pytest.mark.parametrize("stop", STOPS)
@pytest.mark.parametrize("client", [client_name(WORKER), CLIENT_NAME], ids=["worker", "command"])
def test_a_frozen_process_loses_its_locks(engine, postgres_url, monkeypatch, client, stop):
    monkeypatch.setattr(frozen_clients, "COMMAND_PATIENCE_SECONDS", LEASE)
    for lock in LOCKS.values():
        with ThreadPoolExecutor(1) as threads, frozen(postgres_url, client, lock, STOPS[stop]):
            waiting = threads.submit(write, engine, lock)
            wait_for(lambda: dropped(engine), "the frozen process to be dropped")
            waiting.result(60)


def test_a_worker_is_left_alone_while_it_has_a_lease_and_never_drops_itself(engine, postgres_url):
    with frozen(postgres_url, client_name(WORKER)):
        time.sleep(2 * LEASE)
        assert not dropped(engine, lease=60)
        assert not dropped(engine, watcher=WORKER)
        write(engine, lambda connection: jobs.heartbeat(connection, WORKER, "score", None))
        write(engine, lambda connection: connection.exec_driver_sql("UPDATE workers SET seen_at = seen_at + 600"))
        assert not dropped(engine)


def test_a_command_that_holds_nobody_up_and_another_program_are_left_alone(engine, postgres_url, monkeypatch):
    monkeypatch.setattr(frozen_clients, "COMMAND_PATIENCE_SECONDS", LEASE)
    with frozen(postgres_url, CLIENT_NAME):
        time.sleep(2 * LEASE)
        assert not dropped(engine)
    with ThreadPoolExecutor(1) as threads, frozen(postgres_url, "psql"):
        threads.submit(write, engine, lock_index)
        time.sleep(3 * LEASE)
        assert not dropped(engine)


def test_a_worker_that_wakes_is_told_that_the_database_was_at_fault(engine, postgres_url):
    own = open_index(Settings(db=postgres_url), client=client_name(WORKER))
    with pytest.raises(IndexUnavailableError), writing(own) as connection:
        lock_articles(connection, [1])
        wait_for(lambda: dropped(engine), "the frozen process to be dropped")
        connection.exec_driver_sql("SELECT pg_sleep(30)")
    own.dispose()
