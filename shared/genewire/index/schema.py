"""The tables, for SQLite and PostgreSQL alike. Times are seconds since the epoch, by the database's clock.

A change here needs a migration in `migrations/versions` and a new `REVISION`.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    event,
    false,
    text,
    true,
)

REVISION = "0003"
NEVER_NEW = 0.0
"""The `first_indexed` of an assignment that no update and no own file brought."""
IS_LEADING = "subject >= 0.9"
"""About a twelfth of the concepts' assignments. A query must say it in these words to use their index."""

metadata = MetaData()
Serial = BigInteger().with_variant(Integer, "sqlite")

files = Table(
    "files",  # one row each time that a file is loaded
    metadata,
    Column("id", Serial, primary_key=True),
    Column("name", Text, nullable=False),
    Column("path", Text, nullable=False),
    Column("year", Integer),  # NLM's two digits; NULL, like number and fingerprint, for a user's own file
    Column("number", Integer),
    Column("fingerprint", Text),
    Column("baseline", Boolean, nullable=False),
    Column("rank", BigInteger, nullable=False),
    Column("options", Text, nullable=False),  # TagOptions as JSON
    Column("model", Text, nullable=False),  # the version that was current on arrival
    Column("state", Text, nullable=False),  # waiting, parsed, done, failed, unloaded, or incomplete: see `reissues`
    Column("error", Text),
    Column("records", Integer, nullable=False),
    Column("deletions", Integer, nullable=False),
    Column("arrived_at", Double, nullable=False),
    Column("finished_at", Double),
    # One of NLM's whose records an own file may have replaced before the index kept layers, or such an own file.
    Column("overwritten", Boolean, nullable=False, server_default=false()),
    Column("lowest_pmid", BigInteger),  # NULL, like the highest, if it is not known
    Column("highest_pmid", BigInteger),
    # For `submit --wait`: the records whose annotations were ignored, and those of articles that NLM has deleted.
    Column("annotated", Integer, nullable=False, server_default="0"),
    Column("hidden", Integer, nullable=False, server_default="0"),
    Index("files_by_name", "name"),
    Index("files_by_state", "state"),
    sqlite_autoincrement=True,
)


def _partial_index(name: str, *columns: str, where: str, in_sqlite: str = "") -> Index:
    """`postgresql_where` would import that dialect, which takes a twentieth of a whole search of SQLite."""

    def tell_postgres(*_: object, **__: object) -> None:
        index.dialect_options["postgresql"]["where"] = text(where)

    index = Index(name, *columns, sqlite_where=text(in_sqlite or where))
    event.listen(index, "before_create", tell_postgres)
    return index


def _by_identifiers(table: str) -> list[Index]:
    """On the PMCID's number and the DOI, as `genewire.index.identifiers` writes them. Each is NULL if unknown."""
    return [_partial_index(f"{table}_by_{name}", name, where=f"{name} IS NOT NULL") for name in ("pmcid", "doi")]


