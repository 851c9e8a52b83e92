"""Revision 0002 of the index of terms: it gains the order of the words, so it is made again from the citations."""

from alembic import op
from sqlalchemy import Connection, text

from genewire.index.annotation_blobs import concept_numbers
from genewire.index.database import is_postgres
from genewire.index.rows import unpack_citations
from genewire.index.terms import article_terms
from genewire.index.topics import replace_terms

_PARTS = 8
"""Only one process at a time can merge a GIN index's pending list, and that is a tenth of all the services' work."""
_PART_OPTIONS = "toast_tuple_target = 8160, autovacuum_analyze_scale_factor = 1"
"""To count the words of a partition is slow, and their frequencies hardly change."""
_NEXT_BATCH = text(
    "SELECT pmid, record, assignments FROM citations"
    " WHERE pmid > :after AND live AND length(assignments) > 0 ORDER BY pmid LIMIT 2000"
)


def upgrade() -> None:
    connection = op.get_bind()
    op.execute("DROP TABLE topics")
    if is_postgres(connection):
        op.execute("CREATE TABLE topics (pmid bigint PRIMARY KEY, terms tsvector NOT NULL) PARTITION BY HASH (pmid)")
        # A phrase is checked against the row, which is quick only if the terms are in it, uncompressed.
        op.execute("ALTER TABLE topics ALTER terms SET STORAGE EXTERNAL")
        for part in range(_PARTS):
            op.execute(
                f"CREATE TABLE topics_{part} PARTITION OF topics"
                f" FOR VALUES WITH (MODULUS {_PARTS}, REMAINDER {part}) WITH ({_PART_OPTIONS})"
            )
        _fill(connection)
        op.execute("CREATE INDEX topics_by_term ON topics USING gin (terms) WITH (gin_pending_list_limit = 2048)")
    else:
        op.execute("CREATE VIRTUAL TABLE topics_by_term USING fts5 (terms, tokenize=ascii, content='', columnsize=0)")
        # Gather a whole batch in memory and merge seldom, which saves a third of the time.
        op.execute("INSERT INTO topics_by_term (topics_by_term, rank) VALUES ('hashsize', 16777216), ('automerge', 16)")
        _fill(connection)


def _fill(connection: Connection) -> None:
    last_pmid = 0
    while rows := connection.execute(_NEXT_BATCH, {"after": last_pmid}).all():
        citations = unpack_citations([row.record for row in rows])
        terms = [
            (row.pmid, article_terms(citation, concept_numbers(row.assignments)))
            for row, citation in zip(rows, citations, strict=True)
        ]
        replace_terms(connection, (), terms)
        last_pmid = rows[-1].pmid
