"""One index of terms for both databases, in place of their own. It is made again from the citations.

The indexes of a gene's articles also gain the sections, so that a search in sections need not read the table.
"""

import sqlalchemy as sa
from alembic import op

from genewire.index.annotation_blobs import concept_numbers
from genewire.index.database import is_postgres
from genewire.index.rows import unpack_citations
from genewire.index.terms import article_terms
from genewire.index.topic_segments import replace_terms

revision = "0003"
down_revision = "0002"

_PACKED = ("terms", "sizes", "pmids", "positions")
_WITH_SECTIONS = {
    "assignments_by_subject": ["gene_id", "subject", "confidence", "pmid", "year", "review", "sections"],
    "assignments_by_year": ["gene_id", "year", "pmid", "confidence", "review", "sections"],
}
_NEXT_BATCH = sa.text(
    "SELECT pmid, record, assignments FROM citations"
    " WHERE pmid > :after AND live AND length(assignments) > 0 ORDER BY pmid LIMIT 5000"
)


def upgrade() -> None:
    connection = op.get_bind()
    op.execute("DROP TABLE IF EXISTS topics")
    op.execute("DROP TABLE IF EXISTS topics_by_term")
    op.create_table(
        "topic_segments",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("places", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "topic_blocks",
        sa.Column("segment", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("first_term", sa.LargeBinary, nullable=False),
        sa.Column("last_term", sa.LargeBinary, primary_key=True),
        *(sa.Column(name, sa.LargeBinary, nullable=False) for name in _PACKED),
    )
    if is_postgres(connection):
        for name in _PACKED:  # they are compressed already
            op.execute(f"ALTER TABLE topic_blocks ALTER {name} SET STORAGE EXTERNAL")
    _fill(connection)
    for name, columns in _WITH_SECTIONS.items():
        op.drop_index(name)
        op.create_index(name, "assignments", columns)


def _fill(connection: sa.Connection) -> None:
    last_pmid = 0
    while rows := connection.execute(_NEXT_BATCH, {"after": last_pmid}).all():
        citations = unpack_citations([row.record for row in rows])
        terms = [
            (row.pmid, article_terms(citation, concept_numbers(row.assignments)))
            for row, citation in zip(rows, citations, strict=True)
        ]
        replace_terms(connection, (), terms)
        last_pmid = rows[-1].pmid