citations = Table(
    "citations",  # every version ever seen; `genewire.index.rows` packs and unpacks the binary columns
    metadata,
    Column("pmid", BigInteger, primary_key=True, autoincrement=False),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("rank", BigInteger, nullable=False),  # the highest (rank, file_id, position) wins
    Column("file_id", BigInteger, nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("deleted", Boolean, nullable=False),  # a tombstone: the columns after `live` are empty
    Column("live", Boolean, nullable=False),  # the PMID's highest version that is not deleted
    Column("input_hash", BigInteger, nullable=False),
    Column("model", Text, nullable=False),
    Column("year", Integer, nullable=False),  # 0 if unknown
    Column("entry_date", Date),
    Column("review", Boolean, nullable=False),
    Column("retracted", Boolean, nullable=False),
    Column("record", LargeBinary, nullable=False),
    Column("mentions", LargeBinary, nullable=False),
    Column("links", LargeBinary, nullable=False),
    Column("assignments", LargeBinary, nullable=False),
    Column("rules", Text, nullable=False, server_default=""),  # the stamp of the code that tagged it
    Column("corrected", LargeBinary),  # NULL unless corrections have changed the annotations: see `corrections.kept`
    Column("pmcid", Integer),
    Column("doi", Text),
    Column("full_text_file", BigInteger),  # the load that brought the full text which `record` includes, if it has one
    Index("citations_by_file", "file_id"),
    *_by_identifiers("citations"),
)

layers = Table(
    "layers",  # the records that a PMID's citations were merged from, if own files or a full text had a part
    metadata,
    Column("pmid", BigInteger, primary_key=True, autoincrement=False),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("rank", BigInteger, nullable=False),
    Column("file_id", BigInteger, primary_key=True, autoincrement=False),
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("deleted", Boolean, nullable=False),
    Column("input_hash", BigInteger, nullable=False),
    Column("record", LargeBinary, nullable=False),
    Index("layers_by_file", "file_id"),
)

full_texts = Table(
    "full_texts",  # each as it came, whether or not it has found its citation
    metadata,
    Column("file_id", BigInteger, primary_key=True, autoincrement=False),
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("rank", BigInteger, nullable=False),
    Column("pmid", BigInteger, nullable=False),  # 0 if it has none
    Column("version", Integer, nullable=False),
    Column("pmcid", Integer),
    Column("doi", Text),
    Column("input_hash", BigInteger, nullable=False),
    Column("record", LargeBinary, nullable=False),
    Index("full_texts_by_pmid", "pmid"),
    *_by_identifiers("full_texts"),
)


def _assignment_columns() -> list[Column[Any]]:
    """Those after the key, with what the filters need copied from the citation."""
    return [
        Column("tax_id", Integer, nullable=False),  # a gene's species, else 0
        Column("mentions", Integer, nullable=False),
        Column("ep", Double),
        Column("confidence", Double, nullable=False),  # a float32, widened
        Column("subject", Double, nullable=False),
        Column("year", Integer, nullable=False),
        Column("review", Boolean, nullable=False),
        Column("retracted", Boolean, nullable=False),
        Column("model", Text, nullable=False),
        Column("curated", Boolean, nullable=False, server_default=false()),  # a correction puts it here
        Column("sections", SmallInteger, nullable=False, server_default="0"),  # bits: see `documents.sections`
        Column("first_indexed", Double, nullable=False),
        Column("change", BigInteger, nullable=False),  # unique over all assignments and removals, in commit order
        Column("was_visible", Boolean, nullable=False, server_default=false()),  # it has been at or above the cutoff
        # The scores when `change` was given, if they have since moved by too little to count; else all NULL.
        Column("announced_ep", Double),
        Column("announced_confidence", Double),
        Column("announced_subject", Double),
    ]


def _removal_columns() -> list[Column[Any]]:
    return [
        Column("first_indexed", Double, nullable=False),
        Column("change", BigInteger, nullable=False),
        Column("was_visible", Boolean, nullable=False, server_default=true()),
        Column("model", Text),  # the version in use when it went, if that is known
        Column("curated", Boolean, nullable=False, server_default=false()),  # a correction took it away
    ]


def _of_retracted(name: str) -> Index:
    return _partial_index(name, "pmid", where="retracted", in_sqlite="retracted = 1")


assignments = Table(
    "assignments",  # the genes of live citations
    metadata,
    Column("pmid", BigInteger, primary_key=True, autoincrement=False),
    Column("gene_id", Integer, primary_key=True, autoincrement=False),
    *_assignment_columns(),
    Index("assignments_by_subject", "gene_id", "subject", "confidence", "pmid", "year", "review", "sections"),
    Index("assignments_by_year", "gene_id", "year", "pmid", "confidence", "review", "sections"),
    Index("assignments_by_arrival", "gene_id", "first_indexed", "pmid", "confidence", "year", "review"),
    Index("assignments_by_species", "tax_id", "first_indexed", "pmid", "confidence"),
    Index("assignments_by_change", "change"),
    _of_retracted("assignments_retracted"),
    sqlite_with_rowid=False,
)

removals = Table(
    "removals",  # assignments that are gone; one that returns leaves this table and keeps its first_indexed
    metadata,
    Column("pmid", BigInteger, primary_key=True, autoincrement=False),
    Column("gene_id", Integer, primary_key=True, autoincrement=False),
    *_removal_columns(),
    Index("removals_by_change", "change"),
    sqlite_with_rowid=False,
)

concepts = Table(
    "concepts",  # all but genes that have ever been assigned, each under the name that it was last given
    metadata,
    Column("number", Serial, primary_key=True, autoincrement=False),
    Column("type", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("name_key", LargeBinary, nullable=False),  # bytes, which both databases put in the same order
    Index("concepts_by_name", "name_key"),
)

concept_assignments = Table(
    "concept_assignments",  # as `assignments`, for every other type
    metadata,
    Column("pmid", BigInteger, primary_key=True, autoincrement=False),
    Column("concept", BigInteger, primary_key=True, autoincrement=False),
    *_assignment_columns(),
    # There are ten times as many as of genes, so only one index has them all. New rows go at each concept's end.
    Index(
        "concept_assignments_by_arrival", "concept", "first_indexed", "pmid", "confidence", "subject", "year", "review"
    ),
    _partial_index(
        "concept_assignments_leading", "concept", "subject", "confidence", "pmid", "year", "review", where=IS_LEADING
    ),
    Index("concept_assignments_by_change", "change"),
    _of_retracted("concept_assignments_retracted"),
    sqlite_with_rowid=False,
)

concept_removals = Table(
    "concept_removals",  # as `removals`, for every other type
    metadata,
    Column("pmid", BigInteger, primary_key=True, autoincrement=False),
    Column("concept", BigInteger, primary_key=True, autoincrement=False),
    *_removal_columns(),
    Index("concept_removals_by_change", "change"),
    sqlite_with_rowid=False,
)

corrections = Table(
    "corrections",  # only ever added to; `genewire.index.corrections.log` describes the columns
    metadata,
    Column("id", Serial, primary_key=True),
    Column("made_at", Double, nullable=False),
    Column("pmid", BigInteger, nullable=False),  # 0 for a correction that covers a name
    Column("curator", Text, nullable=False),
    Column("action", Text, nullable=False),  # accept, reject, add, replace, seen or undo
    Column("name", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("concept_id", Text, nullable=False),
    Column("concept_name", Text, nullable=False),
    Column("replacement_id", Text, nullable=False),
    Column("replacement_name", Text, nullable=False),
    Column("tax_id", Integer, nullable=False),
    Column("subject", Double, nullable=False),
    Column("words", Text, nullable=False),  # JSON
    Column("former_ids", Text, nullable=False),  # JSON
    Column("shown", Text, nullable=False),  # JSON
    Column("model", Text, nullable=False),
    Column("confidence", Double),
    Column("note", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("undoes", BigInteger),
    Index("corrections_by_article", "pmid", "action"),
    Index("corrections_by_undone", "undoes", unique=True),
    sqlite_autoincrement=True,
)


def _articles_and_corrections(name: str) -> Table:
    keys = (Column(key, BigInteger, primary_key=True, autoincrement=False) for key in ("pmid", "correction"))
    return Table(name, metadata, *keys, sqlite_with_rowid=False)


name_matches = _articles_and_corrections("name_matches")  # the articles that each correction of a name has changed
lost_words = _articles_and_corrections("lost_words")  # the corrections whose words a revision has removed

change_runs = Table(
    "change_runs",  # one row for each write that made changes; `genewire.index.cursors` checks cursors against it
    metadata,
    Column("first_change", BigInteger, primary_key=True, autoincrement=False),
    Column("mark", Integer, nullable=False),  # random
    sqlite_with_rowid=False,
)

model_counts = Table(
    "model_counts",  # the rows that each model version and stamp of the rules made; deleted citations do not count
    metadata,
    Column("model", Text, primary_key=True),
    Column("rules", Text, primary_key=True),
    Column("citations", BigInteger, nullable=False),
    Column("assignments", BigInteger, nullable=False),  # of genes
    Column("first_written", Double, nullable=False),  # which tells the later of two releases
)

gene_counts = Table(
    "gene_counts",  # the sum over percent >= 45 is the gene's number of articles at confidence >= 0.45
    metadata,
    Column("gene_id", Integer, primary_key=True, autoincrement=False),
    Column("percent", Integer, primary_key=True, autoincrement=False),
    Column("articles", Integer, nullable=False),
    sqlite_with_rowid=False,
)

totals = Table(
    "totals",  # one row, which each writer of citations locks for its turn: see `genewire.index.turns`
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("articles", BigInteger, nullable=False),
    Column("assignments", BigInteger, nullable=False),
    Column("last_change", BigInteger, nullable=False),
    Column("baseline_year", Integer, nullable=False),  # NLM's files of earlier years no longer count
    Column("last_plain_cursor", BigInteger, nullable=False, server_default="0"),  # last_change at revision 0001
)

article_locks = Table(
    "article_locks",  # always empty to a reader; with the sequence `change_numbers`, it serves PostgreSQL's writers
    metadata,
    Column("pmid", BigInteger, primary_key=True, autoincrement=False),
)

curators = Table(
    "curators",  # those who have or had a token for `serve --curate`
    metadata,
    Column("name", Text, primary_key=True),
    Column("token_hash", Text),  # NULL once it is revoked
    Column("issued_at", Double, nullable=False),
    Column("revoked_at", Double),
    Column("open_pmid", BigInteger),  # the article of the queue that they were last given
    Column("opened_at", Double),
)

set_aside = Table(
    "set_aside",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("file_id", BigInteger, nullable=False),
    Column("place", Text, nullable=False),
    Column("stage", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("entry", LargeBinary),  # what `retry` sends again; NULL if the record could not be read
    Index("set_aside_by_file", "file_id"),
)

jobs = Table(
    "jobs",  # the services' unfinished work: a file to parse, a batch to tag and then score, a training run
    metadata,
    Column("id", Serial, primary_key=True),
    Column("stage", Text, nullable=False),  # parse, tag, score or train
    Column("state", Text, nullable=False),  # waiting or running; a training run stays, as done, refused or failed
    Column("priority", Integer, nullable=False),  # lowest first
    Column("file_id", BigInteger),
    Column("payload", Text, nullable=False),
    Column("model", Text),  # the version that tagged the batch, or that the training run made
    Column("attempts", Integer, nullable=False),
    Column("error", Text),
    Column("worker", Text),  # holds the lease for as long as its row in workers is fresh
    Column("ready_at", Double, nullable=False),  # since when it has waited at this stage, or until when it backs off
    Column("sent_at", Double),
    Column("finished_at", Double),
    sqlite_autoincrement=True,
)

workers = Table(
    "workers",  # one row for each worker process
    metadata,
    Column("id", Text, primary_key=True),
    Column("stage", Text, nullable=False),
    Column("model", Text),
    Column("seen_at", Double, nullable=False),
    Column("rules", Text, nullable=False, server_default=""),
)

topic_segments = Table(
    "topic_segments",  # the parts of the index of terms: see `genewire.index.topic_segments`
    metadata,
    Column("id", Serial, primary_key=True),
    Column("places", BigInteger, nullable=False),
)

topic_blocks = Table(
    "topic_blocks",  # each segment's terms in order; `genewire.index.postings` packs and unpacks the last four columns
    metadata,
    Column("segment", BigInteger, primary_key=True, autoincrement=False),
    Column("first_term", LargeBinary, nullable=False),
    Column("last_term", LargeBinary, primary_key=True),
    Column("terms", LargeBinary, nullable=False),
    Column("sizes", LargeBinary, nullable=False),
    Column("pmids", LargeBinary, nullable=False),
    Column("positions", LargeBinary, nullable=False),
)
