"""Keeps GENEWIRE_HOME from growing."""

import time

from sqlalchemy import Engine

from genewire.index.files import nlm_number
from genewire.index.staleness import versions_in_use
from genewire.ingest.mirror import Listed
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire_services.feed.loads import Loads

KEEP_UNFINISHED_DAYS = 30


def clear_downloads(settings: Settings, loads: Loads) -> None:
    """A download goes once it is searchable, and one that failed or broke off after a month."""
    for path in settings.downloads.glob("*.xml*"):
        file = Listed(path.name, str(path), nlm_number(path.name), baseline=False)
        expired = time.time() - path.stat().st_mtime > KEEP_UNFINISHED_DAYS * 86400
        if (file.number or path.suffix == ".part") and (loads.done(file) or (expired and not loads.busy(file))):
            path.unlink()


def prune_models(settings: Settings, engine: Engine) -> None:
    with engine.connect() as connection:
        in_use = versions_in_use(connection)
    ModelStore(settings.models).prune(in_use=in_use)
