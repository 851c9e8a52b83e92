"""The second schema."""

from genewire.index.migrations.revision_0002 import following, records, topics

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    records.upgrade()
    topics.upgrade()
    following.upgrade()
