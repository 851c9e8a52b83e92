"""Keeping the assignments of every type, their removals and `gene_counts` in step with the live citations."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from sqlalchemy import Connection, Table, select

from genewire.documents import annotations
from genewire.documents.concepts import GENE, type_codes
from genewire.index import schema
from genewire.index.annotation_blobs import joined_assignments
from genewire.index.annotator import Annotator
from genewire.index.bulk import add_to_counts, among, delete_pairs, insert_rows
from genewire.index.cursors import record_run
from genewire.index.database import now
from genewire.index.news import News
from genewire.index.rows import Row, Stamp
from genewire.index.schema import NEVER_NEW

SMALL_MOVE = 0.01
"""A score that is nearer than this to its last announced value has not changed."""
_LEAST_SUBJECT = 0.5
_PERCENTS = (np.arange(1, 101) / 100).astype(np.float32).tolist()

Pair = tuple[int, int]
"""A PMID and a concept's number."""


class Ledger(NamedTuple):
    """Genes have tables of their own, with more indexes. The columns differ only in the name of the second."""

    assignments: Table
    removals: Table


GENES = Ledger(schema.assignments, schema.removals)
OTHERS = Ledger(schema.concept_assignments, schema.concept_removals)


class Stored(NamedTuple):
    """A row of `assignments`."""

    pmid: int
    concept: int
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
    concept: int
    first_indexed: float
    change: int
    was_visible: bool
    model: str | None


class Synced(NamedTuple):
    last_change: int
    growth: Counter[Stamp]
    """Of the genes' assignments."""
    regrouped: set[int]
    """Has every PMID that was live before and has gained or lost a concept."""


_CONFIDENCE = Stored._fields.index("confidence")
Kind = TypeVar("Kind", Stored, Removal)
Values = tuple[Any, ...]
"""The first fields of a `Stored`, or all. A file has so many that only those with a past are given the class."""


def sync_assignments(
    connection: Connection,
    shown: Mapping[int, Row | None],
    was_live: Mapping[int, Row],
    last_change: int,
    news: News,
    annotator: Annotator,
) -> Synced:
    """Make the tables say what `shown` says of its PMIDs."""
    citations = [row for row in shown.values() if row and row.assignments]
    found = joined_assignments(citations)
    is_gene = type_codes(found["concept"]) == GENE.code
    sync = _Sync(connection, shown, was_live.keys() & shown.keys(), news, annotator, last_change)
    former, added, dropped = sync.apply(GENES, _wanted(citations, found[is_gene]))
    sync.apply(OTHERS, _wanted(citations, found[~is_gene]))
    if sync.change > last_change:
        record_run(connection, last_change + 1)

    genes = list(map(Stored._make, added))
    counts = Counter(map(_band, genes))
    counts.subtract(map(_band, dropped))
    add_to_counts(connection, schema.gene_counts, sorted((*band, count) for band, count in counts.items() if count))
    growth = Counter(citations[article].stamp for article in found["article"][is_gene].tolist())
    growth.subtract(was_live[pmid].stamp for pmid, _ in former)
    return Synced(sync.change, growth, sync.regrouped)


@dataclass
class _Sync:
    connection: Connection
    shown: Mapping[int, Row | None]
    known: Collection[int]
    """Those of `shown` that were live before."""
    news: News
    annotator: Annotator
    change: int
    """The last number given out."""
    regrouped: set[int] = field(default_factory=set)

    def apply(
        self, ledger: Ledger, wanted: Mapping[Pair, Values]
    ) -> tuple[Collection[Pair], list[Values], list[Stored]]:
        """Returns the keys that were there, the rows that it has inserted, and those that it has deleted."""
        connection = self.connection
        old = _read(connection, ledger.assignments, Stored, self.known)
        removed = _read(connection, ledger.removals, Removal, self.shown.keys())
        gone = [old[pair] for pair in sorted(old.keys() - wanted.keys())]
        inherited = _inherited([*removed.values(), *gone], self.annotator) if ledger is GENES else {}
        inserted = self._with_histories(wanted, {**inherited, **removed, **old}, old)
        deleted = gone + [old[row[:2]] for row in inserted if row[:2] in old] if old else []
        delete_pairs(connection, ledger.assignments, [(row.pmid, row.concept) for row in deleted])
        delete_pairs(connection, ledger.removals, sorted(removed.keys() & wanted.keys()))
        insert_rows(connection, ledger.assignments, inserted)
        insert_rows(connection, ledger.removals, list(map(self._removal, gone)))
        if self.known:
            self.regrouped.update(pmid for pmid, _ in old.keys() ^ wanted.keys())
        return old, inserted, deleted

    def _with_histories(
        self, wanted: Mapping[Pair, Values], pasts: Mapping[Pair, Stored | Removal], old: Mapping[Pair, Stored]
    ) -> list[Values]:
        """Whole rows, but for those that are stored just so."""
        clock, cutoff = now(self.connection), self.annotator.least_visible
        rows = []
        for pair, values in wanted.items():
            previous, past = old.get(pair), pasts.get(pair)
            if previous and previous[: len(values)] == values:
                continue
            visible, was_visible = values[_CONFIDENCE] >= cutoff, past is not None and _was_visible(past, cutoff)
            if past and (was_visible or not visible):
                first_indexed = past.first_indexed
            else:
                first_indexed = clock if pair in self.news else NEVER_NEW
            if previous and _barely_moved(previous, Stored(*values), cutoff):
                rows.append((*values, first_indexed, previous.change, visible or was_visible, *previous.announced))
            else:
                self.change += 1
                rows.append((*values, first_indexed, self.change, visible or was_visible, None, None, None))
        return rows

    def _removal(self, row: Stored) -> Removal:
        self.change += 1
        citation = self.shown[row.pmid]
        model = citation.model if citation else self.annotator.version or row.model
        was_visible = _was_visible(row, self.annotator.least_visible)
        return Removal(row.pmid, row.concept, row.first_indexed, self.change, was_visible, model)


def _wanted(citations: Sequence[Row], found: annotations.Table) -> dict[Pair, Values]:
    """Rows without a history."""
    copied = np.array([(row.pmid, row.year, row.review, row.retracted, row.model) for row in citations], object)
    pmids, *facts = copied.reshape(-1, 5)[found["article"]].T.tolist()
    numbers, tax_ids, mentions, confidences, subjects = (
        found[name].tolist() for name in ("concept", "tax_id", "mentions", "confidence", "subject")
    )
    eps = np.where(np.isnan(found["ep"]), np.array(None), found["ep"]).tolist()
    rows = zip(pmids, numbers, tax_ids, mentions, eps, confidences, subjects, *facts, strict=True)
    return dict(zip(zip(pmids, numbers, strict=True), rows, strict=True))


def _inherited(former: list[Stored | Removal], annotator: Annotator) -> dict[Pair, Stored | Removal]:
    """A gene that replaces a retired one takes over its past."""
    return {(row.pmid, successor): row for row in former if (successor := annotator.successor(row.concept))}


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
    return {(row.pmid, row.concept): row for row in map(kind._make, found)}


def _band(row: Stored) -> tuple[int, int]:
    return row.concept, bisect_right(_PERCENTS, row.confidence)
