"""The upgrade that happens by itself. The command line and the Python interface ask for it before they use a model."""

import logging
from contextlib import suppress
from dataclasses import replace

from genewire.errors import GenewireError
from genewire.models import starter
from genewire.models.model_store import ModelStore
from genewire.models.origin import is_outdated
from genewire.settings import Settings

log = logging.getLogger(__name__)


def upgrade_if_due(store: ModelStore) -> None:
    """Once for each starter, while other processes wait. A store that cannot be written serves on as it is."""
    if not store.history() or not _is_due(store):
        return
    old = store.current().version
    try:
        _refuse_earlier_workers(store)
        with store.locked("upgrade.lock"):
            if not _is_due(store):
                return
            log.warning("upgrading model %s to this release's starter, which happens once", old)
            from genewire.learning.upgrade import upgrade

            outcome = upgrade(store)
            if outcome.state == "refused":
                log.warning("its upgrade, %s, is refused: %s", outcome.version, outcome.reason)
                with store.deciding() as decisions:
                    decisions.starters.append(starter.version())
    except (GenewireError, OSError) as error:
        log.warning("model %s serves on, as it could not be upgraded: %s", old, error)


def _refuse_earlier_workers(store: ModelStore) -> None:
    """They could not read the upgraded model."""
    from genewire.index.database import IndexUnavailableError, NoIndexError, open_index

    with suppress(NoIndexError, IndexUnavailableError):
        open_index(replace(Settings.from_env(), home=store.folder.parent), migrate=False).dispose()


def _is_due(store: ModelStore) -> bool:
    model = store.current()
    if model.folder.parent != store.folder or not is_outdated(model):
        return False
    decisions = store.decisions()
    return not decisions.pinned and starter.version() not in decisions.starters
