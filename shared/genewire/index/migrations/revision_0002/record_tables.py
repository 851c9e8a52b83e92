"""Revision 0002 of citations, assignments and their changes."""

import secrets

import sqlalchemy as sa
from alembic import op

MARKS = 1 << 18


def upgrade() -> None:
    _keep_layers()
    _describe_files()
    _date_news()
    _mark_changes()
    _count_by_model()
    op.create_index(
        "assignments_retracted",
        "assignments",
        ["pmid"],
        sqlite_where=sa.text("retracted = 1"),
        postgresql_where=sa.text("retracted"),
    )


def _keep_layers() -> None:
    op.create_table(
        "layers",
        sa.Column("pmid", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("version", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("rank", sa.BigInteger(), nullable=False),
        sa.Column("file_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("position", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("input_hash", sa.BigInteger(), nullable=False),
        sa.Column("record", sa.LargeBinary(), nullable=False),
    )
    op.create_index("layers_by_file", "layers", ["file_id"])
    op.add_column("files", sa.Column("overwritten", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute(
        "UPDATE files SET overwritten = TRUE WHERE year IS NOT NULL"
        " AND rank < (SELECT max(rank) FROM files WHERE year IS NULL AND state != 'failed')"
    )
    op.execute(
        "UPDATE files SET overwritten = TRUE WHERE year IS NULL"
        " AND rank > (SELECT min(rank) FROM files WHERE year IS NOT NULL)"
    )


def _describe_files() -> None:
    for end in ("lowest_pmid", "highest_pmid"):
        op.add_column("files", sa.Column(end, sa.BigInteger()))
    for count in ("annotated", "hidden"):
        op.add_column("files", sa.Column(count, sa.Integer(), nullable=False, server_default="0"))


def _date_news() -> None:
    """What came with a baseline file was never new. Whether a removed assignment was visible is not known."""
    op.add_column("assignments", sa.Column("was_visible", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("removals", sa.Column("was_visible", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.execute(
        "UPDATE assignments SET first_indexed = 0 FROM citations, files"
        " WHERE files.baseline AND citations.file_id = files.id AND citations.live"
        " AND assignments.pmid = citations.pmid AND assignments.first_indexed >= files.arrived_at"
    )
    # Where a later file has replaced the citation, the date shows that only baseline files were loading.
    loading = "EXISTS (SELECT 1 FROM files WHERE first_indexed BETWEEN arrived_at AND finished_at AND {})"
    for table in ("assignments", "removals"):
        op.execute(
            f"UPDATE {table} SET first_indexed = 0 WHERE first_indexed > 0"
            " AND first_indexed <= (SELECT max(finished_at) FROM files WHERE baseline)"
            f" AND {loading.format('baseline')} AND NOT {loading.format('NOT baseline')}"
        )


def _mark_changes() -> None:
    for score in ("ep", "confidence", "subject"):
        op.add_column("assignments", sa.Column(f"announced_{score}", sa.Double()))
    op.add_column("removals", sa.Column("model", sa.Text()))
    op.add_column("totals", sa.Column("last_plain_cursor", sa.BigInteger(), nullable=False, server_default="0"))
    op.execute("UPDATE totals SET last_plain_cursor = last_change")
    op.create_table(
        "change_runs",
        sa.Column("first_change", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("mark", sa.Integer(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.execute(f"INSERT INTO change_runs SELECT 1, {secrets.randbelow(MARKS)} FROM totals WHERE last_change > 0")


def _count_by_model() -> None:
    """The rules of what is stored are not known, which makes it stale."""
    for table in ("citations", "workers"):
        op.add_column(table, sa.Column("rules", sa.Text(), nullable=False, server_default=""))
    op.create_table(
        "model_counts",
        sa.Column("model", sa.Text(), primary_key=True),
        sa.Column("rules", sa.Text(), primary_key=True),
        sa.Column("citations", sa.BigInteger(), nullable=False),
        sa.Column("assignments", sa.BigInteger(), nullable=False),
        sa.Column("first_written", sa.Double(), nullable=False),
    )
    op.execute(
        "INSERT INTO model_counts SELECT model, '', sum(cited), sum(assigned), 0 FROM ("
        " SELECT model, count(*) AS cited, 0 AS assigned FROM citations WHERE NOT deleted GROUP BY model"
        " UNION ALL SELECT model, 0, count(*) FROM assignments GROUP BY model"
        ") AS counts GROUP BY model"
    )
