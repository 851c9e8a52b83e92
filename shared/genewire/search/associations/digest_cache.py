"""Keeps a large digest on disk, where processes share it and the system can drop it from memory.

An index has one folder for its base, named after the model and the cursor. Its recent layers are in a folder within.
"""

import logging
import shutil
import tempfile
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import numpy as np
from sqlalchemy import Engine

from genewire.models.model import Model
from genewire.numeric.arrays import load_arrays, save_arrays
from genewire.search.associations.gene_links import SharedCounts
from genewire.search.associations.layers import Layer
from genewire.search.associations.literature import Literature
from genewire.search.associations.snapshots import Snapshot
from genewire.system.cache import cache_dir

WORTH_SAVING = 5000
"""Articles. Fewer are read again in well under a second."""
_LAYOUT = 4
"""A change to what a `Snapshot` holds needs a new number."""
_RECENT = "recent"
_DAMAGED = (OSError, ValueError, TypeError, EOFError, KeyError)
"""What reading arrays raises if some are missing or cut short."""

_log = logging.getLogger(__name__)


class DigestCache:
    def __init__(self, engine: Engine) -> None:
        url = engine.url
        place = str(Path(str(url.database)).resolve()) if engine.name == "sqlite" else url.render_as_string()
        self.folder = cache_dir() / "digests" / _short_hash(place)

    def folder_of(self, base: Snapshot, model: Model) -> Path:
        return self.folder / f"{_edition(model)}-{base.cursor}"

    def load(self, model: Model) -> Literature | None:
        if base := _any_whole(self.folder, _edition(model)):
            return Literature(base, _any_whole(self.folder_of(base, model), _RECENT) or Snapshot.of(base.cursor), model)
        return None

    def save_base(self, base: Snapshot, model: Model) -> Snapshot:
        """Returns it as it is mapped from the disk, if it could be saved."""
        shutil.rmtree(self.folder, ignore_errors=True)
        if base.articles < WORTH_SAVING:
            return base
        base = base._replace(shared=SharedCounts.of(base.counted))
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            _save(self.folder_of(base, model), base)
        except OSError as error:
            _log.warning("the digest of the index is not saved, and the next process will make it again: %s", error)
        mapped = _any_whole(self.folder, _edition(model))
        return mapped if mapped and mapped.cursor == base.cursor else base

    def save_recent(self, held: Literature) -> None:
        folder = self.folder_of(held.base, held.model)
        for earlier in folder.glob(f"{_RECENT}-*"):
            shutil.rmtree(earlier, ignore_errors=True)
        with suppress(OSError):  # the base is not saved, or another process has replaced it
            _save(folder / f"{_RECENT}-{held.cursor}", held.recent)


def _save(folder: Path, snapshot: Snapshot) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        partial = Path(scratch, "arrays")
        save_arrays(partial, {"changed": snapshot.changed, "layers": np.arange(len(snapshot.layers))})
        for number, layer in enumerate(snapshot.layers):
            save_arrays(partial / f"layer{number}", layer._asdict())
        if snapshot.shared:
            save_arrays(partial / "shared", snapshot.shared._asdict())
        partial.rename(folder)


def _any_whole(parent: Path, name: str) -> Snapshot | None:
    """Another process may be replacing it just now, and a crash may have cut it short."""
    for folder in parent.glob(f"{name}-*"):
        with suppress(*_DAMAGED):
            own = load_arrays(folder)
            counted, *rest = (Layer(**load_arrays(folder / f"layer{number}")) for number in own["layers"])
            shared = None if name == _RECENT else SharedCounts(**load_arrays(folder / "shared"))
            return Snapshot(int(folder.name.partition("-")[2]), counted, rest, own["changed"], shared)
    return None


def _edition(model: Model) -> str:
    """The model gives the cutoff and the genes' current IDs."""
    return _short_hash(f"{model.version} {model.cutoff} {_LAYOUT}")


def _short_hash(text: str) -> str:
    return blake2b(text.encode(errors="surrogateescape"), digest_size=8).hexdigest()
