"""Revision 0002 adds curators' corrections."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    concepts = "type", "concept_id", "concept_name", "replacement_id", "replacement_name"
    op.create_table(
        "corrections",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("made_at", sa.Double, nullable=False),
        sa.Column("pmid", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("curator", "action", "name", *concepts)),
        sa.Column("tax_id", sa.Integer, nullable=False),
        sa.Column("subject", sa.Double, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("words", "former_ids", "shown", "model")),
        sa.Column("confidence", sa.Double),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("note", "source")),
        sa.Column("undoes", sa.BigInteger),
        sa.Index("corrections_by_article", "pmid", "action"),
        sa.Index("corrections_by_undone", "undoes", unique=True),
        sqlite_autoincrement=True,
    )
    for name in ("name_matches", "lost_words"):
        op.create_table(
            name,
            sa.Column("pmid", sa.BigInteger, primary_key=True, autoincrement=False),
            sa.Column("correction", sa.BigInteger, primary_key=True, autoincrement=False),
            sqlite_with_rowid=False,
        )
    op.add_column("citations", sa.Column("corrected", sa.LargeBinary))
    for table in ("assignments", "removals", "concept_assignments", "concept_removals"):
        op.add_column(table, sa.Column("curated", sa.Boolean, nullable=False, server_default=sa.false()))
