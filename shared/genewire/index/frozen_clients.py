"""Ends the PostgreSQL transactions of processes that have frozen or vanished, so that their locks are released.

The server's own limit covers only a client that stops between statements. One that stops in the middle of a COPY, or
while the server is sending it rows, counts as active for ever.
"""

import hashlib

from sqlalchemy import Connection, select, text

from genewire.index.database import CLIENT_NAME, is_postgres, now
from genewire.index.schema import workers

COMMAND_PATIENCE_SECONDS = 300
"""A command has no lease to show that it is alive, and may be tagging a batch in its transaction."""

_WORKER = f"{CLIENT_NAME} worker "
_DROP = text("""
    WITH silent AS MATERIALIZED (
        SELECT pid, application_name AS name, date_part('epoch', clock_timestamp() - state_change) AS seconds
        FROM pg_stat_activity
        WHERE datname = current_database() AND usename = current_user
            AND xact_start IS NOT NULL AND wait_event_type = 'Client'
    )
    SELECT pid, pg_terminate_backend(pid) FROM silent
    WHERE (starts_with(name, :worker) AND seconds > :lease AND name <> ALL(CAST(:live AS text[])))
        OR (name = :command AND seconds > :patience AND pid IN (
            SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity WHERE wait_event_type = 'Lock'
        ))
""")


def client_name(worker: str) -> str:
    """What a worker's connections are called. PostgreSQL keeps only 63 bytes, which a host's name alone may fill."""
    return _WORKER + hashlib.blake2s(worker.encode(), digest_size=8).hexdigest()


def drop_frozen_clients(connection: Connection, lease_seconds: float, watcher: str) -> list[int]:
    """Drop the workers whose leases have ended, and the silent commands that others wait for. It waits for no lock.

    `watcher` is the worker that asks, which is plainly alive. Returns the IDs of the server's processes.
    """
    if not is_postgres(connection):
        return []
    leased = connection.scalars(select(workers.c.id).where(workers.c.seen_at > now(connection) - lease_seconds))
    names = {"worker": _WORKER, "command": CLIENT_NAME, "live": [client_name(one) for one in (watcher, *leased)]}
    return list(connection.scalars(_DROP, {**names, "lease": lease_seconds, "patience": COMMAND_PATIENCE_SECONDS}))
