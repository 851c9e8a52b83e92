"""Where files and batches wait between services. A job's payload is a path relative to the spool.

FOLDER/input/NAME    a submitted file, kept until all of it is indexed
FOLDER/7             a batch, as parsed
FOLDER/7.tagged      the same with what the tag stage found
"""

import os
import shutil
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import msgspec

from genewire.errors import InputError
from genewire.ingest.batches import Batch
from genewire.system.atomic import write_whole
from genewire.system.checksums import md5_of

ABANDONED_SECONDS = 3600

Content = TypeVar("Content", bound=msgspec.Struct)


class TaggedBatch(msgspec.Struct):
    """One file, so that the parts agree even if two workers tag the batch at once."""

    model: str
    batch: Batch
    findings: bytes
    """Of the batch's untagged rows. Empty if nothing is left to score."""
    rules: str
    """The stamp of the code that tagged it, which only the same code can score."""


class SpoolLossError(Exception):
    """A batch is missing or damaged."""


class Spool:
    def __init__(self, root: Path) -> None:
        self.root = root

    def new_folder(self) -> str:
        folder = uuid4().hex
        (self.root / folder).mkdir(parents=True)
        return folder

    def input(self, folder: str, name: str) -> Path:
        return self.root / folder / "input" / name

    def copy_input(self, folder: str, name: str, source: Path) -> str:
        """Returns the copy's md5. A hard link would not do: it changes when the user writes to the file again."""
        target = self.input(folder, name)
        with source.open("rb") as file:
            before = os.fstat(file.fileno())
            _store(target, iter(lambda: file.read(1 << 20), b""))
            after = os.fstat(file.fileno())
        if (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns):
            raise InputError(source, "changed while it was being submitted")
        return md5_of(target)

    def copied_bytes(self) -> int:
        total = 0
        for path in self.root.glob("*/input/*"):
            with suppress(FileNotFoundError):
                total += path.stat().st_size
        return total

    def write(self, name: str, content: msgspec.Struct) -> str:
        _store(self.root / name, [msgspec.msgpack.encode(content)])
        return name

    def read(self, name: str, kind: type[Content]) -> Content:
        try:
            return msgspec.msgpack.decode((self.root / name).read_bytes(), type=kind)
        except (FileNotFoundError, msgspec.DecodeError) as error:
            raise SpoolLossError(name) from error

    def remove_batch(self, name: str) -> None:
        (self.root / name).unlink(missing_ok=True)
        (self.root / tagged(name)).unlink(missing_ok=True)
        with suppress(OSError):  # unless it holds more
            (self.root / folder_of(name)).rmdir()

    def remove_folder(self, name: str) -> None:
        shutil.rmtree(self.root / folder_of(name), ignore_errors=True)

    def sweep(self, payloads: Collection[str]) -> None:
        """Remove what killed processes left behind: old folders that no job names."""
        used = set(map(folder_of, payloads))
        with suppress(FileNotFoundError):
            for entry in list(os.scandir(self.root)):
                if entry.name not in used and entry.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                    self.remove_folder(entry.name)


def _store(target: Path, pieces: Iterable[bytes]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    write_whole(target, pieces)


def tagged(name: str) -> str:
    return f"{name}.tagged"


def folder_of(name: str) -> str:
    return name.partition("/")[0]
