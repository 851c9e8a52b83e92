"""Keeping the assignments of every type, their removals and `gene_counts` in step with the live citations."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple, TypeVar

import numpy as np
from sqlalchemy import Connection, Table, select

from genewire.documents.annotations import Table as Rows
from genewire.documents.concepts import GENE, type_codes
from genewire.documents.sections import assignment_sections, outline_of
from genewire.index import schema
from genewire.index.annotation_blobs import unpack_annotations
from genewire.index.annotator import Annotator
from genewire.index.bulk import add_to_counts, among, array_type, delete_pairs, insert_array, python_values
from genewire.index.corrections.kept import curated_concepts
from genewire.index.news import News
from genewire.index.rows import Row, Stamp
from genewire.index.schema import NEVER_NEW
from genewire.index.turns import Place, in_line, in_turn, prepare_to_sync

SMALL_MOVE = 0.01
"""A score that is nearer than this to its last announced value has not changed."""
_LEAST_SUBJECT = 0.5
_PERCENTS = (np.arange(1, 101) / 100).astype(np.float32)
_UNNUMBERED, _JUST_NOW = 0, -1.0
"""The `change` and the `first_indexed` of a row that will get them from its transaction's place in line."""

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
    curated: bool
    sections: int
    first_indexed: float = NEVER_NEW
    change: int = _UNNUMBERED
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
        return self.tax_id, self.mentions, self.year, self.review, self.retracted, self.curated, self.sections


class Removal(NamedTuple):
    """A row of `removals`."""

    pmid: int
    concept: int
    first_indexed: float
    change: int
    was_visible: bool
    model: str | None
    curated: bool


class Synced(NamedTuple):
    growth: Counter[Stamp]
    """Of the genes' assignments."""
    regrouped: set[int]
    """Has every PMID that was live before and has gained or lost a concept."""


Kind = TypeVar("Kind", Stored, Removal)
_STORED, _REMOVAL = array_type(OTHERS.assignments), array_type(OTHERS.removals)
_FROM_CITATION = ("pmid", "year", "review", "retracted", "model")
_STATED = Stored._fields.index("first_indexed")
"""The fields before this one say what is so now. The others are the row's history."""


def sync_assignments(
    connection: Connection,
    shown: Mapping[int, Row | None],
    was_live: Mapping[int, Row],
    news: News,
    annotator: Annotator,
) -> Synced:
    """Make the tables say what `shown` says of its PMIDs, which must be locked, by the end of the transaction."""
    prepare_to_sync(connection, shown.keys())
    wanted = _wanted([row for row in shown.values() if row and row.assignments])
    is_gene = type_codes(wanted["concept"]) == GENE.code
    sync = _Sync(connection, shown, was_live.keys() & shown.keys(), news, annotator)
    genes, others = sync.replace(GENES, wanted[is_gene]), sync.replace(OTHERS, wanted[~is_gene])
    new_rows = [*zip(GENES, genes.new, strict=True), *zip(OTHERS, others.new, strict=True)]
    changes = sum(np.count_nonzero(rows["change"] == _UNNUMBERED) for _, rows in new_rows)
    in_line(connection, int(changes), partial(_insert, connection, new_rows))

    counts = Counter(_bands(genes.new[0]))
    counts.subtract(_bands(genes.deleted))
    by_band = sorted((*band, count) for band, count in counts.items() if count)
    in_turn(connection, partial(add_to_counts, connection, schema.gene_counts, by_band))
    growth = Counter(row.stamp for pmid in wanted["pmid"][is_gene].tolist() if (row := shown[pmid]))
    growth.subtract(was_live[pmid].stamp for pmid, _ in genes.former)
    return Synced(growth, sync.regrouped)


def _wanted(citations: Sequence[Row]) -> Rows:
    """The citations' assignments, with the fields of `Stored`, as if they had no past and were no news."""
    annotations = unpack_annotations(citations)
    found = annotations.assignments
    rows = np.zeros(len(found), _STORED)
    for name in set(found.dtype.names or ()) - {"article"}:
        rows[name] = found[name]
    for name in _FROM_CITATION:
        rows[name] = np.array([getattr(row, name) for row in citations], _STORED[name])[found["article"]]
    if curated := {(row.pmid, number) for row in citations for number in curated_concepts(row.corrected)}:
        rows["curated"] = [pair in curated for pair in rows[["pmid", "concept"]].tolist()]
    rows["sections"] = assignment_sections(annotations, [row.outline or outline_of(row.citation) for row in citations])
    rows["announced_ep"] = rows["announced_confidence"] = rows["announced_subject"] = np.nan
    return rows


