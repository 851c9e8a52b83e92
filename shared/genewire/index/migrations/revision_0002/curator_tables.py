"""Revision 0002 of who may correct the index over HTTP."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "curators",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("token_hash", sa.Text),
        sa.Column("issued_at", sa.Double, nullable=False),
        sa.Column("revoked_at", sa.Double),
        sa.Column("open_pmid", sa.BigInteger),
        sa.Column("opened_at", sa.Double),
    )
