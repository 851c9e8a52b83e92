"""The second schema."""

from genewire.index.migrations.revision_0002 import (
    concept_tables,
    correction_tables,
    curator_tables,
    feed_tables,
    full_text_tables,
    record_tables,
    writer_tables,
)

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    record_tables.upgrade()
    concept_tables.upgrade()
    feed_tables.upgrade()
    correction_tables.upgrade()
    full_text_tables.upgrade()
    curator_tables.upgrade()
    writer_tables.upgrade()
