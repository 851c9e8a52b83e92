"""Revision 0002 of what the feed and the services remember. The feed itself takes over an earlier `follow.json`."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "feed",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("baseline", sa.Boolean),
        sa.Column("gaps_from_year", sa.Integer),
        sa.Column("gaps_from_number", sa.Integer),
    )
    op.create_table(
        "feed_starts",
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("year", sa.Integer, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
    )
    op.create_table(
        "feed_files",
        sa.Column("location", sa.Text, primary_key=True),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("mark", sa.Text, nullable=False),
    )
    op.create_table(
        "home",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("identity", sa.Text, nullable=False),
        sa.Column("path", sa.Text, nullable=False),
    )
    op.create_table(
        "submissions",
        sa.Column("file_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("md5", sa.Text),
        sa.Column("losses", sa.Integer, nullable=False),
    )
