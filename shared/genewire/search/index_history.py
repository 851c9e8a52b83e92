"""What the index covers, and how it has changed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, Table, cast, null, select, union_all

from genewire.documents.concepts import GENE, NUMBERS_PER_TYPE, EntityType
from genewire.documents.results import Result
from genewire.documents.tables import Table as FlatTable
from genewire.index import cursors, stored_concepts
from genewire.index.assignments import GENES, OTHERS
from genewire.index.database import Found
from genewire.index.schema import assignments, files, totals
from genewire.lexicon.catalog import Catalog
from genewire.text.wording import counted


@dataclass(slots=True, repr=False)
class Coverage(Result):
    articles: int
    baseline_files: int
    update_files: int
    own_files: int
    first_update: str | None
    last_update: str | None
    last_loaded: datetime | None

    def caption(self) -> str:
        loaded = self.baseline_files + self.update_files + self.own_files
        return f"{counted(self.articles, 'article')} from {counted(loaded, 'file')}"

    def tables(self) -> dict[str, FlatTable]:
        return {"coverage": FlatTable.of_fields([self], Coverage)}

    def describe(self) -> str:
        """What a reader needs in order not to take "none here" for "none in Medline"."""
        if not self.last_loaded:
            return f"This index holds {counted(self.articles, 'article')}: no file has finished loading."
        ends = dict.fromkeys(str(name).partition(".")[0] for name in (self.first_update, self.last_update))
        sources = [
            self.baseline_files and counted(self.baseline_files, "baseline file"),
            self.update_files and f"{counted(self.update_files, 'update file')} ({' to '.join(ends)})",
            self.own_files and counted(self.own_files, "local file"),
        ]
        extent = "Only those files are searched" if self.baseline_files else "That is not all of Medline"
        loaded = " and ".join(map(str, filter(None, sources)))
        return (
            f"This index holds {counted(self.articles, 'article')} from {loaded}, "
            f"last loaded on {self.last_loaded:%Y-%m-%d}. {extent}, and it may not reflect NLM's current data."
        )


@dataclass(slots=True)
class Change:
    """An assignment as it now stands. One that is `removed` has only its cursor, PMID, gene, symbol and model."""

    cursor: int
    removed: bool
    pmid: int
    gene_id: int
    symbol: str
    tax_id: int | None
    mentions: int | None
    ep: float | None
    confidence: float | None
    subject: float | None
    year: int | None
    retracted: bool | None
    model: str | None
    """The version that scored it, or under which it went. None for a removal that did not record it."""
    curated: bool
    """Whether a curator's correction puts it there, or has removed it."""


@dataclass(slots=True, repr=False)
class Changes(Result):
    changes: list[Change]
    cursor: int
    """Where to go on from."""
    more: bool

    def caption(self) -> str:
        return _progress(self)

    def tables(self) -> dict[str, FlatTable]:
        return {"changes": FlatTable.of_fields(self.changes, Change)}


@dataclass(slots=True)
class ConceptChange:
    """As `Change`, for a concept of any type."""

    cursor: int
    removed: bool
    pmid: int
    type: str
    id: str
    name: str
    mentions: int | None
    ep: float | None
    confidence: float | None
    subject: float | None
    year: int | None
    retracted: bool | None
    model: str | None
    curated: bool


@dataclass(slots=True, repr=False)
class ConceptChanges(Result):
    changes: list[ConceptChange]
    cursor: int
    """Where to go on from, for the same types."""
    more: bool

    def caption(self) -> str:
        return _progress(self)

    def tables(self) -> dict[str, FlatTable]:
        return {"changes": FlatTable.of_fields(self.changes, ConceptChange)}


def _progress(found: Changes | ConceptChanges) -> str:
    return f"{counted(len(found.changes), 'change')} up to cursor {found.cursor}{', and more' if found.more else ''}"


def coverage(connection: Connection) -> Coverage:
    done = select(*files.c["name", "baseline", "year", "finished_at"]).where(files.c.state == "done")
    rows = connection.execute(done.order_by(files.c.rank)).all()
    baseline = {name for name, is_baseline, _, _ in rows if is_baseline}
    updates = [name for name, _, year, _ in rows if year is not None and name not in baseline]
    own = {name for name, _, year, _ in rows if year is None} - baseline
    return Coverage(
        articles=connection.execute(select(totals.c.articles)).scalar_one(),
        baseline_files=len(baseline),
        update_files=len(set(updates)),
        own_files=len(own),
        first_update=updates[0] if updates else None,
        last_update=updates[-1] if updates else None,
        last_loaded=datetime.fromtimestamp(max(row[-1] for row in rows), UTC) if rows else None,
    )


def changes(connection: Connection, catalog: Catalog, cursor: int, limit: int) -> Changes:
    rows, more = _changed(connection, [GENE], cursor, limit)
    symbols = catalog.symbols([row.number for _, row in rows])
    found = [
        Change(at, row.tax_id is None, row.pmid, row.number, symbol, row.tax_id, *_values(row))
        for (at, row), symbol in zip(rows, symbols, strict=True)
    ]
    return Changes(found, found[-1].cursor if found else cursor, more)


def concept_changes(
    connection: Connection, catalog: Catalog, types: Collection[EntityType], cursor: int, limit: int
) -> ConceptChanges:
    rows, more = _changed(connection, types, cursor, limit)
    concepts = stored_concepts.named_concepts(connection, catalog, {row.number for _, row in rows})
    found = []
    for at, row in rows:
        kind, concept_id, name = concepts[row.number]
        found.append(ConceptChange(at, row.tax_id is None, row.pmid, kind.name, concept_id, name, *_values(row)))
    return ConceptChanges(found, found[-1].cursor if found else cursor, more)


def _changed(
    connection: Connection, types: Collection[EntityType], cursor: int, limit: int
) -> tuple[Sequence[tuple[int, Found]], bool]:
    """Each changed row with its cursor, and whether more follow. A removal has no `tax_id`."""
    seen = cursors.change_at(connection, cursor)
    parts = [_after(table, seen) for table in GENES if GENE in types]
    if codes := [kind.code for kind in types if kind != GENE]:
        parts += [_after(table, seen).where((table.c.concept // NUMBERS_PER_TYPE).in_(codes)) for table in OTHERS]
    # One statement, so that all the tables are seen at the same moment.
    together = union_all(*(select(part.limit(limit + 1).subquery()) for part in parts))
    rows = connection.execute(together.order_by("change").limit(limit + 1)).all()
    latest = cursors.latest_run(connection)  # read after the rows, so that it vouches for all of them
    return [(cursors.cursor_at(row.change, latest), row) for row in rows[:limit]], len(rows) > limit


def _after(table: Table, seen: int) -> Select[*tuple[Any, ...]]:
    pmid, number = table.primary_key
    values = [
        table.c[column.name] if column.name in table.c else cast(null(), column.type).label(column.name)
        for column in assignments.c["tax_id", "mentions", "ep", "confidence", "subject", "year", "retracted", "model"]
    ]
    change = table.c.change
    return select(change, pmid, number.label("number"), *values, table.c.curated).where(change > seen).order_by(change)


def _values(row: Found) -> tuple[Any, ...]:
    *_, mentions, ep, confidence, subject, year, retracted, model, curated = row  # far quicker than by name
    scores = ep, confidence and round(confidence, 4), subject and round(subject, 4)
    return mentions, *scores, year or None, retracted, model, curated
