"""What the index covers, and how it has changed."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, cast, null, select, union_all

from genewire.index import cursors
from genewire.index.schema import assignments, files, removals, totals
from genewire.lexicon.catalog import Catalog
from genewire.text.wording import counted


@dataclass(slots=True)
class Coverage:
    articles: int
    baseline_files: int
    update_files: int
    own_files: int
    first_update: str | None
    last_update: str | None
    last_loaded: datetime | None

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


@dataclass(slots=True)
class Changes:
    changes: list[Change]
    cursor: int
    """Where to go on from."""
    more: bool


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
    seen = cursors.change_at(connection, cursor)
    values = assignments.c["tax_id", "mentions", "ep", "confidence", "subject", "year", "retracted"]
    blanks = [cast(null(), column.type).label(column.name) for column in values]
    parts = [
        select(*table.c["change", "pmid", "gene_id", "model"], *columns)
        .where(table.c.change > seen)
        .order_by(table.c.change)
        for table, columns in ((assignments, list(values)), (removals, blanks))
    ]
    # One statement, so that both tables are seen at the same moment.
    both = union_all(*(select(part.limit(limit + 1).subquery()) for part in parts))
    rows = connection.execute(both.order_by("change").limit(limit + 1)).all()
    latest = cursors.latest_run(connection)  # read after the rows, so that it vouches for all of them
    found = []
    for row, symbol in zip(rows[:limit], catalog.symbols([row.gene_id for row in rows]), strict=False):
        number, pmid, gene_id, model, tax_id, mentions, ep, confidence, subject, year, retracted = row
        scores = (confidence and round(confidence, 4), subject and round(subject, 4))
        identity = (cursors.cursor_at(number, latest), tax_id is None, pmid, gene_id, symbol)
        found.append(Change(*identity, tax_id, mentions, ep, *scores, year or None, retracted, model))
    return Changes(found, found[-1].cursor if found else cursor, len(rows) > limit)
