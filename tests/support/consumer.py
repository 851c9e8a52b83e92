"""A reader that keeps a copy of the assignments by their changes alone, while others write."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from genewire.documents.concepts import concept_number
from genewire.index import schema
from genewire.models.type_taggers import types_by_code
from tests.support.indexes import table_rows

_PAUSE = 0.02


class Consumer:
    """A context manager, within which it reads in another thread."""

    def __init__(self, index, engine):
        self.index, self.engine = index, engine
        self.copy, self.cursor = {}, 0
        self._codes = {kind.name: code for code, kind in types_by_code().items()}
        self._done, self._thread = Event(), ThreadPoolExecutor(1)

    def __enter__(self):
        self._reading = self._thread.submit(self._follow)
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.shutdown()
        self._reading.result()

    def _follow(self):
        while not self._done.wait(_PAUSE):
            self._catch_up()
        self._catch_up()

    def _catch_up(self):
        more = True
        while more:
            page = self.index.concept_changes("all", self.cursor, limit=500)
            self.cursor, more = page.cursor, page.more
            for change in page.changes:
                pair = change.pmid, concept_number(self._codes[change.type], change.id)
                self.copy.pop(pair, None)
                if not change.removed:
                    self.copy[pair] = change.confidence

    def check(self):
        genes = table_rows(self.engine, schema.assignments, "pmid", "gene_id", "confidence")
        others = table_rows(self.engine, schema.concept_assignments, "pmid", "concept", "confidence")
        stored = {(pmid, number): confidence for pmid, number, confidence in genes + others}
        assert stored
        assert self.copy == pytest.approx(stored, abs=0.02)
