"""Revision 0002 adds the concepts that are not genes, and their assignments."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "concepts",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("type", "id", "name")),
        sa.Column("name_key", sa.LargeBinary, nullable=False),
        sa.Index("concepts_by_name", "name_key"),
    )
    by_arrival = "concept", "first_indexed", "pmid", "confidence", "subject", "year", "review"
    by_subject = "concept", "subject", "confidence", "pmid", "year", "review"
    leading = {"sqlite_where": sa.text("subject >= 0.9"), "postgresql_where": sa.text("subject >= 0.9")}
    retracted = {"sqlite_where": sa.text("retracted = 1"), "postgresql_where": sa.text("retracted")}
    op.create_table(
        "concept_assignments",
        sa.Column("pmid", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("concept", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("tax_id", sa.Integer, nullable=False),
        sa.Column("mentions", sa.Integer, nullable=False),
        sa.Column("ep", sa.Double),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("subject", sa.Double, nullable=False),
        sa.Column("year", sa.Integer, nullable=False),
        sa.Column("review", sa.Boolean, nullable=False),
        sa.Column("retracted", sa.Boolean, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("first_indexed", sa.Double, nullable=False),
        sa.Column("change", sa.BigInteger, nullable=False),
        sa.Column("was_visible", sa.Boolean, nullable=False, server_default=sa.false()),
        *(sa.Column(f"announced_{score}", sa.Double) for score in ("ep", "confidence", "subject")),
        sa.Index("concept_assignments_by_arrival", *by_arrival),
        sa.Index("concept_assignments_leading", *by_subject, **leading),  # type: ignore[arg-type]
        sa.Index("concept_assignments_by_change", "change"),
        sa.Index("concept_assignments_retracted", "pmid", **retracted),  # type: ignore[arg-type]
        sqlite_with_rowid=False,
    )
    op.create_table(
        "concept_removals",
        sa.Column("pmid", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("concept", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("first_indexed", sa.Double, nullable=False),
        sa.Column("change", sa.BigInteger, nullable=False),
        sa.Column("was_visible", sa.Boolean, nullable=False, server_default=sa.true()),
        sa.Column("model", sa.Text),
        sa.Index("concept_removals_by_change", "change"),
        sqlite_with_rowid=False,
    )
