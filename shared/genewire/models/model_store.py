"""A folder of immutable model versions, and a pointer to the current one.

An open Model holds a shared lock on its manifest, which is how `prune` knows that a version is in use. The kernel
drops the lock when the process ends, however it ends. filelock cannot share a lock on a read-only file, so the
locks that mark a folder as in use are taken with `flock` itself.
"""

import fcntl
import logging
import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from genewire.models import starter
from genewire.models.decisions import Decisions
from genewire.models.manifest import MANIFEST, CorruptModelError, Inputs, Manifest, ModelError, Origin
from genewire.models.model import Model
from genewire.models.origin import origin_of

STARTER = "starter"
KEEP = 3
"""How many of the versions that served last, and of the newest, `prune` keeps."""

_VERSION = re.compile("[0-9a-f]{12}")
log = logging.getLogger(__name__)


class ModelStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.crf_cache = folder / "crfs"
        self._pointer = folder / "current"
        self._serving: tuple[tuple[int, int] | None, Model] | None = None

    def current(self) -> Model:
        """The version to serve. Cheap while the pointer is unchanged, so a worker calls it before every batch.

        A version that cannot be used is refused with a warning, and the one that served before it goes on.
        """
        stamp = None
        with suppress(FileNotFoundError):
            status = self._pointer.stat()
            stamp = status.st_ino, status.st_mtime_ns
        if self._serving is None or self._serving[0] != stamp:
            self._serving = stamp, self._newest_usable()
        return self._serving[1]

    def open(self, version: str, *, thorough: bool = False) -> Model:
        """Open a version, or "starter". `thorough` reads every file to compare its checksum."""
        if self._serving and self._serving[1].version == version and not thorough:
            return self._serving[1]
        folder = self._locate(version)
        try:
            lock = os.open(folder / MANIFEST, os.O_RDONLY)
        except OSError as error:
            raise CorruptModelError(version, f"its manifest cannot be read ({error.strerror})") from error
        try:
            fcntl.flock(lock, fcntl.LOCK_SH)
            model = Model(folder)
            model.manifest.check(folder, thorough=thorough)
        except BaseException:
            os.close(lock)
            raise
        weakref.finalize(model, os.close, lock)
        return model

    def versions(self) -> list[str]:
        """The stored versions, oldest first."""
        folders = (path for path in self.folder.glob("*") if _VERSION.fullmatch(path.name))
        return [path.name for path in sorted(folders, key=_published)]

    def history(self) -> list[str]:
        """The versions that were made current, the current one last. The starter stands before them all."""
        try:
            return self._pointer.read_text(errors="replace").split()
        except FileNotFoundError:
            return []

    def decisions(self) -> Decisions:
        return Decisions.read(self.folder)

    def baseline(self) -> Model:
        """The version from which drift is measured: the current one, if no other is on record."""
        with suppress(ModelError):
            return self.open(self.decisions().baseline)
        return self.current()

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """An empty folder inside the store to build a version in. If its maker is killed, the next clears it."""
        with self.locked():
            self._remove_abandoned()
            folder = Path(tempfile.mkdtemp(prefix=".building-", dir=self.folder))
            lock = (folder / "lock").open("w")
            fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            (folder / "model").mkdir()
            yield folder / "model"
        finally:
            lock.close()
            shutil.rmtree(folder, ignore_errors=True)

    def publish(
        self,
        built_folder: Path,
        *,
        inputs: Inputs,
        quality: Mapping[str, Any],
        settings: Mapping[str, Any],
        origin: Origin | None = None,
        stamps: Mapping[str, str] = {},
        activate: bool = True,
    ) -> str:
        """Move a built folder into the store, whole or not at all, and return its version."""
        with self.workspace() as staging:
            for part in built_folder.iterdir():
                shutil.move(part, staging / part.name)
            version = Manifest.write(staging, inputs, quality, settings, origin, stamps).version
            for path in (*staging.rglob("*"), staging):
                _sync(path)
            with self.locked():
                target = self.folder / version
                if target.exists():
                    try:
                        Manifest.read(target).check(target, thorough=True)
                    except ModelError:
                        target.rename(staging.with_name("corrupt"))
                    else:
                        (target / MANIFEST).touch()
                if not target.exists():
                    staging.rename(target)
                    _sync(self.folder)
                if activate:
                    self._append(version)
        return version

    def switch(self, version: str, *, expected: str | None = None, baseline: str | None = None) -> str:
        """Make a version current, if it is whole and the current one is still `expected`. See `learning.promotion`.

        Unless a `baseline` is given, the version becomes that too.
        """
        with self.deciding() as decisions:
            current = self.current().version
            if expected and current != expected:
                raise ModelError(f"the current model changed from {expected} to {current} meanwhile")
            model = self.open(version, thorough=True)
            if obstacle := decisions.pin_against(model.version):
                raise ModelError(obstacle)
            name = model.version if model.folder.parent == self.folder else STARTER
            left_behind = [current] if name in (STARTER, *self.history()) else []
            decisions.rejected = sorted({*decisions.rejected, *left_behind} - {model.version})
            decisions.refusals.pop(model.version, None)
            decisions.starters = sorted({*decisions.starters, starter.version()})
            decisions.baseline, decisions.rolled_back = baseline or model.version, False
            self._append(name)
        return model.version

    def note_refusal(self, version: str, reason: str) -> None:
        with self.deciding() as decisions:
            stored = self.versions()
            decisions.refusals = {old: why for old, why in decisions.refusals.items() if old in stored}
            decisions.refusals[version] = reason

    def pin(self) -> str:
        """Keep the current version until `unpin`. The starter is copied, since the next release would replace it."""
        model = self.current()
        if model.folder.parent != self.folder:
            manifest = model.manifest
            with self.workspace() as folder:
                shutil.copytree(model.folder, folder, dirs_exist_ok=True)
                self.publish(
                    folder,
                    inputs=manifest.inputs,
                    quality=manifest.quality,
                    settings=manifest.settings,
                    origin=origin_of(model),
                    activate=False,
                )
        with self.deciding() as decisions:
            decisions.pinned = model.version
            self._append(model.version)
        return model.version

    def unpin(self) -> None:
        """End a pin, and a rollback's hold."""
        with self.deciding() as decisions:
            decisions.pinned, decisions.rolled_back = "", False

    def roll_back(self) -> str:
        """Go back to the last usable version that served before the current one, and hold it against learning."""
        with self.deciding() as decisions:
            if decisions.pinned:
                raise ModelError(decisions.hold)
            history = self.history()
            if not history:
                raise ModelError("the starter model is current, and nothing served before it")
            while True:
                decisions.rejected = sorted({*decisions.rejected, history.pop()})
                try:
                    version = self.open(history[-1] if history else STARTER, thorough=True).version
                except ModelError as error:
                    if not history:
                        raise
                    log.warning("%s; going further back", error)
                else:
                    decisions.baseline, decisions.rolled_back = version, True
                    self._point(history)
                    return version

    def prune(self, keep: int = KEEP, in_use: Collection[str] = ()) -> list[str]:
        """Remove all versions but the `keep` that served last, the `keep` newest, the open ones and `in_use`.

        The baseline stays too.
        """
        if not self.folder.is_dir():
            return []
        with self.locked():
            versions = self.versions()
            served = [version for version in dict.fromkeys(reversed(self.history())) if version in versions]
            kept = {*served[:keep], *versions[::-1][:keep], *in_use, self.decisions().baseline}
            if served:
                kept |= {served[0], self.current().version}
            removed = [version for version in versions if version not in kept and self._remove(version, MANIFEST)]
            self._remove_abandoned()
            if removed:
                self._point([version for version in self.history() if version not in removed])
        return removed

    def clear_workspaces(self) -> None:
        """Remove those whose makers were killed."""
        with self.locked():
            self._remove_abandoned()

    def _remove_abandoned(self) -> None:
        for abandoned in self.folder.glob(".building-*"):
            with suppress(FileNotFoundError):  # its maker is removing it too
                self._remove(abandoned.name, "lock")

    def _newest_usable(self) -> Model:
        for version in reversed(self.history()):
            try:
                changing = self._serving is not None and self._serving[1].version != version
                return self.open(version, thorough=changing)
            except ModelError as error:
                log.warning("%s; the model before it keeps serving", error)
        return self.open(STARTER)

    def _locate(self, version: str) -> Path:
        if _VERSION.fullmatch(version) and (self.folder / version).is_dir():
            return self.folder / version
        if version == STARTER or (starter.PACKED.exists() and version == starter.version()):
            return starter.unpacked()
        raise ModelError(f"model {version} is not in {self.folder}")

    def _remove(self, name: str, lock_name: str) -> bool:
        """False if a process holds the folder's lock."""
        with (self.folder / name / lock_name).open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            doomed = (self.folder / name).rename(self.folder / f".building-{os.urandom(6).hex()}")
        shutil.rmtree(doomed, ignore_errors=True)
        return True

    def _append(self, version: str) -> None:
        history = self.history()
        self._point(history if history[-1:] == [version] else [*history, version])

    def _point(self, history: list[str]) -> None:
        partial = self._pointer.with_suffix(".partial")
        partial.write_text("".join(f"{version}\n" for version in history))
        _sync(partial)
        partial.replace(self._pointer)
        _sync(self.folder)

    @contextmanager
    def deciding(self) -> Iterator[Decisions]:
        with self.locked():
            decisions = self.decisions()
            yield decisions
            decisions.write(self.folder)

    def locked(self, name: str = "lock") -> AbstractContextManager[object]:
        from filelock import FileLock  # it is slow to import, and most commands only read the store

        return FileLock(self.folder / name)


def _published(folder: Path) -> int:
    with suppress(FileNotFoundError):
        return (folder / MANIFEST).stat().st_mtime_ns
    return 0


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
