"""Keeps the CRFs of the last trainings, so that a change in a later step does not train every fold again."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from genewire.numeric.arrays import from_bytes, to_bytes
from genewire.numeric.ragged import Array
from genewire.system.atomic import write_whole
from genewire.system.source_stamps import source_stamp
from genewire.training.crf_training import CrfTrainer
from genewire.training.examples import Example

_KEPT_BESIDES = 5
"""How many stay besides those of the latest training."""


def cached_crfs(
    folder: Path, stamp: str, trainer: CrfTrainer, subsets: Sequence[Sequence[Example]], processes: int
) -> list[dict[str, Array]]:
    """A CRF for each subset. `stamp` stands for the trainer's lexicon, vocabulary, clusters and settings."""
    stamp += source_stamp(CrfTrainer.__module__)
    paths = [folder / hashlib.sha256(msgspec.json.encode([stamp, subset])).hexdigest() for subset in subsets]
    crfs = {path: from_bytes(path.read_bytes(), dict[str, Array]) for path in paths if path.exists()}
    missing = {path: subset for path, subset in zip(paths, subsets, strict=True) if path not in crfs}
    for path, crf in zip(missing, trainer.train_each(list(missing.values()), processes), strict=True):
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(path, [to_bytes(crf)])
        crfs[path] = crf
    others = sorted(set(filter(Path.is_file, folder.iterdir())) - set(paths), key=lambda path: path.stat().st_mtime)
    for path in others[:-_KEPT_BESIDES]:
        path.unlink(missing_ok=True)
    return [crfs[path] for path in paths]
