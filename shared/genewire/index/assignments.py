"""Keeping `assignments`, `removals` and `gene_counts` in step with the live citations."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from math import isnan
from typing import Any, NamedTuple, TypeVar

import numpy as np
from sqlalchemy import Connection, Table, select

from genewire.index.annotation_blobs import unpack_assignments
from genewire.index.annotator import Annotator
from genewire.index.bulk import add_to_counts, among, delete_pairs, insert_rows
from genewire.index.cursors import record_run
from genewire.index.database import now
from genewire.index.news import News
from genewire.index.rows import Row
from genewire.index.schema import NEVER_NEW, assignments, gene_counts, removals

SMALL_MOVE = 0.01
"""A score that is nearer than this to its last announced value has not changed."""
_LEAST_SUBJECT = 0.5
_PERCENTS = (np.arange(1, 101) / 100).astype(np.float32).tolist()

Pair = tuple[int, int]
"""A PMID and a gene ID."""


class Stored(NamedTuple):
    """A row of `assignments`."""

    pmid: int
    gene_id: int
    tax_id: int
    mentions: int
    ep: float | None
    confidence: float
    subject: float
    year: int
    review: bool
    retracted: bool
    model: str
    first_indexed: float = NEVER_NEW
    change: int = 0
    was_visible: bool = False
    announced_ep: float | None = None
    announced_confidence: float | None = None
    announced_subject: float | None = None

    @property
    def scores(self) -> tuple[float | None, float, float]:
        return self.ep, self.confidence, self.subject

    @property
    def announced(self) -> tuple[float | None, float, float]:
        if self.announced_confidence is None or self.announced_subject is None:
            return self.scores
        return self.announced_ep, self.announced_confidence, self.announced_subject

    @property
    def facts(self) -> tuple[int, ...]:
        return self.tax_id, self.mentions, self.year, self.review, self.retracted


class Removal(NamedTuple):
    """A row of `removals`."""

    pmid: int
    gene_id: int
    first_indexed: float
    change: int
    was_visible: bool
    model: str | None


class Synced(NamedTuple):
    last_change: int
    growth: Counter[str]
    """By model."""
    regrouped: set[int]
    """The PMIDs that gained or lost a gene."""


Kind = TypeVar("Kind", Stored, Removal)


def sync_assignments(
    connection: Connection,
    shown: Mapping[int, Row | None],
    known: Collection[int],
    last_change: int,
    news: News,
    annotator: Annotator,
) -> Synced:
    """Make the tables say what `shown` says of its PMIDs, of which only those in `known` were live before."""
    wanted = {(row.pmid, row.gene_id): row for row in _wanted(shown)}
    old = _read(connection, assignments, Stored, known)
    removed = _read(connection, removals, Removal, {pmid for pmid, _ in wanted})
    gone = [old[pair] for pair in sorted(old.keys() - wanted.keys())]
    pasts: dict[Pair, Stored | Removal] = {**_inherited([*removed.values(), *gone], annotator), **removed, **old}
    clock, cutoff, change = now(connection), annotator.least_visible, last_change

    inserted: list[Stored] = []
    replaced: list[Stored] = []
    for pair, row in wanted.items():
        previous, past = old.get(pair), pasts.get(pair)
        if previous:
            if (previous.facts, previous.scores, previous.model) == (row.facts, row.scores, row.model):
                continue
            replaced.append(previous)
        visible, was_visible = row.confidence >= cutoff, past is not None and _was_visible(past, cutoff)
        if past and (was_visible or not visible):
            first_indexed = past.first_indexed
        else:
            first_indexed = clock if pair in news else NEVER_NEW
        history: tuple[float | None, ...]
        if previous and _barely_moved(previous, row, cutoff):
            history = (first_indexed, previous.change, visible or was_visible, *previous.announced)
        else:
            change += 1
            history = (first_indexed, change, visible or was_visible, None, None, None)
        inserted.append(Stored._make(row[: -len(history)] + history))

    departures = []
    for row in gone:
        change += 1
        citation = shown[row.pmid]
        model = citation.model if citation else annotator.version or row.model
        departures.append(Removal(row.pmid, row.gene_id, row.first_indexed, change, _was_visible(row, cutoff), model))

    delete_pairs(connection, assignments, [(row.pmid, row.gene_id) for row in replaced + gone])
    delete_pairs(connection, removals, sorted(removed.keys() & wanted.keys()))
    insert_rows(connection, assignments, inserted)
    insert_rows(connection, removals, departures)
    if change > last_change:
        record_run(connection, last_change + 1)
    counts = Counter(map(_band, inserted))
    counts.subtract(map(_band, replaced + gone))
    add_to_counts(connection, gene_counts, sorted((*band, count) for band, count in counts.items() if count))
    growth = Counter(row.model for row in inserted)
    growth.subtract(row.model for row in replaced + gone)
    return Synced(change, growth, {pmid for pmid, _ in old.keys() ^ wanted.keys()})


def _wanted(shown: Mapping[int, Row | None]) -> Iterator[Stored]:
    """Rows without a history."""
    for pmid, row in shown.items():
        if row and row.assignments:
            article = (row.year, row.review, row.retracted, row.model)
            for _, gene_id, tax_id, mentions, ep, confidence, subject in unpack_assignments(row.assignments):
                yield Stored(pmid, gene_id, tax_id, mentions, None if isnan(ep) else ep, confidence, subject, *article)


def _inherited(former: list[Stored | Removal], annotator: Annotator) -> dict[Pair, Stored | Removal]:
    """A gene that replaces a retired one takes over its past."""
    return {(row.pmid, successor): row for row in former if (successor := annotator.successor(row.gene_id))}


def _was_visible(past: Stored | Removal, cutoff: float) -> bool:
    return past.was_visible or (isinstance(past, Stored) and past.confidence >= cutoff)


def _barely_moved(previous: Stored, row: Stored, cutoff: float) -> bool:
    """Moves are measured from the announced scores, so that small ones cannot add up unseen."""
    sides = {
        (ep is None, confidence >= cutoff, subject >= _LEAST_SUBJECT)
        for ep, confidence, subject in (previous.announced, previous.scores, row.scores)
    }
    moves = (abs((then or 0) - (score or 0)) for then, score in zip(previous.announced, row.scores, strict=True))
    return previous.facts == row.facts and len(sides) == 1 and max(moves) < SMALL_MOVE


def _read(connection: Connection, table: Table, kind: type[Kind], pmids: Collection[int]) -> dict[Pair, Kind]:
    if not pmids:
        return {}
    found: Any = connection.execute(select(table).where(among(connection, table.c.pmid, pmids)))
    return {(row.pmid, row.gene_id): row for row in map(kind._make, found)}


def _band(row: Stored) -> tuple[int, int]:
    return row.gene_id, bisect_right(_PERCENTS, row.confidence)