class _Replaced(NamedTuple):
    former: Collection[Pair]
    deleted: Rows
    new: tuple[Rows, Rows]
    """The assignments and the removals that have yet to be inserted."""


@dataclass
class _Sync:
    connection: Connection
    shown: Mapping[int, Row | None]
    known: Collection[int]
    """Those of `shown` that were live before."""
    news: News
    annotator: Annotator
    regrouped: set[int] = field(default_factory=set)

    def replace(self, ledger: Ledger, wanted: Rows) -> _Replaced:
        """Delete the rows that are not as wanted, and return what is to take their place."""
        connection = self.connection
        old = _read(connection, ledger.assignments, Stored, self.known)
        removed = _read(connection, ledger.removals, Removal, self.shown.keys())
        has_past = np.isin(wanted["pmid"], [*self.known, *{pmid for pmid, _ in removed}])
        revised = {(row.pmid, row.concept): row for row in _as_stored(wanted[has_past])}

        gone = [old[pair] for pair in sorted(old.keys() - revised.keys())]
        inherited = _inherited([*removed.values(), *gone], self.annotator) if ledger is GENES else {}
        pasts = {**inherited, **removed, **old}
        changed = {
            pair: self._with_history(row, pasts.get(pair))
            for pair, row in revised.items()
            if pair not in old or old[pair][:_STATED] != row[:_STATED]
        }
        deleted = gone + [old[pair] for pair in changed if pair in old]
        delete_pairs(connection, ledger.assignments, [(row.pmid, row.concept) for row in deleted])
        delete_pairs(connection, ledger.removals, sorted(removed.keys() & revised.keys()))
        self.regrouped.update(pmid for pmid, _ in old.keys() ^ revised.keys())

        inserted = self._first_seen(wanted[~has_past])
        if changed:
            inserted = np.concatenate([np.array(list(changed.values()), _STORED), inserted])
            inserted = inserted[inserted["pmid"].argsort(kind="stable")]
        removals = np.array(list(map(self._removal, gone)), _REMOVAL)
        return _Replaced(old.keys(), np.array(deleted, _STORED), (inserted, removals))

    def _first_seen(self, rows: Rows) -> Rows:
        """Give their history to the rows of articles that have no past, as most of a file's have not."""
        rows["first_indexed"] = np.where(np.isin(rows["pmid"], list(self.news.articles)), _JUST_NOW, NEVER_NEW)
        rows["was_visible"] = rows["confidence"] >= self.annotator.least_visible
        return rows

    def _with_history(self, row: Stored, past: Stored | Removal | None) -> Stored:
        cutoff, pair = self.annotator.least_visible, (row.pmid, row.concept)
        visible, was_visible = row.confidence >= cutoff, past is not None and _was_visible(past, cutoff)
        if past and (was_visible or not visible):
            first_indexed = past.first_indexed
        else:
            first_indexed = _JUST_NOW if pair in self.news else NEVER_NEW
        if isinstance(past, Stored) and past.concept == row.concept and _barely_moved(past, row, cutoff):
            return Stored._make((*row[:_STATED], first_indexed, past.change, visible or was_visible, *past.announced))
        return row._replace(first_indexed=first_indexed, was_visible=visible or was_visible)

    def _removal(self, row: Stored) -> Removal:
        citation = self.shown[row.pmid]
        model = citation.model if citation else self.annotator.version or row.model
        was_visible = _was_visible(row, self.annotator.least_visible)
        curated = citation is not None and row.concept in curated_concepts(citation.corrected)
        return Removal(row.pmid, row.concept, row.first_indexed, _UNNUMBERED, was_visible, model, curated)


def _insert(connection: Connection, new_rows: Sequence[tuple[Table, Rows]], place: Place) -> None:
    change = place.first_change
    for table, rows in new_rows:
        (unnumbered,) = (rows["change"] == _UNNUMBERED).nonzero()
        rows["change"][unnumbered] = change + np.arange(len(unnumbered))
        change += len(unnumbered)
        rows["first_indexed"][rows["first_indexed"] == _JUST_NOW] = place.clock
        insert_array(connection, table, rows)


def _as_stored(rows: Rows) -> Iterator[Stored]:
    """Without their history."""
    return starmap(Stored, zip(*(python_values(rows[name]) for name in Stored._fields[:_STATED]), strict=True))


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


def _bands(rows: Rows) -> Iterator[tuple[int, int]]:
    """The keys of `gene_counts`."""
    percents = _PERCENTS.searchsorted(rows["confidence"], side="right")
    return zip(rows["concept"].tolist(), percents.tolist(), strict=True)
