"""Revision 0002 lets PostgreSQL's writers work at the same time. See `genewire.index.turns`."""

import sqlalchemy as sa
from alembic import op

from genewire.index.database import is_postgres


def upgrade() -> None:
    op.create_table("article_locks", sa.Column("pmid", sa.BigInteger, primary_key=True, autoincrement=False))
    if is_postgres(op.get_bind()):
        op.execute("ALTER TABLE article_locks SET UNLOGGED")
        op.execute("CREATE SEQUENCE change_numbers")
