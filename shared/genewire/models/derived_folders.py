"""Model folders that are made from something else, once, in the user's cache."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from genewire.models.manifest import CorruptModelError, Manifest
from genewire.system.atomic import naming


def made_once(folder: Path, make: Callable[[Path], None]) -> Path:
    """`make` fills a new folder, its manifest last. It is called again if a cache cleaner has been at the result."""
    if not _is_whole(folder):
        from filelock import FileLock  # it is slow to import

        with FileLock(folder.with_name("lock")):
            if not _is_whole(folder):
                _make_whole(folder, make)
    return folder


def _is_whole(folder: Path) -> bool:
    with suppress(CorruptModelError):
        Manifest.read(folder).check(folder, thorough=False)
        return True
    return False


def _make_whole(folder: Path, make: Callable[[Path], None]) -> None:
    partial = folder.with_name("partial")
    for stale in (partial, folder):
        shutil.rmtree(stale, ignore_errors=True)
    try:
        with naming(folder):
            partial.mkdir()
            make(partial)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
