"""Alembic's migrations. `open_index` runs them."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

from genewire.index.turns import lock_index


def upgrade(connection: Connection) -> None:
    """Bring the schema up to date within the caller's `writing` transaction, one process at a time."""
    lock_index(connection)
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")
