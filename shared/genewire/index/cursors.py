"""Cursors that the index can check against its own history.

A restored index gives out its change numbers a second time. So each write's run of changes gets a random mark, and a
cursor holds, beside a change's number, the mark of the latest run at the time of reading. It must be the latest run
and not the change's own: a reader skips the assignments that later runs have renumbered, and so relies on those too.
"""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from genewire.errors import GenewireError
from genewire.index.schema import change_runs, totals

MARKS = 1 << 18
_FIRST_CURSOR = 1 << 34
"""Lower cursors are the plain change numbers of revision 0001. The first 17 billion changes stay below 2**53."""


class CursorError(GenewireError):
    """The cursor is not from the history of this index."""


class Run(NamedTuple):
    first_change: int
    mark: int


def record_run(connection: Connection, first_change: int) -> None:
    connection.execute(insert(change_runs), {"first_change": first_change, "mark": secrets.randbelow(MARKS)})


def latest_run(connection: Connection) -> Run:
    found = connection.execute(select(change_runs).order_by(change_runs.c.first_change.desc()).limit(1)).first()
    return Run(*found) if found else Run(0, 0)


def cursor_at(change: int, latest: Run) -> int:
    """It grows with `change`."""
    behind = change < latest.first_change
    return _FIRST_CURSOR + (change * 2 + behind) * MARKS + latest.mark


def change_at(connection: Connection, cursor: int) -> int:
    """The number of the last change that the cursor's holder has seen."""
    total = connection.execute(select(totals)).one()
    if 0 <= cursor <= total.last_plain_cursor:
        return cursor
    place, mark = divmod(cursor - _FIRST_CURSOR, MARKS)
    change, behind = divmod(place, 2)
    if 0 < change <= total.last_change:
        run = change_runs.c
        later = select(run.mark).where(run.first_change > change, run.mark == mark)
        own = select(run.mark).where(run.first_change <= change).order_by(run.first_change.desc())
        if connection.scalar((later if behind else own).limit(1)) == mark:
            return change
    raise CursorError(
        f"cursor {cursor} is not from the history of this index, which may have been restored from a backup "
        "or rebuilt; discard your copy of the assignments and start again from cursor 0"
    )
