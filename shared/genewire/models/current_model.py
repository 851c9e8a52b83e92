"""The model that serves in this process's GENEWIRE_HOME."""

from functools import cache
from pathlib import Path

from genewire.models.model import Model
from genewire.models.model_store import ModelStore
from genewire.settings import Settings, home_from_env


def current_model() -> Model:
    return current_store().current()


def current_store() -> ModelStore:
    return _store(home_from_env())


@cache
def _store(home: Path) -> ModelStore:
    return ModelStore(Settings(home).models)
