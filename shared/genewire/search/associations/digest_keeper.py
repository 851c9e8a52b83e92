"""Keeps a digest in step with its index, by the index's changes."""

from contextlib import suppress
from itertools import chain
from threading import Lock, Thread

import numpy as np
from sqlalchemy import Connection, Engine, select, union

from genewire.errors import GenewireError
from genewire.index import cursors
from genewire.index.assignments import GENES, OTHERS
from genewire.index.schema import totals
from genewire.models.model import Model
from genewire.search.associations.digest_cache import DigestCache
from genewire.search.associations.literature import Literature
from genewire.search.associations.reading import read_all, read_some
from genewire.search.associations.snapshots import Snapshot
from genewire.search.number_columns import sorted_numbers

RECENT_SHARE, FEWEST_TO_MERGE = 0.05, 1000
"""The changed articles are merged into the base once they pass both this share of it and this number."""


class DigestKeeper:
    """Threads may share it."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._lock, self._cache = engine, Lock(), DigestCache(engine)
        self._held: Literature | None = None
        self._worker: Thread | None = None
        self._starting = Lock()

    def if_current(self, connection: Connection, model: Model) -> Literature | None:
        """The digest, if it needs no work. In a process that prepares it in the background, that work starts now."""
        held = self._held_for(model)
        if held and held.cursor == _latest_cursor(connection):
            return held
        if self._worker:
            self._start_work(model)
        return None

    def prepare(self, model: Model, wait: float | None) -> bool:
        """Whether `current` has become quick within so many seconds.

        A first digest takes long, so only the caller who starts it waits.
        """
        is_first_under_way = not self._held_for(model) and self._worker and self._worker.is_alive()
        with self._engine.connect() as connection:
            if self.if_current(connection, model):
                return True
        if wait is None:
            return bool(self.current(model))
        worker = self._start_work(model)
        worker.join(0 if is_first_under_way else wait)
        return not worker.is_alive()

    def _held_for(self, model: Model) -> Literature | None:
        held = self._held
        return held if held and held.model is model else None

    def _start_work(self, model: Model) -> Thread:
        with self._starting:
            if not (self._worker and self._worker.is_alive()):
                self._worker = Thread(target=self._try_current, args=[model], daemon=True)
                self._worker.start()
            return self._worker

    def _try_current(self, model: Model) -> None:
        with suppress(GenewireError):  # whoever asks next is told
            self.current(model)

    def current(self, model: Model) -> Literature:
        with self._lock, self._engine.connect() as connection:
            # Read first: a change that comes while the articles are read is then only read twice.
            cursor = _latest_cursor(connection)
            held = self._held_for(model)
            if not held or (held.cursor != cursor and not self._cache.folder_of(held.base, model).exists()):
                held = self._cache.load(model) or held
            if not held or held.cursor != cursor:
                held = self._brought_up_to_date(connection, model, held, cursor)
            self._held = held
            return held

    def _brought_up_to_date(
        self, connection: Connection, model: Model, earlier: Literature | None, cursor: int
    ) -> Literature:
        recent = _with_changes(connection, earlier, cursor) if earlier else None
        if not (earlier and recent):
            base = Snapshot.of(cursor, read_all(connection, model))
        elif len(recent.changed) > max(RECENT_SHARE * earlier.base.articles, FEWEST_TO_MERGE):
            kept = earlier.base.batches(without=recent.changed)
            base = Snapshot.of(cursor, chain(kept, recent.batches(without=recent.changed[:0])))
        else:
            held = Literature(earlier.base, recent, model)
            self._cache.save_recent(held)
            return held
        return Literature(self._cache.save_base(base, model), Snapshot.of(cursor), model)


def _latest_cursor(connection: Connection) -> int:
    change = connection.execute(select(totals.c.last_change)).scalar_one()
    return cursors.cursor_at(change, cursors.latest_run(connection))


def _with_changes(connection: Connection, earlier: Literature, cursor: int) -> Snapshot | None:
    """Its recent articles, and those that have changed since. None if the index was restored or made anew."""
    try:
        seen = cursors.change_at(connection, earlier.cursor)
    except cursors.CursorError:
        return None
    of_tables = (select((table.c.pmid + 0).label("pmid")).where(table.c.change > seen) for table in (*GENES, *OTHERS))
    pmids = sorted_numbers(connection, select(union(*of_tables).subquery()))
    batches = chain(earlier.recent.batches(without=pmids), read_some(connection, earlier.model, pmids))
    return Snapshot.of(cursor, batches, np.union1d(earlier.recent.changed, pmids))
